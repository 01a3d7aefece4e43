// The records that the game layer hands to the views. All are immutable: a change makes a new object, so a
// view can tell what changed with `!==`.

/** @import { Character } from "../config.js" */
/** @import { Model } from "../play/types.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Scales } from "../rules/ratings.js" */
/** @import { Nerf } from "../rules/tokens.js" */

/** @typedef {"1-0" | "0-1" | "1/2-1/2"} Result */

/**
 * @typedef {object} Ply
 * @property {string} san
 * @property {string} uci
 * @property {string} fen The position after the move.
 * @property {Nerf | null} quality The nerf that the bot drew for this move.
 * @property {number | null} clockMs The mover's time left after the move.
 * @property {number | null} whiteCp The evaluation after the move that an imported game came with.
 * @property {Output | null} output How a bot came to the move.
 */

/**
 * @typedef {object} Output
 * @property {import("../play/types.js").Step[]} steps
 * @property {number} [temperature] The one that the steps were drawn at.
 * @property {{ wdl: number[] | null, chances: number | null } | null} outlook The bot's value heads, before it moved.
 * @property {{ line: string[], nodes: number, whiteCp: number, mate: number | null } | null} search
 * @property {{ name: string, games: number }} [book] Of a player's bot: how often that player had been in the position.
 */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {string | null} modelId Null for a person.
 * @property {number | null} elo On Lichess's scale: a bot's level, or a person's rating.
 * @property {string} [character] The id of the one of the cast that the bot plays.
 * @property {import("./settings.js").BotSettings} [settings] A bot's. An unrated game that was saved in format 1 has none.
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {"play" | "drill" | "watch" | "imported"} kind
 * @property {number} startedAt Milliseconds since 1970, at the player's first move.
 * @property {string} startFen
 * @property {readonly Ply[]} plies
 * @property {number} givenPlies How many of the first plies were set up rather than played.
 * @property {Record<Color, Seat>} seats
 * @property {Color | null} player The side that the person at the page moves, if any.
 * @property {string | null} timeControl As in PGN: "600+5".
 * @property {Record<Color, number> | null} clocksMs The time left when the clock was last pressed or paused.
 * @property {boolean} rated Whether it counts toward the player's rating estimate.
 * @property {import("./rated.js").UnratedBy | null} unratedBy Why not, if that is known.
 * @property {{ result: Result, reason: string } | null} outcome
 * @property {Record<string, string>} tags An imported game's PGN tags, less those of its names, result and position.
 */

/**
 * @typedef {object} Bot One entry of the opponent picker.
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {Record<string, any> | null} manifest Null unless it comes from a bundle.
 * @property {boolean} [reloadable] Whether `load` makes a fresh model each time, so that an old one may be disposed of.
 * @property {(onProgress: (loaded: number, total: number) => void) => Promise<Model>} load
 */

/**
 * @typedef {object} State
 * @property {Game} game The one in hand, which always has a player.
 * @property {import("./settings.js").Settings} settings
 * @property {Scales} ratingScales The site's.
 * @property {readonly Bot[]} bots
 * @property {readonly Character[]} cast Weakest first.
 * @property {Bot} bot The chosen one.
 * @property {Model | null} model The chosen bot's model, once loaded.
 * @property {{ loaded: number, total: number } | null} download
 * @property {string | null} failure Why the bot cannot load or move. `Referee.retry` tries again.
 * @property {boolean} thinking
 * @property {{ color: Color, sinceMs: number } | null} clock The one that is running.
 * @property {string | null} premove As UCI.
 * @property {boolean} drawOffered By the bot, until the player's next move.
 */

/**
 * @typedef {object} NoticeOptions
 * @property {"info" | "error"} [kind]
 * @property {{ label: string, run: () => void }} [action]
 * @property {string} [topic] The notice replaces the last one on its topic.
 */

/** @typedef {(text: string, options?: NoticeOptions) => void} Notify */

export {};
