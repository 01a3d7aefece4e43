from chess_gpt.core.paths import cache_folder
from chess_gpt.style.encoder import encoder_files


def test_the_cache_variable_moves_every_cache(monkeypatch, tmp_path):
    for name, path in encoder_files().items():
        (tmp_path / "encoder").mkdir(exist_ok=True)
        (tmp_path / "encoder" / name).write_bytes(path.read_bytes())
    monkeypatch.setenv("CHESS_GPT_CACHE", str(tmp_path))
    assert cache_folder("graphs") == tmp_path / "graphs"
    assert {path.parent for path in encoder_files().values()} == {tmp_path / "encoder"}
