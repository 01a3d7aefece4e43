"""The features of `chess_gpt/network/features.py`, which says what each means, under the same names.

Planes are (B, ?, 64), and a pair of them has our side's first. What is "opposing" has the other side's first.
`recent` comes flat, as (B, RECENT_PLIES * 3).
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto, numpy_helper

from chess_gpt.core import geometry
from chess_gpt.core.conditions import SITES, WINNERS
from chess_gpt.core.encoding import NO_SQUARE, RECENT_PLIES
from chess_gpt.network.features import (
    ELO_KNOTS,
    GAME_FEATURES,
    MOVE_FEATURES,
    NO_ATTACKER,
    VALUES,
    pawn_spans,
)
from export.fused.builder import Value
from export.fused.circuit import ONE, ZERO, Circuit, Signal, constants

TARGET_SCALES = [1.0] * 12 + [1 / 4] * 4 + [1.0] * 4 + [1 / 4]  # which `Squares.targets` leaves to its readers


class Squares(NamedTuple):
    features: Value  # (B, channels, 64), each channel still to be multiplied by its scale
    scales: list[float]
    placed: Value  # (B, 64): piece * 64 + square
    pieces: Value  # (B, 12, 64)
    direct: Value  # (B, source, target)
    both_ways: Value  # (B, 2, 64, 64): that transposed, then as it is
    clear: Value  # (B, source, target)
    sides: Value  # (B, 2, 64): weights that sum up each side's pieces
    kings: Value
    flights: Value
    targets: Value  # (B, 21, 64)
    facts: Value  # (B, 64, 15): what a move reads from its two squares


def _mix(planes: Value, *tables: np.ndarray) -> list[Value]:  # (B, N, 64), each (?, N) -> each (B, ?, 64)
    return (planes.graph.constant(np.concatenate(tables)) @ planes).split(1, *map(len, tables))


def _pick(values: Value, columns: np.ndarray, zeros: Value) -> Value:
    """`values[..., columns]`, where `zeros` has the shape of one column. Gather would be ten times slower."""
    index = values.graph.constant(columns.astype(np.int16)).op("Cast", to=TensorProto.INT32)
    return values.op("GatherElements", zeros + index, axis=2)


def _lines(placed: Value, present: Value, occupied: Value, opposing_value: Value) -> tuple[Value, Value, Value, Value]:
    """`clear`, `direct`, `xray` and `shields`. Most pairs of squares have none between them, and are left out."""
    between, batch = geometry.between(), placed.op("Shape", end=1)
    zero = numpy_helper.from_array(np.zeros(1, np.int32))
    one_row, two_rows = (batch.join([rows, 1]).op("ConstantOfShape", value=zero) for rows in (1, 2))

    gaps, gap_of_pair = np.unique(between.reshape(-1, 64), axis=0, return_inverse=True)
    blockers = _pick(occupied @ gaps.T, gap_of_pair.ravel(), one_row).view(-1, 64, 64)
    clear, lines = blockers.equals(0.0), placed.look_up(geometry.reach().reshape(-1, 64))
    xray = lines * blockers.equals(1.0)

    low, high = np.nonzero(np.triu(between.any(2)))
    source, target = np.r_[low, high], np.r_[high, low]
    behind = _pick(present, source, two_rows) * _pick(opposing_value, target, two_rows)
    behind = behind * _pick(xray.view(0, 1, -1), source * 64 + target, one_row)
    both_ways = np.eye(2).repeat(2, 1) @ (behind.view(0, 4, -1) @ between[low, high])
    return clear, lines * clear, xray, both_ways.clamp(0, 20) * occupied


def _defence(attackers: Value) -> list[Value]:
    """Pairs of planes: undefended, unattacked, defended, attacked and the opposing `cheapest`; then `control_sign`."""
    sides, levels = np.eye(2).repeat(6, 1), sorted(set(VALUES))
    up_to = [side * (np.tile(VALUES, 2) <= level) for side in sides for level in levels]
    counts = np.array([*up_to, sides[0] - sides[1], sides[1] - sides[0], np.zeros(12)])
    *none_up_to, not_ahead, not_behind, one = np.eye(len(counts))
    by_side = np.reshape(none_up_to, (2, len(levels), -1))
    undefended = by_side[:, -1]
    cheapest = levels[0] * one + np.diff([*levels, NO_ATTACKER]) @ by_side
    pairs = [undefended, undefended[::-1], one - undefended, one - undefended[::-1], cheapest[::-1]]
    return _mix((counts @ attackers).op("Max", 0.0).equals(0.0), *pairs, (not_behind - not_ahead)[None])


def of_squares(board: Value, recent: Value, attack_features: bool) -> Squares:
    each, sides, values = np.eye(12), np.eye(2).repeat(6, 1), np.tile(VALUES, 2)
    pieces = board.view(0, 1, 64).equals(np.arange(1, 13)[:, None])
    present, occupied, pawns, kings, kings_thrice, value, capped_value, opposing_value = _mix(
        pieces,
        *(sides, np.ones((1, 12)), each[::6], each[5::6], each[5::6].repeat(3, 0)),
        *(sides * values, sides * values.clip(max=9), sides[::-1] * values),
    )
    reach, placed = geometry.reach(), board * 64 + np.arange(64)
    clear, direct, xray, shields = _lines(placed, present, occupied, opposing_value)
    reverse = direct.permute(0, 2, 1)
    attackers, control = pieces @ direct, present @ direct

    undefended, unattacked, defended, attacked, opposing_cheapest, control_sign = _defence(attackers)
    risk = attacked * (value - defended * opposing_cheapest).clamp(0, 9)
    king_zone, safe = kings @ reach[6], unattacked * present.equals(0.0)
    flights = king_zone * safe
    targets = pieces.join(capped_value * undefended, risk, king_zone, flights, safe.take([0], 1), axis=1)

    played = recent.take(np.flatnonzero([1, 1, 0] * RECENT_PLIES), 1).look_up(np.eye(NO_SQUARE + 1, 64))
    last_targets = played.take([1, 3], 1)
    captured = recent.take([[2], [5]], 1).look_up(np.arange(7) > 0)
    basic = [(pieces, [1.0] * 12), (played, [1.0] * 2 * RECENT_PLIES), (last_targets * captured, [1.0] * 2)]
    from_attacks = [
        (attackers, [1.0] * 12),
        (pieces @ xray, [1.0] * 12),
        (targets @ reverse, TARGET_SCALES),
        (control, [1 / 2] * 2),
        (control_sign, [1.0]),
        (risk, [1 / 4] * 2),
        (risk.clamp(0, 1), [1.0] * 2),
        (shields, [1 / 8] * 2),
        (king_zone, [1.0] * 2),
        ((kings @ np.hstack(list(reach[2:5]))).view(0, 6, 64) * (kings_thrice @ clear), [1.0] * 6),
        ((pawns @ pawn_spans().numpy().T).view(0, 8, 64).clamp(0, 1), [1.0] * 8),
        (last_targets @ direct, [1.0] * 2),
    ]
    planes, scales = zip(*basic, *(from_attacks if attack_features else ()), strict=True)
    facts = risk.join(shields, played.take([1, 2, 3], 1), value, control, present @ xray, opposing_cheapest, axis=1)
    return Squares(
        features=Value.join(*planes, axis=1),
        scales=[scale for group in scales for scale in group],
        placed=placed,
        pieces=pieces,
        direct=direct,
        both_ways=reverse.join(direct, axis=1).view(0, 2, 64, 64),
        clear=clear,
        sides=present.op("Div", (present @ np.full((64, 1), 9.0)).op("Max", 9.0).op("Sqrt")),
        kings=kings,
        flights=flights,
        targets=targets,
        facts=facts.permute(0, 2, 1),
    )


def _padded(channels: list[Signal], size: int) -> Signal:
    stacked = np.vstack(channels)
    return np.vstack([stacked, *[ZERO] * (size - len(stacked))])


class Moves(NamedTuple):
    features: Value  # (B * M, MOVE_FEATURES)
    source: Value  # (B, M, 1), indices
    target: Value
    step: Value  # (B, M): the target less the source, which is 0 only for padding
    seen: Value  # (B, M, 64)


def of_moves(board: Value, moves: Value, squares: Squares, attack_features: bool) -> Moves:
    source, target, promotion = moves.to_long().split(2, 1, 1, 1)
    from_square, to_square, promotion = (each.view(0, -1) for each in (source, target, promotion))
    piece = board.op("GatherElements", from_square, axis=1) + promotion  # a pawn is 1
    step = to_square - from_square
    lines = (piece * 64 + to_square).look_up(geometry.reach().reshape(-1, 64))
    seen = lines * squares.clear.rows(target) * from_square.look_up(1 - np.eye(64))

    c = Circuit()
    steps = np.r_[0:64, -63:0]  # a negative index counts from the end
    piece_type = c.read(piece.look_up(np.eye(13, 6, -1)), 6)
    promotes = c.read(promotion.look_up(np.eye(5, 4, -1)), 4)
    advance, not_two, straight = c.read(step.look_up(np.c_[steps, abs(steps) != 2, steps % 8 == 0].astype("f")), 3)
    risk, _, discovers, pinned, _, _, moved_last, *_ = c.read(squares.facts.rows(source), 15)
    end = c.read(squares.facts.rows(target), 15)
    they_moved_here, we_came_from_here, _, _, gain, ours, theirs, our_xrays, their_xrays, their_cheapest, _ = end[4:]
    (attacks_target,) = c.read(squares.direct.rows(source).op("GatherElements", target, axis=2), 1)
    threats = c.read(seen @ squares.targets.permute(0, 2, 1), len(TARGET_SCALES))
    _, flights_left = c.read(lines.equals(0.0) @ squares.flights.permute(0, 2, 1), 2)

    values = np.array(VALUES)
    piece_value, guards = values @ piece_type, ours - attacks_target
    loss = c.unless(c.none(guards), piece_value - their_cheapest) + c.unless(guards + c.none(theirs), piece_value)
    bigger_targets = c.unless((values >= values[:, None]) @ piece_type, threats[6:12]).sum(0)
    check = c.any(threats[11])
    defenders = guards + c.any(our_xrays) / 2
    basic = [
        piece_type,
        promotes,
        c.unless(not_two, piece_type[5]),
        c.unless(straight + gain, piece_type[0]),
        advance / 24,
    ]
    from_attacks = [
        threats * np.array(TARGET_SCALES)[:, None],
        *(gain / 4, loss / 4, risk / 4, c.clamp(gain - loss, -1, 1), (gain - loss + risk) / 4, c.none(loss)),
        *(defenders - c.relu(defenders - 2 * ONE), theirs / 2, c.any(their_xrays), discovers / 8, pinned / 8),
        c.clamp(discovers - (VALUES[-1] - 1) * ONE, 0, 1),
        *(bigger_targets, c.unless(loss, c.any(bigger_targets)), c.unless(loss, check)),
        *(c.unless(flights_left, check), c.unless(flights_left + loss, check)),
        *(they_moved_here, moved_last, c.unless(ONE - we_came_from_here, moved_last)),
    ]
    features = c.build(_padded(basic + from_attacks if attack_features else basic, MOVE_FEATURES))
    return Moves(features, source, target, step, seen)


def of_game(pieces: Value, recent: Value, state: Value, conditions: Value) -> Value:  # (B, GAME_FEATURES)
    lowest, highest = [400.0] * 2 + [0.0] * 13, [3200.0] * 2 + [10_800.0] * 5 + [200.0] * 8
    clamped = conditions.join(state.to_float()).op("Max", lowest).op("Min", highest)
    c = Circuit()
    known = c.read(conditions.op("GreaterOrEqual", 0.0).to_float(), 7)
    given, logs = c.read(clamped, 15), c.read((clamped + 1.0).op("Log"), 15) / 2
    material = c.read(pieces.op("ReduceSum", [2], keepdims=0), 12)
    captures = c.read(recent.to_float(), 3 * RECENT_PLIES)[2::3]

    elos = (given[:2] - 1700 * ONE) / 500  # an unknown one is at its lowest, which is below every knot
    unknown = ONE - known
    gap = c.unless(unknown[0] + unknown[1], elos[0] - elos[1] + constants([1, -1]))
    totals = np.array(VALUES) @ material.reshape(2, 6, -1)
    channels = [
        known,
        elos + (1700 - lowest[0]) / 500 * unknown[:2],
        c.clamp(elos[0] - constants(ELO_KNOTS), 0, 0.8),
        2 * (gap[0] - gap[1] - c.none(unknown[0] + unknown[1])),
        logs[3:6] - np.array([[3.0], [0.0], [2.5]]) * known[3:6],
        c.relu(2 * known[5] - logs[5]),
        c.one_hot(given[2] - unknown[2], len(SITES)),
        c.one_hot(given[6] - unknown[6], len(WINNERS)),
        *(given[7:12], logs[12:], c.any(given[12:])),
        *(material / 2, c.clamp((totals[0] - totals[1]) / 3, -3, 3), captures[:4] / 2),
    ]
    return c.build(_padded(channels, GAME_FEATURES))
