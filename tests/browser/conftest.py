"""One Chromium and one server for the whole run. Sites are served under a sub-path, as GitHub Pages serves them.

A test fails if any of its pages logs an error, throws, or asks anything of another origin.
"""

import itertools
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from export.site.build import build_site
from export.site.preview import HOST
from tests.browser.harness import DEVICES, TIMEOUT_MS, Site, launch_chromium, serving, wait_until_ready
from tests.browser.player import Player

expect.set_options(timeout=TIMEOUT_MS / 2)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield (chromium := launch_chromium(playwright))
        chromium.close()


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The served folder, as a Site with nothing at its top."""
    folder = tmp_path_factory.mktemp("host")
    with serving(folder) as url:
        yield Site(url, folder)


@pytest.fixture(scope="session")
def make_site(host):
    """Builds a site. Giving the name of an earlier one replaces that with a new release."""
    numbers = itertools.count(1)

    def make(models=("default",), *, name=None, encoder=False, **options):
        name = name or f"site-{next(numbers)}"
        build_site(host.folder / name, models, encoder=encoder, **options)
        return Site(f"{host.url}{name}/", host.folder / name)

    return make


@pytest.fixture(scope="session")
def site(make_site):
    return make_site()


@pytest.fixture
def allowed_errors():
    return []


@pytest.fixture
def allow_errors(allowed_errors):
    """Call it with a pattern for the console or page errors that the test means to cause."""
    return allowed_errors.append


@pytest.fixture
def allowed_hosts():
    """Add to it those whose requests the test answers itself."""
    return [HOST]


@pytest.fixture
def new_page(browser, allowed_errors, allowed_hosts):
    """Makes a blank page in a fresh profile. `page.context.new_page()` is another tab, watched in the same way."""
    contexts, errors, strangers = [], [], []

    def note_console(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location.get('url')})")

    def note_request(request):
        url = urlsplit(request.url)
        if url.scheme not in ("data", "blob") and url.hostname not in allowed_hosts:
            strangers.append(request.url)

    def make(device="desktop", **options):
        context = browser.new_context(**{"service_workers": "block", **DEVICES[device], **options})
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", note_console)
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack or thrown.error.message))
        context.on("request", note_request)
        return context.new_page()

    yield make
    unexpected = [error for error in errors if not any(re.search(pattern, error) for pattern in allowed_errors)]
    for context in contexts:
        context.close()
    assert not strangers, "the page asked another origin"
    assert not unexpected, "the page reported errors"


@pytest.fixture
def open_page(new_page, request):
    def open_(url=None, device="desktop", ready=True, **options):
        page = new_page(device, **options)
        page.goto(url or request.getfixturevalue("site").url)
        if ready:
            wait_until_ready(page)
        return page

    return open_


@pytest.fixture(params=DEVICES)
def device(request):
    """Runs a test twice: on a desktop, and at 360 px with touch."""
    return request.param


@pytest.fixture
def page(open_page, device):
    return open_page(device=device)


@pytest.fixture
def desktop(open_page):
    return open_page(device="desktop")


@pytest.fixture
def phone(open_page):
    return open_page(device="phone")


@pytest.fixture
def open_blank(new_page):
    """Opens a page of a site with no app in it. There `await load("js/x.js")` imports, and `siteConfig` is a global."""

    def open_(site):
        page = new_page()
        page.goto(f"{site.url}licences.html")
        page.evaluate(
            """async ([assets, config]) => {
                window.load = (path) => import(new URL(assets + path, location.href).href);
                document.head.append(Object.assign(document.createElement("script"),
                    { id: "site-config", type: "application/json", textContent: JSON.stringify(config) }));
                window.siteConfig = (await load("js/config.js")).siteConfig();
            }""",
            [site.config["assets"], site.config],
        )
        return page

    return open_


@pytest.fixture
def blank(open_blank, site):
    return open_blank(site)


@pytest.fixture(scope="session")
def mock_site(make_site, tmp_path_factory):
    """A site with no bundle, which opens quickly, and two puzzles."""
    puzzles = tmp_path_factory.mktemp("puzzles") / "two.csv"
    puzzles.write_text(
        "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n"
        "rank,2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,a7a6 e2e8 c8e8 e1e8,1500,80,90,100,backRankMate,,\n"
        "fork,r3k3/p7/8/3N4/8/8/P7/4K3 b - - 0 1,a7a6 d5c7 e8d7 c7a8,800,80,90,100,fork,,\n",
        encoding="utf-8",
    )
    return make_site([], puzzles=puzzles)


@pytest.fixture
def player(open_page, mock_site, device):
    return Player(open_page(f"{mock_site.url}#/play", device), device)
