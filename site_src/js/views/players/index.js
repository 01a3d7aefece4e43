// The Players tab: people's games, their bots, openings and reports.

/** @import { App } from "../../app.js" */
/** @import { Panel } from "../../game/types.js" */
import { parsePlayerLink } from "../../players/link.js";
import { labelOf, playerListOf } from "../../players/player-list.js";
import { fold, select } from "../controls.js";
import { el, loadCss } from "../dom.js";
import { openTab } from "../page.js";
import { mountAdding } from "./adding.js";
import { mountBackup } from "./backup.js";
import { mountPlayer } from "./player.js";
import { Work } from "./work.js";

/** @type {((adding: ReturnType<typeof mountAdding>) => void) | null} Asked for from outside, until the panel is there. */
let pending = null;

/** @param {NonNullable<typeof pending>} request */
function openWith(request) {
  pending = request;
  openTab("Players");
}

/** @type {(text: string) => void} Fills in a name or a profile's address. Nothing is fetched without a press. */
export const offerAccount = (text) => openWith((adding) => adding.offer(text));

/** @type {(sources: (File | string)[]) => void} */
export const offerGames = (sources) => openWith((adding) => adding.read(sources));

/** @param {string} fragment Throws the cause if it is damaged. */
export function offerLink(fragment) {
  const link = parsePlayerLink(fragment);
  openWith((adding) => adding.offer(`${link.account.site}:${link.account.user}`, link));
}

/**
 * @param {HTMLElement} host
 * @param {App} app
 * @returns {Promise<Panel>}
 */
export async function mount(host, app) {
  const playerList = playerListOf(app);
  const work = new Work();
  let shownId = app.state.bot.id.replace(/^player:/, "");
  /** @param {string} id */
  const show = (id) => ((shownId = id), draw());
  const chooser = select({ label: "Player", options: [], onChange: show });
  const adding = mountAdding(playerList, work, show);
  const player = mountPlayer(app, playerList, work, adding.fetchGames);
  const addFold = fold("Add a player", adding.node);
  const folds = el(
    "div",
    { class: "folds" },
    player.folds,
    addFold,
    fold("Back up and restore", mountBackup(app, playerList)),
  );
  await Promise.all([loadCss("players"), playerList.refresh().catch((error) => work.fail(error))]);
  host.classList.add("players");
  host.append(chooser, player.node, work.node, folds);

  /** @type {string | null | undefined} */
  let drawnId;
  function draw() {
    const { players } = playerList;
    const shown = players.find(({ id }) => id === shownId) ?? players.at(0);
    chooser.hidden = players.length < 2;
    chooser.setOptions(players.map((each) => ({ value: each.id, label: labelOf(each) })));
    chooser.set(shown?.id);
    player.show(shown ?? null);
    if (drawnId !== (shown?.id ?? null)) addFold.open = !shown;
    drawnId = shown?.id ?? null;
  }
  playerList.subscribe(draw);
  draw();

  return {
    update(state) {
      const request = pending;
      pending = null;
      if (request) addFold.open = true;
      request?.(adding);
      player.update(state);
    },
    close: player.close,
  };
}
