// All that one person keeps in this browser. See docs/storage.md.

/** @import { Database } from "./database.js" */
/** @import { Topic } from "./journal.js" */
/** @import { Profiles } from "./profiles.js" */
/** @import { Schema } from "./schema.js" */
import { Drills } from "./drills.js";
import { Games } from "./games.js";
import { Journal } from "./journal.js";
import { SiteStorage } from "./local.js";
import { Reviews } from "./reviews.js";
import { Studies } from "./studies.js";

export class Stores {
  /** @type {Set<{ topic: Topic, listener: () => void }>} */
  #listeners = new Set();
  #tellOtherTabs;

  /**
   * It opens nothing.
   * @param {object} parts
   * @param {string} parts.owner Begins every key.
   * @param {Profiles} parts.profiles
   * @param {Database<Schema>} parts.database
   * @param {() => Storage} parts.localArea
   * @param {() => Storage} parts.tabArea
   * @param {(message: string) => void} parts.report Is told of each fault once.
   * @param {(topic: Topic) => void} parts.tellOtherTabs
   */
  constructor({ owner, profiles, database, localArea, tabArea, report, tellOtherTabs }) {
    this.#tellOtherTabs = tellOtherTabs;
    this.profiles = profiles;
    /** The small things that everyone in this browser shares. */
    this.device = profiles.device;
    this.database = database;
    /** Settings, and other small things. */
    this.local = new SiteStorage(localArea, owner, report);
    /** What only this tab sees. A fault here costs nothing that the other does not report. */
    this.tab = new SiteStorage(tabArea, owner, () => {});
    this.journal = new Journal(database, this.local, (topic) => this.announce(topic));
    this.games = new Games(this.journal, this.local);
    this.reviews = new Reviews(this.journal);
    this.drills = new Drills(this.journal, this.local);
    this.studies = new Studies(this.journal, this.local);
    this.screens = {
      /** @type {(name: string) => any} This tab's state of a screen or, in a new tab, the latest of any. */
      read: (name) => this.tab.read(`screen:${name}`) ?? this.local.read(`screen:${name}`),
      /** @type {(name: string, state: unknown) => void} */
      write: (name, state) => [this.tab, this.local].forEach((area) => area.write(`screen:${name}`, state)),
    };
  }

  /**
   * @param {Topic} topic
   * @param {() => void} listener Called after a change, in any tab.
   * @returns {() => void} Unsubscribes.
   */
  subscribe(topic, listener) {
    const subscription = { topic, listener };
    this.#listeners.add(subscription);
    return () => this.#listeners.delete(subscription);
  }

  /** @param {Topic} topic It has been changed in this tab. */
  announce(topic) {
    this.hear(topic);
    this.#tellOtherTabs(topic);
  }

  /** @param {Topic} changed */
  hear(changed) {
    for (const { topic, listener } of [...this.#listeners]) if (topic === changed) listener();
  }
}
