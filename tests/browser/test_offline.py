import json
import shutil

import pytest

from chess_gpt.bundle import update_manifest
from export.site.build import build_site
from tests.browser.harness import serving, wait_until_ready
from tests.browser.panels import play

LOAD_SCREENS = """async () => {
    const { assets } = JSON.parse(document.getElementById("site-config").textContent);
    const load = (name) => import(new URL(`${assets}js/views/${name}/index.js`, location.href));
    const screens = ["study", "learn", "players", "lab"].map(load);
    return (await Promise.all(screens)).map((screen) => typeof screen.Screen);
}"""

OPEN_MODEL = """async ({ assets, models, runtime }) => {
    const { siteBundle } = await import(`./${assets}js/bundle/loading.js`);
    const { loadModel } = await import(`./${assets}js/play/bundle-model.js`);
    window.model = await loadModel(siteBundle(models[0]), { wasmUrl: runtime.url, wasmBytes: runtime.bytes });
}"""
NEXT_BATCH = """() => new Promise((resolve) => addEventListener("message", ({ data: { request: { inputs } } }) => {
    if (inputs?.board.dims[0] > 1) resolve(inputs.board.dims);
}))"""


def wait_for_worker(page, state):
    """Wait until the site's newest worker is `active`, or installed and `waiting`."""
    page.evaluate(
        """async (state) => {
            for (let tries = 0; tries < 1200; tries++) {
                const registration = await navigator.serviceWorker.getRegistration();
                const mine = registration?.scope === new URL(".", location.href).href;
                if (mine && registration[state] && registration.active?.state === "activated") return;
                await new Promise((resolve) => setTimeout(resolve, 50));
            }
            throw new Error(`No worker became ${state}.`);
        }""",
        state,
    )


def visit(page, url):
    page.goto(url)
    wait_until_ready(page)
    return page


def caches(page):
    return page.evaluate("caches.keys()")


@pytest.fixture
def named_bundle(tmp_path, tiny_bundle):
    def named(name):
        bundle = shutil.copytree(tiny_bundle, tmp_path / "bot", dirs_exist_ok=True)
        update_manifest(bundle, name=name)
        return bundle

    return named


def assert_a_search_uses_a_second_core_until_unloaded(page, site):
    with page.expect_worker() as first:
        page.evaluate(OPEN_MODEL, site.config)
    first.value.evaluate("() => { Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }); }")
    with page.expect_worker() as second:
        page.evaluate("() => { model.search({ moves: [] }, {}).catch(() => {}); }")
    assert second.value.evaluate(NEXT_BATCH) == [2, 64]
    with second.value.expect_event("close"):
        page.evaluate("model.dispose()")


def test_after_one_visit_it_plays_with_the_server_gone(site, new_page, device):
    page = new_page(device, service_workers="allow")
    with serving(site.folder.parent) as host:
        url = f"{host}{site.folder.name}/"
        wait_for_worker(visit(page, url), "active")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    tab = page.context.new_page()
    page.close()
    visit(tab, f"{url}?from=a-link")
    assert len(play(tab, "e4")["moves"]) == 2
    assert tab.evaluate(LOAD_SCREENS) == ["function"] * 4
    tab.goto(f"{url}licences.html")
    assert tab.get_by_role("heading", level=1).inner_text() == "Licences"
    if device == "desktop":
        assert_a_search_uses_a_second_core_until_unloaded(tab, site)


def test_a_new_release_is_picked_up_whole_and_the_old_tab_keeps_its_own(tmp_path, named_bundle, new_page):
    folder = tmp_path / "host" / "club"
    build_site(folder, [named_bundle("First")])
    old = new_page(service_workers="allow")
    with serving(folder.parent) as host:
        url = f"{host}club/"
        wait_for_worker(visit(old, url), "active")
        play(old, "d4")
        first_caches = caches(old)

        build_site(folder, [named_bundle("Second")], python=True)  # another model, and other code
        old.context.new_cdp_session(old).send("Network.clearBrowserCache")
        new = visit(old.context.new_page(), url)
        state = new.evaluate("chessGpt.state()")
        assert (state["model"], state["moves"][0]) == ("Second", "d4")
        wait_for_worker(new, "waiting")
        assert old.evaluate(LOAD_SCREENS) == ["function"] * 4  # its files are gone from the host

    later = old.context.new_page()
    old.close()
    new.close()
    visit(later, url)
    assert later.evaluate("chessGpt.state().model") == "Second"
    later.goto("about:blank")
    wait_for_worker(visit(later, url), "active")
    replaced = [name for name in first_caches if "/model-" in name or "/app-" in name]
    assert len(replaced) == 2
    assert not set(replaced) & set(caches(later))
    assert not [name for name in caches(later) if "pyodide" in name]


def test_a_release_that_is_half_uploaded_does_not_replace_the_stored_one(tmp_path, named_bundle, new_page):
    folder = tmp_path / "host"
    build_site(folder, [named_bundle("First")])
    page = new_page(service_workers="allow")
    with serving(folder) as url:
        wait_for_worker(visit(page, url), "active")
        build_site(folder, [named_bundle("Second")])
        next(folder.rglob("model.onnx")).unlink()
        ended_as = page.evaluate(
            """async () => {
                const { installing } = await (await navigator.serviceWorker.getRegistration()).update();
                await new Promise((resolve) => installing.addEventListener("statechange", resolve));
                return installing.state;
            }"""
        )
        assert ended_as == "redundant"
    assert visit(page, url).evaluate("chessGpt.state().model") == "First"


def test_two_sites_on_one_origin_share_nothing(tmp_path, named_bundle, new_page):
    build_site(tmp_path / "host", [named_bundle("Outer")])
    build_site(tmp_path / "host" / "inner", [named_bundle("Inner")])
    page = new_page(service_workers="allow")
    with serving(tmp_path / "host") as host:
        wait_for_worker(visit(page, host), "active")
        play(page, "c4")
        outer = caches(page)
        wait_for_worker(visit(page, f"{host}inner/"), "active")
        assert page.evaluate("chessGpt.state().moves") == []
        assert len(caches(page)) == 2 * len(outer)
    assert visit(page, f"{host}inner/").evaluate("chessGpt.state().model") == "Inner"
    state = visit(page, host).evaluate("chessGpt.state()")
    assert (state["model"], state["moves"][0]) == ("Outer", "c4")


def test_the_browser_finds_it_installable(open_page):
    page = open_page(service_workers="allow")
    session = page.context.new_cdp_session(page)
    manifest = session.send("Page.getAppManifest")
    assert manifest["errors"] == []
    declared = json.loads(manifest["data"])
    assert declared["display"] == "standalone"
    sides = page.evaluate(
        """(icons) => Promise.all(icons.map(async ({ src }) =>
            (await createImageBitmap(await (await fetch(src)).blob())).width))""",
        declared["icons"],
    )
    assert [f"{side}x{side}" for side in sides] == [icon["sizes"] for icon in declared["icons"]]
    assert {192, 512} <= set(sides)


def test_the_policy_stops_injected_scripts(desktop, allow_errors):
    allow_errors("Content Security Policy")
    desktop.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))"
    )
    assert desktop.evaluate("window.ran") is None
