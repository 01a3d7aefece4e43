// The settings that belong to no one screen: who the player is, the look, play, and backups.

/** @import { App } from "../app.js" */
/** @import { Settings as Values } from "../game/settings.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { DEFAULT_LEVEL, levelOf, playerElo } from "../game/seats.js";
import { defaultSettings, MAX_NAME_LENGTH, MAX_RATING, MIN_RATING, parseRating, SITE_NAMES } from "../game/settings.js";
import { messageOf } from "../runtime/errors.js";
import { Button, ErrorText, Fold, Segmented, Select, TextField, Toggle } from "./controls.js";
import { lazy } from "./lazy.js";

const Backup = lazy(async () => (await import("./backup.js")).Backup);

const SITES = [
  { value: null, label: "Not given" },
  ...Object.entries(SITE_NAMES).map(([value, label]) => ({ value, label })),
];
const THEMES = [
  { value: null, label: "Device's" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];
const BOARDS = [
  { value: "green", label: "Green" },
  { value: "wood", label: "Wood" },
  { value: "blue", label: "Blue" },
];

/** @param {{ app: App, openPeople: () => void }} props */
export function Settings({ app, openPeople }) {
  const { settings } = app.state;
  /** @param {keyof Values} name @returns {{ value: any, onChange: (value: any) => void }} */
  const bound = (name) => ({ value: settings[name], onChange: (value) => app.settings.update({ [name]: value }) });
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "field-row" },
      h(TextField, {
        label: "Your name, here and in games that you share",
        value: settings.name ?? "",
        placeholder: "Anonymous",
        maxLength: MAX_NAME_LENGTH,
        onChange: (text) => app.settings.update({ name: text.trim() || null }),
      }),
      h(Button, { icon: "person", onClick: openPeople }, "People"),
    ),
    h(Rating, { app }),
    h("h3", { class: "eyebrow" }, "Look and sound"),
    h(Segmented, { label: "Theme", options: THEMES, ...bound("theme") }),
    h(Segmented, { label: "Board", options: BOARDS, ...bound("board") }),
    h(Toggle, { label: "Sound", ...bound("sound") }),
    h("h3", { class: "eyebrow" }, "In a game"),
    h(Toggle, { label: "Allow premoves", ...bound("premoves") }),
    h(Toggle, {
      label: "Reply at once",
      value: settings.thinkDelayMs[1] === 0,
      onChange: (on) => app.settings.update({ thinkDelayMs: on ? [0, 0] : defaultSettings().thinkDelayMs }),
    }),
    h(Toggle, {
      label: "Show the bot's ?? marks during play",
      value: !settings.hideSpoilers,
      onChange: (on) => app.settings.update({ hideSpoilers: !on }),
    }),
    h(Fold, { title: "Backup" }, h(Backup, { app })),
    h(
      "p",
      { class: "muted small" },
      "Runs in your browser, with no account and no server. ",
      h("a", { href: "licences.html" }, "Licences"),
    ),
  );
}

/** @param {{ app: App }} props */
function Rating({ app }) {
  const { rating, site, level } = app.state.settings;
  const [error, setError] = useState("");

  /** @param {string} typed */
  function setRating(typed) {
    try {
      app.settings.update({ rating: parseRating(typed) });
      setError("");
    } catch (fault) {
      setError(messageOf(fault));
    }
  }

  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "pair" },
      h(TextField, {
        label: "Your rating",
        value: String(rating ?? ""),
        inputMode: "numeric",
        placeholder: `${MIN_RATING}–${MAX_RATING}`,
        onChange: setRating,
      }),
      h(Select, {
        label: "Rating site",
        options: SITES,
        value: site,
        onChange: (value) => app.settings.update({ site: /** @type {Values["site"]} */ (value) }),
      }),
    ),
    h(ErrorText, null, error),
    rating !== null &&
      site &&
      site !== "lichess" &&
      h(
        "p",
        { class: "muted small", id: "rating-note" },
        `${rating} on ${SITE_NAMES[site]} is about ${playerElo(app.state)} on Lichess. Ratings are shown on your scale, by a rule of thumb that is good to about 150 points.`,
      ),
    h(Toggle, {
      label: "A custom opponent follows my rating",
      value: level === null,
      onChange: (on) => app.settings.update({ level: on ? null : (levelOf(app.state) ?? DEFAULT_LEVEL) }),
    }),
  );
}
