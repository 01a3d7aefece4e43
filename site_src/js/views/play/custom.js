// A custom opponent: any bot of the page, its level and its style.

/** @import { App } from "../../app.js" */
import { Fragment, h } from "preact";
import { useRef } from "preact/hooks";
import { shownLevel } from "../../game/scale.js";
import { levelOf, playerElo } from "../../game/seats.js";
import { levelRange } from "../../play/levels.js";
import { Button, Fold, Select, Slider } from "../controls.js";
import { levelLabel } from "../game-words.js";
import { lazy } from "../lazy.js";

const Style = lazy(async () => (await import("./style.js")).Style, "style");

/** For a model with no manifest to say what it can play. */
const ANY_RANGE = { min: 600, max: 2800 };

/** @param {{ app: App }} props */
export function Custom({ app }) {
  const { bots, bot, settings } = app.state;
  // A link's style may need a download, or not be understood, and its fold says so.
  const hadStyle = useRef(false);
  hadStyle.current ||= settings.style !== null;
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "stack tight" },
      h(Select, {
        label: "Opponent",
        options: bots.map(({ id, name }) => ({ value: id, label: name })),
        value: bot.id,
        onChange: (botId) => app.settings.update({ botId: String(botId), character: null }),
      }),
      h("p", { class: "muted small", id: "bot-description" }, bot.description),
    ),
    h(Fold, { title: "Playing style", value: settings.style, open: hadStyle.current }, h(Style, { app })),
  );
}

/** @param {{ app: App }} props */
export function Level({ app }) {
  const { bot, settings } = app.state;
  const { min, max } = bot.manifest ? levelRange(/** @type {any} */ (bot.manifest)) : ANY_RANGE;
  const [level, own, persona] = [levelOf(app.state), playerElo(app.state), bot.manifest?.persona];
  const note = (/** @type {string} */ text) => h("p", { class: "muted small" }, text);
  const setPersonal = (/** @type {number | null} */ personalLevel) =>
    app.settings.update({ personalLevel }, { lasting: false });

  function about() {
    if (persona && level === persona.elo) return note("Plays at their own strength.");
    if (persona) {
      const label = persona.elo
        ? `Back to their rating, ${shownLevel(app.state, persona.elo)}`
        : "Back to their own strength";
      return h(Button, { small: true, onClick: () => setPersonal(null) }, label);
    }
    if (own === null || settings.level !== null) return null;
    return note(level === own ? "Follows your rating." : "The nearest level to your rating.");
  }

  if (min === max) return h("p", null, `Plays at ${shownLevel(app.state, min)}.`);
  return h(
    "div",
    { class: "play-level", id: "level" },
    h(Slider, {
      label: "Level",
      min,
      max,
      step: 50,
      value: level ?? NaN,
      format: (value) => (Number.isNaN(value) ? "Their own" : levelLabel(app.state, value)),
      onChange: (value) => (persona ? setPersonal(value) : app.settings.update({ level: value })),
    }),
    about(),
  );
}
