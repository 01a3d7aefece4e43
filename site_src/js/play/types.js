/** The types of the page's socket, and of what a bundle's model offers beyond it. See docs/socket.md. */

/** @import { Manifest } from "../bundle/manifest.js" */
/** @import { Attention } from "../bundle/network.js" */
/** @import { Site } from "../rules/ratings.js" */
/** @import { Nerf } from "../rules/tokens.js" */
/** @import { Budget, SearchReport } from "../search/mcts.js" */

/** @typedef {{ rating: number | null, site: Site | null }} Opponent The rating is on its own site's scale. */

/**
 * A moment in a game, with all that a model may be told about it. Absent means unknown.
 * @typedef {object} Situation
 * @property {readonly string[]} moves The game so far, as plain SAN.
 * @property {string | null} [startFen] Where the game began; null for the usual start.
 * @property {readonly (Nerf | null)[]} [qualities] The nerf drawn for each of `moves`.
 * @property {number | null} [level] The rating to play at, on Lichess's scale.
 * @property {Opponent} [opponent]
 * @property {string | null} [timeControl] Seconds, as in PGN: "600+5".
 * @property {number | null} [clockS] The time left to the side to move.
 * @property {string | null} [style]
 * @property {"win" | "lose" | null} [goal] Play as people did in games that they went on to win, or lose.
 * @property {boolean} [manners] False switches off the rules that keep play believable.
 * @property {AbortSignal} [signal]
 */

/**
 * What `predict` is given for each token. Every Context is also a Situation.
 * @typedef {object} Context
 * @property {string} fen
 * @property {"w" | "b"} turn
 * @property {readonly string[]} moves
 * @property {readonly string[]} historyTokens The game's tokens, nerf tokens included.
 * @property {readonly string[]} moveTokens This move's tokens so far, without its nerf token.
 * @property {Nerf | null} quality
 * @property {Opponent} opponent
 * @property {number | null} level
 * @property {string | null} startFen
 * @property {string | null} timeControl
 * @property {number | null} clockS
 * @property {string | null} style
 * @property {"win" | "lose" | null} goal
 * @property {boolean} manners
 * @property {AbortSignal} signal
 * @property {readonly string[]} legalMoves SAN.
 * @property {readonly string[]} vocab
 */

/** @typedef {ArrayLike<number> | Readonly<Record<string, number>> | ReadonlyMap<string, number>} TokenWeights */

/**
 * @typedef {object} Model
 * @property {string} name
 * @property {(ctx: Context) => Promise<TokenWeights> | TokenWeights} predict
 * @property {(ctx: Context) => Promise<Analysis>} [analyse] A bundle's model needs only a Situation.
 * @property {(situation: Situation, budget: Budget) => Promise<SearchReport>} [search] Bundles with a value head.
 * @property {(situation: Situation) => Promise<Thought>} [consider] Bundles; answered from memory after `predict`.
 * @property {(text: string) => Promise<import("../style/traits.js").ParsedStyle>} [readStyle] Bundles: what a style is taken for.
 * @property {() => Promise<import("../style/table.js").StyleTable>} [styleTable] Bundles that take styles: all that one can ask for.
 * @property {(situation: Situation, conditions: import("../bundle/encoding.js").Conditions) => Promise<Analysis>} [forecast] Bundles: as `analyse`, with a player's repertoire, and told only the conditions and the style.
 * @property {(games: import("./imitation.js").OwnGame[]) => Promise<string>} [learnHabits] Bundles with a repertoire. Resolves with the habits as JSON, once they are in force.
 * @property {Manifest} [manifest] Bundles.
 * @property {() => void} [dispose] Ends the worker; pending requests reject.
 */

/**
 * @typedef {object} MoveProbability
 * @property {string} san
 * @property {string} uci
 * @property {number} probability Over all qualities.
 * @property {number[]} qualities Its parts: good, inaccuracy, mistake, blunder. They sum to `probability`.
 * @property {number | null} after The mover's engine chances after this move, -1 to 1.
 * @property {number} [book] The part of `probability` that a player's book gave it.
 */

/**
 * The network's own view, with no search, temperature or filter. Parts that a model lacks are null.
 * @typedef {object} Analysis
 * @property {MoveProbability[]} moves Every legal move, likeliest first.
 * @property {number[] | null} wdl Win, draw and loss, for the mover.
 * @property {number | null} chances The mover's engine chances, -1 to 1.
 * @property {number | null} whiteCp The same as centipawns, from White's side.
 * @property {number[] | null} think The probability of each band of thinking time.
 * @property {Attention | null} attention
 * @property {{ name: string, games: number }} [book] In a player's bot's thought: how often they have been here.
 */

/**
 * How a bundle's model came to the distribution that it plays from.
 * @typedef {object} Thought
 * @property {Analysis} analysis
 * @property {SearchReport | null} search
 * @property {MoveProbability[]} moves After search, the level's sampling and manners.
 */

/**
 * @typedef {object} DecoderConfig
 * @property {number} temperature Applied to whole moves; 0 plays the likeliest.
 * @property {boolean} allowNerfTokens
 * @property {boolean} forceMate Takes a mate in one without asking the model.
 */

/**
 * One token of a decoded move. Plain data, so it can be stored with the game.
 * @typedef {object} Step
 * @property {string} token The one taken.
 * @property {number} probability Its share after masking, at the temperature in force.
 * @property {{ token: string, probability: number }[]} top The head of the masked distribution.
 * @property {number} allowed How many tokens could continue a legal move.
 * @property {number} maskedMass The share of the model's weight that was on tokens no legal move continues with.
 * @property {boolean} uniform No allowed token had any weight, so all were given the same.
 */

/**
 * @typedef {object} Decision
 * @property {string} san
 * @property {string} uci
 * @property {Nerf | null} quality
 * @property {Step[]} steps The token chain, nerf token first; empty if `forceMate` took the move.
 */

export {};
