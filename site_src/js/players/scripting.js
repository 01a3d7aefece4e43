// chessGpt.addPlayer.

/** @import { App } from "../app.js" */
import { ALL_GAMES } from "./games.js";
import { playerListOf } from "./player-list.js";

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
