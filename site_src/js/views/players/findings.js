// The figures of a player's report, in words and tables.

/** @import { Part, Rate, Report } from "../../players/report.js" */
import { moveNumber } from "../../game/record.js";
import { counted } from "../../players/player-list.js";
import { sansFrom } from "../../review/lines.js";
import { THEME_NAMES } from "../../review/themes.js";
import { el, percent } from "../dom.js";
import { itemList, table, withInterval } from "./tables.js";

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
  resignation: "Resigned, or not said",
};
const CAUSES = {
  mistake: "A mistake in a sound position",
  outplayed: "Outplayed little by little",
  time: "On time in a sound position",
  "gave up": "Gave up a sound position",
};
/** @type {Record<string, string>} */
const TRENDS = {
  better: "The later games have fewer mistakes, by more than chance explains.",
  worse: "The later games have more mistakes, by more than chance explains.",
};

/** @type {(caption: string, headings: string[], parts: Part[], names: Record<string, string>) => ReturnType<typeof table>} */
const shareTable = (caption, headings, parts, names) =>
  table(
    caption,
    [...headings, "Share"],
    parts.map(({ name, count, share }) => [names[name], count.toLocaleString("en"), withInterval(share)]),
  );

/** @type {(caption: string, heading: string, rates: Rate[]) => ReturnType<typeof table>} */
const rateTable = (caption, heading, rates) =>
  table(
    caption,
    [heading, "Count", "Rate", "Expected"],
    rates.map(({ name, mistakes, moves, rate, expected, weak }) => [
      el("span", { class: weak ? "weak" : null }, RATE_NAMES[name]),
      el("span", null, mistakes, el("small", null, `of ${moves.toLocaleString("en")}`)),
      withInterval(rate),
      percent(expected),
    ]),
  );

/**
 * @param {Report} report
 * @param {(gameId: string, ply: number) => void} openGame
 */
export function findingsOf({ games, reviewed, losses, endings, causes, rates, themes, repeated, trend }, openGame) {
  const lost = shareTable(
    `How ${counted(losses, "game")} of ${games.toLocaleString("en")} were lost`,
    ["Ending", "Games"],
    endings,
    ENDINGS,
  );
  if (reviewed === 0) return [lost];
  const weak = rates.filter((rate) => rate.weak).map(({ name }) => WEAKNESSES[name]);
  const verdict =
    weak.length > 0
      ? `More mistakes than expected at their rating, beyond chance: ${weak.join("; ")}.`
      : "No weakness stands out in these games. Chance, or the model's own error, could explain the differences.";
  const byClock = rates.filter(({ name }) => ["plenty", "some", "little"].includes(name));
  const items = repeated
    .slice(0, MAX_REPEATED)
    .map(({ fen, san, verdict: { line, ply, uci }, games: times, gameId }) => ({
      title: `${moveNumber(fen)} ${san}`,
      detail: `Wrong in ${times} games.${line[0] && line[0] !== uci ? ` Better is ${sansFrom(fen, line)[0]}.` : ""}`,
      open: () => openGame(gameId, ply),
    }));
  return [
    el("p", { class: "verdict-line" }, verdict),
    rateTable(
      "Mistakes and blunders by phase",
      "Phase",
      rates.filter((rate) => !byClock.includes(rate)),
    ),
    rateTable("By time left", "Clock", byClock),
    shareTable("By theme", ["Theme", "Count"], themes, THEME_NAMES),
    lost,
    shareTable("Why the reviewed games were lost", ["Cause", "Games"], causes, CAUSES),
    el(
      "div",
      { class: "section" },
      el("h3", null, "Got wrong more than once"),
      items.length > 0 ? itemList(items) : el("p", { class: "note" }, "No position, in these games."),
    ),
    rateTable("The trend", "Games", trend.halves),
    trend.halves.length > 0 &&
      el("p", { class: "note" }, TRENDS[trend.change ?? ""] ?? "Chance explains any change between the halves."),
    el(
      "p",
      { class: "note" },
      "Ranges are 95% intervals. Expected is the model's rate for someone of their rating in the same positions.",
    ),
  ];
}
