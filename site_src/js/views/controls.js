// Labelled controls. Each shows the value that it is given, and reports what the user did.

/** @import { ComponentChildren } from "preact" */
/** @import { IconName } from "./icons.js" */
import { h } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "./icons.js";

/** @template T @typedef {{ value: T, label: string }} Option */

/**
 * @template T
 * @typedef {{ label: string, options: readonly Option<T>[], value: T, onChange(value: T): void, hideLabel?: boolean }} Choice
 */

/** @type {(...names: unknown[]) => string} Those that are not false or null. */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * One that is disabled keeps the keyboard's focus. With `href` it is a link.
 * @param {object} props
 * @param {(event: MouseEvent) => unknown} [props.onClick]
 * @param {string} [props.href]
 * @param {"primary" | "quiet" | "danger" | "soft"} [props.kind]
 * @param {IconName} [props.icon]
 * @param {boolean} [props.disabled]
 * @param {boolean} [props.small]
 * @param {boolean} [props.submit] Whether it submits its form.
 * @param {boolean} [props.autofocus]
 * @param {string} [props.value] What it acts on, if that changes while its label does not: see presses.js.
 * @param {ComponentChildren} [props.children]
 */
export function Button({ onClick, href, kind, icon, disabled, small, submit, autofocus, value, children }) {
  const shared = { class: classes("btn", kind, small && "small"), autofocus };
  const content = [icon && h(Icon, { name: icon }), h("span", null, children)];
  return href && !disabled
    ? h("a", { ...shared, href, onClick }, content)
    : h("button", { ...shared, ...pressable(disabled, onClick), type: submit ? "submit" : "button", value }, content);
}

/** @param {{ icon: IconName, label: string, onClick: () => unknown, disabled?: boolean, pressed?: boolean, kind?: "soft" }} props */
export function IconButton({ icon, label, onClick, disabled, pressed, kind }) {
  const naming = { "aria-label": label, title: label, "aria-pressed": pressed };
  return h(
    "button",
    { type: "button", class: classes("btn square", kind ?? "quiet"), ...naming, ...pressable(disabled, onClick) },
    h(Icon, { name: icon }),
  );
}

/** @param {boolean | undefined} disabled @param {((event: MouseEvent) => unknown) | undefined} onClick */
const pressable = (disabled, onClick) =>
  disabled ? { "aria-disabled": true, onClick: (/** @type {Event} */ event) => event.preventDefault() } : { onClick };

/** @type {(event: Event) => HTMLInputElement} */
const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @param {{ accept?: string, multiple?: boolean, folder?: boolean, kind?: "primary", onFiles: (files: File[]) => unknown, children?: ComponentChildren }} props */
export function FileButton({ accept, multiple, folder, kind, onFiles, children }) {
  const onChange = (/** @type {Event} */ event) => {
    const files = [...(inputOf(event).files ?? [])];
    // Otherwise the same file could not be chosen again once it is fixed.
    inputOf(event).value = "";
    if (files.length > 0) onFiles(files);
  };
  return h(
    "label",
    { class: classes("btn", kind) },
    h(Icon, { name: "upload" }),
    children,
    h("input", { type: "file", class: "sr-only", accept, multiple, webkitdirectory: folder, onChange }),
  );
}

/** @param {{ id: string, label: string, hideLabel?: boolean, class?: string, children?: ComponentChildren }} props */
function Field({ id, label, hideLabel, class: more, children }) {
  return h(
    "div",
    { class: classes("field", more) },
    h("label", { for: id, class: hideLabel ? "sr-only" : undefined }, label),
    children,
  );
}

/**
 * What is typed stays until `value` changes, so `onChange` alone is enough. With `rows` it takes several lines.
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.value
 * @param {(text: string) => unknown} [props.onInput] At each key.
 * @param {(text: string) => unknown} [props.onChange] At Enter, or on leaving it.
 * @param {"text" | "search" | "date" | "number"} [props.type]
 * @param {string} [props.placeholder]
 * @param {number} [props.rows]
 * @param {number} [props.maxLength]
 * @param {boolean} [props.hideLabel]
 * @param {boolean} [props.readOnly]
 * @param {boolean} [props.autofocus]
 * @param {"numeric"} [props.inputMode]
 */
export function TextField({ label, value, onInput, onChange, hideLabel, ...attributes }) {
  const id = useId();
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  return h(
    Field,
    { id, label, hideLabel },
    h(attributes.rows ? "textarea" : "input", {
      id,
      autocomplete: "off",
      ...attributes,
      value: draft,
      onInput: (/** @type {Event} */ event) => (setDraft(inputOf(event).value), onInput?.(inputOf(event).value)),
      onChange: (/** @type {Event} */ event) => onChange?.(inputOf(event).value),
    }),
  );
}

/** @param {{ label: string, value: boolean, onChange: (value: boolean) => unknown }} props */
export function Toggle({ label, value, onChange }) {
  const redraw = useRedraw();
  const toggle = () => (onChange(!value), redraw());
  return h(
    "label",
    { class: "switch" },
    h("input", { type: "checkbox", role: "switch", checked: value, onChange: toggle }),
    h("span", null, label),
  );
}

/** A native control changes by itself, so it must be drawn again even if its owner refuses the change. */
function useRedraw() {
  const [, set] = useState({});
  return () => set({});
}

/** @template T @param {Choice<T>} props */
export function Segmented({ label, options, value, onChange, hideLabel }) {
  const [name, redraw] = [useId(), useRedraw()];
  const choice = (/** @type {Option<T>} */ option) =>
    h(
      "label",
      null,
      h("input", {
        type: "radio",
        name,
        checked: option.value === value,
        onChange: () => (onChange(option.value), redraw()),
      }),
      h("span", null, option.label),
    );
  return h(
    "fieldset",
    { class: "segmented" },
    h("legend", { class: hideLabel ? "sr-only" : undefined }, label),
    options.map(choice),
  );
}

/** @template T @param {Choice<T>} props */
export function Select({ label, options, value, onChange, hideLabel }) {
  const [id, redraw] = [useId(), useRedraw()];
  const choose = (/** @type {Event} */ { currentTarget }) => {
    onChange(options[/** @type {HTMLSelectElement} */ (currentTarget).selectedIndex].value);
    redraw();
  };
  const shown = options.find((option) => option.value === value) ?? options[0];
  return h(
    Field,
    { id, label, hideLabel },
    h(
      "select",
      { id, value: String(shown?.value ?? ""), onChange: choose },
      options.map((option) => h("option", { value: String(option.value ?? "") }, option.label)),
    ),
  );
}

/** @template T @param {Choice<T>} props */
export function Tabs({ label, options, value, onChange }) {
  /** @param {Option<T>} option @param {number} index */
  function tab(option, index) {
    const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const next = (to + options.length) % options.length;
      inputOf(event).parentElement?.querySelectorAll("button")[next].focus();
      onChange(options[next].value);
    };
    const onClick = (/** @type {MouseEvent} */ event) => {
      // After a click, the arrow keys should step through the moves and not through the tabs.
      if (event.detail > 0) inputOf(event).blur();
      onChange(option.value);
    };
    const chosen = option.value === value;
    return h(
      "button",
      { type: "button", role: "tab", "aria-selected": chosen, tabIndex: chosen ? 0 : -1, onClick, onKeyDown },
      option.label,
    );
  }
  return h("div", { class: "tabs", role: "tablist", "aria-label": label }, options.map(tab));
}

/**
 * The value on show follows a drag, and `onChange` fires when it ends.
 * @param {{ label: string, min: number, max: number, step: number, value: number, format?: (value: number) => string, onChange: (value: number) => unknown }} props
 */
export function Slider({ label, min, max, step, value, format = String, onChange }) {
  const id = useId();
  const [dragged, setDragged] = useState(/** @type {number | null} */ (null));
  const shown = dragged ?? value;
  const place = Number.isNaN(shown) ? (min + max) / 2 : shown;
  return h(
    Field,
    { id, label, class: "slider" },
    h("span", { class: "value", "aria-hidden": true }, format(shown)),
    h("input", {
      id,
      type: "range",
      min,
      max,
      step,
      value: place,
      "aria-valuetext": format(shown),
      style: { "--value": (place - min) / (max - min || 1) },
      onInput: (/** @type {Event} */ event) => setDragged(inputOf(event).valueAsNumber),
      onChange: (/** @type {Event} */ event) => (onChange(inputOf(event).valueAsNumber), setDragged(null)),
    }),
  );
}

/**
 * Its children are drawn only while it is open. It opens or closes whenever `open` changes.
 * @param {{ title: string, open?: boolean, value?: string | null, children?: ComponentChildren }} props `value` is shown beside the title.
 */
export function Fold({ title, open = false, value, children }) {
  const [shown, setShown] = useState(open);
  useLayoutEffect(() => setShown(open), [open]);
  const onClick = (/** @type {Event} */ event) => (event.preventDefault(), setShown(!shown));
  return h(
    "details",
    { class: "fold", open: shown },
    h("summary", { "data-value": value, onClick }, title),
    shown && h("div", { class: "stack" }, children),
  );
}

/** @param {{ label: string, value?: number }} props `value` is from 0 to 1, if it is known. */
export const Progress = ({ label, value }) =>
  h("progress", { "aria-label": label, ...(value === undefined ? { key: "unknown" } : { value }) });

/** @param {{ children?: ComponentChildren }} props Nothing is drawn for no text. */
export const ErrorText = ({ children }) => (children ? h("p", { class: "error", role: "alert" }, children) : null);
