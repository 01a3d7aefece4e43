// The page's models, a way to add one, and what is known of their levels.

/** @import { Bot } from "../../game/types.js" */
import { h } from "preact";
import { Button, FileButton } from "../controls.js";
import { Card, Page } from "../layout.js";
import { href } from "../router.js";
import { Levels } from "./levels.js";
import { Sampling } from "./sampling.js";

/** @param {Bot} bot */
const rowOf = ({ id, name, description }) =>
  h(
    "li",
    null,
    h("b", null, name),
    h(
      Button,
      { small: true, kind: "quiet", href: href("lab", { bot: id }) },
      "Inspect",
      h("span", { class: "sr-only" }, ` ${name}`),
    ),
    h(
      Button,
      { small: true, kind: "soft", href: href("play", { bot: id }) },
      "Play",
      h("span", { class: "sr-only" }, ` ${name}`),
    ),
    h("p", { class: "muted small" }, description),
  );

/** @param {import("../screens.js").ScreenProps} props */
export function Models({ app, params }) {
  const onFiles = async (/** @type {File[]} */ files) => (await import("../own-bundle.js")).playBundle(app, files);
  return h(
    Page,
    null,
    h(
      "div",
      { class: "lab-columns" },
      h(
        "div",
        { class: "stack" },
        h(Card, { title: "On this page" }, h("ul", { class: "list lab-models" }, app.state.bots.map(rowOf))),
        h(
          Card,
          { title: "Play your own model" },
          h(
            "div",
            { class: "lab-drop" },
            h(
              "p",
              { class: "muted" },
              "Drop a bundle's folder or zip anywhere on this page, or choose its files. They stay on your device.",
            ),
            h(FileButton, { multiple: true, onFiles }, "Choose files"),
          ),
        ),
      ),
      h(
        "div",
        { class: "stack" },
        h(Levels, { app, params }),
        h(Card, { title: "How the bot chooses" }, h(Sampling, { app })),
      ),
    ),
  );
}
