// Browsers erase a site's storage when they are short of room, and Safari after seven days without a visit.

/** @import { Stores } from "./stores.js" */

/** @param {Stores} storage Whether it holds a finished game, a drill or a study. */
export async function isWorthKeeping({ games, journal }) {
  if ((await games.list({ limit: 10 })).some(({ outcome }) => outcome)) return true;
  const found = await journal.read(
    async ({ drills, studyRows }) => (await drills.openKeyCursor()) ?? studyRows.openKeyCursor(),
  );
  return Boolean(found);
}

/** @type {Promise<boolean> | undefined} */
let answer;

/**
 * Asks once in a visit. Firefox passes the question on to the player, so wait until there is something to lose.
 * @returns {Promise<boolean>} Whether the browser promises to keep what is stored.
 */
export const askToKeep = () => (answer ??= navigator.storage?.persist?.().catch(() => false) ?? Promise.resolve(false));

/** @typedef {Event & { prompt: () => Promise<unknown> }} InstallEvent */
/** @type {InstallEvent | null} */
let offered = null;

/** Chrome and Edge offer their question about installing once, as the page loads, and it can be put only once. */
export const installOffer = {
  listen: () => addEventListener("beforeinstallprompt", (event) => (offered = /** @type {InstallEvent} */ (event))),
  take() {
    const offer = offered;
    offered = null;
    return offer;
  },
};
