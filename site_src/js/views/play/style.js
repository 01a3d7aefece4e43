// The playing style: a sentence to type or an example to press, and what the model made of it, as chips.

/** @import { App } from "../../app.js" */
/** @import { StyleTable } from "../../style/table.js" */
/** @import { Bot } from "../../game/types.js" */
import { Fragment, h } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { siteConfig } from "../../config.js";
import { isBegun } from "../../game/record.js";
import { MAX_STYLE_LENGTH } from "../../game/settings.js";
import { messageOf } from "../../runtime/errors.js";
import { readerEvents } from "../../style/reader-client.js";
import { Button, Progress, TextField } from "../controls.js";
import { useAsync } from "../lazy.js";
import { StyleChips } from "./style-chips.js";

const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(0);

/** @type {{ text: string } | null} The latest text to be offered. Its download may outlast the view. */
let wanted = null;

/** @param {{ app: App }} props */
export function Style({ app }) {
  const { bot, model, settings } = app.state;
  const { style } = settings;
  const [typed, setTyped] = useState(style ?? "");
  // A text takes effect only once it is read, so the game goes on during a download.
  const [offer, setOffer] = useState(/** @type {{ text: string } | null} */ (null));
  useLayoutEffect(() => (setTyped(style ?? ""), setOffer(null)), [style]);
  const text = offer?.text ?? style;
  const reading = useAsync(
    async (signal) => {
      const isWanted = () => offer !== null && offer === wanted;
      try {
        // A model that is still loading reads it when it arrives.
        const parsed = text !== null && model?.readStyle ? await model.readStyle(text) : null;
        if (isWanted() && parsed?.attributes.length !== 0) app.settings.update({ style: text });
        else if (isWanted() && signal.aborted) app.notify("That style was not understood.");
        return parsed;
      } catch (error) {
        if (isWanted() && signal.aborted) app.notify(messageOf(error), { kind: "error" });
        throw error;
      }
    },
    [offer, style, model],
  );

  const table = useAsync(() => (model?.manifest?.style ? model.styleTable?.() : null), [model, reading.error]).value;
  // The chips stay while the next text is read, and after it if it is refused.
  const applied = useRef({ model, attributes: /** @type {number[]} */ ([]) });
  if (style === null || applied.current.model !== model) applied.current = { model, attributes: [] };
  if (text === style && reading.value) applied.current.attributes = reading.value.attributes;
  const { attributes } = applied.current;
  const answer = useRef(/** @type {HTMLDivElement | null} */ (null));
  const isAwaited = useRef(false);
  useLayoutEffect(() => {
    if (isAwaited.current) answer.current?.scrollIntoView({ block: "nearest" });
  }, [reading.loading, offer]);

  /** @param {string} chosen */
  function choose(chosen) {
    isAwaited.current = true;
    setTyped(chosen);
    setOffer((wanted = chosen ? { text: chosen } : null));
    if (!chosen) app.settings.update({ style: null });
  }

  function verdict() {
    if (text === null) return null;
    if (reading.loading) return h("p", { class: "muted small" }, "Reading…");
    if (reading.error)
      return [
        h("p", { class: "error" }, messageOf(reading.error)),
        h(Button, { small: true, onClick: () => choose(text) }, "Try again"),
      ];
    if (!reading.value) return null;
    const { understood, problems } = reading.value;
    const outcome = style && style !== text ? "The style is unchanged." : "It plays with no style.";
    return [
      understood.length > 0 && h("p", { class: "sr-only" }, `It will ${understood.join("; ")}.`),
      problems.map((problem) => h("p", { class: "style-problem" }, problem)),
      table && text === style && h(OtherSide, { app, table, attributes }),
      understood.length === 0 && h("p", { class: "muted small" }, outcome),
    ];
  }

  /** @type {{ text: string }[]} */
  const examples = bot.manifest?.style?.examples ?? [];
  const chip = (/** @type {{ text: string }} */ { text: example }) =>
    h(
      "button",
      { type: "button", class: "chip", "aria-pressed": example === style, onClick: () => choose(example) },
      example,
    );
  const onSubmit = (/** @type {Event} */ event) => (event.preventDefault(), choose(typed.trim()));
  return h(
    Fragment,
    null,
    h(
      "form",
      { class: "stack tight", onSubmit },
      h(TextField, {
        label: "How should it play?",
        value: typed,
        onInput: setTyped,
        maxLength: MAX_STYLE_LENGTH,
        placeholder: "A cautious old-timer who loves endgames",
      }),
      h(
        "div",
        { class: "row" },
        h(Button, { submit: true }, "Use this style"),
        style !== null && h(Button, { kind: "quiet", onClick: () => choose("") }, "No style"),
      ),
    ),
    h(
      "div",
      { class: "stack tight style-answer", ref: answer },
      h(ReaderDownload, null),
      h("div", { id: "style-verdict", class: "stack tight", role: "status" }, verdict()),
      table &&
        h(StyleChips, {
          table,
          numbers: attributes,
          onChange: (numbers) => choose(numbers.map((number) => table.attribute(number).label).join(", ")),
        }),
    ),
    examples.length > 0 && h("p", { class: "muted small", "aria-hidden": true }, "Or try one of these"),
    examples.length > 0 &&
      h("div", { class: "row", role: "group", "aria-label": "Example styles" }, examples.map(chip)),
    h("p", { class: "muted small" }, noteOn(bot)),
  );
}

/**
 * Says so if every opening of the style is the other side's to choose.
 * @param {{ app: App, table: StyleTable, attributes: number[] }} props
 */
function OtherSide({ app, table, attributes }) {
  const { game } = app.state;
  const openings = attributes.map((number) => table.attribute(number)).filter(({ kind }) => kind === "opening");
  if (game.outcome || openings.some(({ key }) => siteConfig().openingSides[key] !== game.player)) return null;
  const [own, other] = game.player === "w" ? ["Black", "White"] : ["White", "Black"];
  const swap = () => app.settings.update({ color: game.player === "w" ? "b" : "w" });
  return (
    openings.length > 0 &&
    h(
      "div",
      { class: "style-problem" },
      openings.map(({ key }) =>
        h("p", null, `The ${key} is ${other}'s choice. With ${own}, the bot can only allow it.`),
      ),
      !isBegun(game) && h(Button, { small: true, onClick: swap }, `Give it ${other}`),
    )
  );
}

function ReaderDownload() {
  const [progress, setProgress] = useState(/** @type {{ loaded: number, total: number } | null} */ (null));
  useEffect(() => {
    const listener = (/** @type {Event} */ event) => setProgress(/** @type {CustomEvent} */ (event).detail);
    readerEvents.addEventListener("progress", listener);
    return () => readerEvents.removeEventListener("progress", listener);
  }, []);
  if (!progress) return null;
  const label = "Downloading the sentence reader";
  return h(
    "div",
    null,
    h("p", { class: "muted small" }, `${label}: ${megabytes(progress.loaded)} of ${megabytes(progress.total)} MB`),
    h(Progress, { label, value: progress.loaded / progress.total }),
  );
}

/** @param {Bot} bot */
function noteOn({ name, manifest }) {
  if (!manifest) return `${name} is given this text as ctx.style, and may ignore it.`;
  if (!manifest.style) return `${name} was not trained to take a style.`;
  const { encoder } = siteConfig();
  if (!encoder) return "This site takes the examples and the list, but no wording of your own.";
  const bytes = Object.values(encoder.files).reduce((sum, file) => sum + file.bytes, 0);
  return `Your own words need one download of ${megabytes(bytes)} MB, and never leave this device.`;
}
