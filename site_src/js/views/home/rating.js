// The player's rating, and its chart.

/** @import { App } from "../../app.js" */
import { h } from "preact";
import { playerElo } from "../../game/seats.js";
import { scaleName, shownRating } from "../../game/scale.js";
import { counted } from "../../runtime/counting.js";
import { Button } from "../controls.js";
import { openSettings } from "../settings-dialog.js";

const CHART_GAMES = 100;
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/** @param {{ app: App }} props */
export function Rating({ app }) {
  const { history, elo } = app.standing;
  const [latest, given] = [history.at(-1), playerElo(app.state)];
  const shown = (/** @type {number} */ rating) => shownRating(app.state, rating);
  const spread = latest && Math.round((shown(elo + latest.spread) - shown(elo - latest.spread)) / 2);
  const points = history.map(({ elo, game }) => ({ rating: shown(elo), day: DAY.format(game.startedAt) }));
  if (given !== null && latest) points.unshift({ rating: shown(given), day: "Start" });
  const rated = latest || given !== null;
  return h(
    "section",
    { class: "card home-rating", id: "rating-estimate" },
    h(
      "div",
      { class: "spread" },
      h(
        "div",
        null,
        h("h3", { class: rated ? "eyebrow" : undefined }, "Your rating"),
        rated && h("p", { class: "home-figure" }, shown(elo), spread && h("small", null, ` ± ${spread}`)),
        !rated && h("p", { class: "muted small" }, "Estimated from games with no help."),
      ),
      rated
        ? h(
            "p",
            { class: "muted small" },
            `On ${scaleName(app.state)}'s scale, `,
            h("br", null),
            latest ? `from ${counted(history.length, "game")}` : "before any game",
          )
        : h(Button, { onClick: openSettings }, "Set it"),
    ),
    points.length > 1 && h(Chart, { points: points.slice(-CHART_GAMES) }),
  );
}

/** @param {{ points: readonly { rating: number, day: string }[] }} props One for each game, evenly spaced. */
function Chart({ points }) {
  const ratings = points.map(({ rating }) => rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const [floor, ceiling] = [50 * Math.ceil(low / 50 - 1), 50 * Math.floor(high / 50 + 1)];
  const places = ratings.map((rating, index) => [
    (100 * index) / (points.length - 1),
    (100 * (ceiling - rating)) / (ceiling - floor),
  ]);
  const [first, last] = [points[0], points[points.length - 1]];
  const label = `Your rating went from ${first.rating} to ${last.rating}. Its lowest was ${low}, and its highest ${high}.`;
  return h(
    "div",
    { class: "home-chart", role: "img", "aria-label": label },
    h("div", { class: "ratings" }, h("span", null, ceiling), h("span", null, floor)),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      h("polygon", { points: `0,100 ${places.join(" ")} 100,100` }),
      h("polyline", { points: places.join(" ") }),
      places.map((place, index) =>
        h("path", { d: `M${place}h0` }, h("title", null, `${points[index].day}: ${points[index].rating}`)),
      ),
    ),
    h("div", { class: "days" }, h("span", null, first.day), h("span", null, last.day)),
  );
}
