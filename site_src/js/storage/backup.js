// One file with all that the page stores. See docs/storage.md for the format.

/** @import { Entry } from "./journal.js" */
/** @import { SiteStorage } from "./local.js" */
/** @import { Profiles } from "./profiles.js" */
/** @import { Tables } from "./schema.js" */
/** @import { Stores } from "./stores.js" */
import { counted } from "../runtime/counting.js";
import { messageOf } from "../runtime/errors.js";
import { bar, isDrill, restoreDrills } from "./drills.js";
import { formatOf, kindOf, migrated } from "./formats.js";
import { restoreGames } from "./games.js";
import { newId } from "./ids.js";
import { DEVICE_KEYS, FIRST, isProfileId, isSameName, nameIn } from "./profiles.js";
import { mergeReview } from "./reviews.js";
import { fileEdit, storedEdit } from "./studies.js";

/**
 * @typedef {object} Players Other people's games, which have a database of their own.
 * @property {() => Promise<Blob>} backup A JSON list.
 * @property {(player: unknown) => Promise<number>} restore Adds all of one or rejects, and counts the new games.
 */

/** @typedef {"people" | "games" | "reviews" | "drills" | "studies" | "playersGames"} Part */
/** @typedef {{ id: string, records: Record<string, any> }} Person */
/** @typedef {{ added: Record<Part, number>, faults: string[] }} Restored Each fault says what was not kept, and why. */

const KIND = "chess-gpt backup";
const FORMAT = 2;
const MAX_MB = 500;
/** These speak of one browser, and not of the player. */
const LEFT_OUT = [...DEVICE_KEYS, "current", "screen"];
/** @type {Record<string, string>} */
const NOUNS = { game: "game", output: "model output", review: "review", study: "study", practice: "drill" };

/**
 * @param {Stores} storage
 * @param {Players} players
 * @returns {Promise<{ file: Blob, faults: string[] }>} Of everyone here, with what can be read even if a database cannot.
 */
export async function writeBackup({ profiles }, players) {
  /** @type {string[]} */
  const faults = [];
  /** @type {(what: string) => (error: unknown) => undefined} */
  const lacking = (what) => (error) => void faults.push(`It lacks ${what}. ${messageOf(error)}`);
  /** @type {BlobPart[]} */
  const parts = [`{"kind":"${KIND}","format":${FORMAT},"people":[`];
  for (const [index, { id, name }] of profiles.list().entries()) {
    const records = await recordsOf(
      profiles.storesOf(id),
      lacking(`what earlier visits stored${name ? ` for ${name}` : ""}`),
    );
    parts.push(`${index ? "," : ""}{"id":"${id}","records":{`, records, "}}");
  }
  const theirs = (await players.backup().catch(lacking("the players"))) ?? "[]";
  const file = new Blob([...parts, '],"players":', theirs, "}"]);
  if (file.size > MAX_MB * 1e6)
    faults.push(`It is over the ${MAX_MB} MB that a restore takes. Delete a player or two.`);
  return { file, faults };
}

/** @type {(storage: Stores, onFault: (error: unknown) => undefined) => Promise<Blob>} As the members of a JSON object. */
async function recordsOf({ journal, local }, onFault) {
  const records = new Map(await journal.transact("readonly", filedRecords).catch(onFault));
  for (const key of local.keys("").filter((key) => !LEFT_OUT.includes(kindOf(key)))) {
    const [filed, value] = [records.get(key), local.read(key)];
    if (value !== null) records.set(key, filed && key.startsWith("mistakes") ? filed.concat(value) : value);
  }
  return new Blob(
    [...records].map(
      ([key, value], index) =>
        `${index ? "," : ""}${JSON.stringify(key)}:${JSON.stringify({ format: formatOf(key), value })}`,
    ),
  );
}

/** @type {(tables: Tables) => Promise<Entry[]>} */
async function filedRecords(tables) {
  const { games, outputs, reviews, drills, deletedDrills, studyRows } = tables;
  const outputIds = await outputs.getAllKeys();
  const edits = await Promise.all((await studyRows.getAllKeys()).map((id) => storedEdit(tables, id)));
  return /** @type {Entry[]} */ ([
    ...(await games.getAll()).map((saved) => [`game:${saved.id}`, saved]),
    ...(await outputs.getAll()).map((output, index) => [`output:${outputIds[index]}`, output]),
    ...(await reviews.getAll()).map((review, index) => [`review:${index}`, review]),
    ...edits.map((edit) => [`study:${edit?.study.id}`, edit]),
    ["mistakes", (await drills.getAll()).map(({ drill }) => drill).reverse()],
    ["mistakesDeleted", await deletedDrills.getAllKeys()],
  ]);
}

/**
 * Adds a backup to what is here, and replaces nothing.
 * @param {File} file
 * @param {Stores} storage
 * @param {Players} players
 * @returns {Promise<Restored>} Rejects, having changed nothing, if the file cannot be read.
 */
export async function restoreBackup(file, { profiles }, players) {
  const backup = await readBackup(file);
  /** @type {Restored} */
  const restored = { added: { people: 0, games: 0, reviews: 0, drills: 0, studies: 0, playersGames: 0 }, faults: [] };
  const { added, faults } = restored;
  for (const { id, records } of backup.people) {
    const name = nameIn(records.settings?.value);
    try {
      const known = samePerson({ id, name }, profiles, backup.people.length === 1);
      const owner = known ?? profiles.add(name, profiles.ids.includes(id) ? undefined : id);
      if (!known) added.people++;
      await restoreRecords(records, profiles.storesOf(owner), restored);
    } catch (error) {
      faults.push(`What ${name ?? "one person"} stored could not be kept. ${messageOf(error)}`);
    }
  }
  for (const player of backup.players) {
    try {
      added.playersGames += await players.restore(player);
    } catch (error) {
      faults.push(`The player ${player?.name ?? "with no name"} could not be kept. ${messageOf(error)}`);
    }
  }
  return restored;
}

/**
 * Every browser has a first person, so that id alone says nothing. People with two different names are never joined by it.
 * @param {import("./profiles.js").Profile} saved
 * @param {Profiles} profiles
 * @param {boolean} alone Whether the backup holds nobody else.
 * @returns {string | undefined} Their id here.
 */
function samePerson({ id, name }, profiles, alone) {
  const here = profiles.list();
  const likeliest = alone ? profiles.currentId : id;
  return (
    here.find((other) => other.id === id && (id !== FIRST || isSameName(other.name, name))) ??
    here.find((other) => isSameName(other.name, name)) ??
    here.find((other) => other.id === likeliest && !(other.name && name))
  )?.id;
}

/** @type {(records: Person["records"], storage: Stores, restored: Restored) => Promise<void>} It adds to `restored`. */
async function restoreRecords(records, storage, { added, faults }) {
  const { byKind, small, faults: damage } = sorted(records, storage);
  faults.push(...damage);
  for (const { part, what, restore } of restorers(byKind)) {
    try {
      added[part] += await storage.journal.transact("readwrite", restore);
    } catch (error) {
      faults.push(`Its ${what} could not be kept. ${messageOf(error)}`);
    }
  }
  const kept = small.map(([key, value]) => restoreSmall(storage.local, key, value));
  if (kept.includes(false))
    faults.push(
      "Its settings, puzzle counts or Python code last only for this visit: the browser would not store them.",
    );
  for (const topic of /** @type {const} */ (["games", "results", "drills", "studies", "local"]))
    storage.announce(topic);
}

/**
 * @param {File} file
 * @returns {Promise<{ people: Person[], players: any[] }>}
 */
async function readBackup(file) {
  if (file.size > MAX_MB * 1e6) throw new Error(`${file.name} is over the limit of ${MAX_MB} MB.`);
  const backup = await new Response(file).json().catch(() => null);
  if (backup?.kind !== KIND) throw new Error(`${file.name} is not a backup made by this page, or it is cut short.`);
  /** @type {any[]} */
  const people = backup.format === 1 ? [{ id: FIRST, records: backup.records }] : [backup.people].flat();
  const isNewer = (/** @type {Entry} */ [key, record]) => record?.format > formatOf(key);
  if (backup.format > FORMAT || people.some((person) => Object.entries(person?.records ?? {}).some(isNewer)))
    throw new Error(`${file.name} was made by a newer version of this page. Reload to update it.`);
  if (
    !people.every((person) => isProfileId(person?.id) && person.records instanceof Object) ||
    !Array.isArray(backup.players)
  )
    throw new Error(`${file.name} is damaged, so nothing was restored.`);
  return { people, players: backup.players };
}

/**
 * Migrates the records, and parts the database's from localStorage's and from the damaged.
 * @param {Record<string, any>} records
 * @param {Stores} storage
 */
function sorted(records, { journal: { filings } }) {
  /** @type {Map<string, Entry[]>} */
  const byKind = new Map(Object.keys(filings).map((kind) => [kind, []]));
  /** @type {Entry[]} */
  const small = [];
  /** @type {Map<string, number>} */
  const damaged = new Map();
  const drop = (/** @type {string} */ noun) => damaged.set(noun, (damaged.get(noun) ?? 0) + 1);
  for (const [key, record] of Object.entries(records)) {
    const [kind, value] = [kindOf(key), record && migrated(key, record)];
    const entries = byKind.get(kind);
    if (LEFT_OUT.includes(kind)) continue;
    if (entries ? !filings[kind].isWhole(value) : value == null) drop((entries && NOUNS[kind]) ?? "other record");
    else if (kind !== "mistakes") (entries ?? small).push([key, value]);
    else entries?.push([key, value.filter((/** @type {unknown} */ drill) => isDrill(drill) || !drop("drill"))]);
  }
  const faults = [...damaged].map(([noun, count]) => `Damaged, and left out: ${counted(count, noun)}.`);
  return { byKind, small, faults };
}

/**
 * @param {Map<string, Entry[]>} byKind
 * @returns {{ part: Part, what: string, restore: (tables: Tables) => Promise<number> }[]} For each part that is there,
 *   with what can least be made again first, in case room runs out.
 */
function restorers(byKind) {
  const valuesOf = (/** @type {string} */ kind) => (byKind.get(kind) ?? []).map(([, value]) => value);
  const outputs = new Map(byKind.get("output"));
  const [edits, drills, games, reviews] = ["study", "mistakes", "game", "review"].map((kind) => valuesOf(kind).flat());
  const deleted = valuesOf("mistakesDeleted").flat();
  /** @type {ReturnType<typeof restorers>} */
  const parts = [];
  /** @type {(part: Part, count: number, noun: string, restore: (tables: Tables) => Promise<number>) => unknown} */
  const add = (part, count, noun, restore) => parts.push({ part, what: counted(count, noun), restore });
  if (edits.length > 0)
    add("studies", edits.length, "study", async (tables) => {
      let added = 0;
      for (const edit of edits) if (await fileEdit(tables, edit)) added++;
      return added;
    });
  if (drills.length + deleted.length > 0)
    add("drills", drills.length, "drill", async (tables) => {
      await bar(tables, deleted);
      const added = await restoreDrills(tables, drills);
      return added + (await restoreDrills(tables, valuesOf("practice").reverse()));
    });
  if (games.length > 0)
    add("games", games.length, "game", (tables) =>
      restoreGames(
        tables,
        games.map((saved) => ({ saved, outputs: outputs.get(`output:${saved.id}`) ?? null })),
      ),
    );
  if (reviews.length > 0)
    add("reviews", reviews.length, "review", async (tables) => {
      const fresh = await Promise.all(reviews.map((review) => mergeReview(tables, review)));
      return fresh.filter(Boolean).length;
    });
  return parts;
}

/** @param {any} item */
const identityOf = (item) => item?.code ?? JSON.stringify(item);

/** @type {(item: any) => unknown} A Python draft may have been edited since, and two with one id would be deleted together. */
const withOwnId = (item) => (item?.id ? { ...item, id: newId() } : item);

/**
 * A list or a set of settings gains what it lacks.
 * @type {(local: SiteStorage, key: string, saved: any) => boolean} False if the browser would not store it.
 */
function restoreSmall(local, key, saved) {
  const here = local.read(key);
  if (here === null) return local.write(key, saved);
  if (typeof here !== "object" || typeof saved !== "object") return true;
  if (!Array.isArray(here) || !Array.isArray(saved)) return local.write(key, { ...saved, ...here });
  const known = new Set(here.map(identityOf));
  return local.write(key, [...here, ...saved.filter((item) => !known.has(identityOf(item))).map(withOwnId)]);
}
