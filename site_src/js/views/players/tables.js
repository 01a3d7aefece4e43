// How the screen writes its figures and lists.

/** @import { ComponentChildren } from "preact" */
/** @import { Estimate } from "../../players/statistics.js" */
import { h } from "preact";
import { Icon } from "../icons.js";
import { percent } from "../scores.js";

/** @param {Estimate} estimate */
export const withInterval = ({ value, low, high }) =>
  h("span", null, percent(value), h("small", null, `${percent(low).replace("%", "")}–${percent(high)}`));

/** @param {readonly string[]} headings */
export const tableHead = (headings) =>
  h(
    "thead",
    null,
    h(
      "tr",
      null,
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );

/** @param {readonly ComponentChildren[]} cells The first is the row's heading. */
export const tableRow = ([first, ...rest]) =>
  h(
    "tr",
    null,
    h("th", { scope: "row" }, first),
    rest.map((cell) => h("td", null, cell)),
  );

/** @param {readonly { title: string, detail: string, aside?: ComponentChildren, open: () => unknown }[]} items */
export const itemList = (items) =>
  h(
    "ul",
    { class: "list players-items" },
    items.map(({ title, detail, aside, open }) =>
      h(
        "li",
        null,
        h(
          "button",
          { type: "button", class: "item", onClick: open },
          h("span", null, title, h("small", null, detail)),
          aside,
          h(Icon, { name: "forward" }),
        ),
      ),
    ),
  );
