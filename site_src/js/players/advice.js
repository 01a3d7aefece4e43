// A report as three things to do: against a rival or, for one's own games, about oneself.

/** @import { Report } from "./report.js" */
import { THEME_NAMES } from "../coach/themes.js";
import { moveNumber } from "../game/record.js";
import { sum } from "./statistics.js";

/** @typedef {{ title: string, text: string, action: "repeat" | "practise" | "play" | "prepare" | "review" }} Advice */

/** @type {Record<string, [where: string, rival: string, own: string]>} */
const WEAKNESSES = {
  opening: ["in the opening", "Test them early", "Work on your openings"],
  middlegame: ["in the middlegame", "Keep the pieces on", "Work on your middlegame"],
  endgame: ["in the endgame", "Head for an endgame", "Work on your endgames"],
  little: ["when short of time", "Press them when their clock is low", "Save time for the end"],
  some: ["once half of the clock is gone", "Make them use their time", "Use less time early"],
  plenty: ["with plenty of time left", "Set them problems early", "Slow down while you have time"],
  all: ["overall", "Keep the game sharp", "Check each move before you play it"],
};
/** Less is not worth acting on. */
const LEAST = { ofATheme: 3, onTime: 5, shareOnTime: 0.3 };

/**
 * @param {Report & { wanted: number }} report
 * @param {boolean} mine
 * @returns {Advice[]} What the games show comes first, and then what always helps.
 */
export function adviceOf({ repeated: [repeat], rates, themes, endings, losses, reviewed, wanted }, mine) {
  const [they, their] = mine ? ["You", "your"] : ["They", "their"];
  const practise = mine && themes.length > 0 ? "practise" : "play";
  const move = repeat && `${moveNumber(repeat.fen)} ${repeat.san}`;
  const [weak] = rates.filter((row) => row.weak).sort((a, b) => b.rate.value / b.expected - a.rate.value / a.expected);
  const theme = themes.find(({ name, count }) => name !== "positional" && count >= LEAST.ofATheme);
  const onTime = sum(endings.filter(({ name }) => name.startsWith("time")).map(({ count }) => count));
  /** @type {(Advice | false | undefined)[]} */
  const all = [
    repeat && {
      title: mine ? `Stop playing ${move}` : `Be ready for ${move}`,
      text: `${they} went wrong in that position in ${repeat.games} games.`,
      action: "repeat",
    },
    weak && {
      title: WEAKNESSES[weak.name][mine ? 2 : 1],
      text: `${they} make ${(weak.rate.value / weak.expected).toFixed(1)} times the mistakes ${WEAKNESSES[weak.name][0]} that others of ${their} rating would.`,
      action: practise,
    },
    theme && {
      title: mine ? "Practise your commonest slip" : "Look out for their commonest slip",
      text: `${they} ${THEME_NAMES[/** @type {keyof typeof THEME_NAMES} */ (theme.name)].toLowerCase()} ${theme.count} times in ${reviewed} games.`,
      action: practise,
    },
    onTime >= Math.max(LEAST.onTime, LEAST.shareOnTime * losses) && {
      title: mine ? "Play faster" : "Play on, and watch their clock",
      text: `The clock ended ${onTime.toLocaleString("en")} of ${their} ${losses.toLocaleString("en")} losses.`,
      action: "play",
    },
    reviewed < wanted && {
      title: `Have ${their} games reviewed`,
      text: `That shows when ${they.toLowerCase()} go wrong, and how.`,
      action: "review",
    },
    {
      title: mine ? "Mend your openings" : "Prepare a line",
      text: mine
        ? "See the errors that you repeat, and drill the right moves."
        : "See the errors that they repeat, and the way to each.",
      action: "prepare",
    },
    {
      title: `Play ${their} bot`,
      text: mine ? "Meet your own openings from the other side." : "Meet their openings before you meet them.",
      action: "play",
    },
    practise === "practise"
      ? { title: "Drill your mistakes", text: "Each comes back until you get it right.", action: practise }
      : { title: "Review more games", text: "A weakness shows only over many.", action: "review" },
  ];
  return all.flatMap((advice) => advice || []).slice(0, 3);
}
