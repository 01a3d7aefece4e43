// Studies, saved as they are edited. Two tabs that change the same one each keep their own.

/** @import { Journal } from "./journal.js" */
/** @import { SiteStorage } from "./local.js" */
/** @import { Tables } from "./schema.js" */
import { newId } from "./ids.js";

/** @typedef {{ id: string, name: string, gameId?: string | null } & Record<string, any>} Study The rest is js/study/'s. */

/**
 * @typedef {object} Edit
 * @property {Study} study
 * @property {number} savedAt
 * @property {string} revision
 * @property {string} writer Names one visit in one tab.
 * @property {string} [base] The revision that the writer read.
 */

/** @typedef {Pick<Edit, "savedAt" | "revision" | "writer"> & { id: string, name: string, gameId: string | null }} StudyRow */

/** @type {(edit: Edit) => StudyRow} */
const rowOf = ({ study: { id, name, gameId = null }, savedAt, revision, writer }) => ({
  id,
  name,
  gameId,
  savedAt,
  revision,
  writer,
});

/** @type {(edit: Edit) => string} */
const copyId = ({ study, writer }) => `${study.id}-${writer}`;

/** @param {any} edit @returns {edit is Edit} */
export const isEdit = (edit) =>
  [edit?.study?.id, edit?.study?.name, edit?.revision, edit?.writer].every((text) => typeof text === "string");

export class Studies {
  #writer = newId();
  /** @type {Map<string, { base?: string, revision?: string }>} By id: what this tab last read, and last wrote. */
  #seen = new Map();
  #journal;
  #local;

  /**
   * @param {Journal} journal
   * @param {SiteStorage} local
   */
  constructor(journal, local) {
    this.#journal = journal;
    this.#local = local;
    journal.filings.study = {
      isWhole: isEdit,
      async file(tables, entries) {
        for (const [, edit] of entries) await fileEdit(tables, edit);
      },
    };
  }

  /** @returns {Promise<StudyRow[]>} The latest to be saved comes first. */
  async list() {
    const stored = (await this.#journal.read(({ studyRows }) => studyRows.getAll())) ?? [];
    const byId = new Map([...stored, ...this.#waiting().map(rowOf)].map((row) => [row.id, row]));
    return [...byId.values()].sort((a, b) => (a.revision < b.revision ? 1 : -1));
  }

  /**
   * @param {string} id
   * @returns {Promise<Study | null>}
   */
  async read(id) {
    const stored = await this.#journal.read((tables) => storedEdit(tables, id));
    const edit = this.#waiting().findLast(({ study }) => study.id === id) ?? stored;
    if (edit && edit.writer !== this.#writer) this.#seen.set(id, { base: edit.revision });
    return edit?.study ?? null;
  }

  /**
   * It is safe from a reload as soon as this returns.
   * @param {Study} study
   * @returns {Promise<{ id: string, name: string }>} Those of a copy, if another tab has changed it since it was read.
   */
  async save(study) {
    const { base, revision: before } = this.#seen.get(study.id) ?? {};
    const edit = { study, savedAt: Date.now(), revision: newId(before ?? base), writer: this.#writer, base };
    this.#journal.write(study.id, `study:${edit.revision}`, edit);
    this.#seen.set(study.id, { base, revision: edit.revision });
    await this.#journal.flush("studies");
    const copy = await this.#journal.read(({ studyRows }) => studyRows.get(copyId(edit)));
    const { id, name } = copy && copy.revision >= edit.revision ? copy : study;
    return { id, name };
  }

  /**
   * @param {readonly string[]} ids
   * @returns {Promise<() => Promise<unknown>>} Puts them back.
   */
  async remove(ids) {
    const waiting = this.#waiting().filter(({ study }) => ids.includes(study.id));
    const removed = await this.#journal.change("studies", async (tables) => {
      const edits = await Promise.all(ids.map((id) => storedEdit(tables, id)));
      await Promise.all(ids.flatMap((id) => [tables.studies.delete(id), tables.studyRows.delete(id)]));
      for (const { revision } of waiting) this.#local.remove(`study:${revision}`);
      return [...edits.flatMap((edit) => edit ?? []), ...waiting];
    });
    return () =>
      this.#journal.change("studies", async (tables) => {
        for (const edit of removed) await fileEdit(tables, edit);
      });
  }

  /** @returns {Edit[]} */
  #waiting() {
    return this.#journal.waiting("study").map(([, edit]) => edit);
  }
}

/** @type {(tables: Tables, id: string) => Promise<Edit | undefined>} */
export async function storedEdit({ studies, studyRows }, id) {
  const [study, row] = await Promise.all([studies.get(id), studyRows.get(id)]);
  return study && row && { study, savedAt: row.savedAt, revision: row.revision, writer: row.writer };
}

/**
 * An edit replaces only what its writer has seen. Otherwise it is kept as a copy.
 * @param {Tables} tables
 * @param {Edit} edit
 * @returns {Promise<boolean>} Whether anything was new.
 */
export async function fileEdit(tables, edit) {
  const { study, revision, writer, base } = edit;
  const old = await storedEdit(tables, study.id);
  if (old && old.writer !== writer && old.revision !== base) {
    if (JSON.stringify(old.study) === JSON.stringify(study)) return false;
    return fileEdit(tables, { ...edit, study: { ...study, id: copyId(edit), name: `${study.name} (copy)` } });
  }
  if (old && old.revision >= revision) return false;
  await Promise.all([tables.studies.put(study), tables.studyRows.put(rowOf(edit))]);
  return true;
}
