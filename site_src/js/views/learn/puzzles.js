// Puzzles near the player's rating: of a chosen theme or, in the daily set, of the themes of their own mistakes.

/** @import { App } from "../../app.js" */
/** @import { PuzzleSession, Wanted } from "../../learn/puzzle-session.js" */
/** @import { Daily, PartProps } from "./task.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { mistakeThemes } from "../../learn/lessons.js";
import { PROVISIONAL_DEVIATION } from "../../learn/puzzle-record.js";
import { isTelling, themeName } from "../../learn/puzzle-themes.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Progress, Select } from "../controls.js";
import { Empty } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go } from "../router.js";
import { choicesOf, choose } from "./choices.js";
import { loadPuzzleSession } from "./sessions.js";
import { hasEnded, TaskCard, TaskLayout } from "./task.js";

const DIFFICULTIES = [
  { value: -600, label: "Easiest" },
  { value: -300, label: "Easier" },
  { value: 0, label: "My level" },
  { value: 300, label: "Harder" },
  { value: 600, label: "Hardest" },
];
/** As a theme: those of the player's own mistakes. */
const OWN = "my mistakes";

/** @param {PuzzleSession} session */
const themesOf = ({ puzzles }) => [...new Set(puzzles.flatMap(({ themes }) => themes))].sort();

/**
 * @param {App} app
 * @param {boolean} daily
 * @returns {Promise<{ session: PuzzleSession, themes: string[], own: string[], wanted: () => Wanted }>} `own` are the
 *   themes of the player's mistakes.
 */
async function open(app, daily) {
  const session = await loadPuzzleSession(app, daily ? "daily-puzzles" : "puzzles");
  const themes = themesOf(session);
  const own = (await mistakeThemes(app.storage)).filter((theme) => themes.includes(theme) && isTelling(theme));
  function wanted() {
    const { offset, theme } = daily ? { offset: 0, theme: OWN } : choicesOf(app).peek();
    const drawn = theme === OWN ? own[Math.floor(Math.random() * own.length)] : theme;
    return { offset, theme: themes.includes(drawn) ? drawn : null };
  }
  session.resume(wanted());
  if (daily && hasEnded(session)) session.next(wanted());
  return { session, themes, own, wanted };
}

/** @param {PartProps} props */
export function Puzzles({ app, daily }) {
  const [tries, setTries] = useState(0);
  const { value: opened, error } = useAsync(() => open(app, Boolean(daily)), [tries]);
  let panel;
  if (opened) panel = h(Panel, { app, daily, ...opened });
  else if (!error) panel = h(Progress, { label: "Loading the puzzles" });
  else
    panel = h(
      Empty,
      { title: "The puzzles could not be loaded" },
      h(ErrorText, null, messageOf(error)),
      h(Button, { onClick: () => setTries(tries + 1) }, "Try again"),
    );
  const attempt = opened?.session.current.value?.attempt;
  return h(TaskLayout, { app, daily, attempt, waiting: !opened && !error }, panel);
}

/** @param {PartProps & Awaited<ReturnType<typeof open>>} props */
function Panel({ app, daily, session, themes, own, wanted }) {
  const { offset, theme } = choicesOf(app).value;
  const next = () => session.next(wanted());
  const options = [
    { value: "", label: "Any" },
    ...(own.length > 0 ? [{ value: OWN, label: "Those of my mistakes" }] : []),
    ...themes.map((value) => ({ value, label: themeName(value) })),
  ];
  return h(
    Fragment,
    null,
    h(Card, { session, next, daily, own }),
    h(Rating, { session }),
    !daily &&
      h(
        "div",
        { class: "pair" },
        h(Select, {
          label: "Difficulty",
          options: DIFFICULTIES,
          value: offset,
          onChange: (value) => (choose(app, { offset: Number(value) }), next()),
        }),
        h(Select, {
          label: "Theme",
          options,
          value: theme,
          onChange: (value) => (choose(app, { theme: String(value) }), next()),
        }),
      ),
  );
}

/** @param {{ session: PuzzleSession, next: () => void, daily?: Daily, own: string[] }} props */
function Card({ session, next, daily, own }) {
  const { current, caveat } = session;
  const { item, attempt } = current.value ?? {};
  const solved = attempt?.view.status === "solved";
  const { value: lesson } = useAsync(async (signal) => solved && session.lesson(attempt, signal), [attempt, solved]);
  if (!item || !attempt)
    return h(Fragment, null, h(ErrorText, null, caveat.value), h(Button, { onClick: next }, "Next puzzle"));
  const { puzzle, reason, change } = item;
  const { player } = attempt;
  const shared = daily && puzzle.themes.find((theme) => own.includes(theme));
  // Its rating and themes would help to find the solution.
  const facts = solved
    ? [
        puzzle.rating && `Rated ${puzzle.rating}`,
        puzzle.themes.filter(isTelling).map(themeName).join(", "),
        change === null && puzzle.rating && "Not counted, as you had tried it before",
      ]
    : [shared && `${themeName(shared)}, as in your own mistakes`, reason];
  return h(TaskCard, {
    attempt,
    player,
    task: `Find the best move for ${COLOR_NAMES[player]}.`,
    lesson,
    facts,
    nextLabel: "Next puzzle",
    onNext: next,
    after: {
      label: "Study it",
      onClick: () => go("study", { fen: puzzle.fen, moves: puzzle.moves.join(" "), ply: 1, color: player }),
    },
    daily,
  });
}

/** @param {{ session: PuzzleSession }} props */
function Rating({ session: { current, record } }) {
  const change = current.value?.item.change ?? null;
  const { rating, deviation } = record.standing;
  const settled = deviation <= PROVISIONAL_DEVIATION;
  /** @type {(label: string, ...value: import("preact").ComponentChild[]) => import("preact").VNode<any>} */
  const figure = (label, ...value) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h(
    "dl",
    { class: "learn-figures", id: "puzzle-rating" },
    figure(
      settled ? "Puzzle rating" : "Puzzle rating, so far",
      Math.round(rating),
      change !== null && h("small", { "data-loss": change < 0 }, ` ${change < 0 ? "−" : "+"}${Math.abs(change)}`),
    ),
    figure("Solved", record.solved().size.toLocaleString("en")),
  );
}
