// My mistakes: the drill that is due, and under it all the others.

/** @import { Drill } from "../../review/drills.js" */
/** @import { PartProps } from "./task.js" */
import { h } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { answerOf } from "../../learn/lessons.js";
import { studyParams } from "../../review/drills.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { Button, ErrorText } from "../controls.js";
import { Empty } from "../layout.js";
import { go, href } from "../router.js";
import { useStored } from "../stored.js";
import { DrillList } from "./drill-list.js";
import { drillSessionOf } from "./sessions.js";
import { againOn, DAY, hasEnded, StepOver, TaskCard, TaskLayout } from "./task.js";

/** @param {Drill} drill */
function taskOf({ fen, played, game, received }) {
  const side = COLOR_NAMES[turnOf(fen)];
  const who = game ? (turnOf(fen) === "w" ? game.white : game.black) : received ? side : "You";
  return played ? `${who} played ${played} here. Find a better move for ${side}.` : `Find the best move for ${side}.`;
}

/** @param {PartProps} props */
export function Mistakes({ app, daily }) {
  const session = drillSessionOf(app);
  const counts = useStored(app, ["drills"], () => app.storage.drills.counts(Date.now()));
  const [resumed, setResumed] = useState(false);
  useLayoutEffect(() => {
    session
      .resume()
      .then(() => (daily && hasEnded(session) ? session.next() : undefined))
      .then(() => setResumed(true));
    return () => session.pause();
  }, []);
  const { item: drill, attempt = null } = session.current.value ?? {};
  const solved = attempt?.view.status === "solved";
  const lesson = useMemo(() => solved && drill && answerOf(drill).join("\n"), [solved, drill]);
  const due = (counts?.due ?? 0) + session.unstored.length;

  let card = null;
  if (drill) {
    card = h(TaskCard, {
      attempt,
      player: turnOf(drill.fen),
      task: taskOf(drill),
      lesson,
      facts: [drill.title, solved && againOn(drill.card), !daily && counts && `${due.toLocaleString("en")} due`],
      nextLabel: due > 0 || !counts ? "Next mistake" : "Done",
      onNext: () => session.next(),
      after: {
        label: drill.game ? "Review its game" : "Study it",
        onClick: async () => go("study", await studyParams(app.storage, drill)),
      },
      daily,
    });
  } else if (counts && resumed) {
    const practise = () => session.next();
    card = daily ? h(StepOver, { onNext: () => daily.advance(practise) }) : h(Rest, { ...counts, practise });
  }
  return h(
    TaskLayout,
    { app, daily, attempt, fen: drill?.fen, waiting: !drill && !resumed },
    card,
    h(ErrorText, null, session.caveat.value),
    !daily && h(DrillList, { app, counts }),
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
