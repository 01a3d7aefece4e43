// The cast's pictures, and the card that offers one of them as the next opponent.

/** @import { App } from "../app.js" */
/** @import { Character } from "../config.js" */
import { h } from "preact";
import { shownLevel } from "../game/scale.js";
import { Button } from "./controls.js";
import { Icon } from "./icons.js";
import { href } from "./router.js";

const WIN_WORDS = { alone: "beaten", helped: "beaten with help" };

/** @param {App} app @param {Character} character */
export function rungLabel({ state, ladder }, character) {
  const win = ladder.winOver(character);
  return [character.name, shownLevel(state, character.rating), win && WIN_WORDS[win]].filter(Boolean).join(", ");
}

/** @param {{ character: Character, win?: keyof typeof WIN_WORDS | null }} props Its name must stand beside it. */
export function Portrait({ character, win }) {
  return h(
    "span",
    { class: "portrait", "data-win": win, "aria-hidden": true },
    h("img", { src: character.picture, alt: "", width: 32, height: 32, loading: "lazy" }),
    win && h(Icon, { name: "check" }),
  );
}

/** @param {{ app: App, character: Character, kind?: "primary" }} props */
export function NextOpponent({ app, character, kind }) {
  const { id, name, rating, line } = character;
  return h(
    "div",
    { class: "opponent", id: "next-opponent" },
    h(Portrait, { character, win: app.ladder.winOver(character) }),
    h(
      "div",
      null,
      h("p", { class: "eyebrow" }, `Next opponent · ${shownLevel(app.state, rating)}`),
      h("h3", null, h("bdi", null, name)),
      h("p", { class: "muted small" }, line),
    ),
    h(Button, { href: href("play", { character: id }), kind }, "Play", h("span", { class: "sr-only" }, ` ${name}`)),
  );
}
