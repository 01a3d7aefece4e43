import { Database } from "./database.js";
import { askToKeep, installOffer, isWorthKeeping } from "./keeping.js";
import { UPGRADES } from "./schema.js";
import { Stores } from "./stores.js";

/**
 * @param {string} owner The site's id. It begins every key and names the database, so two owners share nothing.
 * @param {(message: string) => void} report Is told of each fault once.
 * @returns {Stores} In the browser's storage, and in touch with the site's other tabs.
 */
export function openStorage(owner, report) {
  const tabs = openChannel(owner);
  const database = new Database(`${owner}#own`, UPGRADES);
  const storage = new Stores({
    owner,
    database,
    localArea: () => localStorage,
    tabArea: () => sessionStorage,
    report,
    tellOtherTabs: (topic) => tabs?.postMessage(topic),
  });
  tabs?.addEventListener("message", ({ data }) => storage.hear(data));
  addEventListener("pagehide", () =>
    database.suspend(new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }))),
  );
  addEventListener("storage", () => storage.hear("local"));

  installOffer.listen();
  const watching = /** @type {const} */ (["games", "drills", "studies"]).map((topic) =>
    storage.subscribe(topic, async () => {
      if (!(await isWorthKeeping(storage))) return;
      for (const stop of watching) stop();
      askToKeep();
    }),
  );
  return storage;
}

/** @param {string} name Firefox refuses a channel where it blocks storage. */
function openChannel(name) {
  try {
    return new BroadcastChannel(name);
  } catch {
    return null;
  }
}
