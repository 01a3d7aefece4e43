// The judge's top lines, and the practical chances of each good move.

/** @import { App } from "../../app.js" */
/** @import { Evaluation, Line } from "../../review/engine.js" */
/** @import { Risk } from "../../review/practical.js" */
/** @import { Asking } from "./asking.js" */
import { Fragment, h } from "preact";
import { describeOutcome, followedBy, moveNumber, positionAfter, turnOf } from "../../game/record.js";
import { shownLevel } from "../../game/scale.js";
import { sansFrom } from "../../review/lines.js";
import { loadJudge } from "../../review/loading.js";
import { goodLines, riskOf } from "../../review/practical.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { outcome } from "../../rules/outcome.js";
import { MATE, MAX_CP } from "../../rules/score.js";
import { messageOf } from "../../runtime/errors.js";
import { ErrorText } from "../controls.js";
import { scoreText } from "../scores.js";
import { peoplesMoves, RatedHeading, Working } from "./asking.js";
import { LineOfMoves } from "./line.js";
import { shareText } from "./review/words.js";

const SHOWN_LINES = 3;
/** A glance at the top lines, and then a search wide enough to find the good moves. */
const SEARCHES = [
  { nodes: 30_000, count: SHOWN_LINES },
  { nodes: 300_000, count: 8 },
];
const MARKS = { trap: "Trap", hard: "Equal but hard" };

/**
 * @typedef {object} Analysis
 * @property {string} fen
 * @property {string} judge Its name.
 * @property {string | null} caveat
 * @property {Evaluation[]} lines None if the game is over.
 * @property {string | null} ending
 * @property {Risk | null} [risk] To the side to move.
 * @property {{ line: Line, score: number, risk: Risk | null }[]} chances For each good move so far.
 * @property {unknown} [failure] Why there are no more of them.
 * @property {boolean} done
 */

/** @type {(app: App, line: Line, rating: number, signal: AbortSignal) => AsyncGenerator<Analysis>} */
export async function* analyse(app, line, rating, signal) {
  const judge = await loadJudge(app, line.startFen);
  const position = positionAfter(line.startFen, line.plies);
  const ended = outcome(position);
  const about = {
    fen: position.fen(),
    judge: judge.name,
    caveat: judge.caveat,
    ending: ended && describeOutcome(ended),
  };
  /** @type {Analysis} */
  let found = { ...about, lines: [], chances: [], done: false };
  const options = { signal, urgent: true };
  for (const { nodes, count } of SEARCHES)
    yield (found = { ...found, lines: await judge.lines(line, nodes, count, options) });
  const predict = (/** @type {Line} */ at) => peoplesMoves(app, { ...line, ...at }, rating, signal);
  try {
    for (const { score, line: moves } of goodLines(found.lines)) {
      const after = followedBy(line, moves[0]);
      const risk = await riskOf(after, predict, judge, options);
      yield (found = { ...found, chances: [...found.chances, { line: after, score, risk }] });
    }
    yield { ...found, risk: await riskOf(line, predict, judge, options), done: true };
  } catch (failure) {
    yield { ...found, failure, done: true };
  }
}

/** @param {{ fen: string, score: number }} props The score is the mover's. */
function Score({ fen, score }) {
  const white = turnOf(fen) === "w" ? score : -score;
  const text = scoreText(white, Math.abs(white) > MAX_CP ? Math.sign(white) * MATE - white : null);
  return h("b", { class: "study-score", "data-side": white < 0 ? "b" : "w", title: "From White's side" }, text);
}

/** @param {Asking & { answer: { value?: Analysis, error?: unknown, stale: boolean } }} props */
export function EnginePanel({ app, answer: { value, error, stale }, rating, onRating, play }) {
  if (error && !stale) return h(ErrorText, null, messageOf(error));
  if (!value) return h(Working, { label: "Starting the engine…" });
  const { fen, judge, caveat, lines, ending, chances, risk, failure, done } = value;
  if (ending) return h("p", { class: "muted", hidden: stale }, ending);
  return h(
    Fragment,
    null,
    caveat && h("p", { class: "muted small" }, `${caveat} So these lines are the model's, and are often wrong.`),
    h(
      "ol",
      { class: "study-lines", "aria-label": `Top lines of ${judge}`, inert: stale },
      lines
        .slice(0, SHOWN_LINES)
        .map(({ score, line }) => h("li", null, h(Score, { fen, score }), h(LineOfMoves, { fen, moves: line, play }))),
    ),
    h(RatedHeading, { app, title: "Practical chances", rating, onRating }),
    h(
      "div",
      { class: "stack study-chances", inert: stale, "data-done": (done && !stale) || undefined },
      chances.length > 0 && h(ChancesTable, { fen, chances, play }),
      !done && h(Working, { label: chances.length > 0 ? "Asking how people answer…" : "Finding the good moves…" }),
      risk && h(OwnRisk, { fen, risk, rating: shownLevel(app.state, rating) }),
      h(ErrorText, null, failure ? messageOf(failure) : ""),
    ),
  );
}

/** @param {{ risk: Risk | null }} props */
const Mark = ({ risk }) => risk?.mark && h("span", { class: "study-mark", "data-mark": risk.mark }, MARKS[risk.mark]);

/** @param {Pick<Analysis, "fen" | "chances"> & Pick<Asking, "play">} props */
function ChancesTable({ fen, chances, play }) {
  const headings = ["Good move", `${COLOR_NAMES[opposite(turnOf(fen))]} errs`, "Likeliest mistake"];
  /** @param {Analysis["chances"][number]} chance */
  function row({ line, score, risk }) {
    const { san, uci, fen: after } = line.plies[line.plies.length - 1];
    const slip = risk?.likeliest;
    /** @type {(moves: string[], text: string) => import("preact").VNode<any>} */
    const button = (moves, text) =>
      h("button", { type: "button", class: "study-move", onClick: () => play(moves) }, text);
    return h(
      "tr",
      { key: uci },
      h("th", { scope: "row" }, button([uci], san), h(Score, { fen, score })),
      h(
        "td",
        null,
        risk ? h("span", { class: "study-bar", style: { "--share": risk.chance } }, shareText(risk.chance)) : "–",
      ),
      h(
        "td",
        null,
        slip && button([uci, slip.uci], `${sansFrom(after, [slip.uci])}?`),
        h("span", { class: "muted small" }, slip ? shareText(slip.chance) : "–"),
        h(Mark, { risk }),
      ),
    );
  }
  return h(
    "table",
    { class: "table" },
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h("tbody", null, chances.map(row)),
  );
}

/** @param {{ fen: string, risk: Risk, rating: number }} props */
function OwnRisk({ fen, risk, rating }) {
  const { chance, likeliest } = risk;
  const slip = likeliest ? `, most often with ${moveNumber(fen)} ${sansFrom(fen, [likeliest.uci])}?` : ".";
  const text = `Here, ${shareText(chance)} of players rated ${rating} go wrong as ${COLOR_NAMES[turnOf(fen)]}${slip} `;
  return h("p", { class: "muted small" }, text, h(Mark, { risk }));
}
