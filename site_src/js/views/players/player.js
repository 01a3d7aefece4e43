// One player: who they are, a game against their bot, and the folds for the rest.

/** @import { App } from "../../app.js" */
/** @import { State } from "../../game/types.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
/** @import { Account } from "../../players/sites/accounts.js" */
/** @import { Work } from "./work.js" */
import { SITE_NAMES } from "../../game/settings.js";
import { counted, labelOf } from "../../players/player-list.js";
import { button, fold } from "../controls.js";
import { el, fill } from "../dom.js";
import { openTab, showBoard } from "../page.js";
import { mountFilter } from "./filter.js";
import { mountReport } from "./report.js";
import { mountSharing } from "./sharing.js";
import { mountTree } from "./tree.js";

const OLDER_GAMES = 2000;

/** @param {Player} player */
function describe({ games, summary: { chosen, persona } }) {
  const count =
    chosen === games ? counted(games, "game") : `${chosen.toLocaleString("en")} of ${counted(games, "game")} chosen`;
  return persona?.elo ? `${count} · rated ${persona.elo} on Lichess's scale` : count;
}

/**
 * @param {App} app
 * @param {PlayerList} playerList
 * @param {Work} work
 * @param {(account: Account, total: number) => void} fetchGames
 */
export function mountPlayer(app, playerList, work, fetchGames) {
  /** @type {Player | null} */
  let shown = null;
  const node = el("div", { class: "section" });

  /** @param {() => void} begin Starts a game. */
  function play(begin) {
    const bot = shown && playerList.botOf(shown.id);
    if (!bot)
      return work.fail(shown?.summary.chosen ? "This site has no model for a player's bot." : "No game is chosen.");
    openTab("Play");
    // First, so that a game under way is left with its own opponent.
    begin();
    app.settings.update({ botId: bot.id });
    showBoard();
  }

  const tree = mountTree(app, playerList, (moves, player) => play(() => app.lobby.playFrom({ moves, player })));
  const report = mountReport(app, playerList);
  const filter = mountFilter(playerList, work);
  const sharing = mountSharing(app, playerList, work);
  const [treeFold, reportFold] = [fold("Openings", tree.node), fold("Report", report.node)];
  const olderHost = el("div", { class: "stack" });
  const folds = [
    treeFold,
    reportFold,
    fold("Choose games", filter.node, olderHost),
    fold("Share or delete", sharing.node),
  ];

  let isOpen = false;
  function update(/** @type {State} */ state) {
    isOpen = true;
    if (shown && treeFold.open) tree.update(shown, state);
    else tree.close();
  }
  treeFold.addEventListener("toggle", () => isOpen && update(app.state));

  /** @param {Player | null} player */
  function show(player) {
    shown = player;
    for (const part of [node, ...folds]) part.hidden = !player;
    if (isOpen) update(app.state);
    report.show(player);
    if (!player) return;
    const { account, games } = player;
    /** @type {(label: string, total: number) => HTMLElement | null} */
    const fetcher = (label, total) =>
      account && button(`${label} from ${SITE_NAMES[account.site]}`, () => fetchGames(account, total));
    fill(
      node,
      el("h2", null, labelOf(player)),
      el("p", { class: "note" }, describe(player)),
      button("Play their bot", () => play(() => app.lobby.newGame()), { kind: "primary wide" }),
      fetcher("Fetch new games", 0),
    );
    fill(olderHost, fetcher("Fetch older games", games + OLDER_GAMES));
    filter.show(player);
    sharing.show(player);
  }

  return { node, folds, show, update, close: () => ((isOpen = false), tree.close()) };
}
