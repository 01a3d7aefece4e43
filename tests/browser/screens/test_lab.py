def test_a_position_is_analysed_the_model_moves_and_two_models_play(user):
    user.open("#/lab")
    user.sees("What chess-gpt expects of White")
    user.move("e2e4")
    user.sees("What chess-gpt expects of Black")
    user.press("Attention")
    user.wait("document.querySelector('#board [style*=\"--heat\"]')")
    user.press("Model output")
    user.press("Let it move")
    user.sees("Token 1")
    user.reload()
    user.wait("document.querySelectorAll('.moves button').length === 2")

    user.run("() => void (chessGpt.config.thinkDelayMs = [500, 500])")
    user.press("Match")
    user.choose("Black", "Mock model")
    user.press("Watch them play")
    user.sees("chess-gpt 1500 – Mock model")
    user.wait("document.querySelectorAll('.moves button').length >= 3")
    user.press("Pause")
    user.sees("Paused.")
    assert user.run("() => chessGpt.state().moves") == []


def test_a_screen_that_is_being_left_does_not_write_over_the_next_address(user):
    user.open("#/lab?tab=models")
    user.wait("document.querySelector('[type=range]')")
    user.run(
        """() => {
            const slider = document.querySelector("[type=range]");
            location.hash = "#/learn?part=openings";
            slider.stepDown();
            for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type, { bubbles: true }));
        }"""
    )
    user.sees("Italian Game")
    assert user.run("() => location.hash").startswith("#/learn?part=openings")
