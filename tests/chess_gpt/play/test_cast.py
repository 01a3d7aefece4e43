import json

import chess
import pytest

from chess_gpt.bundle import load_bundle
from chess_gpt.core.errors import UserError
from chess_gpt.evaluate.habits import HABITS
from chess_gpt.play.cast import read_cast
from chess_gpt.play.levels import level_range

CAT = {"id": "cat", "name": "Zoë the Cat", "picture": "cat.svg", "line": "Purrs.", "rating": 900}


@pytest.fixture
def write(tmp_path):
    (folder := tmp_path / "cast").mkdir()
    for place in (folder, tmp_path):
        (place / "cat.svg").write_text("<svg/>")

    def write(*characters, encoding="utf-8", **fields):
        text = json.dumps({"characters": characters, **fields}, ensure_ascii=False)
        (folder / "cast.json").write_text(text, encoding=encoding)
        return folder / "cast.json"

    return write


def test_the_shipped_model_can_play_every_character_and_no_two_of_a_rating_share_a_trait():
    bundle, characters = load_bundle(), read_cast().characters
    low, high = level_range(bundle.manifest.levels, None)
    for character in characters:
        assert low <= character.rating <= high and low <= character.level <= high
        assert character.white and character.black and character.style and set(character.style) <= set(HABITS)
        for color in chess.COLORS:
            parsed = bundle.read_style(character.style_text(color))
            assert (len(parsed.attributes), parsed.problems) == (len(character.style + character.openings(color)), ())
    traits = [(character.rating, trait) for character in characters for trait in character.style]
    assert len(set(traits)) == len(traits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_needs_no_level_style_or_openings(write, encoding):
    (cat,) = read_cast(write(CAT, encoding=encoding)).characters
    assert (cat.name, cat.level, cat.style_text(chess.WHITE)) == ("Zoë the Cat", 900, "")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": "cat"}, 'another has the id "cat"'),
        ({"id": "My Cat"}, "small letters"),
        ({"name": " "}, '"name" must be text'),
        ({"rating": "900"}, '"rating" must be a number'),
        ({"level": float("nan")}, '"level" must be a number'),
        ({"stlye": []}, 'Did you mean "style"'),
        ({"style": "storm"}, '"style" must be a list'),
        ({"style": ["queenside", "kingside"]}, "cannot both hold"),
        ({"black": ["French Defense"]}, 'Did you mean "French Defence"'),
        ({"picture": "dog.svg"}, "there is no file"),
        ({"picture": "../cat.svg"}, "outside the cast's folder"),
        ({"picture": "cast.json"}, "must end in"),
    ],
)
def test_a_fault_is_named_with_its_character(write, change, cause):
    with pytest.raises(UserError, match=f"cast.json: character 2: .*{cause}"):
        read_cast(write(CAT, CAT | {"id": "dog"} | change))


def test_a_file_that_cannot_be_read_says_why(write):
    with pytest.raises(UserError, match="its format is 2"):
        read_cast(write(format=2))
    with pytest.raises(UserError, match="not in UTF-8"):
        read_cast(write(CAT, encoding="cp1252"))
    with pytest.raises(UserError, match="at most 200"):
        read_cast(write(*[CAT] * 201))
    (path := write()).write_text('{"characters": [\n{},]}')
    with pytest.raises(UserError, match=r"not JSON.*line 2"):
        read_cast(path)
