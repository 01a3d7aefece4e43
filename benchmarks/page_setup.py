"""What the page's benchmarks share: the default site, built, served and ready for a Chromium."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from export.site.build import build_site
from tests.browser.harness import DEVICES, Site, launch_chromium, serving, wait_until_ready

TIMEOUT_MS = 600_000


@contextmanager
def built_site(*, encoder: bool = False) -> Iterator[tuple[Browser, Site]]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_site(folder := Path(scratch), ["default"], encoder=encoder)
        with serving(folder) as url, launch_chromium(playwright) as browser:
            yield browser, Site(url, folder)


def ready_page(browser: Browser, site: Site) -> Page:
    page = browser.new_page(service_workers="block", **DEVICES["desktop"])
    page.set_default_timeout(TIMEOUT_MS)
    page.goto(site.url)
    wait_until_ready(page)
    return page


def main_thread_tasks(trace: bytes) -> list[Any]:
    """`trace` is of the category "toplevel"."""
    events = json.loads(trace)["traceEvents"]
    main = {(event["pid"], event["tid"]) for event in events if event.get("args", {}).get("name") == "CrRendererMain"}
    return [event for event in events if event["name"].endswith("::RunTask") and (event["pid"], event["tid"]) in main]
