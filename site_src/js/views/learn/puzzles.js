// Puzzles from the site's file, by rating and theme.

/** @import { App } from "../../app.js" */
/** @import { Wanted } from "../../learn/puzzle-session.js" */
/** @import { PartProps } from "./task.js" */
import { Fragment, h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { siteConfig } from "../../config.js";
import { DEFAULT_LEVEL, playerElo } from "../../game/seats.js";
import { PuzzleSession } from "../../learn/puzzle-session.js";
import { parsePuzzles } from "../../learn/puzzles.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { lazyFile } from "../../runtime/download.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Progress, Select, Slider } from "../controls.js";
import { Empty } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go } from "../router.js";
import { choicesOf, choose } from "./choices.js";
import { TaskCard, TaskLayout } from "./task.js";

const puzzlesUrl = siteConfig().data.puzzles;
const loadPuzzles = puzzlesUrl ? lazyFile(puzzlesUrl, parsePuzzles) : async () => [];

/** @type {PuzzleSession | undefined} */
let session;

/** "mateIn2" is "Mate in 2". @param {string} theme */
const themeName = (theme) =>
  theme
    .replace(/(?<=[a-z])(?=[A-Z\d])/g, " ")
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());

/** @param {PuzzleSession} session The ratings and themes that can be asked for. */
function rangeOf({ puzzles }) {
  const ratings = puzzles.map(({ rating }) => rating ?? DEFAULT_LEVEL).sort((a, b) => a - b);
  const [min, max] = [100 * Math.floor(ratings[0] / 100), 100 * Math.ceil(ratings[ratings.length - 1] / 100)];
  return { min, max, themes: [...new Set(puzzles.flatMap(({ themes }) => themes))].sort() };
}

/** @type {(app: App, range: ReturnType<typeof rangeOf>) => Wanted} */
function wantedOf(app, { min, max, themes }) {
  const { rating, theme } = choicesOf(app).value;
  const rounded = 100 * Math.round((rating || (playerElo(app.state) ?? DEFAULT_LEVEL)) / 100);
  return { rating: Math.max(min, Math.min(max, rounded)), theme: themes.includes(theme) ? theme : null };
}

/** @param {PartProps} props */
export function Puzzles({ app }) {
  const [tries, setTries] = useState(0);
  const { error } = useAsync(async () => {
    const puzzles = await loadPuzzles();
    session ??= new PuzzleSession(app.storage, puzzles);
    session.resume(wantedOf(app, rangeOf(session)));
  }, [tries]);
  let panel;
  if (session?.puzzles.length) panel = h(Panel, { app, session });
  else if (session) panel = h(Empty, { icon: "learn", title: "This site has no puzzles" });
  else if (!error) panel = h(Progress, { label: "Loading the puzzles" });
  else
    panel = h(
      Empty,
      { title: "The puzzles could not be loaded" },
      h(ErrorText, null, messageOf(error)),
      h(Button, { onClick: () => setTries(tries + 1) }, "Try again"),
    );
  return h(TaskLayout, { app, attempt: session?.current.value?.attempt, waiting: !session && !error }, panel);
}

/** @param {{ app: App, session: PuzzleSession }} props */
function Panel({ app, session }) {
  const range = useMemo(() => rangeOf(session), [session]);
  const { rating, theme } = wantedOf(app, range);
  const next = () => session.next(wantedOf(app, range));
  const themes = range.themes.map((value) => ({ value, label: themeName(value) }));
  return h(
    Fragment,
    null,
    h(Card, { session, next }),
    h(
      "div",
      { class: "learn-filters" },
      h(Slider, {
        label: "Puzzle rating",
        min: range.min,
        max: range.max,
        step: 100,
        value: rating,
        onChange: (value) => (choose(app, { rating: value }), next()),
      }),
      h(Select, {
        label: "Theme",
        options: [{ value: "", label: "Any" }, ...themes],
        value: theme ?? "",
        onChange: (value) => (choose(app, { theme: String(value) }), next()),
      }),
    ),
  );
}

/** @param {{ session: PuzzleSession, next: () => void }} props */
function Card({ session: { current, fault, record, puzzles }, next }) {
  if (!current.value)
    return h(Fragment, null, h(ErrorText, null, fault.value), h(Button, { onClick: next }, "Next puzzle"));
  const { puzzle, attempt, reason } = current.value;
  const { status, clean, player } = attempt;
  const solved = record.solved();
  const facts = [
    puzzle.rating && `Rated ${puzzle.rating}`,
    status !== "solved" && reason,
    // The themes would give the solution away.
    status === "solved" && puzzle.themes.map(themeName).join(", "),
    status === "solved" && clean && !solved.has(puzzle.id) && "Not counted, as you had tried it before",
    `${puzzles.filter(({ id }) => solved.has(id)).length} of ${puzzles.length} solved`,
  ];
  return h(TaskCard, {
    attempt,
    player,
    task: `Find the best move for ${COLOR_NAMES[player]}.`,
    about: facts.filter(Boolean).join(" · "),
    nextLabel: "Next puzzle",
    onNext: next,
    studyLabel: "Study it",
    onStudy: () => go("study", { fen: puzzle.fen, moves: puzzle.moves.join(" "), ply: 1, color: player }),
  });
}
