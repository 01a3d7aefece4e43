"""Input features of each square, each legal move and the game, computed inside the graph. They have no weights.

A small network gains more from being told who attacks what than from any change of shape. Everything is arithmetic
on small whole numbers and matrix products, which bfloat16 holds exactly and which every ONNX runtime does quickly.
B is the batch and M the legal moves. An axis called `side` has the mover's first ("ours"), then the opponent's.
Trained weights depend on the order of the channels.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from chess_gpt.core import geometry
from chess_gpt.core.conditions import SITES, WINNERS, column_indices
from chess_gpt.core.encoding import NO_SQUARE

SQUARE_FEATURES, MOVE_FEATURES, GAME_FEATURES = 104, 56, 56
VALUES = (1.0, 3.0, 3.0, 5.0, 9.0, 12.0)  # PNBRQK
NO_ATTACKER = 20  # stands for the value of the cheapest attacker where there is none
ELO_KNOTS = (-1.6, -0.8, 0.0, 0.8, 1.6, 2.4)  # where each ramp over the mover's scaled rating starts

# Among the 12 piece planes, which are our PNBRQK and then theirs:
PAWNS, KINGS, THEIR_KING = slice(0, 12, 6), slice(5, 12, 6), slice(11, 12)
# Along a side axis:
OURS, THEIRS = slice(0, 1), slice(1, 2)
# Among the 16 planes of recent plies, which are the source and target of each, latest first:
THEIR_LAST_TARGET, OUR_LAST_SOURCE, OUR_LAST_TARGET = slice(1, 2), slice(2, 3), slice(3, 4)
LAST_TARGETS = slice(1, 4, 2)

Channels = dict[str, Tensor]


class Features(NamedTuple):
    squares: Tensor  # (B, 64, SQUARE_FEATURES)
    moves: Tensor  # (B, M, MOVE_FEATURES)
    game: Tensor  # (B, GAME_FEATURES)
    attack: Tensor  # (B, 2, 64, 64): target by source, then source by target; a quarter, as a piece attacks about four
    sides: Tensor  # (B, side, 64): weights that sum up the pieces
    kings: Tensor  # (B, side, 64)
    source: Tensor  # (B, M, 64), one-hot
    target: Tensor  # (B, M, 64), one-hot
    seen: Tensor  # (B, M, 64): what the piece would attack from its new square


class Attacks(NamedTuple):
    """Who stands where, and who attacks what."""

    pieces: Tensor  # (B, 12, 64)
    present: Tensor  # (B, side, 64)
    value: Tensor  # (B, side, 64): of the piece on the square
    occupied: Tensor  # (B, 1, 64)
    clear: Tensor  # (B, source, target): nothing stands between
    direct: Tensor  # (B, source, target)
    xray: Tensor  # (B, source, target): through exactly one piece
    attackers: Tensor  # (B, 12, 64): how many of each piece attack the square
    control: Tensor  # (B, side, 64): how many pieces attack the square


class Tactics(NamedTuple):
    """What follows from the attacks."""

    cheapest: Tensor  # (B, side, 64): the value of the least valuable attacker
    risk: Tensor  # (B, side, 64): what the piece may lose now
    shields: (
        Tensor  # (B, side, 64): the value behind a piece that the side's slider attacks: pins, skewers, discoveries
    )
    king_zone: Tensor  # (B, side, 64)
    flights: Tensor  # (B, side, 64): where the king can go
    checks: Tensor  # (B, side * 3, 64): from where a knight, a bishop or a rook would check the side's king
    pawn_spans: Tensor  # (B, side * 4, 64): a pawn on the same file, on the next, ahead or behind
    targets: Tensor  # (B, 21, 64): all that is worth attacking, starting with the piece planes


def _one_hot(index: Tensor, size: int, first: int = 0) -> Tensor:  # (..., 1) -> (..., size)
    return (index == torch.arange(first, first + size, dtype=index.dtype, device=index.device)).float()


def _any(count: Tensor) -> Tensor:
    return count.clamp(0.0, 1.0)


def _pad(joined: Tensor, size: int) -> Tensor:
    """Fill the last axis up to a multiple of 8, which tensor cores need."""
    assert size - 8 < joined.shape[-1] <= size, joined.shape
    return F.pad(joined, (0, size - joined.shape[-1]))


def _read(squares: Tensor, **planes: Tensor) -> Channels:  # one-hot (B, M, 64), each (B, 1, 64) -> each (B, M, 1)
    """The value of each plane on one square of each move, in a single product."""
    return dict(zip(planes, (squares @ torch.cat([*planes.values()], 1).mT).split(1, -1), strict=True))


def piece_planes(board: Tensor) -> Tensor:  # (B, 64) -> (B, 12, 64)
    return (board[:, None] == torch.arange(1, 13, dtype=board.dtype, device=board.device)[:, None]).float()


def piece_squares(board: Tensor) -> Tensor:  # (B, 64)
    """Each square's row in a table of all pieces on all squares."""
    return board * 64 + torch.arange(64, dtype=board.dtype, device=board.device)


def _columns(values: Tensor, index: Tensor) -> Tensor:
    """`values[..., index]`, which onnxruntime does ten times as slowly."""
    return values.gather(-1, index.expand(*values.shape[:-1], -1))


def pawn_spans() -> Tensor:  # (4 * 64, 64)
    """For each square: the squares on its file, on a file beside it, and in its way up and down the board."""
    file, rank = torch.arange(64) % 8, torch.arange(64) // 8
    apart, ahead = (file - file[:, None]).abs(), rank - rank[:, None]  # [from, to]
    return torch.cat([(apart == 0) & (ahead != 0), apart == 1, (apart <= 1) & (ahead > 0), (apart <= 1) & (ahead < 0)])


def _condition_channels(conditions: Tensor) -> Channels:  # (B, COLUMNS) -> each (B, ?)
    """Scaled to about -1 to 1. An unknown condition is 0, beside its flag."""
    read = column_indices("mover_elo", "opponent_elo", "site", "base_s", "increment_s", "clock_s", "winner")
    conditions = conditions[:, read]
    known = (conditions >= 0).float()
    elos, site, times_s, winner = conditions.split([2, 1, 3, 1], -1)
    elos_known, _, times_known, _ = known.split([2, 1, 3, 1], -1)
    elos = (elos.clamp(400.0, 3200.0) - 1700) / 500 * elos_known
    (mover, opponent), (mover_known, opponent_known) = elos.split(1, -1), elos_known.split(1, -1)
    log_times = (times_s.clamp(0.0, 10_800.0) + 1).log() / 2
    return {
        "known": known,
        "elos": elos,
        "mover_elo_ramps": (mover - torch.tensor(ELO_KNOTS, device=elos.device)).clamp(0.0, 0.8) * mover_known,
        "elo_gap": (mover - opponent).clamp(-1.0, 1.0) * mover_known * opponent_known * 2,
        "base_increment_clock": (log_times - torch.tensor([3.0, 0.0, 2.5], device=elos.device)) * times_known,
        "time_trouble": (F.relu(2 - log_times) * times_known)[:, 2:],
        "site": _one_hot(site, len(SITES)),
        "winner": _one_hot(winner, len(WINNERS)),
    }


class FeatureExtractor(nn.Module):
    reach: Tensor
    gaps: Tensor
    gap_pairs: Tensor
    pair_gaps: Tensor
    spans: Tensor
    single_square: Tensor
    by_side: Tensor

    def __init__(self, attack_features: bool) -> None:
        super().__init__()
        self.attack_features = attack_features
        spans = [pawn_spans(), torch.from_numpy(geometry.reach()[6])]
        sides, values = torch.eye(2).repeat_interleave(6, 0), torch.tensor(VALUES * 2)[:, None]
        # Most pairs of squares have none between them. Of those only a1 and a1 is among the P that are kept.
        between = torch.from_numpy(geometry.between()).flatten(0, 1)
        pairs = F.pad(between.any(1).nonzero()[:, 0], (1, 0))
        self.register_buffer("gap_pairs", torch.stack([pairs // 64, pairs % 64, pairs]), persistent=False)
        self.register_buffer("pair_gaps", between.any(1).cumsum(0) * between.any(1), persistent=False)
        tables = {
            "reach": torch.from_numpy(geometry.reach()).flatten(0, 1),  # (piece * 64 + source, target)
            "gaps": between[pairs],  # (P, 64): the squares between a source and a target
            "spans": torch.cat(spans).T,  # (64, 5 * 64)
            "single_square": torch.eye(NO_SQUARE + 1, 64),
            "by_side": torch.cat([sides, sides * values], 1),  # (12, 4): the count, then the value, of ours and theirs
        }
        for name, table in tables.items():
            self.register_buffer(name, table.float().contiguous(), persistent=False)

    def forward(self, board: Tensor, recent: Tensor, state: Tensor, conditions: Tensor, moves: Tensor) -> Features:
        attacks = self._attacks(board)
        tactics = self._tactics(attacks)
        played = F.embedding(recent[..., :2].flatten(1), self.single_square)  # (B, 16, 64)
        source, target = (F.embedding(moves[..., end], self.single_square) for end in (0, 1))
        move_features, seen = self._of_moves(board, moves, source, target, played, attacks, tactics)
        return Features(
            squares=self._of_squares(recent, played, attacks, tactics),
            moves=move_features,
            game=self.of_game(attacks.pieces, recent, state, conditions),
            attack=torch.stack([attacks.direct.mT, attacks.direct], 1) / 4,
            sides=attacks.present / (9 * attacks.present.sum(-1, keepdim=True).clamp(min=1)).sqrt(),
            kings=attacks.pieces[:, KINGS],
            source=source,
            target=target,
            seen=seen,
        )

    def of_game(self, pieces: Tensor, recent: Tensor, state: Tensor, conditions: Tensor) -> Tensor:
        material = pieces.sum(-1)
        totals = material @ self.by_side[:, 2:]
        turn_and_castling, counters = state.float().split([5, 3], -1)
        channels = _condition_channels(conditions) | {
            "turn_and_castling": turn_and_castling,
            "halfmove_clock_ply_repetitions": (counters.clamp(0.0, 200.0) + 1).log() / 2,
            "counters_above_zero": (counters > 0).float(),
            "material": material / 2,
            "balance": ((totals[:, OURS] - totals[:, THEIRS]) / 3).clamp(-3.0, 3.0),
            "recent_captures": recent[:, :4, 2].float() / 2,
        }
        return _pad(torch.cat([*channels.values()], -1), GAME_FEATURES)

    def _piece_values(self) -> Tensor:  # (12, 1)
        return self.by_side[:, 2:].sum(1, keepdim=True)

    def _join(self, basic: Channels, from_attacks: Channels, axis: int) -> Tensor:
        further = from_attacks.values() if self.attack_features else map(torch.zeros_like, from_attacks.values())
        return torch.cat([*basic.values(), *further], axis)

    def _attacks(self, board: Tensor) -> Attacks:
        pieces = piece_planes(board)
        present, value = (self.by_side.T @ pieces).split(2, 1)
        occupied = present.sum(1, keepdim=True)
        blockers = _columns(occupied @ self.gaps.T, self.pair_gaps).view(-1, 64, 64)
        clear = (blockers == 0).float()
        reach = F.embedding(piece_squares(board), self.reach)
        direct, xray = reach * clear, reach * (blockers == 1)
        return Attacks(pieces, present, value, occupied, clear, direct, xray, pieces @ direct, present @ direct)

    def _tactics(self, attacks: Attacks) -> Tactics:
        pieces, present, value = attacks.pieces, attacks.present, attacks.value
        defended = _any(attacks.control)
        attacked = defended.flip(1)
        cheapness = (NO_ATTACKER - self._piece_values()) * _any(attacks.attackers)
        cheapest = NO_ATTACKER - cheapness.view(-1, 2, 6, 64).amax(2)
        risk = attacked * F.relu(value - defended * cheapest.flip(1)).clamp(max=9)
        source, target, pair = self.gap_pairs
        behind = _columns(present, source) * _columns(value.flip(1), target)  # (B, side, P)
        behind = behind * _columns(attacks.xray.view(-1, 1, 64 * 64), pair)

        kings = pieces[:, KINGS]
        spans = (torch.cat([pieces[:, PAWNS], kings], 1) @ self.spans).view(-1, 4, 5, 64)
        king_zone = spans[:, 2:, 4]
        flights = king_zone * (1 - present) * (1 - attacked)
        knight_bishop_rook = self.reach[2 * 64 : 5 * 64].view(3, 64, 64).transpose(0, 1).flatten(1)
        checks = (kings @ knight_bishop_rook).view(-1, 2, 3, 64) * (kings @ attacks.clear)[:, :, None]

        undefended = value.clamp(max=9) * (1 - defended)
        safe_for_us = (1 - present[:, OURS]) * (1 - defended[:, THEIRS])
        return Tactics(
            cheapest=cheapest,
            risk=risk,
            shields=(behind @ self.gaps).clamp(max=20) * attacks.occupied,
            king_zone=king_zone,
            flights=flights,
            checks=checks.flatten(1, 2),
            pawn_spans=_any(spans[:, :2, :4].flatten(1, 2)),
            targets=torch.cat([pieces, undefended / 4, risk / 4, king_zone, flights, safe_for_us / 4], 1),
        )

    def _of_squares(self, recent: Tensor, played: Tensor, attacks: Attacks, tactics: Tactics) -> Tensor:
        """Each group of channels is (B, ?, 64), so that a plane is a contiguous row."""
        basic = {
            "pieces": attacks.pieces,
            "recent_plies": played,
            "last_captures": played[:, LAST_TARGETS] * recent[:, :2, 2:].clamp(max=1),
        }
        from_attacks = {
            "attackers": attacks.attackers,
            "xray_attackers": attacks.pieces @ attacks.xray,
            "targets_attacked": tactics.targets @ attacks.direct.mT,
            "attacker_count": attacks.control / 2,
            "control_sign": (attacks.control[:, OURS] - attacks.control[:, THEIRS]).clamp(-1.0, 1.0),
            "risk": tactics.risk / 4,
            "at_risk": _any(tactics.risk),
            "shields": tactics.shields / 8,
            "king_zone": tactics.king_zone,
            "checks": tactics.checks,
            "pawn_spans": tactics.pawn_spans,
            "attacked_by_last_moved": played[:, LAST_TARGETS] @ attacks.direct,
        }
        return _pad(self._join(basic, from_attacks, 1).mT, SQUARE_FEATURES)

    def _of_moves(
        self,
        board: Tensor,
        moves: Tensor,
        source: Tensor,
        target: Tensor,
        played: Tensor,
        attacks: Attacks,
        tactics: Tactics,
    ) -> tuple[Tensor, Tensor]:
        """`Features.moves` and `Features.seen`. Each group of channels is (B, M, ?)."""
        promotion, step = moves[..., 2:], (moves[..., 1:2] - moves[..., :1]).float()
        piece = board.gather(1, moves[..., 0].long()) + moves[..., 2]  # a pawn is 1
        lines = F.embedding(piece * 64 + moves[..., 1], self.reach)  # (B, M, 64)
        seen = lines * (target @ attacks.clear) * (1 - source)
        xrayed = _any(attacks.present @ attacks.xray)
        start = _read(
            source,
            risk=tactics.risk[:, OURS],
            discovers=tactics.shields[:, OURS],
            pinned=tactics.shields[:, THEIRS],
            moved_last=played[:, OUR_LAST_TARGET],
        )
        end = _read(
            target,
            victim=attacks.value[:, THEIRS],
            ours=attacks.control[:, OURS],
            theirs=attacks.control[:, THEIRS],
            our_xray=xrayed[:, OURS],
            their_xray=xrayed[:, THEIRS],
            their_cheapest=tactics.cheapest[:, THEIRS],
            they_moved_here=played[:, THEIR_LAST_TARGET],
            we_came_from_here=played[:, OUR_LAST_SOURCE],
        )
        piece_type = _one_hot(piece[..., None], 6, first=1)
        piece_value, gain = piece_type @ self._piece_values()[:6], end["victim"]
        defenders = end["ours"] - ((source @ attacks.direct) * target).sum(-1, keepdim=True) + end["our_xray"] / 2
        loss = _any(end["theirs"]) * F.relu(piece_value - (defenders >= 1) * end["their_cheapest"])
        threats = seen @ tactics.targets.mT
        bigger_targets = (seen * (attacks.value[:, THEIRS] > piece_value)).sum(-1, keepdim=True)
        check, safe = _any(threats[..., THEIR_KING]), F.relu(1 - loss)
        check_with_no_flight = check * F.relu(1 - (1 - lines) @ tactics.flights[:, THEIRS].mT)

        basic = {
            "piece_type": piece_type,
            "promotion": _one_hot(promotion, 4, first=1),
            "castling": piece_type[..., 5:] * (step.abs() == 2),
            "en_passant": piece_type[..., :1] * _any(step % 8) * (gain == 0),
            "advance": step / 24,
        }
        from_attacks = {
            "threats": threats,
            "gain": gain / 4,
            "loss": loss / 4,
            "risk_escaped": start["risk"] / 4,
            "exchange_sign": (gain - loss).clamp(-1.0, 1.0),
            "net_gain": (gain - loss + start["risk"]) / 4,
            "safe": safe,
            "defenders": defenders.clamp(max=2),
            "attackers": end["theirs"] / 2,
            "xray_attacked": end["their_xray"],
            "discovers": start["discovers"] / 8,
            "pinned": start["pinned"] / 8,
            "discovered_check": (start["discovers"] >= VALUES[-1]).float(),
            "bigger_targets": bigger_targets,
            "safe_threat": _any(bigger_targets) * safe,
            "safe_check": check * safe,
            "check_with_no_flight": check_with_no_flight,
            "safe_check_with_no_flight": check_with_no_flight * safe,
            "recapture": end["they_moved_here"],
            "same_piece_again": start["moved_last"],
            "moves_back": start["moved_last"] * end["we_came_from_here"],
        }
        return _pad(self._join(basic, from_attacks, -1), MOVE_FEATURES), seen
