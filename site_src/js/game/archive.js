// Games as the referee saves them and opens them. js/storage/games.js keeps the records.

/** @import { SavedGame, StoredGame } from "../storage/games.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Game } from "./types.js" */
import { messageOf } from "../runtime/errors.js";
import { isUnplayed, isWhole, openingOf } from "../storage/games.js";
import { newId } from "../storage/ids.js";
import { unrated } from "./rated.js";
import { makeGame, signed } from "./record.js";

export class Archive {
  #storage;
  /** @type {SavedGame | null} The record that this tab last read or wrote. */
  #seen = null;

  /** @param {Stores} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /**
   * Saves the game, and marks it as the one to come back to.
   * @param {Game} game
   * @returns {Game} With a new id if another tab has since changed the record, so that both versions are kept. Only
   *   the first of them counts toward the rating estimate, unless they share no move of the player's.
   */
  save(game) {
    let kept = game;
    if (this.isStale(game)) {
      const sharesNothing = this.#seen?.id === game.id && isUnplayed(this.#seen);
      kept = { ...(sharesNothing ? game : unrated(game, "fork")), id: newId() };
    }
    const saved = recordOf(kept, newId(this.#seen?.id === kept.id ? this.#seen.revision : undefined));
    const outputs = kept.plies.map((ply) => ply.output);
    const hadOutputs = this.#storage.games.atHand(kept.id)?.outputs;
    this.#takeUp({ saved, outputs: hadOutputs || outputs.some(Boolean) ? outputs : null });
    return kept;
  }

  /**
   * Keeps a game that is not to be played on, such as a link's. However often it is given, it is stored once.
   * @param {Game} game
   * @param {string | null} name As for `find`.
   * @returns {Promise<string>} Its id.
   */
  async add(game, name) {
    const id = await this.find(game, name);
    if (!id) this.#storage.games.save(recordOf(game, newId()));
    return id ?? game.id;
  }

  /** @param {Game} game Its time left is saved. That is no new revision, so another tab may still go on with the game. */
  saveClock(game) {
    if (this.#seen?.id !== game.id || this.isStale(game)) return;
    this.#seen = { ...this.#seen, clocksMs: game.clocksMs };
    this.#storage.games.save(this.#seen);
  }

  /** @param {Game} game @returns {boolean} Whether another tab may have changed its record since this one last saw it. */
  isStale({ id }) {
    const stored = this.#storage.games.atHand(id)?.saved;
    if (this.#seen?.id !== id) return Boolean(stored);
    return stored ? stored.revision !== this.#seen.revision : !isUnplayed(this.#seen);
  }

  /**
   * Reads a game to go on with, and marks it as the one to come back to.
   * @param {string} id
   */
  async load(id) {
    return this.#open((await this.#storage.games.read([id]))[0]);
  }

  /** @returns {Game | null} This tab's game or, in a new tab, the latest of any. */
  loadCurrent() {
    const { games, tab, local } = this.#storage;
    return this.#open(games.atHand(tab.read("current"))) ?? this.#open(games.atHand(local.read("current")));
  }

  /**
   * @param {string} id
   * @returns {Promise<Game | null>}
   */
  async read(id) {
    return (await this.readAll([id]))[0] ?? null;
  }

  /**
   * @param {readonly string[]} ids
   * @returns {Promise<Game[]>} Those that are stored, and whole.
   */
  async readAll(ids) {
    return (await this.#storage.games.read(ids)).flatMap((stored) => this.#gameOf(stored) ?? []);
  }

  /**
   * @param {Game} game From a link or a PGN. A link has no tags, so a game without any may match one with some.
   * @param {string | null} name The player's, which stands in the games that they shared.
   * @returns {Promise<string | undefined>} The id under which the same game is already saved.
   */
  async find(game, name) {
    const summary = (/** @type {Omit<Game, "plies">} */ { startFen, seats: { w, b }, outcome, tags }) =>
      JSON.stringify([startFen, w.name, w.elo, b.name, b.elo, outcome?.result, hasTags(game) && tags]);
    const moves = game.plies.map((ply) => ply.san);
    const alike = (await this.#storage.games.list()).filter(
      ({ kind, outcome, plies, opening }) =>
        (kind === "imported" || outcome) && plies === moves.length && opening === openingOf(moves),
    );
    // A game that was played here has tags only in its PGN, which may be from before the player gave a name.
    const versions = (/** @type {SavedGame} */ saved) =>
      saved.player ? [name, null].map((signer) => ({ ...signed(saved, signer), tags: game.tags })) : [saved];
    return (await this.#storage.games.read(alike.map(({ id }) => id))).find(
      ({ saved }) => String(saved.moves) === String(moves) && versions(saved).map(summary).includes(summary(game)),
    )?.saved.id;
  }

  /** @param {StoredGame | null | undefined} stored */
  #open(stored) {
    const game = stored ? this.#gameOf(stored) : null;
    if (stored && game) this.#takeUp(stored);
    return game;
  }

  /** @param {StoredGame} stored It becomes the game in hand. The one before is dropped if nobody played in it. */
  #takeUp({ saved, outputs }) {
    const { games, tab, local } = this.#storage;
    const left = this.#seen && this.#seen.id !== saved.id && games.atHand(this.#seen.id)?.saved;
    if (isWhole(left) && isUnplayed(left)) games.discard(left.id);
    this.#seen = saved;
    games.save(saved, outputs);
    for (const area of [local, tab]) area.write("current", saved.id);
  }

  /** @type {(stored: StoredGame) => Game | null} */
  #gameOf({ saved, outputs }) {
    try {
      if (!isWhole(saved)) throw new Error("Parts of it are missing.");
      const { revision, qualities, plyClocksMs, plyWhiteCps, ...setup } = saved;
      const game = makeGame(setup);
      const plies = game.plies.map((ply, index) => ({
        ...ply,
        quality: qualities[index] ?? null,
        clockMs: plyClocksMs[index] ?? null,
        whiteCp: plyWhiteCps[index] ?? null,
        output: outputs?.[index]?.steps ? outputs[index] : null,
      }));
      return { ...game, plies };
    } catch (error) {
      this.#storage.local.warn(`A saved game is damaged and could not be opened. ${messageOf(error)}`);
      return null;
    }
  }
}

/** @type {(game: Game) => boolean} */
export const hasTags = ({ tags }) => Object.keys(tags).length > 0;

/** @type {(game: Game, revision: string) => SavedGame} */
const recordOf = ({ plies, ...fields }, revision) => ({
  ...fields,
  revision,
  moves: plies.map((ply) => ply.san),
  qualities: plies.map((ply) => ply.quality),
  plyClocksMs: plies.map((ply) => ply.clockMs),
  plyWhiteCps: plies.some((ply) => ply.whiteCp !== null) ? plies.map((ply) => ply.whiteCp) : [],
});
