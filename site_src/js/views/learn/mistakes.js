// My mistakes: the drill that is due, and under it all the others.

/** @import { Drill } from "../../review/drills.js" */
/** @import { PartProps } from "./task.js" */
import { h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { makePgn } from "../../game/pgn.js";
import { numberedLine, turnOf } from "../../game/record.js";
import { gameOf } from "../../review/drills.js";
import { sansFrom } from "../../review/lines.js";
import { THEME_NAMES } from "../../coach/themes.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { dueAt } from "../../storage/drills.js";
import { Button, ErrorText } from "../controls.js";
import { Empty } from "../layout.js";
import { go, href } from "../router.js";
import { useStored } from "../stored.js";
import { drillSessionOf } from "./choices.js";
import { DAY, DrillList } from "./drill-list.js";
import { TaskCard, TaskLayout } from "./task.js";

const SHOWN_PLIES = 4;

/** @param {Drill} drill */
function taskOf({ fen, played, game, received }) {
  const side = COLOR_NAMES[turnOf(fen)];
  const who = game ? (turnOf(fen) === "w" ? game.white : game.black) : received ? side : "You";
  return played ? `${who} played ${played} here. Find a better move for ${side}.` : `Find the best move for ${side}.`;
}

/** @param {Drill} drill */
function answerOf({ fen, played, solution, refutation, theme }) {
  const best = `Best is ${numberedLine(fen, sansFrom(fen, solution.slice(0, SHOWN_PLIES)))}.`;
  if (!played || refutation.length === 0) return best;
  const wrong = numberedLine(fen, sansFrom(fen, [played, ...refutation.slice(0, SHOWN_PLIES - 1)]));
  return `${best} ${theme ? THEME_NAMES[theme] : "The mistake"}: ${wrong}.`;
}

/** @param {Drill} drill */
function study({ fen, game, solution }) {
  const place = game ? { pgn: makePgn(gameOf(game)), ply: game.ply } : { fen, moves: solution.join(" "), ply: 0 };
  go("study", { ...place, color: turnOf(fen) });
}

/** @param {PartProps} props */
export function Mistakes({ app }) {
  const session = drillSessionOf(app);
  const counts = useStored(app, ["drills"], () => app.storage.drills.counts(Date.now()));
  const [resumed, setResumed] = useState(false);
  useLayoutEffect(() => {
    session.resume().then(() => setResumed(true));
    return () => session.pause();
  }, []);
  const { drill, attempt = null } = session.current.value ?? {};
  const due = (counts?.due ?? 0) + session.unstored.length;

  let card = null;
  if (drill) {
    const solved = attempt?.status === "solved";
    const facts = [
      solved && answerOf(drill),
      solved && dueAt(drill) > Date.now() && `Again on ${DAY.format(dueAt(drill))}.`,
      counts && `${due.toLocaleString("en")} due.`,
    ];
    card = h(TaskCard, {
      attempt,
      player: turnOf(drill.fen),
      task: taskOf(drill),
      about: facts.filter(Boolean).join(" "),
      nextLabel: due > 0 || !counts ? "Next mistake" : "Done",
      onNext: () => session.next(),
      studyLabel: drill.game ? "Review its game" : "Study it",
      onStudy: () => study(drill),
    });
  } else if (counts && resumed) {
    card = h(Rest, { ...counts, practise: () => session.next() });
  }
  return h(
    TaskLayout,
    { app, attempt, fen: drill?.fen, waiting: !drill && !resumed },
    card,
    h(ErrorText, null, session.caveat.value),
    h(DrillList, { app, counts }),
  );
}

/** @param {{ total: number, due: number, nextAt: number | null, practise: () => unknown }} props */
function Rest({ total, due, nextAt, practise }) {
  if (total === 0)
    return h(
      Empty,
      { title: "No drills yet" },
      h("p", { class: "small" }, "Review a game, and its mistakes come back here until you find the better move."),
      h(Button, { href: href("play"), kind: "soft" }, "Play a game"),
    );
  if (due > 0) return h(Button, { kind: "primary", onClick: practise }, "Practise them");
  return h(
    Empty,
    { title: "All done for now" },
    nextAt && h("p", { class: "small" }, `The next drill is due on ${DAY.format(nextAt)}.`),
    h(Button, { href: href("learn", { part: "puzzles" }), kind: "soft" }, "Solve a puzzle"),
  );
}
