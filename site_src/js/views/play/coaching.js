// What the coach says during a game: a hint in steps and, if the coach is on, a threat or a blunder.

/** @import { App } from "../../app.js" */
/** @import { Game } from "../../game/types.js" */
/** @import { Arrow } from "../board/arrows.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { isBegun, isPlayersTurn, lastPlayerPly } from "../../game/record.js";
import { messageOf } from "../../runtime/errors.js";
import { Button } from "../controls.js";
import { useAsync } from "../lazy.js";
import { mayUnrate } from "../unrating.js";

/** @typedef {{ text: string, arrows: readonly Arrow[] }} Words */
/** @typedef {Words & { kind: "hint" | "blunder" | "threat" | "failure", actions?: [label: string, run: () => unknown][] }} Remark */

const loadCoach = () => import("../../review/hint.js");

/** @type {(state: App["state"]) => boolean} A rated game that is reopened stays without one. */
export const isCoached = ({ settings, game }) => settings.coach && !game.rated && !game.outcome;

/**
 * @param {App} app
 * @returns {{ remark: Remark | null, askHint: () => Promise<void> }} The remark is about the latest position.
 */
export function useCoach(app) {
  const { game } = app.state;
  const [hint, setHint] = useState(/** @type {{ plies: Game["plies"], steps: Words[] } | null} */ (null));
  const steps = hint?.plies === game.plies && !game.outcome ? hint.steps : [];
  const warning = useWarning(app);

  async function askHint() {
    const next = steps.length > 0 ? steps.slice(steps.length > 1 ? 1 : 0) : await hintSteps(app);
    if (next) setHint({ plies: game.plies, steps: next });
  }

  if (steps.length === 0) return { remark: warning, askHint };
  return {
    remark: { ...steps[0], kind: "hint", actions: steps.length > 1 ? [["Tell me more", askHint]] : [] },
    askHint,
  };
}

/** The game is unrated only if the hint comes while it is still of use. @param {App} app */
async function hintSteps(app) {
  const { game } = app.state;
  if (!(await mayUnrate(app, "Take a hint"))) return null;
  try {
    const { steps, caveat } = await (await loadCoach()).hintFor(app, game);
    if (steps.length === 0 || app.state.game.plies !== game.plies || app.state.game.outcome) return null;
    app.referee.unrate("hint");
    if (caveat) app.notify(`${caveat} So this hint is the model's, and may be wrong.`, { topic: "hint" });
    return steps;
  } catch (error) {
    app.notify(`There is no hint. ${messageOf(error)}`, { kind: "error" });
    return null;
  }
}

/** @param {App} app @returns {Remark | null} A blunder stays on offer until the player's next move. */
function useWarning(app) {
  const { game } = app.state;
  const on = isCoached(app.state) && isBegun(game);
  const ply = lastPlayerPly(game);
  const move = game.plies[ply];
  const [passedOver, passOver] = useState(/** @type {typeof move | null} */ (null));
  const blunder = useAsync(async (signal) => on && (await loadCoach()).blunderIn(app, game, ply, signal), [on, move]);
  const offered = passedOver !== move && blunder.value;
  const watching = on && isPlayersTurn(game) && !blunder.loading && !offered;
  const threat = useAsync(
    async (signal) => watching && (await loadCoach()).threatIn(app, game, signal),
    [watching, game.plies],
  );
  if (offered)
    return {
      kind: "blunder",
      text: offered.text,
      arrows: ply === game.plies.length - 1 ? offered.arrows : [],
      actions: [
        ["Take it back", () => app.actions.takeBack()],
        ["Play on", () => passOver(move)],
      ],
    };
  if (threat.value) return { ...threat.value, kind: "threat" };
  const error = blunder.error ?? threat.error;
  return error ? { kind: "failure", text: messageOf(error), arrows: [] } : null;
}

const LEADS = { hint: "Hint:", blunder: "Wait!", threat: "Coach:", failure: "The coach cannot help." };

/** @param {{ remark: Remark | null }} props It is always there, so that a screen reader says what comes into it. */
export function CoachSays({ remark }) {
  return h(
    "div",
    { class: "callout play-coach", id: "coach", "data-kind": remark?.kind },
    h("p", { role: "status" }, remark && [h("b", null, LEADS[remark.kind]), " ", remark.text]),
    remark?.actions?.map(([label, onClick]) => h(Button, { small: true, onClick, value: remark.text }, label)),
  );
}
