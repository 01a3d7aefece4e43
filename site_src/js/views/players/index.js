// The Players screen: people's games, and their bots, openings and reports. See docs/players.md for its address.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Parcel, ScreenProps } from "../screens.js" */
import { Fragment, h } from "preact";
import { keepReviewing } from "../../players/background-review.js";
import { parsePlayerLink } from "../../players/link.js";
import { labelOf, playerListOf } from "../../players/player-list.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Progress } from "../controls.js";
import { Icon } from "../icons.js";
import { Card, Page } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go, href } from "../router.js";
import { Adding } from "./adding.js";
import { Unfinished } from "./fetching.js";
import { FileQuestion, readFiles } from "./files.js";
import { dismissJob } from "./job.js";
import { PlayBot } from "./play-bot.js";
import { describe, PlayerPage } from "./player.js";

const HEADING = { title: "Players", lead: "Yourself, a friend or a rival, from their games." };
const OFFERS = /** @type {const} */ ([
  ["learn", "Prepare for them", "The errors that they repeat, a sound way to each, and a drill of it."],
  ["pawn", "Play their bot", "It opens as they do, at their rating and their pace."],
  ["study", "Walk their openings", "Every move that they have played, with its games and its score."],
  ["chart", "Find their mistakes", "A report on what they keep getting wrong, and drills made from it."],
]);

/**
 * Nothing is fetched without a press.
 * @param {App} app
 * @param {Parcel} parcel
 */
export function receive(app, { link, text, pgn, files }) {
  if (link) parsePlayerLink(link);
  go("players", { link, name: text, first: link || text ? "add" : null });
  if (pgn || files) readFiles(app, files ?? [pgn ?? ""]);
}

/** @param {ScreenProps} props */
export function Screen({ app, params }) {
  const list = playerListOf(app);
  const { error } = useAsync(() => (keepReviewing(app), list.refresh()), []);
  const player = list.find(params.id);
  return h(
    Fragment,
    null,
    player ? h(PlayerPage, { key: player.id, app, player, params }) : h(Overview, { app, params, error }),
    h(FileQuestion, { app }),
  );
}

/** @param {ScreenProps & { error: unknown }} props */
function Overview({ app, params, error }) {
  const players = playerListOf(app).players.value;
  if (!players && !error) return h(Page, params.id ? null : HEADING, h(Progress, { label: "Reading the players" }));
  const adding = h(
    "div",
    { key: "adding", class: "players-start" },
    h(Adding, { app, params }),
    h("div", { class: "players-offers" }, OFFERS.map(offerOf)),
  );
  const cards = players?.map((player) => h(PlayerCard, { key: player.id, app, player }));
  const stored = Boolean(cards?.length) && h("div", { key: "stored", class: "grid" }, cards);
  return h(
    Page,
    HEADING,
    h(ErrorText, null, error ? messageOf(error) : params.id && "That player is not stored in this browser."),
    params.first ? [adding, stored] : [stored, adding],
  );
}

/** @param {(typeof OFFERS)[number]} offer */
const offerOf = ([icon, title, text]) =>
  h("div", null, h(Icon, { name: icon }), h("p", null, h("b", null, title), h("span", { class: "muted" }, text)));

/** @param {{ app: App, player: Player }} props */
function PlayerCard({ app, player }) {
  return h(
    Card,
    null,
    h(
      "a",
      { class: "players-link", href: href("players", { id: player.id }), onClick: dismissJob },
      h("span", { class: "players-initial", "aria-hidden": true }, [...player.name][0]),
      h("div", null, h("h3", null, labelOf(player)), h("p", { class: "muted small" }, describe(player))),
      h(Icon, { name: "forward" }),
    ),
    h(Unfinished, { app, player }),
    h(
      "div",
      { class: "players-sources" },
      h(Button, { href: href("players", { id: player.id, tab: "prepare" }), onClick: dismissJob }, "Prepare"),
      h(PlayBot, { app, player, kind: "soft" }),
    ),
  );
}
