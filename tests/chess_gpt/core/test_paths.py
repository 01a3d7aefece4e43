from chess_gpt.core.paths import cache_folder


def test_the_cache_variable_moves_every_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CHESS_GPT_CACHE", str(tmp_path))
    assert cache_folder("graphs") == tmp_path / "graphs"
