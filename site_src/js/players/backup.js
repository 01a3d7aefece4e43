// The players' part of a backup. See docs/storage.md for the format.

/** @import { PlayerStore } from "./player-store.js" */
import { withoutCopies } from "../rules/copies.js";

const MOVES = /^(?:[a-h][1-8][a-h][1-8][nbrq]?(?: |$))+$/;

/** @param {any} game */
const isGame = (game) =>
  typeof game?.id === "string" &&
  ["w", "b"].includes(game.color) &&
  MOVES.test(game.moves) &&
  Object.values(game.tags ?? [null]).every((value) => typeof value === "string") &&
  [game.clocksS, game.whiteCps].every(Array.isArray);

/** @param {any} player */
const isPlayer = (player) =>
  [player?.id, player?.name].every((text) => typeof text === "string") &&
  [player.filter?.speeds, player.games, player.reviews].every(Array.isArray) &&
  player.report?.games > 0 &&
  player.games.every(isGame) &&
  player.reviews.every((/** @type {any} */ review) => typeof review?.id === "string" && Array.isArray(review.moves));

/** @param {PlayerStore} store */
export async function writePlayers(store) {
  const players = [];
  for (const { summary, ...player } of await store.players())
    players.push({ ...player, games: await store.games(player.id), reviews: await store.reviews(player.id) });
  return new Blob([JSON.stringify(players)]);
}

/**
 * Adds all of a player's games and reviews to those that are here, or none.
 * @param {PlayerStore} store
 * @param {any} player
 * @returns {Promise<number>} How many games were new.
 */
export async function restorePlayer(store, player) {
  if (!isPlayer(player)) throw new Error("Their part of the file is damaged.");
  const { games, reviews, revision, summary, ...record } = player;
  const isHere = (await store.players()).some(({ id }) => id === record.id);
  const fresh = isHere ? withoutCopies(await store.games(record.id), games) : games;
  return (await store.add(record, fresh, { whole: true, reviews })).added;
}
