// The sounds of the game in hand, and what a screen reader is told as it goes on.

/** @import { App } from "../../app.js" */
/** @import { Ply, State } from "../../game/types.js" */
import { describeOutcome, turnOf } from "../../game/record.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { playMoveSound, playSound } from "../sound.js";
import { announce, spokenMove } from "../speech.js";

/** @type {(state: State) => boolean} Whether the moves by which the bot meant to err are to be marked. */
export const showsMarks = ({ settings, game }) => !settings.hideSpoilers || game.outcome !== null;

/** @type {(ply: Ply, state: State) => string} */
export const spokenPly = ({ san, fen, quality }, state) =>
  `${COLOR_NAMES[opposite(turnOf(fen))]}: ${spokenMove(san)}${quality && showsMarks(state) ? `, ${quality}` : ""}.`;

/** @param {App} app */
export function commentOn(app) {
  let before = app.state;
  app.store.subscribe((state) => {
    const [old, { game, drawOffered, premove }] = [before, state];
    before = state;
    if (game.id !== old.game.id && (game.plies.length === 0 || game.plies[0] !== old.game.plies[0]))
      return announce(`New game. You play ${COLOR_NAMES[game.player ?? "w"]}.`);
    const added = game.plies.slice(old.game.plies.length);
    if (added.length > 0) {
      announce(added.map((ply) => spokenPly(ply, state)).join(" "));
      playMoveSound(app, added[added.length - 1].san);
    } else if (game.plies.length < old.game.plies.length) {
      announce("Taken back.");
    }
    if (game.outcome && !old.game.outcome) {
      announce(describeOutcome(game.outcome));
      playSound(app, "end");
    }
    if (drawOffered && !old.drawOffered) announce("You are offered a draw.");
    if (premove && premove !== old.premove) announce(`Premove: ${premove.slice(0, 2)} to ${premove.slice(2, 4)}.`);
  });
}
