// A style's attributes as chips, each of which can be reversed or removed, and the list that more are added from.

/** @import { Attribute, StyleTable } from "../../style/table.js" */
import { Fragment, h } from "preact";
import { useRef, useState } from "preact/hooks";
import { siteConfig } from "../../config.js";
import { MAX_ATTRIBUTES } from "../../style/traits.js";
import { wordsOf } from "../../style/words.js";
import { IconButton, TextField } from "../controls.js";
import { Icon } from "../icons.js";

const KINDS = { trait: "Ways to play", opening: "Openings", player: "Players" };
const SIDES = { w: "as White", b: "as Black" };

/** @param {{ table: StyleTable, numbers: number[], onChange: (numbers: number[]) => unknown }} props */
export function StyleChips({ table, numbers, onChange }) {
  const [adding, setAdding] = useState(false);
  const adder = useRef(/** @type {HTMLButtonElement | null} */ (null));
  /** Puts `number` at `place`, where it stands in for whatever it clashes with. @param {number} number @param {number} place */
  const put = (number, place) =>
    onChange(
      [...numbers.slice(0, place), number, ...numbers.slice(place + 1)].filter((other) => !table.clash(number, other)),
    );

  /** @param {number} number @param {number} place */
  function chip(number, place) {
    const { key, kind, label, opposite } = table.attribute(number);
    const side = kind === "opening" ? siteConfig().openingSides[key] : null;
    const remove = () => (adder.current?.focus(), onChange(numbers.filter((other) => other !== number)));
    return h(
      "li",
      { class: "style-chip" },
      h("span", null, label, side && h("small", null, ` ${SIDES[side]}`)),
      opposite > 0 && h(IconButton, { icon: "flip", label: `Reverse “${label}”`, onClick: () => put(opposite, place) }),
      h(IconButton, { icon: "close", label: `Remove “${label}”`, onClick: remove }),
    );
  }

  /** @param {number} number */
  function add(number) {
    put(number, numbers.length);
    setAdding(false);
    adder.current?.focus();
  }

  const button = /** @type {const} */ ({ type: "button", class: "chip", ref: adder, "aria-expanded": adding });
  return h(
    Fragment,
    null,
    h(
      "ul",
      { class: "style-chips", "aria-label": "What it will do" },
      numbers.map(chip),
      h(
        "li",
        { key: "add" },
        h("button", { ...button, onClick: () => setAdding(!adding) }, h(Icon, { name: "plus" }), "Add from a list"),
      ),
    ),
    adding &&
      (numbers.length < MAX_ATTRIBUTES
        ? h(Choices, { attributes: table.attributes.filter(({ number }) => !numbers.includes(number)), onChoose: add })
        : h("p", { class: "muted small" }, `A style has at most ${MAX_ATTRIBUTES} parts. Remove one first.`)),
  );
}

/** @param {{ attributes: Attribute[], onChoose: (number: number) => unknown }} props */
function Choices({ attributes, onChoose }) {
  const [sought, setSought] = useState("");
  const words = wordsOf(sought);
  const found = attributes.filter(({ kind, key, label, names }) => {
    const text = [...wordsOf(kind === "trait" ? `${key} ${label}` : key), ...names].join(" ");
    return kind !== "avoid" && words.every((word) => text.includes(word));
  });
  const choice = (/** @type {Attribute} */ { number, kind, key, label }) =>
    h("button", { type: "button", class: "chip", onClick: () => onChoose(number) }, kind === "trait" ? label : key);
  const groups = Object.entries(KINDS).map(([kind, title]) => {
    const members = found.filter((attribute) => attribute.kind === kind);
    const heading = h("p", { class: "muted small" }, title);
    return members.length > 0 && h("div", { role: "group", "aria-label": title }, heading, members.map(choice));
  });
  const placeholder = "Find a way to play, an opening or a player";
  return h(
    "div",
    { class: "stack tight style-choices" },
    h(TextField, {
      label: placeholder,
      hideLabel: true,
      type: "search",
      placeholder,
      value: sought,
      onInput: setSought,
    }),
    h(
      "div",
      { class: "stack tight" },
      found.length > 0 ? groups : h("p", { class: "muted small" }, "Nothing matches."),
    ),
  );
}
