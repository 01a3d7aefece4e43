// Nothing that the player does unrates a game before they have been asked.

/** @import { App } from "../app.js" */
import { isBegun } from "../game/record.js";
import { confirm } from "./dialog.js";

/** @param {string} action */
function ask(action) {
  const text = "This game will then no longer count toward your rating.";
  return confirm({ title: `${action}?`, text, action, cancel: "Keep it rated" });
}

/**
 * Asks, unless the game in hand is finished or already unrated.
 * @param {App} app
 * @param {string} action What the player wants to do: "Take a hint".
 * @returns {Promise<boolean>} Whether to do it.
 */
export async function mayUnrate(app, action) {
  const { game } = app.state;
  return !game.rated || game.outcome !== null || ((await ask(action)) && app.state.game.id === game.id);
}

/**
 * Asks before analysis is shown of a rated game that is under way, and unrates it if the player agrees.
 * @param {App} app
 * @param {string} id Of a stored game. One that is unrated here becomes the game in hand.
 * @returns {Promise<boolean>} Whether to show it.
 */
export async function mayAnalyse(app, id) {
  const game = id === app.state.game.id ? app.state.game : await app.archive.read(id);
  if (!game?.rated || game.outcome || !isBegun(game)) return true;
  if (!(await ask("Show the analysis"))) return false;
  await app.starter.openSaved(id);
  app.referee.unrate("analysis");
  return true;
}
