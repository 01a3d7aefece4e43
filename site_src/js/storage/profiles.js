// The people who share this browser. Each has storage of their own, and the page is open for one of them.

/** @import { Stores } from "./stores.js" */
import { newId } from "./ids.js";
import { SiteStorage } from "./local.js";

/** @typedef {{ id: string, name: string | null }} Profile Its name is the one in the person's settings. */

/** This one's keys and database are the site's own, so all that earlier releases stored is theirs. */
export const FIRST = "first";
export const MAX_PROFILES = 50;
/** The keys that belong to nobody. They lie among the first person's. */
export const DEVICE_KEYS = ["profiles", "profile", "players", "lichess-pause", "backedUp", "keepingPutOff"];

/** @type {(a: string | null, b: string | null) => boolean} */
export const isSameName = (a, b) => Boolean(a && b && a.localeCompare(b, "en", { sensitivity: "accent" }) === 0);
/** @type {(id: unknown) => boolean} */
export const isProfileId = (id) => typeof id === "string" && /^[\w-]{1,40}$/.test(id);

export class Profiles {
  /** @type {Map<string, Stores>} */
  #opened = new Map();
  #siteId;
  #tab;
  #open;

  /**
   * @param {object} parts
   * @param {string} parts.siteId
   * @param {() => Storage} parts.localArea
   * @param {() => Storage} parts.tabArea
   * @param {(owner: string, profiles: Profiles) => Stores} parts.open
   */
  constructor({ siteId, localArea, tabArea, open }) {
    this.#siteId = siteId;
    this.#open = open;
    // A fault here is one that the person's own storage reports.
    this.device = new SiteStorage(localArea, siteId, () => {});
    this.#tab = new SiteStorage(tabArea, siteId, () => {});
    const wanted = [this.#tab.read("profile"), this.device.read("profile")];
    /** Whom this page is open for: this tab's person or, in a new tab, the latest of any. */
    this.currentId = /** @type {string} */ (wanted.find((id) => this.ids.includes(id)) ?? this.ids[0]);
    this.#tab.write("profile", this.currentId);
  }

  /** @returns {string[]} At least one. */
  get ids() {
    const ids = [this.device.read("profiles")].flat().filter(isProfileId);
    return ids.length > 0 ? ids : [FIRST];
  }

  /** @returns {Profile[]} */
  list() {
    return this.ids.map((id) => ({ id, name: nameIn(this.storesOf(id).local.read("settings")) }));
  }

  /** @param {string} id */
  storesOf(id) {
    // A path cannot hold a "?", so this is no other site's name.
    const stores = this.#opened.get(id) ?? this.#open(id === FIRST ? this.#siteId : `${this.#siteId}?${id}`, this);
    this.#opened.set(id, stores);
    return stores;
  }

  /**
   * Throws the cause if they cannot be added.
   * @param {string | null} name
   * @param {string} [id] One that nobody here has.
   */
  add(name, id = newId()) {
    const before = this.list();
    if (before.some((other) => isSameName(other.name, name))) throw new Error(`${name} is already here.`);
    if (before.length >= MAX_PROFILES) throw new Error(`At most ${MAX_PROFILES} people can share a browser.`);
    const ids = before.map((profile) => profile.id);
    if (!this.storesOf(id).local.write("settings", { name }) || !this.device.write("profiles", [...ids, id])) {
      this.device.write("profiles", ids);
      throw new Error("This browser's storage is full or blocked, so nobody can be added.");
    }
    return id;
  }

  /** @param {string} id The page opens for them from its next load. */
  choose(id) {
    for (const area of [this.#tab, this.device]) area.write("profile", id);
  }

  /** @param {string} id Not the current one. All that they stored is deleted. */
  async remove(id) {
    const { local, tab, database } = this.storesOf(id);
    await database.delete();
    this.device.write(
      "profiles",
      this.ids.filter((other) => other !== id),
    );
    for (const area of [local, tab]) for (const key of area.keys("")) if (!DEVICE_KEYS.includes(key)) area.remove(key);
    this.#opened.delete(id);
  }
}

/** @type {(settings: any) => string | null} They may be damaged. */
export const nameIn = (settings) => (typeof settings?.name === "string" && settings.name) || null;
