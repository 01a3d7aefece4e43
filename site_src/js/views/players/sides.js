// Which colour a player is looked at in, and whether they are the person at the page.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Color } from "../../rules/moves.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { nameKey } from "../../rules/copies.js";
import { Toggle } from "../controls.js";

export const COLORS = [
  { value: "w", label: "As White" },
  { value: "b", label: "As Black" },
];
/** By player's id: whether the games are the person's own, where they have said. */
const OWN_KEY = "ownPlayers";

/** @type {(player: Player, params: import("../router.js").Params) => Color} */
export const colorOf = ({ summary }, { color }) =>
  color === "b" || (color !== "w" && summary.colors.w === 0) ? "b" : "w";

/**
 * Until they say, the games are theirs if the name is.
 * @param {App} app
 * @param {Player} player
 */
export function useMine({ storage, state }, { id, name }) {
  const read = () => /** @type {Record<string, boolean> | null} */ (storage.local.read(OWN_KEY));
  const [mine, setMine] = useState(() => read()?.[id] ?? nameKey(name) === nameKey(state.settings.name ?? ""));
  /** @param {boolean} value */
  function onChange(value) {
    setMine(value);
    storage.local.write(OWN_KEY, { ...read(), [id]: value });
    storage.announce("local");
  }
  return { mine, toggle: h(Toggle, { label: "These are my own games", value: mine, onChange }) };
}
