/** @import { Color } from "../rules/moves.js" */
/** @import { SiteStorage } from "../storage/local.js" */
/** @import { Archive } from "./archive.js" */
/** @import { BotList } from "./bot-list.js" */
/** @import { Ladder } from "./ladder.js" */
/** @import { Referee } from "./referee.js" */
/** @import { SavedSettings } from "./saved-settings.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Store } from "./store.js" */
/** @import { Game, Notify } from "./types.js" */
import { opposite } from "../rules/moves.js";
import { START_FEN } from "../rules/position.js";
import { withTimeControl } from "./clock.js";
import { isBegun, makeGame, sideToMove } from "./record.js";
import { characterIn, opponentSeat, seated, settingsToKeep } from "./seats.js";
import { validSettings } from "./settings.js";

/** Starts the game in hand: a new one, a saved one or a link's. The one that it replaces stays among the past games. */
export class Starter {
  #store;
  #settings;
  #botList;
  #referee;
  #archive;
  #ladder;
  #local;
  #notify;

  /**
   * @param {object} parts
   * @param {Store} parts.store
   * @param {SavedSettings} parts.settings
   * @param {BotList} parts.botList
   * @param {Referee} parts.referee
   * @param {Archive} parts.archive
   * @param {Ladder} parts.ladder
   * @param {SiteStorage} parts.local
   * @param {Notify} parts.notify
   */
  constructor({ store, settings, botList, referee, archive, ladder, local, notify }) {
    this.#store = store;
    this.#settings = settings;
    this.#botList = botList;
    this.#referee = referee;
    this.#archive = archive;
    this.#ladder = ladder;
    this.#local = local;
    this.#notify = notify;
    settings.onUpdate((patch) => this.#applySettings(patch));
  }

  /** Goes on with the saved game, or starts the first. */
  start() {
    const [first] = this.#store.state.bots;
    const firstBefore = this.#local.read("firstBot");
    const isNew = firstBefore !== null && firstBefore !== first.id;
    if (firstBefore !== first.id) this.#local.write("firstBot", first.id);
    if (isNew) this.#settings.remember({ botId: null, character: null });
    const saved = this.#archive.loadCurrent();
    if (saved?.player) {
      this.#reopen(saved, isNew ? {} : this.#settings.ofTab());
    } else {
      // A site that leads with a bot of its own keeps that in front.
      const { next } = this.#ladder;
      if (next?.botId === first.id && !this.#local.read("settings")?.character && !this.#store.state.settings.botId)
        this.#settings.remember({ character: next.id });
      this.#botList.loadChosen();
      this.newGame();
    }
    if (isNew && this.#store.state.bot !== first) {
      const run = () => (this.newGame(), this.#settings.update({ botId: first.id }));
      this.#notify(`This site has a new bot: ${first.name}.`, { action: { label: "Play it", run } });
    }
  }

  /** @param {Color | "random"} [color] */
  newGame(color = this.#store.state.settings.color) {
    const player = color === "random" ? (Math.random() < 0.5 ? "w" : "b") : color;
    this.#begin(makeGame({ kind: "play", player }));
  }

  /**
   * Plays on from a position or a line. Throws the cause if either is not legal.
   * @param {{ startFen?: string, moves?: readonly string[], player?: Color | null }} setup By default the player has the move.
   */
  playFrom({ startFen, moves, player }) {
    const game = makeGame({ kind: "drill", startFen, moves });
    this.#begin({ ...game, player: player ?? sideToMove(game) });
  }

  /**
   * Chooses the opponent for a game that is about to be started, in this tab. Throws the cause if it cannot be had.
   * @param {{ botId?: string, level?: number }} wanted
   */
  chooseOpponent({ botId = this.#store.state.bot.id, level }) {
    const bot = this.#store.state.bots.find(({ id }) => id === botId);
    if (!bot) throw new Error("That opponent is not on this site.");
    const levels = bot.manifest?.persona ? { personalLevel: level ?? null } : level === undefined ? {} : { level };
    this.#settings.remember({ botId, character: null, ...levels }, { lasting: false });
    this.#botList.loadChosen();
  }

  /** @param {string} id Of one of the cast, for a game that is about to be started. Throws if there is none such. */
  chooseCharacter(id) {
    const character = this.#store.state.cast.find((each) => each.id === id);
    if (!character) throw new Error("That opponent is not on this site.");
    this.#settings.remember({ botId: character.botId, character: id });
    this.#botList.loadChosen();
  }

  /** @param {import("./link.js").Link} link One to play on. Its settings are taken up for this tab only. */
  follow({ game, color, settings }) {
    const character = characterIn(this.#store.state, settings);
    const botId = character?.botId ?? settings.botId;
    const known = botId === null || this.#store.state.bots.some(({ id }) => id === botId);
    const personalLevel = (known && settings.level) || null;
    this.#settings.remember({ ...settings, botId: known ? botId : null, personalLevel }, { lasting: false });
    this.#botList.loadChosen();
    if (!known || (settings.character && !character))
      this.#notify(`The link's bot is not on this site, so ${this.#store.state.bot.name} plays instead.`);
    if (game.plies.length === 0 && game.startFen === START_FEN) return this.newGame(color ?? "w");
    const drill = this.#withCurrentSettings({ ...game, kind: "drill", player: color ?? sideToMove(game) });
    this.#referee.takeUp({ ...drill, clocksMs: game.clocksMs ?? drill.clocksMs });
  }

  /** The same line again or, for a whole game, one with the colours swapped. */
  rematch() {
    const { game } = this.#store.state;
    const moves = game.plies.slice(0, game.givenPlies).map((ply) => ply.uci);
    if (game.kind === "drill") this.playFrom({ startFen: game.startFen, moves, player: game.player });
    else this.newGame(game.player ? opposite(game.player) : undefined);
  }

  /**
   * Rejects with the cause if the player has no such game.
   * @param {string} id
   */
  async openSaved(id) {
    if (id === this.#store.state.game.id) return;
    if (!(await this.#archive.read(id))?.player) throw new Error("That is not one of your games in this browser.");
    // Nothing more may be saved of the game in hand once the archive has turned to the other.
    this.#referee.stop();
    const game = await this.#archive.load(id);
    if (game) this.#reopen(game);
    else this.#referee.resume();
  }

  /** @param {Partial<Settings>} patch A colour or a clock that is chosen before the player has moved applies to this game. */
  #applySettings(patch) {
    const game = this.#referee.gameNow();
    if (!opponentSeat(game) || isBegun(game)) return;
    if ("color" in patch && game.kind === "play") this.newGame();
    else if ("timeControl" in patch) this.#referee.commit(this.#withCurrentSettings(game));
  }

  /** @param {Game} game */
  #withCurrentSettings(game) {
    return withTimeControl(seated(game, this.#store.state), this.#store.state.settings.timeControl);
  }

  /** @param {Game} game */
  #begin(game) {
    this.#referee.takeUp({ ...this.#withCurrentSettings({ ...game, outcome: null }), outcome: game.outcome });
  }

  /**
   * @param {Game} game A saved one. If it is under way, the settings go back to its own; if not, it follows them.
   * @param {Partial<Settings>} [chosenSince] These stay as they are.
   */
  #reopen(game, chosenSince = {}) {
    if (opponentSeat(game) && (isBegun(game) || game.kind === "drill")) {
      const own = { ...settingsToKeep(game, this.#store.state), ...validSettings({ timeControl: game.timeControl }) };
      this.#settings.remember({ ...own, ...chosenSince }, { lasting: false });
    }
    this.#botList.loadChosen();
    let next = game;
    if (opponentSeat(game) && !isBegun(game)) {
      const sameClock = game.timeControl === this.#store.state.settings.timeControl;
      next = sameClock ? seated(game, this.#store.state) : this.#withCurrentSettings(game);
    }
    this.#referee.takeUp(next, { save: next !== game });
  }
}
