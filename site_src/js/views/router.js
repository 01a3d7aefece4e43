// The page's addresses, "#/screen?key=value". Any other fragment is a shared link: see links.js.

import { signal } from "@preact/signals";

export const SCREEN_NAMES = /** @type {const} */ (["home", "play", "study", "learn", "players", "lab"]);

/** @typedef {(typeof SCREEN_NAMES)[number]} ScreenName */
/** @typedef {Record<string, string>} Params */
/** @typedef {Record<string, string | number | null | undefined>} LooseParams One that is null or empty is left out. */
/** @typedef {{ screen: ScreenName, params: Params }} Route */

/** Safari throws at the hundredth change of address in ten seconds. */
const MIN_REPLACE_MS = 150;

/** @type {import("@preact/signals").Signal<Route>} */
export const route = signal({ screen: "home", params: {} });

/** @type {{ timer: number, waiting: boolean } | null} */
let throttle = null;

/**
 * @param {ScreenName} screen
 * @param {LooseParams} [params]
 */
export function href(screen, params = {}) {
  const present = Object.entries(params).flatMap(([name, value]) =>
    value == null || value === "" ? [] : [[name, String(value)]],
  );
  return `#/${screen}${present.length > 0 ? `?${new URLSearchParams(present)}` : ""}`;
}

/**
 * @param {string} fragment
 * @returns {Route | null} Null unless it is an address.
 */
export function parseAddress(fragment) {
  const [whole, name, query] = /^(?:#?|#\/([^?]*?)\/?(?:\?(.*))?)$/.exec(fragment) ?? [];
  if (whole === undefined) return null;
  const screen = SCREEN_NAMES.find((known) => known === name) ?? "home";
  return { screen, params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Opens a screen, so that Back returns. A shared link is replaced, since going back to it would open it again.
 * @param {ScreenName} screen
 * @param {LooseParams} [params]
 */
export function go(screen, params) {
  const address = href(screen, params);
  flush();
  if (address === location.hash || !parseAddress(location.hash)) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  show(address);
}

/**
 * Changes the address of the open screen. It may be called as often as one likes.
 * @param {LooseParams} patch
 * @param {{ push?: boolean }} [options] With `push`, Back undoes it.
 */
export function setParams(patch, { push = false } = {}) {
  const { screen, params } = route.peek();
  if (push) return go(screen, { ...params, ...patch });
  show(href(screen, { ...params, ...patch }));
  if (throttle) throttle.waiting = true;
  else replaceAddress();
}

/** @param {(fragment: string) => void} onLink Called now or later, with a fragment that is no address. */
export function startRouter(onLink) {
  const follow = () => {
    if (throttle) throttle.waiting = false;
    if (!show(location.hash)) onLink(location.hash);
  };
  // "hashchange" comes a task later, and a screen that changed its address meanwhile would write over the new one.
  addEventListener("popstate", follow);
  addEventListener("click", flush, true);
  follow();
}

/** @param {string} fragment @returns {boolean} Whether it is an address. */
function show(fragment) {
  const [now, next] = [route.peek(), parseAddress(fragment)];
  if (next && href(next.screen, next.params) !== href(now.screen, now.params)) route.value = next;
  return next !== null;
}

function replaceAddress() {
  const { screen, params } = route.peek();
  const address = href(screen, params);
  if (address === location.hash) return;
  history.replaceState(null, "", address);
  throttle = { timer: setTimeout(flush, MIN_REPLACE_MS), waiting: false };
}

function flush() {
  const { timer, waiting } = throttle ?? {};
  clearTimeout(timer);
  throttle = null;
  if (waiting) replaceAddress();
}
