// One player: who they are, a game against their bot, and a tab for each of the rest.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Params } from "../router.js" */
import { h } from "preact";
import { labelOf } from "../../players/player-list.js";
import { counted } from "../../runtime/counting.js";
import { IconButton, Tabs } from "../controls.js";
import { Headed } from "../layout.js";
import { go, setParams } from "../router.js";
import { Unfinished } from "./fetching.js";
import { Games } from "./games.js";
import { dismissJob, JobStatus } from "./job.js";
import { Openings } from "./openings.js";
import { PlayBot } from "./play-bot.js";
import { Preparation } from "./preparation/index.js";
import { Report } from "./report.js";

/** @typedef {{ app: App, player: Player, params: Params, news: import("preact").ComponentChildren }} TabProps */

const TABS = [
  { value: "", label: "Openings", View: Openings },
  { value: "prepare", label: "Prepare", View: Preparation },
  { value: "report", label: "Report", View: Report },
  { value: "games", label: "Games", View: Games },
];

/** @param {Player} player */
export function describe({ games, summary: { chosen, persona } }) {
  const count =
    chosen === games ? counted(games, "game") : `${chosen.toLocaleString("en")} of ${counted(games, "game")} chosen`;
  return persona?.elo ? `${count} · rated ${persona.elo}` : count;
}

/** @param {{ app: App, player: Player, params: Params }} props */
export function PlayerPage({ app, player, params }) {
  const tab = TABS.find(({ value }) => value === params.tab) ?? TABS[0];
  const news = [h(JobStatus, null), h(Unfinished, { app, player })];
  const head = h(
    "div",
    { class: "players-head" },
    h(IconButton, { icon: "back", label: "All players", onClick: () => (dismissJob(), go("players")) }),
    h(
      "div",
      { class: "players-name" },
      h("h2", null, labelOf(player)),
      h("p", { class: "muted small", title: "The rating is on Lichess's scale." }, describe(player)),
    ),
    h(Tabs, {
      label: "About this player",
      options: TABS,
      value: tab.value,
      onChange: (value) => setParams({ tab: String(value) }, { push: true }),
    }),
    h(PlayBot, { app, player, kind: "primary" }),
  );
  return h(Headed, { head }, h(tab.View, { app, player, params, news }));
}
