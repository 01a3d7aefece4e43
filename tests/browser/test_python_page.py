import pytest
from playwright.sync_api import expect

from tests.browser.panels import assert_sound_layout, link, play, user
from tests.manual import ROOT, examples

PYTHON = "#/lab?tab=python"
PYTHON_START_MS = 240_000


@pytest.fixture(scope="module")
def python_site(make_site):
    return make_site([], python=True)


def run(page, code, expected):
    if code:
        page.get_by_label("Your Python code").fill(code)
    user(page).choose("Run")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_enabled(timeout=PYTHON_START_MS)
    expect(page.locator(".lab-python [role=status]")).to_contain_text(expected)


def test_it_is_left_out_unless_asked_for(open_page, mock_site):
    expect(open_page(f"{mock_site.url}#/lab").get_by_role("tab")).to_have_text(["Position", "Match", "Models"])


def test_nothing_loads_or_runs_until_run_is_pressed(new_page, python_site):
    page, asked = new_page(), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(link(python_site, moves="e4 e5", code="print('from a link')", python="print('from a link')"))
    play(page, "Nf3")
    assert not [url for url in asked if "/python" in url]

    user(page).go("Lab")
    user(page).tab("Python")
    editor = page.get_by_label("Your Python code")
    assert "from a link" not in editor.input_value()
    editor.fill("if mine:")
    editor.press("Enter")
    page.reload()
    expect(editor).to_have_value("if mine:\n    ")
    other = page.context.new_page()
    other.goto(python_site.url + PYTHON)
    other.get_by_label("Your Python code").fill("theirs")
    page.reload()
    expect(editor).to_have_value("if mine:\n    ")
    page.get_by_label("Saved versions").select_option(index=0)
    expect(editor).to_have_value("theirs")
    assert not [url for url in asked if "pyodide" in url]

    editor.fill("a third")
    versions = page.get_by_label("Saved versions").locator("option")
    expect(versions).to_have_count(3)
    delete, undo = (page.get_by_role("button", name=name, exact=True) for name in ("Delete this version", "Undo"))
    delete.dblclick()
    expect(versions).to_have_count(2)
    delete.click()
    for count, code in ((2, "theirs"), (3, "a third")):
        undo.click()
        expect(versions).to_have_count(count)
        expect(editor).to_have_value(code)


def test_the_example_plays_on_a_phone(open_page, python_site):
    page = open_page(python_site.url + PYTHON, "phone")
    run(page, None, "Your code is the opponent")
    assert_sound_layout(page)
    user(page).press(user(page).link("Play against it"))
    page.evaluate("chessGpt.config.temperature = 0; chessGpt.loadFen('1n6/P7/8/4k3/8/8/8/K7 b - - 0 1')")
    assert play(page, "Ke6")["moves"][1].startswith("axb8=")  # it loves a capture

    (manuals,) = examples(ROOT / "docs" / "lab.md", "python")
    page.evaluate("(hash) => (location.hash = hash)", PYTHON)
    run(page, manuals.content, "Your code is the opponent")
    page.evaluate("chessGpt.loadFen('1n6/P7/8/4k3/8/8/8/K7 b - - 0 1')")
    assert play(page, "Ke6")["moves"][1].startswith("axb8=")


def test_faults_are_shown_and_an_endless_loop_can_be_stopped(open_page, python_site):
    page = open_page(python_site.url + PYTHON)
    output = page.get_by_role("log", name="Python's output")
    run(page, "def predict(ctx)\n    pass", "SyntaxError")
    run(page, "print('<b>hi')", "must define a function predict(ctx)")
    expect(output).to_contain_text("<b>hi")
    assert page.evaluate("chessGpt.state().model") == "Mock model"

    run(page, "def predict(ctx):\n    return 1 / 0", "Your code is the opponent")
    with pytest.raises(Exception, match="ZeroDivisionError"):
        play(page, "e4")
    user(page).go("Lab")
    expect(output).to_contain_text('"your code", line 2')

    run(page, "def predict(ctx):\n    return {'e5': float('nan')}", "Your code is the opponent")
    expect(page.locator("main")).to_contain_text('it returned NaN for the token "e5"')

    run(page, "def predict(ctx):\n    while True: print('looping')", "Your code is the opponent")
    expect(output).to_contain_text("further lines are not shown")
    user(page).choose("Stop")
    expect(page.locator("body")).to_contain_text("failed: Python was stopped.")
    assert page.evaluate("chessGpt.state().moves") == ["e4"]

    code = "def predict(ctx):\n    return [token == ctx['moves'][0][0] + '6' for token in ctx.vocab]"
    page.get_by_label("Your Python code").fill(code)
    user(page).go("Play")
    user(page).choose("Retry")
    page.wait_for_function("() => chessGpt.state().moves.join() === 'e4,e6'", timeout=PYTHON_START_MS)
    page.goto(f"{python_site.url}#/play?bot=(mock)")
    expect(page.locator("#bot-seat")).to_contain_text("Mock model")
    user(page).go("Lab")
    expect(page.locator(".lab-python [role=status]")).to_have_text(
        "Your code is not playing: the opponent is Mock model."
    )
