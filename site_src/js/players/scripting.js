// chessGpt.addPlayer.

/** @import { SavedSettings } from "../game/saved-settings.js" */
/** @import { Parts } from "./player-list.js" */
import { ALL_GAMES } from "./games.js";
import { playerListOf } from "./player-list.js";

/**
 * Resolves once the player's bot is the opponent, and can move.
 * @param {Parts & { settings: SavedSettings }} parts
 * @param {unknown} pgn
 * @param {unknown} name
 */
export async function addPlayer(parts, pgn, name = null) {
  if (typeof pgn !== "string" || !(name === null || typeof name === "string"))
    throw new TypeError("addPlayer takes the PGN and the player's name, as strings.");
  const playerList = playerListOf(parts);
  const { id, read, skipped } = await playerList.service.addFiles([pgn], name);
  await playerList.service.update(id, { filter: ALL_GAMES });
  await playerList.refresh();
  const bot = playerList.botOf(id);
  if (!bot) throw new Error("This site has no model for a player's bot to use.");
  parts.settings.update({ botId: bot.id }, { lasting: false });
  await parts.models.load(bot);
  return { read, skipped };
}
