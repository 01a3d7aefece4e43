"""Turns a site's parts into its files: the pages, the web app manifest and the service worker."""

import json

import jinja2

from chess_gpt.core.paths import SITE_SOURCE
from export.site import modules
from export.site.bots import SHIPPED_ID
from export.site.config import site_config
from export.site.folders import digest, read_tree
from export.site.packages import BOARD, PIECES_SPRITE
from export.site.parts import Parts

NAME = "chess-gpt"
DESCRIPTION = "Play chess against a small neural network that moves like people at your rating."
PAGES = ("index.html", "licences.html")
WEB_MANIFEST = "manifest.webmanifest"
POLICY = {
    "default-src": "'none'",
    "script-src": "'self' 'wasm-unsafe-eval'",
    "style-src": "'self'",
    "style-src-attr": "'unsafe-inline'",  # the board places a dragged piece through its style attribute
    "img-src": "'self' data:",
    "connect-src": "'self' blob: https://lichess.org https://api.chess.com",  # asked only by the Players screen
    "worker-src": "'self'",
    "manifest-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
}


def render(parts: Parts) -> dict[str, bytes]:
    """Return every file of the site by its path. The same parts always give the same bytes."""
    site = {path: body for folder in parts.folders for path, body in folder.located().items()}
    worker = (SITE_SOURCE / "offline" / "sw.js").read_bytes()
    order = "\n".join([*(folder.url for folder in parts.folders), *(bot.id for bot in parts.bots)])
    release = digest(read_tree(SITE_SOURCE / "templates") | {"order": order.encode(), "worker": worker})

    title, description = NAME, DESCRIPTION
    if parts.bots and parts.bots[0].id != SHIPPED_ID:
        title, description = parts.bots[0].manifest.name, parts.bots[0].manifest.description or DESCRIPTION
    context = {
        "title": title,
        "description": description,
        "config": site_config(parts, release),
        "policy": "; ".join(f"{directive} {sources}" for directive, sources in POLICY.items()),
        "preload": modules.static_imports(parts.app.url_of("js/main.js"), site)[1:],
        "asset": parts.app.url_of,
        "pieces": parts.libraries[BOARD.name].files[PIECES_SPRITE].decode().partition("?>")[2],
        "credits": parts.credits,
        "data_credits": parts.data.files.get("CREDITS.md", b"").decode(),
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SITE_SOURCE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    site |= {page: templates.get_template(page).render(context).encode() for page in PAGES}
    site[WEB_MANIFEST] = _web_manifest(parts, title, description)
    site["sw.js"] = _release_declaration(parts, release) + worker
    site[".nojekyll"] = b""
    return site


def _web_manifest(parts: Parts, title: str, description: str) -> bytes:
    icons = [
        {
            "src": parts.app.url_of(f"img/icon-{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": use,
        }
        for side, use in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    manifest = {"name": title, "description": description, "start_url": "./", "display": "standalone", "icons": icons}
    return json.dumps(manifest).encode()


def _release_declaration(parts: Parts, release: str) -> bytes:
    declared = {
        "id": release,
        "pages": [*PAGES, WEB_MANIFEST],
        "folders": [folder.url for folder in parts.folders],
        "files": [path for folder in parts.folders if not folder.on_demand for path in folder.located()],
    }
    return f"const RELEASE = {json.dumps(declared, indent=1)};\n\n".encode()
