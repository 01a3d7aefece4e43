// The figures of a player's report, in words and tables.

/** @import { ComponentChildren } from "preact" */
/** @import { Part, Rate, Report } from "../../players/report.js" */
import { Fragment, h } from "preact";
import { moveNumber } from "../../game/record.js";
import { sansFrom } from "../../review/lines.js";
import { THEME_NAMES } from "../../coach/themes.js";
import { counted } from "../../runtime/counting.js";
import { Card } from "../layout.js";
import { percent } from "../scores.js";
import { itemList, tableHead, tableRow, withInterval } from "./tables.js";

const MAX_REPEATED = 10;
/** @type {Record<string, string>} */
const RATE_NAMES = {
  all: "All moves",
  opening: "Opening",
  middlegame: "Middlegame",
  endgame: "Endgame",
  plenty: "Over half the clock",
  some: "A fifth to a half",
  little: "Under a fifth",
  earlier: "Earlier half",
  later: "Later half",
};
/** @type {Record<string, string>} */
const WEAKNESSES = {
  all: "overall",
  opening: "in the opening",
  middlegame: "in the middlegame",
  endgame: "in the endgame",
  plenty: "with over half the clock left",
  some: "with a fifth to a half of the clock left",
  little: "with under a fifth of the clock left",
};
const ENDINGS = {
  checkmate: "Checkmate",
  time: "On time",
  abandoned: "Abandoned",
  "time or abandoned": "On time, or left",
  resignation: "Resigned, or not said",
};
const CAUSES = {
  mistake: "A mistake in a sound position",
  outplayed: "Outplayed little by little",
  time: "On time in a sound position",
  "time or abandoned": "On time, or left, in a sound position",
  "gave up": "Gave up a sound position",
};
/** @type {Record<string, string>} */
const TRENDS = {
  better: "The later games have fewer mistakes, by more than chance explains.",
  worse: "The later games have more mistakes, by more than chance explains.",
};

/**
 * @param {string} title
 * @param {readonly string[]} headings
 * @param {readonly ComponentChildren[][]} rows With none there is no card.
 * @param {string} [note]
 */
const tableCard = (title, headings, rows, note) =>
  rows.length > 0 &&
  h(
    Card,
    { title },
    h(
      "table",
      { class: "table players-table", "aria-label": title },
      tableHead(headings),
      h("tbody", null, rows.map(tableRow)),
    ),
    note && h("p", { class: "muted small" }, note),
  );

/** @type {(title: string, headings: string[], parts: Part[], names: Record<string, string>) => ComponentChildren} */
const shareCard = (title, headings, parts, names) =>
  tableCard(
    title,
    [...headings, "Share"],
    parts.map(({ name, count, share }) => [names[name], count.toLocaleString("en"), withInterval(share)]),
  );

/** @type {(title: string, heading: string, rates: Rate[], note?: string) => ComponentChildren} */
const rateCard = (title, heading, rates, note) =>
  tableCard(
    title,
    [heading, "Count", "Rate", "Expected"],
    rates.map(({ name, mistakes, moves, rate, expected, weak }) => [
      h("span", { class: weak ? "players-weak" : undefined }, RATE_NAMES[name]),
      h("span", null, mistakes, h("small", null, `of ${moves.toLocaleString("en")}`)),
      withInterval(rate),
      percent(expected),
    ]),
    note,
  );

/** @param {{ report: Report, onOpen: (mistake: Report["repeated"][number]) => unknown }} props */
export function Findings({ report, onOpen }) {
  const { games, reviewed, losses, endings, causes, rates, themes, repeated, trend } = report;
  const title = `How ${counted(losses, "game")} of ${games.toLocaleString("en")} were lost`;
  const lost = shareCard(title, ["Ending", "Games"], endings, ENDINGS);
  if (reviewed === 0) return h("div", { class: "players-findings" }, lost);
  const weak = rates.filter((rate) => rate.weak).map(({ name }) => WEAKNESSES[name]);
  const verdict =
    weak.length > 0
      ? `More mistakes than expected at their rating, beyond chance: ${weak.join("; ")}.`
      : "No weakness stands out in these games. Chance, or the model's own error, could explain the differences.";
  const byClock = rates.filter(({ name }) => ["plenty", "some", "little"].includes(name));
  const byPhase = rates.filter((rate) => !byClock.includes(rate));
  const items = repeated.slice(0, MAX_REPEATED).map((mistake) => {
    const {
      fen,
      san,
      verdict: { line, uci },
      games: times,
    } = mistake;
    const better = line[0] && line[0] !== uci ? ` Better is ${sansFrom(fen, line)[0]}.` : "";
    return {
      title: `${moveNumber(fen)} ${san}`,
      detail: `Wrong in ${times} games.${better}`,
      open: () => onOpen(mistake),
    };
  });
  return h(
    Fragment,
    null,
    h("p", { class: "players-verdict" }, verdict),
    h(
      "div",
      { class: "players-findings" },
      h(
        Card,
        { title: "Got wrong more than once" },
        items.length > 0 ? itemList(items) : h("p", { class: "muted" }, "No position, in these games."),
      ),
      rateCard("Mistakes and blunders by phase", "Phase", byPhase),
      rateCard("By time left", "Clock", byClock),
      shareCard("By theme", ["Theme", "Count"], themes, THEME_NAMES),
      lost,
      shareCard("Why the reviewed games were lost", ["Cause", "Games"], causes, CAUSES),
      rateCard(
        "The trend",
        "Games",
        trend.halves,
        TRENDS[trend.change ?? ""] ?? "Chance explains any change between the halves.",
      ),
    ),
    h(
      "p",
      { class: "muted small" },
      "Ranges are 95% intervals. Expected is the model's rate for someone of their rating in the same positions.",
    ),
  );
}
