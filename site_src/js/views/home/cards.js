// What Home offers beside the game in hand: the next opponent, the drills that are due, and the latest games.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../../app.js" */
/** @import { GameRow } from "../../storage/games.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "preact";
import { isBegun } from "../../game/record.js";
import { levelOf } from "../../game/seats.js";
import { opposite } from "../../rules/moves.js";
import { counted } from "../../runtime/counting.js";
import { Button } from "../controls.js";
import { levelLabel, verdictOf } from "../game-words.js";
import { Icon } from "../icons.js";
import { KeepingOffer } from "../keeping.js";
import { Card } from "../layout.js";
import { href } from "../router.js";
import { openSettings } from "../settings-dialog.js";
import { useStored } from "../stored.js";

const LATEST_GAMES = 3;
const LEVEL_STEP = 50;
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/** @param {{ app: App }} props */
export function Cards({ app }) {
  const { game, bot, settings } = app.state;
  const stored = useStored(app, ["games", "drills"], () =>
    Promise.all([app.storage.games.list({ limit: 10 * LATEST_GAMES }), app.storage.drills.counts(Date.now())]),
  );
  if (!stored) return null;
  const [games, drills] = stored;
  const estimate = app.standing.history.at(-1);
  const suggested = estimate && !bot.manifest?.persona ? LEVEL_STEP * Math.round(estimate.elo / LEVEL_STEP) : undefined;
  const level = levelOf(app.state, suggested);
  const others = games.filter(({ id, player }) => player && id !== game.id).slice(0, LATEST_GAMES);
  return h(
    "div",
    { class: "stack home-cards" },
    (isBegun(game) || game.outcome || (suggested && level !== levelOf(app.state))) &&
      h(
        Suggestion,
        {
          icon: "pawn",
          title: "Next opponent",
          text: [bot.name, level && levelLabel(level)].filter(Boolean).join(", "),
        },
        h(Button, { href: href("play", { bot: bot.id, level }) }, "New game"),
      ),
    drills.due > 0
      ? h(
          Suggestion,
          { icon: "learn", title: `${counted(drills.due, "drill")} due`, text: "From the mistakes in your own games." },
          h(Button, { href: href("learn", { part: "mistakes" }), kind: "soft" }, "Practise"),
        )
      : h(
          Suggestion,
          {
            icon: "learn",
            title: "No drills are due",
            text: drills.total > 0 ? "They come back when it is time." : "Reviews turn mistakes into drills.",
          },
          h(Button, { href: href("learn", { part: "puzzles" }) }, "Puzzles"),
        ),
    h(
      Suggestion,
      {
        icon: "chart",
        id: "rating-estimate",
        title: estimate ? `Your rating: ${estimate.elo} ± ${estimate.spread}` : "Your rating",
        text: estimate
          ? `On Lichess's scale, from ${counted(app.standing.history.length, "game")}.`
          : "Estimated from games with no help.",
      },
      !estimate && settings.rating === null && h(Button, { onClick: openSettings }, "Set it"),
    ),
    others.length > 0
      ? h(
          Card,
          {
            title: "Latest games",
            actions: h(Button, { href: href("play", { view: "games" }), kind: "quiet", small: true }, "All games"),
          },
          h("ul", { class: "list" }, others.map(gameRow)),
        )
      : h(
          Suggestion,
          {
            icon: "players",
            title: "Face a rival",
            text: "A bot made from anyone's games.",
          },
          h(Button, { href: href("players") }, "Players"),
        ),
    h(KeepingOffer, { app }),
  );
}

/** @param {{ icon: IconName, id?: string, title: string, text: string, children?: ComponentChildren }} props */
function Suggestion({ icon, id, title, text, children }) {
  return h(
    "section",
    { class: "card home-suggestion", id },
    h(Icon, { name: icon }),
    h("div", null, h("h3", null, title), h("p", { class: "muted small" }, text)),
    children,
  );
}

/** @param {GameRow} row */
function gameRow(row) {
  const { id, seats, player, outcome, startedAt } = row;
  const { name, elo } = seats[opposite(player ?? "w")];
  return h(
    "li",
    { key: id },
    h(
      "a",
      { class: "item", href: href(outcome ? "study" : "play", { game: id }) },
      h(
        "span",
        null,
        h("bdi", null, name),
        elo && ` ${elo}`,
        h("small", null, `${outcome ? verdictOf(row) : "Unfinished"} · ${DAY.format(startedAt)}`),
      ),
      h("span", { class: "home-link" }, outcome ? "Review" : "Go on"),
    ),
  );
}
