// The players whom this browser keeps, and all that is worked out from their games. It runs in a worker.

/** @import { Persona } from "../play/imitation.js" */
/** @import { Color } from "../rules/moves.js" */
/** @import { Scales } from "../rules/ratings.js" */
/** @import { PlayerGame } from "./games.js" */
/** @import { Job, Source } from "./reading.js" */
/** @import { GameReview } from "./report.js" */
/** @import { Account } from "./sites/accounts.js" */
import { HABIT_PLIES, writeRepertoire } from "../bundle/repertoire.js";
import { OpeningBook } from "../game/openings.js";
import { BOOK_ENDS, HABIT_GAMES, makeBook, personaOf } from "../play/imitation.js";
import { Theory } from "../review/theory.js";
import { nameKey } from "../rules/copies.js";
import { fingerprint } from "../runtime/fingerprint.js";
import { restorePlayer, writePlayers } from "./backup.js";
import { ALL_GAMES, asReadToday, ownGame, passes } from "./games.js";
import { countNames, findName, ownerOf } from "./names.js";
import { listed, visitsTo } from "./position-search.js";
import { repeatsOf } from "./preparation/repeats.js";
import { newAmong, readPlayerGames, textsOf, writeGame } from "./reading.js";
import { makeReport } from "./report.js";
import { MAX_GAMES, overLimit, PlayerStore } from "./player-store.js";
import { accountId } from "./sites/accounts.js";
import { branchesOf, highlightsOf, tallyOf } from "./tree.js";

/**
 * @typedef {object} Summary Of the games that pass the player's filter.
 * @property {number} [rules] The `RULES` under which it was worked out.
 * @property {number} chosen How many.
 * @property {Record<Color, number>} colors How many of them the player had each colour in.
 * @property {number} undated How many of all the games have no date.
 * @property {Persona | null} persona Null if none is chosen.
 * @property {string} signature It changes when they do.
 */

/** @typedef {import("./player-store.js").PlayerRecord & { summary: Summary }} Player */

const LISTED_GAMES = 20;
/** Raise it when a summary of the same games would differ. */
const RULES = 3;

export class PlayerService {
  #store;
  #scales;
  /** @type {WeakMap<readonly PlayerGame[], PlayerGame[]>} */
  #readAfresh = new WeakMap();

  /**
   * @param {string} databaseName
   * @param {Scales} scales
   */
  constructor(databaseName, scales) {
    this.#store = new PlayerStore(databaseName);
    this.#scales = scales;
  }

  /** @returns {Promise<Player[]>} By name. */
  async list() {
    const players = [];
    for (const record of await this.#store.players())
      players.push({
        ...record,
        summary: record.summary?.rules === RULES ? record.summary : await this.#summarise(record.id),
      });
    return players.sort((a, b) => a.name.localeCompare(b.name));
  }

  /** @param {readonly Source[]} sources */
  async namesIn(sources) {
    const { texts, guesses } = await textsOf(sources);
    const counts = countNames(texts);
    if (counts.names.length === 0) findName(counts, null);
    return { owner: ownerOf(counts), names: counts.names.slice(0, 200), guesses };
  }

  /**
   * Adds all of one player's games, or none.
   * @param {readonly Source[]} sources
   * @param {string | null} wanted The player's name; null for whoever played nearly all the games.
   * @param {Job} [job]
   */
  async addFiles(sources, wanted, job) {
    const { texts } = await textsOf(sources);
    const { name, games: count } = findName(countNames(texts), wanted);
    if (count > MAX_GAMES) throw new Error(overLimit(name, count));
    const { byText, report } = await readPlayerGames(texts, name, job);
    const reasons = [...report.reasons].map(([reason, times]) => `${reason} (${times})`).join(", ");
    if (byText.flat().length === 0) throw new Error(`None of the games of ${name} could be read: ${reasons}.`);
    const player = { id: `name:${nameKey(name)}`, name, account: null };
    const isStored = (await this.#store.players()).some(({ id }) => id === player.id);
    const games = newAmong(isStored ? await this.#store.games(player.id) : [], byText);
    const { added } = await this.#store.add(player, games, { whole: true });
    return { id: player.id, added, read: report.read, skipped: report.skipped, reasons };
  }

  /**
   * Keeps as many as the limit allows. Only if that is all of them is the cursor kept too.
   * @param {Account} account
   * @param {readonly string[]} pgns
   * @param {Pick<Player, "cursor" | "unfinished"> & Partial<Pick<Player, "filter">>} progress The filter is for a new player.
   * @returns {Promise<{ added: number, skipped: number, refusal: string | null }>}
   */
  async addFetched(account, pgns, { cursor, unfinished, filter = ALL_GAMES }) {
    const games = (await readPlayerGames(pgns, account.user)).byText.flat();
    const name = games[0]?.tags[games[0].color === "w" ? "White" : "Black"] ?? account.user;
    const { added, full } = await this.#store.add(
      { id: accountId(account), name, account, filter, unfinished },
      games,
      { cursor },
    );
    const refusal = `${name} has reached the limit of ${MAX_GAMES.toLocaleString("en")} games, so no more are fetched.`;
    return { added, skipped: pgns.length - games.length, refusal: full ? refusal : null };
  }

  /**
   * @param {string} id
   * @param {Partial<Pick<Player, "filter" | "report" | "unfinished">>} changes
   */
  async update(id, changes) {
    await this.#store.update(id, (old) => ({ ...changes, summary: changes.filter ? null : old.summary }));
  }

  /** @param {string} id */
  async remove(id) {
    await this.#store.remove(id);
  }

  /**
   * @param {string} id
   * @returns {Promise<Uint8Array<ArrayBuffer>>} As a bundle's repertoire.json, with the habits that were last learned.
   */
  async repertoire(id) {
    const [{ name }, games, learned] = await Promise.all([
      this.#store.player(id),
      this.#chosen(id),
      this.#store.habits(id),
    ]);
    const book = makeBook(games.map((game) => ownGame(game, Math.max(...BOOK_ENDS), this.#scales)));
    return writeRepertoire({ name, book, habits: JSON.parse(learned?.json ?? "{}") });
  }

  /**
   * @param {string} id
   * @param {string} model The hash of the network, against which habits are reckoned.
   * @returns The games to learn habits from, or null if the stored ones came from just those.
   */
  async lessons(id, model) {
    const games = (await this.#chosen(id)).slice(-HABIT_GAMES);
    const signature = `${model} ${signatureOf(games)}`;
    if ((await this.#store.habits(id))?.signature === signature) return null;
    return { signature, games: games.map((game) => ownGame(game, HABIT_PLIES, this.#scales)) };
  }

  /**
   * @param {string} id
   * @param {{ signature: string, json: string }} habits
   */
  async keepHabits(id, habits) {
    await this.#store.keep("habits", id, habits);
  }

  /**
   * @param {string} id
   * @param {Color} color The player's.
   * @param {string} fen
   * @returns How the chosen games that reached the position went, and the moves played in it.
   */
  async tree(id, color, fen) {
    const visits = visitsTo(await this.#chosen(id, color), fen);
    return { ...tallyOf(visits), moves: branchesOf(visits) };
  }

  /**
   * @param {string} id
   * @param {Color | undefined} color The player's, or either.
   * @param {string} fen
   * @param {{ uci?: string | null, count: number }} which The latest `count` with that move, or with any.
   */
  async gamesBehind(id, color, fen, { uci, count }) {
    const visits = visitsTo(await this.#chosen(id, color), fen).filter((visit) => !uci || visit.uci === uci);
    return visits.slice(-count).reverse().map(listed);
  }

  /**
   * @param {string} id
   * @param {Color} color The player's.
   * @param {number} count
   * @returns The chosen ones, newest first.
   */
  async latestGames(id, color, count) {
    const games = (await this.#chosen(id, color)).slice(-count).reverse();
    return games.map(({ id, startFen, moves, tags, date }) => ({
      id,
      startFen,
      moves,
      white: tags.White,
      black: tags.Black,
      date,
    }));
  }

  /**
   * @param {string} fen
   * @returns Each player who has been there, in any of their games and with either colour. The most often comes first.
   */
  async gamesAt(fen) {
    const found = [];
    for (const { id, name } of await this.#store.players()) {
      const visits = visitsTo(await this.#games(id), fen);
      const games = visits.slice(-LISTED_GAMES).reverse().map(listed);
      if (visits.length > 0) found.push({ id, name, count: visits.length, moves: branchesOf(visits), games });
    }
    return found.sort((a, b) => b.count - a.count);
  }

  /**
   * @param {string} id
   * @param {string} gameId
   */
  async gamePgn(id, gameId) {
    const game = (await this.#store.games(id)).find((each) => each.id === gameId);
    if (!game) throw new Error("That game is no longer stored in this browser.");
    return writeGame(game);
  }

  /**
   * @param {string} id
   * @param {Color} color
   * @param {string} openingsTsv
   */
  async highlights(id, color, openingsTsv) {
    return highlightsOf(await this.#chosen(id, color), new Theory(await OpeningBook.parse(openingsTsv)));
  }

  /**
   * @param {string} id
   * @param {Color} color The player's.
   */
  async repeats(id, color) {
    return repeatsOf(await this.#chosen(id, color));
  }

  /**
   * @param {string} id
   * @param {Color} color The player's.
   */
  plan(id, color) {
    return this.#store.plan(id, color);
  }

  /**
   * @param {string} id
   * @param {import("./preparation/finds.js").Plan} plan
   */
  async keepPlan(id, plan) {
    await this.#store.keep("plans", id, plan);
  }

  /**
   * @param {string} id
   * @returns The games of the player's report, oldest first, each with its review if it has one.
   */
  async reportGames(id) {
    const [{ report }, games, reviews] = await Promise.all([
      this.#store.player(id),
      this.#chosen(id),
      this.#store.reviews(id),
    ]);
    const byId = new Map(reviews.map((review) => [review.id, review]));
    return games.slice(-report.games).map((game) => ({ game, review: byId.get(game.id) ?? null }));
  }

  /**
   * @param {string} id
   * @param {GameReview} review
   */
  async keepReview(id, review) {
    await this.#store.keep("reviews", id, review);
  }

  /** @param {string} id */
  async report(id) {
    const latest = await this.reportGames(id);
    const reviewed = latest.flatMap(({ game, review }) => (review ? [{ game, review }] : []));
    return { ...makeReport(await this.#chosen(id), reviewed), wanted: latest.length };
  }

  /** @param {string} id */
  async pgn(id) {
    return new Blob((await this.#chosen(id)).map(writeGame));
  }

  /** @returns {Promise<Blob>} The players' part of a backup. */
  backup() {
    return writePlayers(this.#store);
  }

  /** @param {unknown} player From a backup. */
  restore(player) {
    return restorePlayer(this.#store, player);
  }

  /** @param {string} id */
  async #games(id) {
    const stored = await this.#store.games(id);
    const games = this.#readAfresh.get(stored) ?? asReadToday(stored);
    this.#readAfresh.set(stored, games);
    return games;
  }

  /** @param {string} id @param {Color} [color] */
  async #chosen(id, color) {
    const { filter } = await this.#store.player(id);
    return (await this.#games(id)).filter((game) => passes(game, filter) && (!color || game.color === color));
  }

  /**
   * @param {string} id
   * @returns {Promise<Summary>}
   */
  async #summarise(id) {
    const before = await this.#store.player(id);
    const [all, chosen] = [await this.#games(id), await this.#chosen(id)];
    const asBlack = chosen.filter(({ color }) => color === "b").length;
    const summary = {
      rules: RULES,
      chosen: chosen.length,
      colors: { w: chosen.length - asBlack, b: asBlack },
      undated: all.filter(({ date }) => date === null).length,
      persona: chosen.length > 0 ? personaOf(chosen.map((game) => ownGame(game, 0, this.#scales))) : null,
      signature: signatureOf(chosen),
    };
    // Another tab may have changed the player meanwhile.
    await this.#store.update(id, (now) => (JSON.stringify(now) === JSON.stringify(before) ? { summary } : {}));
    return summary;
  }
}

/** @param {readonly PlayerGame[]} games */
const signatureOf = (games) => fingerprint(games.map(({ id }) => id).join());
