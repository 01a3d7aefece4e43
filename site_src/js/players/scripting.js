// chessGpt.addPlayer and chessGpt.prepare.

/** @import { App } from "../app.js" */
import { sansFrom } from "../review/lines.js";
import { START_FEN } from "../rules/position.js";
import { ALL_GAMES } from "./games.js";
import { playerListOf } from "./player-list.js";
import { prepare } from "./preparation/background.js";

/**
 * Resolves once the player's bot is the opponent, and can move.
 * @param {App} app
 * @param {unknown} pgn
 * @param {unknown} name
 */
export async function addPlayer(app, pgn, name = null) {
  if (typeof pgn !== "string" || !(name === null || typeof name === "string"))
    throw new TypeError("addPlayer takes the PGN and the player's name, as strings.");
  const playerList = playerListOf(app);
  const { id, read, skipped } = await playerList.service.addFiles([pgn], name);
  await playerList.update(id, { filter: ALL_GAMES });
  const bot = playerList.botOf(id);
  if (!bot) throw new Error("This site has no model for a player's bot to use.");
  app.settings.update({ botId: bot.id }, { lasting: false });
  await app.models.load(bot);
  return { read, skipped };
}

/**
 * @param {App} app
 * @param {{ color?: unknown } | undefined} request
 * @returns The ranked finds against the player whose bot is the opponent, with moves as SAN.
 */
export async function prepareFor(app, request) {
  const color = request?.color;
  if (color !== "w" && color !== "b") throw new TypeError('prepare takes their colour: {color: "w"} or {color: "b"}.');
  const { bot } = app.state;
  const playerList = playerListOf(app);
  await playerList.refresh();
  const player = playerList.players.value?.find(({ id }) => playerList.botOf(id)?.id === bot.id);
  if (!player) throw new Error(`${bot.name} is not a stored player's bot. Call addPlayer first, or choose one's bot.`);
  return (await prepare(app, player, color).finished).map((find) => {
    const { line, times, lossCp, refutation, chance, costsCp, corrected } = find;
    const sans = sansFrom(START_FEN, [...line, ...refutation]);
    const moves = sans.splice(0, line.length);
    return { moves, times, lossCp, refutation: sans, chance, costsCp: [...costsCp], corrected: corrected !== null };
  });
}
