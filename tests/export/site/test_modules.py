import pytest

from export.site.modules import library_folder, link, static_imports, without_comments
from export.site.packages import PREACT

TARGETS = {"chess.js": "static/rules-1/chess.js"}


@pytest.mark.parametrize(
    "source",
    [
        'import { Chess } from "%s";',
        'import {\n  Chess,\n  WHITE as white,\n} from "%s";',
        'import * as rules from "%s";',
        'import "%s";',
        'export { Chess } from "%s";',
        'const { Chess } = await import("%s");',
        'var a;import{Chess as b}from"%s";',
    ],
)
def test_every_form_of_import_is_made_relative(source):
    assert (
        link("js/game/pgn.js", (source % "chess.js").encode(), TARGETS).decode() == source % "../../../rules-1/chess.js"
    )


def test_other_text_is_left_as_it_is():
    source = b'import { x } from "./chess.js";\nexport const name = "chess.js";\n'
    assert link("js/main.js", source, TARGETS) == source


def test_a_library_s_imports_of_itself_and_of_others_are_made_relative():
    hooks = b'import{options as n}from"preact";export{a}from"chess.js";'
    folder = library_folder(PREACT, {"dist/preact.mjs": b"", "hooks/dist/hooks.mjs": hooks}, TARGETS)
    site = folder.located() | {TARGETS["chess.js"]: b""}
    assert static_imports(folder.url_of("hooks/dist/hooks.mjs"), site)[1:] == [
        folder.url_of("dist/preact.mjs"),
        TARGETS["chess.js"],
    ]


def test_comments_are_dropped_and_code_stays_on_its_line():
    code = b"  /** @type {T} */ (x).y(); /* z */\nconst glob = '/**/';\n"
    assert without_comments(b"/**\n * @param {T} x\n */\n" + code + b"  // One.\n") == b"\n\n\n" + code + b"\n"


def test_preloads_follow_static_imports_only():
    site = {"a/main.js": b'import "./b.js";\nimport("./lazy.js");', "a/b.js": b'import "../c.js";', "c.js": b""}
    assert static_imports("a/main.js", site) == ["a/main.js", "a/b.js", "c.js"]


def test_a_missing_module_fails_the_build():
    with pytest.raises(LookupError, match="left-pad"):
        static_imports("main.js", {"main.js": b'import pad from "left-pad";'})
