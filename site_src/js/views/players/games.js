// A player's games: choosing among them, fetching more, sharing and deleting them.

/** @import { App } from "../../app.js" */
/** @import { Filter } from "../../players/games.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Account } from "../../players/sites/accounts.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { SITE_NAMES } from "../../game/settings.js";
import { SPEEDS } from "../../players/games.js";
import { makePlayerLink } from "../../players/link.js";
import { playerListOf } from "../../players/player-list.js";
import { NOT_FOUND } from "../../players/sites/chess-com.js";
import { describeWithheld } from "../../players/sites/download.js";
import { counted } from "../../runtime/counting.js";
import { Button, Segmented, TextField } from "../controls.js";
import { confirm } from "../dialog.js";
import { copy, download } from "../download.js";
import { Card, Page } from "../layout.js";
import { go } from "../router.js";
import { fetchGames } from "./fetching.js";
import { GameList } from "./game-list.js";
import { fail, runJob } from "./job.js";

const OLDER_GAMES = 2000;
const SPEED_NAMES = {
  bullet: "Bullet",
  blitz: "Blitz",
  rapid: "Rapid",
  classical: "Classical",
  untimed: "Daily or no clock",
};
const COLORS = [
  { value: null, label: "Both" },
  { value: "w", label: "White" },
  { value: "b", label: "Black" },
];

/** @param {import("./player.js").TabProps} props */
export function Games({ app, player, news }) {
  const { account, summary } = player;
  return h(
    Page,
    null,
    news,
    h(
      "div",
      { class: "players-games" },
      h("div", { class: "stack" }, h(Choice, { app, player }), account && h(Downloads, { app, player, account })),
      h(
        Card,
        { title: "Latest games" },
        summary.chosen > 0 ? h(GameList, { app, player }) : h("p", { class: "muted" }, "None is chosen."),
      ),
      h(Sharing, { app, player }),
    ),
  );
}

/** @param {{ app: App, player: Player }} props */
function Choice({ app, player }) {
  const [unsaved, setUnsaved] = useState(/** @type {Filter | null} */ (null));
  const filter = unsaved ?? player.filter;

  /** @param {Partial<Filter>} changes */
  async function change(changes) {
    const next = { ...filter, ...changes };
    setUnsaved(next);
    await playerListOf(app).update(player.id, { filter: next }).catch(fail);
    setUnsaved((latest) => (latest === next ? null : latest));
  }

  const chips = SPEEDS.map((speed) => {
    const onClick = () =>
      change({ speeds: SPEEDS.filter((other) => filter.speeds.includes(other) !== (other === speed)) });
    const pressed = filter.speeds.includes(speed);
    return h("button", { type: "button", class: "chip", "aria-pressed": pressed, onClick }, SPEED_NAMES[speed]);
  });
  /** @type {(label: string, name: "since" | "until") => import("preact").VNode<any>} */
  const date = (label, name) =>
    h(TextField, {
      label,
      type: "date",
      value: filter[name] ?? "",
      onChange: (day) => change({ [name]: day || null }),
    });
  const { chosen, undated } = player.summary;
  const left =
    undated > 0 && (filter.since || filter.until)
      ? ` Left out for having no full date: ${counted(undated, "game")}.`
      : "";
  return h(
    Card,
    { title: "Choose games" },
    h("div", { class: "row", role: "group", "aria-label": "Speeds" }, chips),
    h(Segmented, {
      label: "Their colour",
      options: COLORS,
      value: filter.color,
      onChange: (color) => change({ color: /** @type {Filter["color"]} */ (color) }),
    }),
    h("div", { class: "pair" }, date("From", "since"), date("To", "until")),
    h(
      "p",
      { class: "muted small", role: "status" },
      `The bot, the openings and the report use ${counted(chosen, "game")}.${left}`,
    ),
  );
}

/** @param {{ app: App, player: Player, account: Account }} props */
function Downloads({ app, player: { games, cursor }, account }) {
  const site = SITE_NAMES[account.site];
  /** @type {(label: string, request: Parameters<typeof fetchGames>[2]) => import("preact").VNode<any>} */
  const button = (label, request) => h(Button, { onClick: () => fetchGames(app, account, request) }, label);
  const withheld = describeWithheld(cursor);
  return h(
    Card,
    { title: "More games" },
    h(
      "div",
      { class: "players-sources" },
      button(`Fetch new games from ${site}`, { wanted: 0 }),
      button(`Fetch older games from ${site}`, { wanted: games + OLDER_GAMES }),
    ),
    withheld && h("p", { class: "muted small" }, withheld),
    Object.values(cursor?.withheld ?? {}).includes(NOT_FOUND) &&
      button(`Ask ${site} again`, { wanted: 0, askAgain: true }),
  );
}

/** @param {{ app: App, player: Player }} props */
function Sharing({ app, player: { id, name, account, games, filter } }) {
  const list = playerListOf(app);
  const link = account && new URL(makePlayerLink({ account, games, filter }), location.href).href;
  const save = () => runJob(async () => download(`${name}.pgn`, await list.service.pgn(id)));

  async function remove() {
    const text = `Their bot, their report and ${counted(games, "game")} will be deleted from this browser.`;
    if (!(await confirm({ title: `Delete ${name}?`, text, action: "Delete", cancel: "Keep them", danger: true })))
      return;
    await runJob(async () => {
      await list.remove(id);
      go("players");
      app.notify(`Deleted ${name}.`, { topic: "players" });
    });
  }

  return h(
    Card,
    { title: "Share or delete" },
    link && h(TextField, { label: "A link that builds this bot", value: link, readOnly: true }),
    h(
      "div",
      { class: "players-sources" },
      link && h(Button, { icon: "link", onClick: () => copy(app, link, "Link") }, "Copy the link"),
      h(Button, { icon: "download", onClick: save }, "Download the chosen games"),
      h(Button, { icon: "trash", onClick: remove }, "Delete this player"),
    ),
  );
}
