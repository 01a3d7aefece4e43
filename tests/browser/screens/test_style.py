import pytest


@pytest.fixture(scope="module")
def site(make_site):
    return make_site(encoder=True)


def test_a_sentence_becomes_chips_that_can_be_reversed_removed_and_added(user):
    def has_chips(*labels):
        chips = "[...document.querySelectorAll('.style-chip > span')]"
        user.wait(f"{chips}.map((chip) => chip.firstChild.data) == {list(labels)}.join()")

    user.open("#/play")
    user.press("Custom opponent")
    user.press("Playing style")
    user.fill("How should it play?", "Hello! I want you to castle long and swap the queens")
    user.press("Use this style")
    has_chips("castle queenside", "trade queens early")
    user.press("Reverse “trade queens early”")
    has_chips("castle queenside", "keep the queens on")
    user.press("Remove “castle queenside”")
    has_chips("keep the queens on")
    user.press("Add from a list")
    user.fill("Find a way to play", "caro")
    user.press("Caro-Kann Defence")
    has_chips("keep the queens on", "play the Caro-Kann Defence")
    user.run("() => void Object.assign(chessGpt.config, { thinkDelayMs: [0, 0], temperature: 0 })")
    assert user.run("async () => (await chessGpt.play('e4'), chessGpt.state().moves)") == ["e4", "c6"]
