"""The openings that a style can name, and the move orders that count as playing each."""

from functools import cache
from typing import NamedTuple

import chess


class Opening(NamedTuple):
    name: str
    spellings: str  # others, separated by commas; the name is also known without a last word such as Defence
    lines: str  # SAN, separated by commas. A move in brackets stands for any move.


class Step(NamedTuple):
    move: chess.Move
    free: bool  # any move will do


_OPEN_SICILIAN = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3"
_SPANISH = "e4 e5 Nf3 Nc6 Bb5"
_ITALIAN = "e4 e5 Nf3 Nc6 Bc4"

OPENINGS = (
    Opening("King's Pawn Opening", "e4", "e4"),
    Opening("Queen's Pawn Opening", "d4", "d4"),
    Opening("English Opening", "c4", "c4"),
    Opening("Réti Opening", "nf3, zukertort", "Nf3"),
    Opening("Bird's Opening", "bird", "f4"),
    Opening("Nimzo-Larsen Attack", "larsen, larsens", "b3, Nf3 (d5) b3"),
    Opening("Polish Opening", "orangutan, sokolsky", "b4"),
    Opening("Grob Opening", "grobs", "g4"),
    Opening("King's Indian Attack", "kia", "Nf3 (d5) g3 (Nf6) Bg2, e4 e6 d3 (d5) Nd2"),
    Opening("Sicilian Defence", "", "e4 c5"),
    Opening("Open Sicilian", "", "e4 c5 Nf3 (d6) d4"),
    Opening("Najdorf Variation", "najdorf sicilian, sicilian najdorf", f"{_OPEN_SICILIAN} a6"),
    Opening("Dragon Variation", "sicilian dragon, dragon sicilian", f"{_OPEN_SICILIAN} g6"),
    Opening("Accelerated Dragon", "", "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 g6"),
    Opening("Sveshnikov Variation", "sveshnikov sicilian", "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 Nf6 Nc3 e5"),
    Opening("Taimanov Variation", "taimanov sicilian", "e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nc6, e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 e6"),
    Opening("Alapin Variation", "alapin sicilian, c3 sicilian", "e4 c5 c3"),
    Opening("Closed Sicilian", "", "e4 c5 Nc3 (Nc6) g3"),
    Opening("Grand Prix Attack", "", "e4 c5 Nc3 (Nc6) f4"),
    Opening("Rossolimo Variation", "rossolimo sicilian", "e4 c5 Nf3 Nc6 Bb5"),
    Opening("Smith-Morra Gambit", "morra", "e4 c5 d4 cxd4 c3"),
    Opening("French Defence", "", "e4 e6"),
    Opening("Winawer Variation", "french winawer", "e4 e6 d4 d5 Nc3 Bb4"),
    Opening("Caro-Kann Defence", "caro, carokann, caro khan, karo kann", "e4 c6"),
    Opening("Scandinavian Defence", "scandi, centre counter, center counter", "e4 d5"),
    Opening("Alekhine's Defence", "alekhine", "e4 Nf6"),
    Opening("Pirc Defence", "", "e4 d6 (d4) Nf6 (Nc3) g6"),
    Opening("Modern Defence", "robatsch", "(e4) g6 (d4) Bg7"),
    Opening("Owen's Defence", "owen", "(e4) b6"),
    Opening("Nimzowitsch Defence", "", "e4 Nc6"),
    Opening("Ruy Lopez", "spanish, ruy", _SPANISH),
    Opening("Berlin Defence", "berlin wall", f"{_SPANISH} Nf6"),
    Opening("Italian Game", "", _ITALIAN),
    Opening("Giuoco Piano", "", f"{_ITALIAN} Bc5"),
    Opening("Evans Gambit", "", f"{_ITALIAN} Bc5 b4"),
    Opening("Two Knights Defence", "", f"{_ITALIAN} Nf6"),
    Opening("Fried Liver Attack", "", f"{_ITALIAN} Nf6 Ng5 d5 exd5 Nxd5 Nxf7"),
    Opening("Scotch Game", "", "e4 e5 Nf3 Nc6 d4"),
    Opening("Four Knights Game", "", "e4 e5 Nf3 Nc6 Nc3 Nf6, e4 e5 Nf3 Nf6 Nc3 Nc6"),
    Opening("Ponziani Opening", "", "e4 e5 Nf3 Nc6 c3"),
    Opening("Petrov's Defence", "petrov, petroff, petroffs, russian", "e4 e5 Nf3 Nf6"),
    Opening("Stafford Gambit", "", "e4 e5 Nf3 Nf6 Nxe5 Nc6"),
    Opening("Philidor Defence", "philidors", "e4 e5 Nf3 d6"),
    Opening("Latvian Gambit", "", "e4 e5 Nf3 f5"),
    Opening("King's Gambit", "", "e4 e5 f4"),
    Opening("Vienna Game", "", "e4 e5 Nc3"),
    Opening("Vienna Gambit", "", "e4 e5 Nc3 (Nf6) f4"),
    Opening("Bishop's Opening", "", "e4 e5 Bc4"),
    Opening("Danish Gambit", "", "e4 e5 d4 exd4 c3"),
    Opening("Queen's Gambit", "", "d4 d5 c4"),
    Opening("Queen's Gambit Declined", "qgd", "d4 d5 c4 e6"),
    Opening("Queen's Gambit Accepted", "qga", "d4 d5 c4 dxc4"),
    Opening("Slav Defence", "", "d4 d5 c4 c6, d4 d5 Nf3 Nf6 c4 c6"),
    Opening("Semi-Slav Defence", "", "d4 d5 c4 c6 (Nf3) Nf6 (Nc3) e6, d4 d5 c4 e6 (Nc3) c6"),
    Opening("Albin Countergambit", "albin counter gambit", "d4 d5 c4 e5"),
    Opening("London System", "", "d4 (d5) Bf4, d4 (d5) Nf3 (Nf6) Bf4"),
    Opening("Colle System", "", "d4 (d5) Nf3 (Nf6) e3"),
    Opening("Trompowsky Attack", "tromp", "d4 Nf6 Bg5"),
    Opening("Blackmar-Diemer Gambit", "", "d4 d5 e4"),
    Opening("Catalan Opening", "", "d4 Nf6 c4 e6 g3, d4 d5 c4 e6 Nf3 Nf6 g3, d4 Nf6 c4 e6 Nf3 d5 g3"),
    Opening("King's Indian Defence", "kid, kings indian", "d4 Nf6 (c4) g6 (Nc3) Bg7, c4 Nf6 (Nc3) g6 (d4) Bg7"),
    Opening("Grünfeld Defence", "gruenfeld", "d4 Nf6 c4 g6 (Nc3) d5"),
    Opening("Nimzo-Indian Defence", "nimzo", "d4 Nf6 c4 e6 Nc3 Bb4"),
    Opening("Queen's Indian Defence", "", "d4 Nf6 c4 e6 Nf3 b6"),
    Opening("Benoni Defence", "modern benoni", "d4 Nf6 c4 c5 d5 e6, d4 c5"),
    Opening("Benko Gambit", "volga", "d4 Nf6 c4 c5 d5 b5"),
    Opening("Budapest Gambit", "", "d4 Nf6 c4 e5"),
    Opening("Dutch Defence", "", "d4 f5, c4 f5, Nf3 f5"),
    Opening("Englund Gambit", "", "d4 e5"),
)


@cache
def lines_of(opening: Opening) -> tuple[tuple[Step, ...], ...]:
    """The opening's move orders from the usual start, the main one first."""
    lines = []
    for line in opening.lines.split(","):
        board = chess.Board()
        lines.append(tuple(Step(board.push_san(san.strip("()")), san[0] == "(") for san in line.split()))
    return tuple(lines)


@cache
def opening_sides() -> dict[str, str]:
    """Whose choice each opening is, "w" or "b": the side that makes its last move. Some take both to agree."""
    named = (opening for opening in OPENINGS if opening.name not in ("Giuoco Piano", "Four Knights Game"))
    return {opening.name: "bw"[len(opening.lines.split(",")[0].split()) % 2] for opening in named}
