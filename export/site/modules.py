"""Links ES modules without a bundler.

The source imports libraries by their npm names, which Node and tsc understand. Import maps do not reach
workers, so the build turns each such name into a relative path.
"""

import posixpath
import re
from collections.abc import Callable, Mapping

from export.site.folders import STATIC, Folder
from export.site.packages import Package

# A minified library has no space or line break around its imports.
_STATEMENT = r"""(?:^|(?<=;))(?:import|export)\b(?:[\w\s{},*$]+?\bfrom)?\s*"""
_NAME = r"""(?P<quote>["'])(?P<name>[^"'\n]+)(?P=quote)"""
STATIC_IMPORT = re.compile(_STATEMENT + _NAME, re.MULTILINE)
ANY_IMPORT = re.compile(rf"(?P<lead>{_STATEMENT}|\bimport\(\s*){_NAME}", re.MULTILINE)
# All that keeps a library of one file and one export from being an ES module.
COMMONJS_EXPORT = re.compile(rb"^module\.exports =", re.MULTILINE)

COMMENT = re.compile(rb"^ *(?:/\*\*(?:(?!\*/).)*\*/|// [^\n]*)$", re.MULTILINE | re.DOTALL)


def without_comments(source: bytes) -> bytes:
    """Return a module less the comments that have lines to themselves, a third of its download. Line numbers stay."""
    return COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), source)


def import_targets(package: Package, folder: Folder) -> dict[str, str]:
    """Return the site path for each name that imports from `package`."""
    by_path = {f"{package.name}/{name}": folder.url_of(name) for name in folder.files}
    return by_path | {name: folder.url_of(entry) for name, entry in package.entries.items()}


def link(name: str, source: bytes, targets: Mapping[str, str]) -> bytes:
    """Return the module `name` of a hashed folder with its library imports made relative."""
    up = "../" * (name.count("/") + 1)
    return _relink(source, lambda library: targets.get(library) and up + targets[library].removeprefix(STATIC + "/"))


def _relink(source: bytes, path_of: Callable[[str], str | None]) -> bytes:
    def relative(match: re.Match[str]) -> str:
        path = path_of(match["name"])
        return f'{match["lead"]}"{path}"' if path else match[0]

    return ANY_IMPORT.sub(relative, source.decode()).encode()


def library_folder(package: Package, files: Mapping[str, bytes], targets: Mapping[str, str]) -> Folder:
    """Return `package` as a folder, with its imports of itself and of the libraries in `targets` made relative."""
    linked = dict(files)
    for entry in package.entries.values():
        siblings = {name: "./" + "../" * entry.count("/") + path for name, path in package.entries.items()}
        source = COMMONJS_EXPORT.sub(b"export default", files[entry])
        linked[entry] = _relink(link(entry, source, targets), siblings.get)
    return Folder(label=package.label, files=linked, on_demand=package.on_demand)


def static_imports(entry: str, site: Mapping[str, bytes]) -> list[str]:
    """Return `entry` and every module that must load before it runs, so the page can ask for all at once."""
    found = [entry]
    for path in found:
        for match in STATIC_IMPORT.finditer(site[path].decode()):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), match["name"]))
            if imported not in site:
                raise LookupError(f"{path} imports {match['name']}, which the site does not have.")
            if imported not in found:
                found.append(imported)
    return found
