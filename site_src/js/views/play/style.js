// The playing style: a sentence to type or an example to press, and what the model made of it.

/** @import { App } from "../../app.js" */
/** @import { Bot } from "../../game/types.js" */
import { Fragment, h } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { siteConfig } from "../../config.js";
import { MAX_STYLE_LENGTH } from "../../game/settings.js";
import { messageOf } from "../../runtime/errors.js";
import { encoderEvents } from "../../style/encoder.js";
import { Button, Progress, TextField } from "../controls.js";
import { useAsync } from "../lazy.js";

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

  /** @param {string} chosen */
  function choose(chosen) {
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
    const { understood, problems, attributes } = reading.value;
    const outcome = style && style !== text ? "The style is unchanged." : "It plays with no style.";
    return [
      understood.length > 0 && h("p", null, "It will ", h("strong", null, understood.join("; ")), "."),
      problems.map((problem) => h("p", { class: "error" }, problem)),
      attributes.length === 0 && h("p", { class: "muted small" }, outcome),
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
        placeholder: "Keep it quiet and trade pieces",
      }),
      h(
        "div",
        { class: "row" },
        h(Button, { submit: true }, "Use this style"),
        style !== null && h(Button, { kind: "quiet", onClick: () => choose("") }, "No style"),
      ),
    ),
    h(EncoderDownload, null),
    h("div", { id: "style-verdict", role: "status" }, verdict()),
    examples.length > 0 &&
      h("div", { class: "row", role: "group", "aria-label": "Example styles" }, examples.map(chip)),
    h("p", { class: "muted small" }, noteOn(bot)),
  );
}

function EncoderDownload() {
  const [progress, setProgress] = useState(/** @type {{ loaded: number, total: number } | null} */ (null));
  useEffect(() => {
    const listener = (/** @type {Event} */ event) => setProgress(/** @type {CustomEvent} */ (event).detail);
    encoderEvents.addEventListener("progress", listener);
    return () => encoderEvents.removeEventListener("progress", listener);
  }, []);
  if (!progress) return null;
  const label = "Downloading the sentence encoder";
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
  if (!encoder)
    return "This site was built without the sentence encoder: plain wording and names work, but unusual wording does not.";
  const bytes = Object.values(encoder.files).reduce((sum, file) => sum + file.bytes, 0);
  return `Describe a way of playing, or name a master or an opening. Unusual wording needs one download of ${megabytes(bytes)} MB. Your words never leave this device.`;
}
