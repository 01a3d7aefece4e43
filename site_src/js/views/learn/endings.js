// A standard ending to win or hold, and under it all the others.

/** @import { Ending } from "../../learn/endings.js" */
/** @import { PartProps } from "./task.js" */
import { h } from "preact";
import { shownLevel } from "../../game/scale.js";
import { MOVES_TO_HOLD } from "../../learn/ending-task.js";
import { ENDINGS } from "../../learn/endings.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { useAsync } from "../lazy.js";
import { endingSessionOf } from "./sessions.js";
import { againOn, hasEnded, Standing, TaskCard, TaskLayout } from "./task.js";

/** @param {PartProps} props */
export function Endings({ app, daily }) {
  const session = endingSessionOf(app);
  const { loading } = useAsync(async () => {
    if (!app.standing.known) await app.standing.refresh();
    session.resume();
    if (daily && hasEnded(session)) session.next();
  }, []);
  const { item: ending, attempt } = session.current.value ?? {};
  if (loading || !ending || !attempt) return h(TaskLayout, { app, daily, waiting: true });

  const [{ cards }, { player, progress, view }] = [session, attempt];
  const left = MOVES_TO_HOLD - Math.floor(view.plies.length / 2);
  const row = (/** @type {Ending} */ each) =>
    h(
      "li",
      { key: each.id },
      h(
        "button",
        {
          type: "button",
          class: "item",
          "aria-current": each === ending || undefined,
          onClick: () => session.set(each),
        },
        h(Standing, { card: cards[each.id] }),
        h(
          "span",
          null,
          each.name,
          h(
            "small",
            null,
            `${each.goal === "win" ? "Win" : "Hold"} · From about ${shownLevel(app.state, each.rating)}`,
          ),
        ),
      ),
    );
  return h(
    TaskLayout,
    { app, daily, attempt },
    h(TaskCard, {
      attempt,
      player,
      task: `${ending.goal === "win" ? "Win this" : "Hold the draw"} as ${COLOR_NAMES[player]}.`,
      lesson: ending.idea,
      facts: [ending.name, progress.ended ? againOn(cards[ending.id]) : ending.goal === "hold" && `${left} to go`],
      nextLabel: "Next ending",
      onNext: () => session.next(),
      after: { label: "Play it again", onClick: () => session.set(ending) },
      daily,
    }),
    !daily && h("ul", { class: "list learn-ruled", "aria-label": "Endings" }, ENDINGS.map(row)),
  );
}
