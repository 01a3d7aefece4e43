import { Database } from "./database.js";
import { askToKeep, installOffer, isWorthKeeping } from "./keeping.js";
import { Profiles } from "./profiles.js";
import { UPGRADES } from "./schema.js";
import { Stores } from "./stores.js";

const [localArea, tabArea] = [() => localStorage, () => sessionStorage];

/**
 * @param {string} siteId It begins every key and names the databases, so two sites share nothing.
 * @param {(message: string) => void} report Is told of each fault once.
 * @returns {Stores} The current person's.
 */
export function openStorage(siteId, report) {
  const profiles = new Profiles({ siteId, localArea, tabArea, open: (owner, all) => openStores(owner, all, report) });
  const storage = profiles.storesOf(profiles.currentId);
  // They may have been removed in another tab.
  addEventListener("storage", () =>
    profiles.ids.includes(profiles.currentId) ? storage.hear("local") : location.reload(),
  );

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

/** @type {(owner: string, profiles: Profiles, report: (message: string) => void) => Stores} In touch with the other tabs. */
function openStores(owner, profiles, report) {
  const tabs = openChannel(owner);
  const database = new Database(`${owner}#own`, UPGRADES);
  const tellOtherTabs = (/** @type {string} */ topic) => tabs?.postMessage(topic);
  const stores = new Stores({ owner, profiles, database, localArea, tabArea, report, tellOtherTabs });
  tabs?.addEventListener("message", ({ data }) => stores.hear(data));
  addEventListener("pagehide", () =>
    database.suspend(new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }))),
  );
  return stores;
}

/** @param {string} name Firefox refuses a channel where it blocks storage. */
function openChannel(name) {
  try {
    return new BroadcastChannel(name);
  } catch {
    return null;
  }
}
