// The page's players: keeps the list and the opponent picker in step with the service.

/** @import { ModelLoader } from "../game/model-loader.js" */
/** @import { Opponents } from "../game/opponents.js" */
/** @import { SiteStorage } from "../game/storage.js" */
/** @import { Store } from "../game/store.js" */
/** @import { Entry } from "./bots.js" */
/** @import { Player } from "./service.js" */
import { siteConfig } from "../config.js";
import { SITE_NAMES } from "../game/settings.js";
import { makeQueue } from "../runtime/async.js";
import { playerBots, PLAYERS_KEY } from "./bots.js";
import { playerService } from "./service-client.js";

/** @typedef {{ store: Store, storage: SiteStorage, opponents: Opponents, models: ModelLoader }} Parts */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(player: Player) => string} */
export const labelOf = ({ name, account }) => (account ? `${name} (${SITE_NAMES[account.site]})` : name);

/** @type {(player: Player, all: readonly Player[]) => Entry[]} None if no game is chosen. */
function entriesOf(player, all) {
  const { chosen, persona, signature } = player.summary;
  const name = all.some((other) => other !== player && other.name === player.name) ? labelOf(player) : player.name;
  const description = `Plays like ${labelOf(player)}, from ${counted(chosen, "game")}.`;
  return persona ? [{ id: player.id, name: `${name} bot`, description, persona, signature }] : [];
}

export class PlayerList {
  /** @type {readonly Player[]} */
  players = [];
  service = playerService();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {readonly Entry[]} Those in the opponent picker. */
  #offered;
  #inTurn = makeQueue();
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    const stored = parts.storage.read(PLAYERS_KEY);
    this.#offered = (Array.isArray(stored) ? stored : []).filter(({ id }) => this.botOf(id));
  }

  /** @param {() => void} listener Called after each `refresh`. */
  subscribe(listener) {
    this.#listeners.add(listener);
  }

  /** @param {string} id A player's. */
  botOf(id) {
    return this.#parts.store.state.bots.find((bot) => bot.id === `player:${id}`);
  }

  /** Call it after any change to the service. A bot is made again only if its games have changed. */
  refresh() {
    return this.#inTurn(async () => {
      const { storage, opponents } = this.#parts;
      this.players = await this.service.list();
      const entries = this.players.flatMap((player) => entriesOf(player, this.players));
      const unchanged = new Set(this.#offered.map((entry) => JSON.stringify(entry)));
      for (const { id } of this.#offered)
        if (!entries.some((entry) => entry.id === id)) opponents.remove(`player:${id}`);
      const fresh = entries.filter((entry) => !unchanged.has(JSON.stringify(entry)));
      for (const bot of playerBots(siteConfig(), fresh)) opponents.add(bot, { choose: false });
      this.#offered = entries;
      if (entries.length > 0) storage.write(PLAYERS_KEY, entries);
      else storage.remove(PLAYERS_KEY);
      for (const listener of this.#listeners) listener();
    });
  }
}

/** @type {PlayerList | undefined} */
let playerList;

/** @param {Parts} parts */
export const playerListOf = (parts) => (playerList ??= new PlayerList(parts));
