// The page's players: keeps the list and the opponent picker in step with what is stored.

/** @import { App } from "../app.js" */
/** @import { Entry } from "./bots.js" */
/** @import { Player } from "./service.js" */
import { signal } from "@preact/signals";
import { siteConfig } from "../config.js";
import { SITE_NAMES } from "../game/settings.js";
import { makeQueue } from "../runtime/async.js";
import { counted } from "../runtime/counting.js";
import { playerBots, PLAYERS_KEY } from "./bots.js";
import { playerService } from "./service-client.js";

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
  /** By name. Null until the first `refresh`. */
  players = signal(/** @type {readonly Player[] | null} */ (null));
  service = playerService();
  /** @type {readonly Entry[]} Those in the opponent picker. */
  #offered;
  #inTurn = makeQueue();
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const stored = app.storage.device.read(PLAYERS_KEY);
    this.#offered = (Array.isArray(stored) ? stored : []).filter(({ id }) => this.botOf(id));
  }

  /** @param {string} id */
  find(id) {
    return this.players.value?.find((player) => player.id === id);
  }

  /** @param {string} id A player's. */
  botOf(id) {
    return this.#app.state.bots.find((bot) => bot.id === `player:${id}`);
  }

  /** @type {(...change: Parameters<PlayerList["service"]["update"]>) => Promise<void>} */
  async update(id, changes) {
    await this.service.update(id, changes);
    await this.refresh();
  }

  /** @param {string} id */
  async remove(id) {
    await this.service.remove(id);
    if (this.#app.state.settings.botId === this.botOf(id)?.id) this.#app.settings.update({ botId: null });
    await this.refresh();
  }

  /** Call it after any change made through the service. A bot is made again only if its games have changed. */
  refresh() {
    return this.#inTurn(async () => {
      const { storage, botList } = this.#app;
      const players = await this.service.list();
      const entries = players.flatMap((player) => entriesOf(player, players));
      const unchanged = new Set(this.#offered.map((entry) => JSON.stringify(entry)));
      for (const { id } of this.#offered) if (!entries.some((entry) => entry.id === id)) botList.remove(`player:${id}`);
      const fresh = entries.filter((entry) => !unchanged.has(JSON.stringify(entry)));
      for (const bot of playerBots(siteConfig(), fresh)) botList.add(bot, { choose: false });
      this.#offered = entries;
      if (entries.length > 0) storage.device.write(PLAYERS_KEY, entries);
      else storage.device.remove(PLAYERS_KEY);
      this.players.value = players;
    });
  }
}

/** @type {PlayerList | undefined} */
let playerList;

/** @param {App} app */
export const playerListOf = (app) => (playerList ??= new PlayerList(app));
