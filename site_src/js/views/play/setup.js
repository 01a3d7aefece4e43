// Choosing the opponent, its level and style, the colour and the clock.

/** @import { App } from "../../app.js" */
import { h } from "preact";
import { useRef } from "preact/hooks";
import { isBegun } from "../../game/record.js";
import { levelOf, playerElo } from "../../game/seats.js";
import { alterations, botSettingsOf, defaultSettings } from "../../game/settings.js";
import { levelRange } from "../../play/levels.js";
import { Button, Fold, Segmented, Select, Slider } from "../controls.js";
import { clockLabel, levelLabel } from "../game-words.js";
import { lazy } from "../lazy.js";

const Style = lazy(async () => (await import("./style.js")).Style);

/** For a model with no manifest to say what it can play. */
const ANY_RANGE = { min: 600, max: 2800 };
const TIME_CONTROLS = "60+0 120+1 180+0 180+2 300+0 300+3 600+0 600+5 900+10 1800+0 1800+20".split(" ");
const COLORS = /** @type {const} */ ([
  { value: "w", label: "White" },
  { value: "random", label: "Random" },
  { value: "b", label: "Black" },
]);

/** @param {{ app: App }} props */
export function Setup({ app }) {
  const { bots, bot, settings, game } = app.state;
  const clocks = [...new Set([null, ...TIME_CONTROLS, settings.timeControl])];
  const altered = alterations(settings);
  // A link's style may need a download, or not be understood, and its fold says so.
  const hadStyle = useRef(false);
  hadStyle.current ||= settings.style !== null;
  return h(
    "div",
    { class: "stack play-setup" },
    h(Level, { app }),
    (!isBegun(game) || game.outcome) &&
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
    h(
      "div",
      { class: "stack tight" },
      h(Select, {
        label: "Opponent",
        options: bots.map(({ id, name }) => ({ value: id, label: name })),
        value: bot.id,
        onChange: (botId) => app.settings.update({ botId: String(botId) }),
      }),
      h("p", { class: "muted small", id: "bot-description" }, bot.description),
    ),
    altered.length > 0 &&
      h(
        "div",
        { class: "callout", id: "altered" },
        h("p", null, `Altered by ${altered.join(", ")}. It may not play at this level, and games are not rated.`),
        h(Button, { small: true, onClick: () => app.settings.update(botSettingsOf(defaultSettings())) }, "Reset"),
      ),
    h(Fold, { title: "Playing style", value: settings.style, open: hadStyle.current }, h(Style, { app })),
  );
}

/** @param {{ app: App }} props */
function Level({ app }) {
  const { bot, settings } = app.state;
  const { min, max } = bot.manifest ? levelRange(/** @type {any} */ (bot.manifest)) : ANY_RANGE;
  const [level, own, persona] = [levelOf(app.state), playerElo(app.state), bot.manifest?.persona];
  const note = (/** @type {string} */ text) => h("p", { class: "muted small" }, text);
  const setPersonal = (/** @type {number | null} */ personalLevel) =>
    app.settings.update({ personalLevel }, { lasting: false });

  function about() {
    if (persona && level === persona.elo) return note("Plays at their own strength.");
    if (persona) {
      const label = persona.elo ? `Back to their rating, ${persona.elo}` : "Back to their own strength";
      return h(Button, { small: true, onClick: () => setPersonal(null) }, label);
    }
    if (own === null || settings.level !== null) return null;
    return note(
      level === own ? "Follows your rating." : `The nearest level to your rating, which is ${own} on Lichess's scale.`,
    );
  }

  if (min === max) return h("p", null, `Plays at ${min}.`);
  return h(
    "div",
    { class: "play-level", id: "level" },
    h(Slider, {
      label: "Level",
      min,
      max,
      step: 50,
      value: level ?? NaN,
      format: (value) => (Number.isNaN(value) ? "Their own" : levelLabel(value)),
      onChange: (value) => (persona ? setPersonal(value) : app.settings.update({ level: value })),
    }),
    about(),
  );
}
