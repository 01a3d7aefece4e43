// Choosing a model, its level, and whether it takes the style.

/** @import { App } from "../../app.js" */
/** @import { Bot } from "../../game/types.js" */
/** @import { Side } from "./bench.js" */
import { Fragment, h } from "preact";
import { levelOf } from "../../game/seats.js";
import { levelRange } from "../../play/levels.js";
import { Select, Toggle } from "../controls.js";

const LEVEL_STEP = 100;
const RANGE_WITHOUT_MANIFEST = { min: 800, max: 2400 };

/** @param {Bot} bot @param {number | null} chosen */
function levelsOf({ manifest }, chosen) {
  const { min, max } = manifest ? levelRange(/** @type {any} */ (manifest)) : RANGE_WITHOUT_MANIFEST;
  const steps = Array.from({ length: Math.ceil((max - min) / LEVEL_STEP) + 1 }, (_, step) =>
    Math.min(max, min + step * LEVEL_STEP),
  );
  const own = manifest?.persona ? [manifest.persona.elo] : [];
  return [...new Set([...steps, ...own, chosen])]
    .sort((a, b) => (a ?? 0) - (b ?? 0))
    .map((value) => ({ value, label: own.includes(value) ? "Its own" : String(value) }));
}

/** @param {{ app: App, label: string, levelLabel: string, side: Side, onChange: (side: Side) => unknown }} props */
export function SideChooser({ app, label, levelLabel, side, onChange }) {
  const { bots, settings } = app.state;
  const bot = bots.find(({ id }) => id === side.botId) ?? app.state.bot;
  const level = levelOf({ ...app.state, bot }, side.level ?? undefined);

  /** @param {unknown} id A bot of one person starts at their own rating. */
  function chooseBot(id) {
    const chosen = bots.find((each) => each.id === id) ?? bot;
    onChange({ ...side, botId: chosen.id, level: chosen.manifest?.persona ? null : side.level });
  }

  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "lab-side" },
      h(Select, {
        label,
        options: bots.map(({ id, name }) => ({ value: id, label: name })),
        value: bot.id,
        onChange: chooseBot,
      }),
      h(Select, {
        label: levelLabel,
        options: levelsOf(bot, level),
        value: level,
        onChange: (value) => onChange({ ...side, level: /** @type {number | null} */ (value) }),
      }),
    ),
    settings.style !== null &&
      h(Toggle, {
        label: `${label} takes the style “${settings.style}”`,
        value: side.styled,
        onChange: (styled) => onChange({ ...side, styled }),
      }),
  );
}
