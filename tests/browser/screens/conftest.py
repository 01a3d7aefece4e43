"""Each test here runs in Chromium, Firefox and WebKit. `-k chromium` runs it in one."""

import sys
from contextlib import contextmanager

import pytest

from tests.browser import drivers
from tests.browser.harness import serving
from tests.browser.user import User

ENGINES = ["chromium", "firefox", *["webkit"] * (sys.platform == "linux")]  # WebKitGTK is built for Linux


@pytest.fixture(scope="session", params=ENGINES)
def engine(request, tmp_path_factory):
    """A running Firefox or WebKit. Chromium is the one that the other browser tests share."""
    if request.param == "chromium":
        yield None
        return
    with (
        drivers.firefox(tmp_path_factory.mktemp("gecko")) if request.param == "firefox" else drivers.webkit() as driver
    ):
        yield driver


@pytest.fixture
def driver(engine, request):
    return engine or drivers.Chromium(request.getfixturevalue("new_page")(service_workers="allow"))


@pytest.fixture(scope="session")
def used_hosts():
    return set()


@pytest.fixture
def serve_site(site, used_hosts):
    """Serves the site at a port that no test has had, so that the browser has nothing stored for it."""

    @contextmanager
    def serve():
        while True:
            with serving(site.folder.parent) as host:
                if host not in used_hosts:
                    used_hosts.add(host)
                    yield f"{host}{site.folder.name}/"
                    return

    return serve


@pytest.fixture
def user(driver, serve_site):
    with serve_site() as url:
        yield User(driver, url)
        driver.visit("about:blank")
