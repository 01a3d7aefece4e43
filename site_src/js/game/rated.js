// Why a game does not count toward the player's rating estimate.

/** @import { Game } from "./types.js" */

export const UNRATED_BY = {
  position: "it began from a set position",
  untrained: "the opponent is not a trained bot",
  altered: "the bot has a style or altered settings",
  change: "the opponent or its level was changed",
  coach: "it is a coached game",
  hint: "you took a hint",
  takeback: "you took a move back",
  analysis: "you saw its analysis",
  fork: "another tab went on with it",
};

/** @typedef {keyof typeof UNRATED_BY} UnratedBy */

/** @type {(game: Game) => boolean} Help stays with a game, whereas its opponent may change until the first move. */
export const wasHelped = ({ unratedBy }) => ["hint", "takeback", "analysis"].includes(unratedBy ?? "");

/** @type {(game: Game, cause: UnratedBy) => Game} The first cause is the one that is kept. */
export const unrated = (game, cause) => (game.rated ? { ...game, rated: false, unratedBy: cause } : game);
