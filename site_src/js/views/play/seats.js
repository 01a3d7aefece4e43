// The strips above and below the board: name, rating, material and clock.

/** @import { App } from "../../app.js" */
/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatClock, withClockSettled } from "../../game/clock.js";
import { sideToMove } from "../../game/record.js";
import { shownLevel, shownRating } from "../../game/scale.js";
import { characterIn } from "../../game/seats.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { materialLead, PIECE_NAMES } from "../../rules/pieces.js";
import { classes } from "../controls.js";
import { Piece } from "../icons.js";
import { Portrait } from "../portrait.js";

const LOW_TIME_MS = 20_000;

/** @param {{ app: App, color: Color, fen: string }} props `fen` is the position on the board. */
export function Seat({ app, color, fen }) {
  const { game, settings } = app.state;
  const seat = game.seats[color];
  const character = characterIn(app.state, seat);
  const rating =
    color === game.player
      ? (settings.rating !== null || app.standing.history.length > 0) && shownRating(app.state, app.standing.elo)
      : seat.elo && shownLevel(app.state, seat.elo);
  const { pieces, points } = materialLead(fen, color);
  const captured = `Captured beyond the other side: ${pieces.map((kind) => PIECE_NAMES[kind]).join(", ")}`;
  return h(
    "div",
    {
      id: color === game.player ? "own-seat" : "bot-seat",
      class: classes("seat", !game.outcome && sideToMove(game) === color && "to-move"),
    },
    h("span", { class: `side side-${color}`, role: "img", "aria-label": COLOR_NAMES[color] }),
    character && h(Portrait, { character }),
    h("bdi", { class: "name" }, (color === game.player && settings.name) || seat.name),
    rating && h("span", { class: "elo" }, rating),
    pieces.length > 0 &&
      h(
        "div",
        { class: "material", role: "img", "aria-label": captured },
        pieces.map((kind) => h(Piece, { piece: opposite(color) + kind })),
        points > 0 && h("span", null, `+${points}`),
      ),
    game.clocksMs && h(Clock, { app, color }),
  );
}

/** @param {{ app: App, color: Color }} props */
function Clock({ app, color }) {
  const { game, clock } = app.state;
  const ms = withClockSettled(game, clock, performance.now()).clocksMs?.[color] ?? 0;
  const running = clock?.color === color;
  const [, tick] = useState({});
  useEffect(() => {
    if (!running) return;
    const timer = setTimeout(() => tick({}), ms < 10_500 ? 100 : (ms % 1000) + 5);
    return () => clearTimeout(timer);
  });
  const look = classes("clock", running && "running", ms < LOW_TIME_MS && "low");
  return h("div", { class: look, role: "timer", "aria-label": `${COLOR_NAMES[color]}'s clock` }, formatClock(ms));
}
