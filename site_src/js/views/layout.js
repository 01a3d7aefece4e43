// The two shapes of a screen, a board with its panel or a page that scrolls, and the boxes that go in them.

/** @import { ComponentChildren } from "preact" */
/** @import { IconName } from "./icons.js" */
import { h } from "preact";
import { Icon } from "./icons.js";

/**
 * The panel is beside the board or, on a phone, under it. It scrolls, while the board and the bar stay in view.
 * @param {object} props
 * @param {ComponentChildren} props.board
 * @param {ComponentChildren} [props.above] One line, as wide as the board.
 * @param {ComponentChildren} [props.below]
 * @param {ComponentChildren} [props.beside] A thin gauge, as tall as the board.
 * @param {ComponentChildren} [props.head] Stays at the top of the panel.
 * @param {ComponentChildren} [props.bar] Stays at its foot.
 * @param {ComponentChildren} [props.children]
 */
export function BoardLayout({ board, above, below, beside, head, bar, children }) {
  const style = { "--strips": [above, below].filter(Boolean).length, "--gauges": beside ? 1 : 0 };
  return h(
    "div",
    { class: "board-layout", style },
    h(
      "div",
      { class: "board-side" },
      above && h("div", { class: "strip" }, above),
      h("div", { class: "board-row" }, beside && h("div", { class: "gauge" }, beside), board),
      below && h("div", { class: "strip" }, below),
    ),
    h(
      "div",
      { class: "panel" },
      head && h("div", { class: "panel-head" }, head),
      h("div", { class: "panel-body stack", tabIndex: 0, role: "group", "aria-label": "Panel" }, children),
      bar && h("div", { class: "panel-bar" }, bar),
    ),
  );
}

/**
 * A heading that stays above either shape.
 * @param {{ head: ComponentChildren, children?: ComponentChildren }} props
 */
export const Headed = ({ head, children }) =>
  h("div", { class: "headed" }, h("div", { class: "headed-top" }, head), h("div", { class: "headed-body" }, children));

/** @param {{ title?: string, lead?: ComponentChildren, actions?: ComponentChildren, children?: ComponentChildren }} props */
export function Page({ title, lead, actions, children }) {
  return h(
    "div",
    { class: "page stack" },
    (title || actions) &&
      h(
        "div",
        { class: "page-head" },
        h("div", null, title && h("h2", null, title), lead && h("p", { class: "muted" }, lead)),
        actions && h("div", { class: "row" }, actions),
      ),
    children,
  );
}

/** @param {{ title?: string, actions?: ComponentChildren, children?: ComponentChildren }} props */
export function Card({ title, actions, children }) {
  return h(
    "section",
    { class: "card stack" },
    (title || actions) &&
      h("div", { class: "spread" }, title && h("h3", null, title), actions && h("div", { class: "row" }, actions)),
    children,
  );
}

/** @param {{ icon?: IconName, title: string, children?: ComponentChildren }} props */
export function Empty({ icon, title, children }) {
  return h(
    "div",
    { class: "empty" },
    icon && h(Icon, { name: icon }),
    h("p", { class: "empty-title" }, title),
    children,
  );
}
