// The head of the panel: whose turn it is or how the game ended, the opening's name, and the model's download.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../../app.js" */
/** @import { State } from "../../game/types.js" */
import { h } from "preact";
import { loadOpenings } from "../../game/openings.js";
import { describeOutcome, isBegun, sideToMove } from "../../game/record.js";
import { chosenSeat } from "../../game/seats.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { Progress } from "../controls.js";
import { verdictOf } from "../game-words.js";
import { useAsync } from "../lazy.js";

const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);

/** @param {{ app: App, cursor: number, children?: ComponentChildren }} props */
export function Status({ app, cursor, children }) {
  const { game, model, download, failure, thinking } = app.state;
  // The list waits for the model and for a move, so that it never delays either. Without it the game has no name, and that is all.
  const named = model !== null && game.plies.length > 0;
  const opening = useAsync(() => (named ? loadOpenings() : null), [named]).value?.nameAt(game, cursor);
  const { name } = chosenSeat(app.state);
  const loading = !model && !failure;

  function detail() {
    if (game.outcome) return describeOutcome(game.outcome);
    if (loading && download && download.loaded < download.total)
      return `Loading ${name}: ${megabytes(download.loaded)} of ${megabytes(download.total)} MB`;
    if (loading) return `Loading ${name}…`;
    if (!isBegun(game) && !thinking && game.kind === "play") return "Move a piece to begin.";
    return opening ? `${opening.eco} · ${opening.name}` : `You play ${COLOR_NAMES[game.player ?? "w"]}.`;
  }

  return h(
    "div",
    { class: "play-status", "data-mood": game.outcome ? "over" : thinking ? "thinking" : "waiting" },
    h("h2", { id: "status" }, headline(app.state, cursor)),
    h("p", { id: "detail", title: detail() }, detail()),
    children,
    loading &&
      h(Progress, { label: "Downloading the model", value: download ? download.loaded / (download.total || 1) : 0 }),
  );
}

/** @param {State} state @param {number} cursor */
function headline({ game, thinking, model, drawOffered }, cursor) {
  if (game.outcome) return verdictOf(game);
  if (thinking) return model ? `${game.seats[sideToMove(game)].name} is thinking…` : "Waiting for the model…";
  if (game.player !== sideToMove(game)) return "The game is paused";
  if (cursor < game.plies.length) return "An earlier position";
  if (drawOffered) return "You are offered a draw";
  return game.plies.at(-1)?.san.endsWith("+") ? "Your move: you are in check" : "Your move";
}
