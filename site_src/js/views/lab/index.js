// The Lab screen: the models themselves. See docs/lab.md for its address.

import { h } from "preact";
import { siteConfig } from "../../config.js";
import { Tabs } from "../controls.js";
import { Headed } from "../layout.js";
import { lazy } from "../lazy.js";
import { setParams } from "../router.js";
import { Match } from "./match.js";
import { Models } from "./models.js";
import { Position } from "./position.js";

const TABS = [
  { value: "", label: "Position", View: Position },
  { value: "match", label: "Match", View: Match },
  { value: "models", label: "Models", View: Models },
  ...(siteConfig().python
    ? [{ value: "python", label: "Python", View: lazy(async () => (await import("./python/index.js")).Python) }]
    : []),
];

/** @param {import("../screens.js").ScreenProps} props */
export function Screen({ app, params }) {
  const tab = TABS.find(({ value }) => value === params.tab) ?? TABS[0];
  const onChange = (/** @type {unknown} */ value) => setParams({ tab: String(value) }, { push: true });
  const tabs = h(Tabs, { label: "Parts of the lab", options: TABS, value: tab.value, onChange });
  const head = h("div", { class: "headed-tabs" }, h("h2", null, "Lab"), tabs);
  return h(Headed, { head }, h(tab.View, { app, params }));
}
