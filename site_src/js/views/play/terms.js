// What is in force in the game: its bot's settings, whether it is rated, a change of opponent, and why it cannot go on.

/** @import { App } from "../../app.js" */
/** @import { Game, Seat } from "../../game/types.js" */
import { Fragment, h } from "preact";
import { UNRATED_BY } from "../../game/rated.js";
import { isBegun } from "../../game/record.js";
import { shownLevel } from "../../game/scale.js";
import { absentSeat, describeAbsence, isSameOpponent, opponentSeat, seated } from "../../game/seats.js";
import { alterations } from "../../game/settings.js";
import { Button } from "../controls.js";
import { mayUnrate } from "../unrating.js";

const alterationsOf = (/** @type {Seat} */ { settings }) => (settings ? alterations(settings).join(", ") : "");

/** @param {Game} game */
function describeBot({ seats }) {
  return [seats.w, seats.b].flatMap((seat) => (alterationsOf(seat) ? `The bot: ${alterationsOf(seat)}.` : []));
}

/** @param {Game} game */
function describeRated(game) {
  if (game.kind !== "play") return [];
  if (game.rated) return isBegun(game) && !game.outcome ? ["Rated game."] : [];
  return [game.unratedBy ? `Not rated: ${UNRATED_BY[game.unratedBy]}.` : "Not rated."];
}

/** @param {Game} game */
function describeGuess({ plies }) {
  const latest = plies.findLast(({ output }) => output);
  return latest?.output?.steps.some(({ uniform }) => uniform)
    ? [`The model gave no weight to any legal move, so ${latest.san} was drawn at random.`]
    : [];
}

/** @param {Game} game While a player's bot is in their games, and for the move with which it leaves them. */
function describeBook({ plies, outcome }) {
  const last = plies.findLastIndex(({ output }) => output?.book);
  const [book, before] = [plies[last]?.output?.book, plies[last - 2]?.output?.book];
  if (!book || outcome || last < plies.length - 2) return [];
  if (book.games > 0) return [`${book.name} has been here ${book.games === 1 ? "once" : `${book.games} times`}.`];
  return before?.games === 0 ? [] : [`This leaves ${book.name}'s games.`];
}

/** @param {{ app: App }} props */
export function Terms({ app }) {
  const { game, bot, failure } = app.state;
  const absent = absentSeat(app.state);
  const terms = [...describeRated(game), ...describeBot(game), ...describeGuess(game), ...describeBook(game)];

  async function playOn() {
    if (!(await mayUnrate(app, "Change the opponent"))) return;
    app.settings.update({ botId: bot.id }, { lasting: false });
    app.botList.applyChange();
  }

  return h(
    Fragment,
    null,
    failure &&
      h(
        "div",
        { class: "callout failure" },
        h("p", { role: "alert" }, failure),
        h(Button, { small: true, onClick: () => app.referee.retry() }, "Retry"),
      ),
    absent &&
      h(
        "div",
        { class: "callout", id: "absent" },
        h("p", { role: "alert" }, describeAbsence(absent)),
        h(Button, { small: true, onClick: playOn }, `Play on against ${bot.name}`),
      ),
    h(PendingChange, { app }),
    h("p", { class: "muted small", id: "terms", role: "status" }, terms.join(" ") || null),
  );
}

/** Another opponent has been chosen than the game has. @param {{ app: App }} props */
export function PendingChange({ app }) {
  const { game } = app.state;
  const next = seated(game, app.state);
  const [now, then] = [opponentSeat(game), opponentSeat(next)];
  if (!now || !then) return null;
  const altered = now.settings && alterationsOf(now) !== alterationsOf(then);
  if (!altered && isSameOpponent(now, then) && now.name === then.name) return null;
  const settings = altered ? `, with ${alterationsOf(then) || "its usual settings"}` : "";
  const opponent = [then.name, then.elo && shownLevel(app.state, then.elo)].filter(Boolean).join(" at ") + settings;
  const costly = game.rated && !next.rated;
  const change = async () => (await mayUnrate(app, "Change the opponent")) && app.botList.applyChange();
  return h(
    "div",
    { class: "callout pending" },
    h("p", { role: "status" }, `From your next ${costly ? "game" : "move"} you play ${opponent}.`),
    costly && h(Button, { small: true, onClick: change }, "Change now"),
    h(Button, { small: true, onClick: () => app.botList.undoChange() }, "Undo change"),
  );
}
