import json

from chess_gpt.cli.main import main
from chess_gpt.play.cast import read_cast

BUILD = ["build", "--no-encoder", "--no-engine"]


def test_an_owner_adds_to_the_cast_or_replaces_it(workplace, built, capsys):
    cat = {"id": "cat", "name": "</script>", "picture": "cat.png", "line": "Purrs.", "rating": 900, "level": 950}
    characters = [cat | {"style": ["storm"], "black": ["French Defence"]}, cat | {"id": "fox"}]
    characters.append(cat | {"id": "whale", "name": "Whale", "rating": 3500})
    credit = {"name": "Cats by Ann", "licence": "CC0", "homepage": "https://example.org"}
    (workplace / "cat.png").write_bytes(b"a picture")
    (workplace / "mine.json").write_text(json.dumps({"pictures": credit, "characters": characters}))

    assert main([*BUILD, "--cast", "default", "--cast", "mine.json"]) == 0
    assert "goes without Whale" in capsys.readouterr().err
    cast = {each["id"]: each for each in built()["cast"]}
    assert set(cast) == {"cat", *(each.id for each in read_cast().characters)}
    assert (cast["fox"]["name"], cast["cat"]["botId"]) == ("</script>", "default")
    assert cast["cat"]["plays"] == {"level": 950, "w": "storm", "b": "storm, opening:French Defence"}
    assert (workplace / "dist" / cast["cat"]["picture"]).read_bytes() == b"a picture"
    assert (ratings := [each["rating"] for each in cast.values()]) == sorted(ratings)
    licences = (workplace / "dist" / "licences.html").read_text(encoding="utf-8")
    assert "Cats by Ann" in licences and "Fluent Emoji" in licences

    assert main([*BUILD, "--cast", "mine.json"]) == 0
    assert [each["id"] for each in built()["cast"]] == ["cat", "fox"]


def test_a_site_with_no_model_that_takes_a_style_has_no_cast(add_bot, built):
    assert main([*BUILD, "--model", str(add_bot("mine"))]) == 0
    assert built()["cast"] == []
