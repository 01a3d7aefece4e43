// Reviews a player's latest games for their report, one at a time, and turns the mistakes into drills.

/** @import { Game } from "../game/types.js" */
/** @import { Model } from "../play/types.js" */
/** @import { Judge } from "../review/judge.js" */
/** @import { Scales } from "../rules/ratings.js" */
/** @import { PlayerGame } from "./games.js" */
/** @import { GameReview, Phase, ReviewedMove, TimeLeft } from "./report.js" */
import { keptTags } from "../game/pgn.js";
import { fenAt, makeGame, moverOf, personSeat } from "../game/record.js";
import { makeContext } from "../play/context.js";
import { drillOf, makesDrill } from "../review/drills.js";
import { isSerious } from "../review/marks.js";
import { themeOf } from "../coach/themes.js";
import { breathe } from "../runtime/async.js";
import { ownGame } from "./games.js";

const OPENING_MOVES = 10;
const ENDGAME_PIECES = 6; // besides kings and pawns, as Lichess counts it

/**
 * @param {PlayerGame} stored
 * @returns {Game}
 */
export function gameOf({ tags, startFen, moves, result, timeControl, whiteCps, color, elo, opponentElo }) {
  const [whiteElo, blackElo] = color === "w" ? [elo, opponentElo] : [opponentElo, elo];
  const game = makeGame({
    startFen: startFen ?? undefined,
    moves: moves.split(" "),
    seats: { w: personSeat(tags.White ?? "White", whiteElo), b: personSeat(tags.Black ?? "Black", blackElo) },
    tags: keptTags(Object.entries(tags)),
    timeControl,
    outcome: result && { result, reason: "" },
  });
  return { ...game, plies: game.plies.map((ply, index) => ({ ...ply, whiteCp: whiteCps[index] ?? null })) };
}

/** @type {(fen: string) => Phase} */
export function phaseOf(fen) {
  const fields = fen.split(" ");
  if (fields[0].replace(/[^nbrq]/gi, "").length <= ENDGAME_PIECES) return "endgame";
  return Number(fields[5]) <= OPENING_MOVES ? "opening" : "middlegame";
}

/**
 * @param {PlayerGame} stored
 * @param {number} ply
 * @returns {{ clockS: number | null, timeLeft: TimeLeft | null }} The mover's, before that move.
 */
export function clockBefore({ clocksS, timeControl }, ply) {
  const clockS = clocksS[ply < 2 ? ply : ply - 2] ?? null;
  // A berserk or odds game starts with less than its time control says.
  const startS = timeControl && clocksS[ply % 2];
  if (clockS === null || !startS) return { clockS, timeLeft: null };
  return { clockS, timeLeft: clockS > startS / 2 ? "plenty" : clockS > startS / 5 ? "some" : "little" };
}

/**
 * @param {PlayerGame} stored
 * @param {{ judge: Judge, model: Model, vocab: readonly string[], scales: Scales, signal: AbortSignal }} helpers
 * @returns {Promise<GameReview>}
 */
export async function reviewGame(stored, { judge, model, vocab, scales, signal }) {
  const game = gameOf(stored);
  const verdicts = await judge.verdicts(game, { signal, look: "quick", background: true });
  const { color, elo, opponentElo, timeControl } = ownGame(stored, 0, scales);
  const told = {
    startFen: stored.startFen,
    level: elo,
    opponent: { rating: opponentElo, site: null },
    timeControl,
    signal,
  };
  /** @type {ReviewedMove[]} */
  const moves = [];
  for (const verdict of verdicts.filter(({ ply }) => moverOf(game, ply) === color)) {
    const { ply } = verdict;
    const [fen, { clockS, timeLeft }] = [fenAt(game, ply), clockBefore(stored, ply)];
    const played = game.plies.slice(0, ply).map(({ san }) => san);
    const analysis = await model.analyse?.(makeContext({ ...told, moves: played, clockS }, vocab));
    moves.push({
      phase: phaseOf(fen),
      timeLeft,
      expected: (analysis?.moves ?? []).reduce((sum, { qualities }) => sum + qualities[2] + qualities[3], 0),
      mistake: isSerious(verdict) ? { verdict, fen, san: game.plies[ply].san, theme: themeOf(fen, verdict) } : null,
    });
  }
  const last = verdicts[verdicts.length - 1];
  return {
    id: stored.id,
    judge: judge.name,
    moves,
    lastCp: moverOf(game, last.ply) === color ? last.after : -last.after,
  };
}

/** @param {readonly { game: PlayerGame, review: GameReview | null }[]} latest Oldest first; the drills are newest first. */
export async function drillsOf(latest) {
  const drills = [];
  for (const { game: stored, review } of latest.toReversed()) {
    const mistakes = review?.moves.flatMap(({ mistake }) => mistake ?? []) ?? [];
    if (mistakes.length === 0) continue;
    const game = gameOf(stored);
    drills.push(...mistakes.flatMap(({ verdict }) => (makesDrill(game, verdict) ? drillOf(game, verdict) : [])));
    await breathe();
  }
  return drills;
}
