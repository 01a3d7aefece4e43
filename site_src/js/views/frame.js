// What is around every screen: the navigation, the settings, and whatever speaks over them.

/** @import { ComponentChildren, ComponentType } from "preact" */
/** @import { App } from "../app.js" */
/** @import { IconName } from "./icons.js" */
/** @import { ScreenName } from "./router.js" */
/** @import { ScreenProps } from "./screens.js" */
import { Fragment, h } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { siteConfig } from "../config.js";
import { Confirmation } from "./dialog.js";
import { CopyByHand } from "./download.js";
import { Icon } from "./icons.js";
import { Failure, lazy } from "./lazy.js";
import { Notices } from "./notices.js";
import { href, route, SCREEN_NAMES } from "./router.js";
import { importScreen } from "./screens.js";
import { openSettings, SettingsDialog } from "./settings-dialog.js";
import { Announcements } from "./speech.js";

/** @type {Record<ScreenName, { label: string, icon: IconName }>} */
const PLACES = {
  home: { label: "Home", icon: "home" },
  play: { label: "Play", icon: "pawn" },
  study: { label: "Study", icon: "study" },
  learn: { label: "Learn", icon: "learn" },
  players: { label: "Players", icon: "players" },
  lab: { label: "Lab", icon: "lab" },
};

const LAZY_SCREENS = Object.fromEntries(
  SCREEN_NAMES.map((name) => [name, lazy(async () => (await importScreen(name)).Screen, name)]),
);

/**
 * @param {object} props
 * @param {App} props.app
 * @param {string} props.title The site's.
 * @param {Partial<Record<ScreenName, ComponentType<ScreenProps>>>} props.screens Those that come with the page.
 */
export function Frame({ app, title, screens }) {
  const { screen, params } = route.value;
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef(screen);
  useLayoutEffect(() => {
    document.title = screen === "home" ? title : `${PLACES[screen].label} · ${title}`;
    if (shown.current !== screen) main.current?.focus({ preventScroll: true });
    shown.current = screen;
    main.current?.scrollTo(0, 0);
  }, [screen]);
  return h(
    Fragment,
    null,
    h(Rail, { app, title }),
    h(
      "main",
      { ref: main, tabIndex: -1, "aria-label": PLACES[screen].label, "data-screen": screen },
      h(Boundary, { key: screen }, h(screens[screen] ?? LAZY_SCREENS[screen], { app, params })),
    ),
    h(SettingsDialog, { app }),
    h(Confirmation, null),
    h(CopyByHand, null),
    h(Notices, null),
    h(Announcements, null),
  );
}

/** A link leads to where its screen was left, or from that screen to its top. @param {{ app: App, title: string }} props */
function Rail({ app, title }) {
  const { screen, params } = route.value;
  /** @type {{ current: Partial<Record<ScreenName, Record<string, string>>> }} */
  const left = useRef(app.storage.tab.read("addresses") ?? {});
  useLayoutEffect(() => {
    // Play's address is either a request, to be taken up once, or the list of past games.
    if (screen === "play") return;
    left.current = { ...left.current, [screen]: params };
    app.storage.tab.write("addresses", left.current);
  }, [screen, params]);
  const link = (/** @type {ScreenName} */ name) =>
    h(
      "a",
      {
        href: href(name, name === screen ? {} : left.current[name]),
        "aria-current": name === screen ? "page" : undefined,
      },
      h(Icon, { name: PLACES[name].icon }),
      h("span", null, PLACES[name].label),
    );
  return h(
    "header",
    { class: "rail" },
    h(
      "div",
      { class: "brand" },
      h("img", { src: `${siteConfig().assets}img/icon.svg`, alt: "", width: 32, height: 32 }),
      h("h1", null, title),
    ),
    h("nav", { "aria-label": "Screens" }, SCREEN_NAMES.map(link)),
    h("button", { type: "button", onClick: openSettings }, h(Icon, { name: "settings" }), h("span", null, "Settings")),
  );
}

/** A fault in one screen leaves the others in reach. @param {{ children?: ComponentChildren }} props */
function Boundary({ children }) {
  const [error] = useErrorBoundary((fault) => console.error(fault));
  return error ? h(Failure, { lead: "This screen has failed.", error }) : children;
}
