// The controls on how every bot draws its moves.

/** @import { App } from "../../app.js" */
/** @import { Settings } from "../../game/settings.js" */
import { Fragment, h } from "preact";
import { Segmented, Slider, Toggle } from "../controls.js";

const GOALS = [
  { value: null, label: "As usual" },
  { value: "win", label: "To win" },
  { value: "lose", label: "To lose" },
];

/** @param {{ app: App }} props */
export function Sampling({ app }) {
  const { temperature, goal, allowNerfTokens, manners } = app.state.settings;
  const setter = (/** @type {keyof Settings} */ name) => (/** @type {unknown} */ value) =>
    app.settings.update({ [name]: value });
  return h(
    Fragment,
    null,
    h(Slider, {
      label: "Temperature",
      min: 0,
      max: 2,
      step: 0.1,
      value: temperature,
      format: (value) => (value === 0 ? "0, the likeliest move" : value.toFixed(1)),
      onChange: setter("temperature"),
    }),
    h(Segmented, { label: "Plays", options: GOALS, value: goal, onChange: setter("goal") }),
    h(Toggle, {
      label: "Nerf tokens: err on purpose, as people do",
      value: allowNerfTokens,
      onChange: setter("allowNerfTokens"),
    }),
    h(Toggle, { label: "Manners: take mates, avoid shuffling, resign", value: manners, onChange: setter("manners") }),
    h(
      "p",
      { class: "muted small" },
      "These apply in Play too. A game played with any of them changed does not count toward your rating.",
    ),
  );
}
