// Choosing the opponent, from the ladder or custom, and the colour, the clock and the coach.

/** @import { App } from "../../app.js" */
import { h } from "preact";
import { isBegun } from "../../game/record.js";
import { chosenCharacter, chosenSeat } from "../../game/seats.js";
import { alterations, botSettingsOf, defaultSettings } from "../../game/settings.js";
import { Button, Segmented, Select, Toggle } from "../controls.js";
import { clockLabel } from "../game-words.js";
import { Custom, Level } from "./custom.js";
import { Ladder } from "./ladder.js";

const TIME_CONTROLS = "60+0 120+1 180+0 180+2 300+0 300+3 600+0 600+5 900+10 1800+0 1800+20".split(" ");
const COLORS = /** @type {const} */ ([
  { value: "w", label: "White" },
  { value: "random", label: "Random" },
  { value: "b", label: "Black" },
]);

/** @param {{ app: App }} props */
export function Setup({ app }) {
  const { settings, game, cast } = app.state;
  const clocks = [...new Set([null, ...TIME_CONTROLS, settings.timeControl])];
  const altered = alterations(chosenSeat(app.state).settings);
  const chosen = chosenCharacter(app.state);
  const unbegun = !isBegun(game) || game.outcome !== null;

  function swap() {
    const next = chosen ? undefined : app.ladder.next;
    app.settings.update(next ? { botId: next.botId, character: next.id } : { character: null });
  }

  return h(
    "div",
    { class: "stack play-setup" },
    h(
      "div",
      { class: "stack tight" },
      cast.length > 0 &&
        h(
          "div",
          { class: "spread" },
          h(
            "p",
            { class: "eyebrow" },
            chosen ? `${app.ladder.beatenCount} of ${cast.length} beaten` : "Your own choice",
          ),
          h(Button, { kind: "quiet", small: true, onClick: swap }, chosen ? "Custom opponent" : "Back to the ladder"),
        ),
      chosen ? h(Ladder, { app, chosen }) : h(Level, { app }),
    ),
    unbegun &&
      h(
        "div",
        { class: "pair" },
        h(Segmented, {
          label: "Play as",
          options: COLORS,
          value: settings.color === "random" || game.kind !== "play" || game.outcome ? settings.color : game.player,
          onChange: (color) => app.settings.update({ color: /** @type {typeof settings.color} */ (color) }),
        }),
        h(Select, {
          label: "Clock",
          options: clocks.map((value) => ({ value, label: clockLabel(value) })),
          value: settings.timeControl,
          onChange: (value) => app.settings.update({ timeControl: /** @type {string | null} */ (value) }),
        }),
      ),
    unbegun &&
      h(Toggle, {
        label: "Coach me (the game is not rated)",
        value: settings.coach,
        onChange: (coach) => app.settings.update({ coach }),
      }),
    altered.length > 0 &&
      h(
        "div",
        { class: "callout", id: "altered" },
        h("p", null, `Altered by ${altered.join(", ")}. It may not play at this level, and games are not rated.`),
        h(Button, { small: true, onClick: () => app.settings.update(botSettingsOf(defaultSettings())) }, "Reset"),
      ),
    !chosen && h(Custom, { app }),
  );
}
