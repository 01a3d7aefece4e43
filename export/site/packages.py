"""The npm packages that the page ships. A test holds all but the engine to package-lock.json's versions and hashes."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Package:
    name: str
    version: str
    # Of the tarball, as npm writes it. Or the sha256 of each file to ship, so that the download can stop after them.
    integrity: str | dict[str, str]
    keep: tuple[str, ...]  # patterns of the files to ship
    entries: dict[str, str]  # the file that each bare import name stands for
    licence: str
    homepage: str
    on_demand: bool = False  # kept for offline use only once a visitor has needed it

    @property
    def label(self) -> str:
        return self.name.rpartition("/")[2]


PIECES_SPRITE = "assets/pieces/standard.svg"
BOARD = Package(
    name="cm-chessboard",
    version="8.15.1",
    integrity="sha512-oaRmOYskBqkVvY8cPO5J3EhWB/UTncDU8028iM2nG0PLPv9dMZTT0W4Zm7IKvTWrHVvGpc/KbKbeFAuxb8uMFg==",
    # The other piece set, staunty, may not be used commercially.
    keep=("LICENSE", "src/*.js", PIECES_SPRITE),
    entries={},
    licence="MIT",
    homepage="https://github.com/shaack/cm-chessboard",
)
PREACT = Package(
    name="preact",
    version="11.3.0",
    integrity="sha512-wVrk8JgYg6prRFvdGssPI+ZDFNKc5sAlihtovQ/9ZiLYgqctQMGCzlXuPUeYuAO7WwjTPLhvsrD+xMrHZqdKfg==",
    keep=("LICENSE", "dist/preact.mjs", "hooks/dist/hooks.mjs"),
    entries={"preact": "dist/preact.mjs", "preact/hooks": "hooks/dist/hooks.mjs"},
    licence="MIT",
    homepage="https://github.com/preactjs/preact",
)
SIGNALS_CORE = Package(
    name="@preact/signals-core",
    version="1.15.0",
    integrity="sha512-iYhZ8rLdxFjzrBhQol4fKeSgYUJzjVEqeYeIJdT6EbcFSOpbMtA6org/SdJ2mBxVqvRJVdRD67SH+kKGpNTlMg==",
    keep=("LICENSE", "dist/signals-core.mjs"),
    entries={"@preact/signals-core": "dist/signals-core.mjs"},
    licence="MIT",
    homepage="https://github.com/preactjs/signals",
)
SIGNALS = Package(
    name="@preact/signals",
    version="2.12.0",
    integrity="sha512-7WhK67IFwHdzpKZftNpzRZWMXq27+sJoP7MtlepdZAMB6UW2U2hQc7mJ5RbtbJem5zzd5EM4+MA/S7Nmu8iQig==",
    keep=("LICENSE", "dist/signals.mjs"),
    entries={"@preact/signals": "dist/signals.mjs"},
    licence="MIT",
    homepage="https://github.com/preactjs/signals",
)
RUNTIME_WASM = "dist/ort-wasm-simd-threaded.wasm"
RUNTIME = Package(
    name="onnxruntime-web",
    version="1.31.1",
    integrity="sha512-5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw==",
    keep=("dist/ort.wasm.bundle.min.mjs", RUNTIME_WASM),
    entries={"onnxruntime-web/wasm": "dist/ort.wasm.bundle.min.mjs"},
    licence="MIT",
    homepage="https://github.com/microsoft/onnxruntime",
)
PYODIDE = Package(
    name="pyodide",
    version="314.0.8",
    integrity="sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
    keep=("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"),
    entries={},
    licence="MPL-2.0",
    homepage="https://github.com/pyodide/pyodide",
    on_demand=True,
)
SCHEDULER = Package(
    name="ts-fsrs",
    version="5.4.2",
    integrity="sha512-z4qop4pzTcyTzuJ566d9EaX/4bZZzhYfeaPImfVr+xcYT65c5oBgFDijUhCE/D+C78eaolHIhKRZ04/RwF+v2g==",
    keep=("LICENSE", "dist/index.mjs"),
    entries={"ts-fsrs": "dist/index.mjs"},
    licence="MIT",
    homepage="https://github.com/open-spaced-repetition/ts-fsrs",
)
GLICKO = Package(
    name="glicko2-lite",
    version="5.0.0",
    integrity="sha512-iUz9VSAEBGi9jfHYKoio0n0Wi4BamXTg2Yj1LHuhq3wSzBDEhuXxLlrtQd9BeOxW/GCvznAuH4s4mMwOw/ovFQ==",
    keep=("LICENSE.txt", "index.js"),
    entries={"glicko2-lite": "index.js"},
    licence="MIT",
    homepage="https://github.com/kenany/glicko2-lite",
)
DATABASE = Package(
    name="idb",
    version="8.0.4",
    integrity="sha512-jd0ITCrN+Zah4J7R/Z2jnR3W7A4BXDAjmo62MwWuSjxCiueUAf7X5rbodEdidWzeknwXHmLpdZkoiiCppNi30Q==",
    keep=("LICENSE", "build/index.js"),
    entries={"idb": "build/index.js"},
    licence="ISC",
    homepage="https://github.com/jakearchibald/idb",
)
UNZIP = Package(
    name="fflate",
    version="0.8.4",
    integrity="sha512-31zLjOeUJqsPvFbeH42HtJbWsD1yuoqmx8qkBr34rC7FbWbN8R8wdFydoXLcT2zM+LjOdXZxUQ6e7lcub5vuoQ==",
    keep=("LICENSE", "esm/browser.js"),
    entries={"fflate": "esm/browser.js"},
    licence="MIT",
    homepage="https://github.com/101arrowz/fflate",
)
ENGINE_SCRIPT, ENGINE_WASM = "bin/stockfish-19-lite-single.js", "bin/stockfish-19-lite-single.wasm"
ENGINE_LICENCE = "Copying.txt"
# These lie in the first 3 MB of a tarball of 161 MB, which is why package.json does not list it.
_ENGINE_FILES = {
    ENGINE_SCRIPT: "d3344124ab067fb0b90ee77873bb8e9fbf5fc01bc525fe714b0f942581e889e6",
    ENGINE_WASM: "57ac2d72312aba346760e3f173f687a8c211208e97a87268436f7f0e10bb5387",
    ENGINE_LICENCE: "0b383d5a63da644f628d99c33976ea6487ed89aaa59f0b3257992deac1171e6b",
}
ENGINE = Package(
    name="stockfish",
    version="19.0.0",
    integrity=_ENGINE_FILES,
    keep=tuple(_ENGINE_FILES),
    entries={},
    licence="GPL-3.0",
    homepage="https://github.com/nmrugg/stockfish.js",
    on_demand=True,
)

# Each comes after those that it imports.
ALWAYS = (PREACT, SIGNALS_CORE, SIGNALS, BOARD, DATABASE, RUNTIME, SCHEDULER, GLICKO, UNZIP)
