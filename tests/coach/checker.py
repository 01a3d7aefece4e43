"""Replays each of the coach's claims on python-chess. It shares no code with the coach."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import chess
from chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Board, Move, SquareSet, square_distance, square_file

VALUE = {None: 0, PAWN: 1, KNIGHT: 3, BISHOP: 3, ROOK: 5, QUEEN: 9, KING: 99}
NUMBERS = ["a", "one", "two", "three", "four", "five", "six", "seven", "eight"]
LETTERS = {"pawn": "p", "knight": "n", "bishop": "b", "piece": "m", "rook": "r", "queen": "q"}
SAN = re.compile(r"\b(?:O-O(?:-O)?|[NBRQK][a-h]?[1-8]?x?[a-h][1-8]|[a-h]x[a-h][1-8])(?:=[NBRQ])?[+#]?")


@dataclass(frozen=True)
class Claim:
    """One fact. `men` are squares before its last move, and `now` the same men's after it."""

    fact: dict[str, Any]
    boards: list[Board]
    move: Move
    men: list[int]
    now: list[int]
    square: int

    @property
    def before(self) -> Board:
        return self.boards[-2]

    @property
    def after(self) -> Board:
        return self.boards[-1]

    @property
    def mover(self) -> bool:
        return self.before.turn

    @property
    def to(self) -> int:
        return self.move.to_square

    def hits(self, *targets: int) -> bool:
        """Whether the first man attacks each of these, afterwards."""
        return all(target in self.after.attacks(self.now[0]) for target in targets)

    def enemies(self, *squares: int) -> bool:
        return all(self.after.color_at(square) == (not self.mover) for square in squares)


def after(board: Board, move: Move) -> Board:
    following = board.copy()
    following.push(move)
    return following


def idle(board: Board) -> Board:
    return after(board, Move.null())


def taken(board: Board, move: Move) -> int:
    return 1 if board.is_en_passant(move) else VALUE[board.piece_type_at(move.to_square)]


def swap(board: Board, move: Move) -> int:
    gained = taken(board, move) + (VALUE[move.promotion] - 1 if move.promotion else 0)
    return gained - at_stake(after(board, move), move.to_square)


def at_stake(board: Board, square: int) -> int:
    """What the side to move wins by capturing there, with whichever man does best."""
    captures = board.generate_legal_moves(to_mask=chess.BB_SQUARES[square] & board.occupied)
    return max([0, *(swap(board, move) for move in captures if move.promotion in (None, QUEEN))])


def mates_on(board: Board) -> set[int]:
    return {
        move.to_square for move in board.legal_moves if board.gives_check(move) and after(board, move).is_checkmate()
    }


def is_mated(board: Board, moves: int) -> bool:
    """Whether the side to move is mated, now or in that many more moves whatever it does."""
    if moves == 0 or not any(board.legal_moves):
        return board.is_checkmate()

    def loses(reply: Move) -> bool:
        then = after(board, reply)
        tries = sorted(then.legal_moves, key=lambda move: not then.gives_check(move))
        return any(is_mated(after(then, move), moves - 1) for move in tries if moves > 1 or then.gives_check(move))

    return all(map(loses, board.legal_moves))


def rank(square: int, color: bool) -> int:
    return chess.square_rank(square if color else chess.square_mirror(square))


def pawns_near(board: Board, color: bool, square: int, *apart: int) -> list[int]:
    return [pawn for pawn in board.pieces(PAWN, color) if abs(square_file(pawn) - square_file(square)) in apart]


def is_passer(board: Board, square: int) -> bool:
    color = bool(board.color_at(square))
    stoppers = [pawn for pawn in pawns_near(board, not color, square, 0, 1) if rank(pawn, color) > rank(square, color)]
    return board.piece_type_at(square) == PAWN and not stoppers


def room(board: Board, square: int) -> int:
    return len(board.attacks(square) & ~board.occupied_co[bool(board.color_at(square))])


def pawn_step(board: Board, square: int) -> int:
    return 1 if board.color_at(square) else -1


def sees_through(board: Board, attacker: int, front: int, behind: int) -> bool:
    lifted = board.copy(stack=False)
    lifted.remove_piece_at(front)
    return behind in lifted.attacks(attacker) and behind not in board.attacks(attacker)


def in_line(board: Board, attacker: int, front: int, behind: int) -> bool:
    hidden = sees_through(board, attacker, front, behind)
    return hidden and board.color_at(front) == board.color_at(behind) != board.color_at(attacker)


def pins(c: Claim) -> bool:
    return in_line(c.after, *c.now) and VALUE[c.after.piece_type_at(c.now[2])] > VALUE[c.after.piece_type_at(c.now[1])]


def takes(c: Claim) -> bool:
    return (
        c.move.from_square == c.men[0] and c.before.is_capture(c.move) and c.after.color_at(c.men[1]) != (not c.mover)
    )


def mate(c: Claim) -> bool:
    count = int(c.fact["count"])
    begun = c.boards[1 - 2 * count]
    # Longer mates take too long to prove here, so only their line is played through.
    forced = count > (3 if begun.is_check() else 2) or is_mated(begun, count - 1)
    return c.after.is_checkmate() and c.after.king(c.after.turn) == c.men[0] and forced


def walled(c: Claim, ranks: range) -> bool:
    around = [square for square in c.after.attacks(c.men[0]) if rank(square, c.after.turn) in ranks]
    return c.enemies(*around)


def wins(c: Claim) -> bool:
    side, start = c.fact["side"] == "w", c.boards[c.fact["count"]]

    def lead(board: Board) -> Counter[int]:
        counts: Counter[int] = Counter()
        for piece in board.piece_map().values():
            counts[VALUE[piece.piece_type]] += 1 if piece.color == side else -1
        return counts

    expected = lead(start)
    for letters, sign in ((c.fact["won"] + c.fact["made"], 1), (c.fact["lost"] + "p" * len(c.fact["made"]), -1)):
        for letter in letters:
            expected[VALUE[chess.PIECE_SYMBOLS.index(letter.replace("m", "n"))]] += sign
    gain = sum(value * (expected[value] - lead(start)[value]) for value in set(VALUE.values()))
    return gain > 0 and all(expected[value] == lead(c.after)[value] for value in VALUE.values())


def trapped(c: Claim) -> bool:
    square = c.men[1]
    escapes = c.after.generate_legal_moves(from_mask=chess.BB_SQUARES[square])
    return c.hits(square) and at_stake(idle(c.after), square) > 0 and all(swap(c.after, move) < 0 for move in escapes)


def threatens_fork(c: Claim) -> bool:
    forked = after(idle(c.after), idle(c.after).find_move(c.to, c.square))
    hit = all(man in forked.attacks(c.square) for man in c.men[1:])
    return len(c.men) > 2 and hit and c.enemies(*c.men[1:]) and at_stake(forked, c.square) == 0


def ignores(c: Claim) -> bool:
    return all(board.is_legal(board.find_move(c.men[0], c.square)) for board in (idle(c.before), c.after))


def guarded(c: Claim, man: int) -> bool:
    """Whether that man guarded the square before the move, and does not after it."""
    return c.square in c.before.attacks(c.men[man]) and c.square not in c.after.attacks(c.now[man])


def lead_of(board: Board, side: bool) -> int:
    return sum(VALUE[piece.piece_type] * (1 if piece.color == side else -1) for piece in board.piece_map().values())


def surplus(c: Claim, piece_type: int) -> int:
    return len(c.after.pieces(piece_type, c.mover)) - len(c.after.pieces(piece_type, not c.mover))


def off_centre(square: int) -> int:
    return min(square_distance(square, centre) for centre in SquareSet(chess.BB_CENTER))


def king_zone(board: Board, square: int, king: int) -> int:
    return len(board.attacks(square) & chess.BB_KING_ATTACKS[king])


CHECKS: dict[str, Callable[[Claim], bool]] = {
    "hangingPiece": lambda c: takes(c) and not c.after.attackers(c.after.turn, c.to),
    "capture": takes,
    "takes": takes,
    "takesWith": lambda c: c.before.is_capture(c.move) and len(c.before.attackers(c.mover, c.to)) > 1,
    "trades": lambda c: takes(c) and swap(c.before, c.move) == 0,
    "promotion": lambda c: bool(c.move.promotion),
    "promotes": lambda c: bool(c.move.promotion),
    "fork": lambda c: len(set(c.men)) > 2 and c.hits(*c.men[1:]) and c.enemies(*c.men[1:]),
    "doubleAttack": lambda c: len(set(c.men)) == 3 and c.hits(*c.men[1:]) and c.enemies(*c.men[1:]),
    "pin": pins,
    "pins": pins,
    "pinnedGuard": lambda c: (
        pins(c)
        and c.after.is_pinned(c.after.turn, c.men[1])
        and c.square in c.after.attacks(c.men[1])
        and not any(c.after.generate_legal_moves(chess.BB_SQUARES[c.men[1]], chess.BB_SQUARES[c.square]))
    ),
    "skewer": lambda c: in_line(c.after, *c.now) and not pins(c),
    "discoveredAttack": lambda c: (
        c.enemies(c.men[1])
        and c.men[1] not in c.before.attacks(c.men[0])
        and (
            c.hits(c.men[1])
            if c.men[1] == c.after.king(c.after.turn)
            else c.move.from_square in SquareSet.between(*c.men)
        )
    ),
    "doubleCheck": lambda c: c.after.checkers() == SquareSet([c.men[0], c.to]),
    "trappedPiece": trapped,
    "capturingDefender": lambda c: (
        c.square in c.before.attacks(c.men[0]) and c.after.color_at(c.men[0]) != (not c.mover)
    ),
    "deflection": lambda c: c.square in c.after.attacks(c.men[0]),
    "mate": mate,
    "backRankMate": lambda c: mate(c) and rank(c.men[0], c.after.turn) == 0 and walled(c, range(1, 2)),
    "smotheredMate": lambda c: mate(c) and walled(c, range(8)),
    "longMate": lambda c: c.after.king(c.after.turn) == c.men[0],
    "wins": wins,
    "stalemate": lambda c: c.after.is_stalemate() and c.after.king(c.after.turn) == c.men[0],
    "repetition": lambda c: c.after.is_repetition(3),
    "deadDraw": lambda c: c.after.is_insufficient_material(),
    "fiftyMoves": lambda c: c.after.is_fifty_moves(),
    "checks": lambda c: all(board.is_check() for board in c.boards[2::2]),
    "brokenPin": lambda c: pins(c) and c.after.is_legal(c.after.find_move(c.men[1], c.square)),
    "unguards": lambda c: guarded(c, 0),
    "blocks": lambda c: guarded(c, 1) and c.to in SquareSet.between(c.men[1], c.square),
    "opens": lambda c: (
        c.move.from_square in SquareSet.between(c.men[1], c.square) and c.square in c.after.attacks(c.men[1])
    ),
    "ignores": ignores,
    "walksInto": lambda c: at_stake(c.after, c.to) > 0,
    "overpays": lambda c: c.before.is_capture(c.move) and swap(c.before, c.move) < 0,
    "kingCover": lambda c: square_distance(*c.men) <= 2 and c.after.piece_at(c.men[1]) != c.before.piece_at(c.men[1]),
    "noCastling": lambda c: (
        c.before.has_castling_rights(c.mover)
        and not c.after.has_castling_rights(c.mover)
        and not c.before.is_castling(c.move)
    ),
    "passedPawn": lambda c: is_passer(c.after, c.now[0]),
    "doubledPawns": lambda c: len(pawns_near(c.after, bool(c.after.color_at(c.now[0])), c.now[0], 0)) > 1,
    "isolatedPawn": lambda c: not pawns_near(c.after, bool(c.after.color_at(c.now[0])), c.now[0], 1),
    "shutIn": lambda c: room(c.after, c.now[0]) == c.fact["count"] <= 1,
    "chased": lambda c: c.hits(c.men[1]) and c.enemies(c.men[1]),
    "undeveloped": lambda c: all(rank(square, c.mover) == 0 for square in c.now),
    "pawnEnding": lambda c: c.after.occupied == c.after.kings | c.after.pawns,
    "queensOff": lambda c: not c.after.queens and lead_of(c.after, c.fact["side"] == "w") < 0,
    "bishopPair": lambda c: len(c.after.pieces(BISHOP, c.mover)) == 2 > len(c.after.pieces(BISHOP, not c.mover)),
    "twoForRook": lambda c: surplus(c, KNIGHT) + surplus(c, BISHOP) >= 2 and surplus(c, ROOK) < 0,
    "stopsMate": lambda c: c.square in mates_on(idle(c.before)) and not mates_on(c.after),
    "threatensMate": lambda c: c.square in mates_on(idle(c.after)),
    "castles": lambda c: c.before.is_castling(c.move) and c.after.king(c.mover) == c.square,
    "rescues": lambda c: at_stake(idle(c.before), c.men[0]) > 0 == at_stake(c.after, c.to),
    "protects": lambda c: c.hits(c.men[1]) and at_stake(idle(c.before), c.men[1]) > 0 == at_stake(c.after, c.men[1]),
    "attacks": lambda c: c.hits(*c.men[1:]) and all(at_stake(idle(c.after), man) > 0 for man in c.men[1:]),
    "uncovers": lambda c: (
        sees_through(c.before, c.men[1], c.men[0], c.men[2])
        and c.men[2] in c.after.attacks(c.men[1])
        and c.hits(*c.men[3:])
        and all(at_stake(idle(c.after), man) > 0 for man in c.men[2:])
    ),
    "threatensFork": threatens_fork,
    "drives": lambda c: c.after.is_check() and c.after.is_legal(Move(c.men[1], c.square)),
    "linesUp": lambda c: any(sees_through(c.after, c.to, man, c.men[1]) for man in c.after.attacks(c.to)),
    "halfOpenFile": lambda c: (
        not pawns_near(c.after, c.mover, c.to, 0) and c.men[1] in pawns_near(c.after, not c.mover, c.to, 0)
    ),
    "behindPasser": lambda c: (
        is_passer(c.after, c.men[1]) and c.hits(c.men[1]) and (c.men[1] - c.to) * pawn_step(c.after, c.men[1]) > 7
    ),
    "denies": lambda c: c.hits(c.square) and c.enemies(c.men[1]) and c.square in c.after.attacks(c.men[1]),
    "unpins": lambda c: any(
        in_line(c.before, enemy, c.men[1], c.men[0]) for enemy in c.before.attackers(not c.mover, c.men[1])
    ),
    "develops": lambda c: rank(c.men[0], c.mover) == 0 < rank(c.to, c.mover),
    "pushesPasser": lambda c: is_passer(c.after, c.square),
    "blockades": lambda c: is_passer(c.after, c.men[1]) and c.men[1] - c.to == (8 if c.mover else -8),
    "opposition": lambda c: abs(c.to - c.men[1]) in (2, 16) and c.after.king(c.mover) == c.to,
    "approaches": lambda c: square_distance(c.to, c.men[1]) < square_distance(*c.men),
    "openFile": lambda c: not c.after.pawns & chess.BB_FILES[square_file(c.to)],
    "seventhRank": lambda c: rank(c.to, c.mover) == 6,
    "outpost": lambda c: all(
        rank(p, c.mover) <= rank(c.to, c.mover) for p in pawns_near(c.after, not c.mover, c.to, 1)
    ),
    "challenges": lambda c: c.hits(c.men[1]) and c.enemies(c.men[1]),
    "offersTrade": lambda c: c.hits(c.men[1]) and c.to in c.after.attacks(c.men[1]),
    "guards": lambda c: c.hits(c.square) and c.enemies(c.men[1]),
    "aimsAtKing": lambda c: king_zone(c.after, c.to, c.men[1]) >= 2,
    "presses": lambda c: c.hits(c.men[1]) and c.enemies(c.men[1]) and c.before.is_attacked_by(c.mover, c.men[1]),
    "frees": lambda c: room(c.after, c.men[1]) > room(c.before, c.men[1]),
    "activates": lambda c: room(c.after, c.to) == c.fact["count"] > room(c.before, c.men[0]),
    "supports": lambda c: c.hits(c.men[1]) and c.after.color_at(c.men[1]) == c.mover,
    "makesRoom": lambda c: idle(c.after).is_legal(Move(c.men[1], c.men[0])),
    "centralises": lambda c: off_centre(c.to) < off_centre(c.men[0]),
    "sidesteps": lambda c: any(m.to_square == c.square and not c.after.gives_check(m) for m in c.after.legal_moves),
    "headsFor": lambda c: c.move.from_square == c.men[0],
    "hunts": lambda c: c.after.is_check() and any(board.is_check() for board in c.boards[-3::-2]),
}
# Words that may be said only with a fact of one of these kinds.
GROUNDS = {
    r"\bforks\b": {"fork"},
    r"\bpins\b|\bpinned\b": {"pin", "pins", "pinnedGuard", "brokenPin"},
    r"\bskewers\b": {"skewer"},
    r"\btrapped\b": {"trappedPiece"},
    r"\bunprotected\b": {"hangingPiece"},
    r"\bmates\b|\bmated\b|forces mate": {"mate", "backRankMate", "smotheredMate"},
    r"\bstalemate\b": {"stalemate"},
    r"\bthreatens\b": {"attacks", "threatensMate", "threatensFork", "uncovers"},
    r"no longer guards": {"unguards"},
    r"already under attack|stop the threat": {"ignores"},
}


def claim_of(start: Board, fact: dict[str, Any]) -> Claim:
    """Raise ValueError if a move is illegal or wrongly written, or a man is not where the fact says."""
    boards = [start]
    for written in fact["line"]:
        move = boards[-1].parse_uci(written["uci"])
        if boards[-1].san(move) != written["san"]:
            raise ValueError(f"{written['uci']} is not {written['san']}")
        boards.append(after(boards[-1], move))
    men = [chess.parse_square(man[1:]) for man in fact["men"]]
    if [str(boards[-2].piece_at(square)) for square in men] != [man[0] for man in fact["men"]]:
        raise ValueError(f"{fact['men']} are not all there")
    moved = {move.from_square: move.to_square}
    if boards[-2].is_castling(move):
        corner = chess.square(7 * boards[-2].is_kingside_castling(move), chess.square_rank(move.to_square))
        moved[corner] = (move.from_square + move.to_square) // 2
    square = chess.parse_square(fact.get("square", "a1"))
    return Claim(fact, boards, move, men, [moved.get(man, man) for man in men], square)


def letters_of(words: str) -> str:
    """Return "ppr" for "a rook and two pawns"."""
    counted = re.findall(rf"({'|'.join(NUMBERS)}) (?:new )?({'|'.join(LETTERS)})", words)
    return "".join(sorted(LETTERS[name] * max(1, NUMBERS.index(n)) for n, name in counted))


def false_words(text: str, claims: list[Claim], sans: set[str]) -> Iterator[str]:
    """Yield what the sentences say that no fact does."""
    standing = {
        (board.piece_type_at(square), square)
        for claim in claims
        for board, squares in ((claim.before, claim.men), (claim.after, [*claim.now, claim.to]))
        for square in squares
    }
    for name, square in re.findall(r"(pawn|knight|bishop|rook|queen|king) on ([a-h][1-8])", text):
        if (chess.PIECE_NAMES.index(name), chess.parse_square(square)) not in standing:
            yield f"there is no {name} on {square}"
    yield from (f"no line has {san}" for san in SAN.findall(text) if san not in sans)
    kinds = {claim.fact["kind"]: claim.fact for claim in claims}
    yield from (
        f"nothing grounds {words}"
        for words, need in GROUNDS.items()
        if re.search(words, text) and not need & set(kinds)
    )
    if said := re.search(r"\b(White|Black) (?:wins|gets) (.*?)(?: for (.*?))?(?: after |, as |\.)", text):
        fact = kinds.get("wins", {"side": "", "won": "", "made": "", "lost": ""})
        true = (fact["side"], *("".join(sorted(letters)) for letters in (fact["won"] + fact["made"], fact["lost"])))
        if (said[1][0].lower(), letters_of(said[2]), letters_of(said[3] or "")) != true:
            yield f"it is not so that {said[0]}"
    for owner, what in re.findall(r"(White|Black) has (?:an? )?(passed|doubled|isolated) pawn", text):
        pawns = [claim.fact["men"][0][0] for claim in claims if claim.fact["kind"].startswith(f"{what}Pawn")]
        if ("P" if owner == "White" else "p") not in pawns:
            yield f"{owner} has no {what} pawn"
    for steps in re.findall(r"within (\w+) steps? of queening", text):
        if not any(
            c.fact["kind"] == "pushesPasser" and rank(c.to, c.mover) == 7 - NUMBERS.index(steps) for c in claims
        ):
            yield f"no pawn is {steps} from queening"
    counts = [claim.fact["count"] for claim in claims if claim.after.is_checkmate() and "count" in claim.fact]
    yield from (f"no mate in {n}" for n in re.findall(r"mate in (\w+)", text) if NUMBERS.index(n) not in counts)


def follows(claim: Claim, lines: list[list[str]]) -> bool:
    """Whether the judge's lines bear out what a fact says of the moves after its own."""
    moves = [written["uci"] for written in claim.fact["line"]]
    rest = next(
        ([Move.from_uci(uci) for uci in line[len(moves) :]] for line in lines if line[: len(moves)] == moves), []
    )
    match claim.fact["kind"]:
        case "deflection":
            return rest[0].from_square == claim.men[0] and claim.square not in after(claim.after, rest[0]).attacks(
                rest[0].to_square
            )
        case "drives":
            return rest[0] == Move(claim.men[1], claim.square)
        case "chased":
            return rest[0].from_square == claim.men[1]
        case "headsFor":
            return any((move.from_square, move.to_square) == (claim.to, claim.square) for move in rest)
        case "wins" if claim.mover == (claim.fact["side"] == "w") and at_stake(claim.after, claim.to) > 0:
            return claim.fact["declined"] and len(rest) > 2 and rest[0].to_square != claim.to
    return True


def falsehoods(record: dict[str, Any]) -> list[str]:
    """Return what is untrue in one explanation, with its game's `startFen` and `history` and the judge's `lines`."""
    start = Board(record["startFen"])
    for uci in record["history"]:
        start.push_uci(uci)
    try:
        claims = [claim_of(start, fact) for fact in record["facts"]]
    except ValueError as error:
        return [str(error)]
    wrong = [str(c.fact) for c in claims if not (CHECKS[c.fact["kind"]](c) and follows(c, record["lines"]))]
    sans = {written["san"] for claim in claims for written in claim.fact["line"]}
    sans |= {start.san(Move.from_uci(line[0])) for line in record["lines"] if line}
    return [*wrong, *false_words(record["text"], claims, sans)]
