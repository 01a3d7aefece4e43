// A study that is open: the chapter and the move in view, each edit, and undo.

/** @import { Game } from "../game/types.js" */
/** @import { Shape } from "./notes.js" */
/** @import { Tree } from "./reading.js" */
/** @import { Chapter, Study } from "./record.js" */
/** @import { Node, Path, Place } from "./tree.js" */
import { signal } from "@preact/signals";

import { shapesOf, toggledNag, toggledShape, withShapes, withText } from "./notes.js";
import { readPgn } from "./reading.js";
import { FORMAT, makeChapter } from "./record.js";
import {
  changed,
  isMainLine,
  lineAfter,
  madeMainLine,
  mainPath,
  nodeAt,
  promoted,
  withMoves,
  withoutMove,
} from "./tree.js";
import { writePgn } from "./writing.js";

const MAX_UNDOS = 200;

/** @typedef {{ study: Study, index: number, tree: Tree, path: Path }} State `tree` is that of the chapter at `index`. */

/** @param {Chapter} chapter */
async function treeOf({ name, pgn }) {
  const { trees, skipped } = await readPgn(pgn);
  if (trees.length === 0) throw new Error(`The chapter "${name}" cannot be read. ${skipped[0] ?? ""}`);
  return trees[0];
}

export class Editor {
  #state;
  /** @type {State[]} */
  #undos = [];
  /** @type {State[]} */
  #redos = [];
  /** @type {string | null} Edits in a row with the same topic, such as typing, are undone together. */
  #topic = null;
  /** @type {Set<string>} The chapters whose main line may grow though they have a result, as when a score is corrected. */
  #beingEntered = new Set();
  #onEdit;

  /**
   * @param {Study} study
   * @param {string | undefined} chapterId By default, the first.
   * @param {(study: Study) => void} onEdit
   */
  static async open(study, chapterId, onEdit) {
    if (study.version !== FORMAT)
      throw new Error("This study was saved by a newer version of the site. Reload the page.");
    const index = Math.max(
      0,
      study.chapters.findIndex(({ id }) => id === chapterId),
    );
    return new Editor({ study, index, tree: await treeOf(study.chapters[index]), path: [] }, onEdit);
  }

  /**
   * @param {State} state
   * @param {(study: Study) => void} onEdit
   */
  constructor(state, onEdit) {
    this.#state = signal(state);
    this.#onEdit = onEdit;
  }

  /** Reading it in a view redraws the view when it changes. */
  get state() {
    return this.#state.value;
  }

  get chapter() {
    return this.state.study.chapters[this.state.index];
  }

  get node() {
    return nodeAt(this.state.tree.root, this.state.path);
  }

  /** What may be done now. A played game's own moves are neither deleted nor displaced. */
  get can() {
    const { path } = this.state;
    const [free, turns] = [!this.chapter.gameId, path.filter(Boolean).length];
    return {
      undo: this.#undos.length > 0,
      redo: this.#redos.length > 0,
      delete: path.length > 0 && (free || turns > 0),
      promote: turns > (free ? 0 : 1),
      makeMainLine: free && turns > 0,
    };
  }

  /** @param {Path} path */
  goTo(path) {
    this.#topic = null;
    this.#state.value = { ...this.state, path };
  }

  /** @param {"start" | "back" | "forward" | "end"} where */
  step(where) {
    const { path } = this.state;
    const ahead = lineAfter(this.node).length;
    if (where === "start" || where === "back") this.goTo(where === "back" ? path.slice(0, -1) : []);
    else this.goTo([...path, ...mainPath(Math.min(ahead, where === "end" ? Infinity : 1))]);
  }

  /** @param {1 | -1} by To the next or the previous alternative to this move. */
  sidestep(by) {
    const { tree, path } = this.state;
    if (path.length === 0) return;
    const { length } = nodeAt(tree.root, path.slice(0, -1)).children;
    this.goTo(path.with(-1, (path[path.length - 1] + by + length) % length));
  }

  /**
   * @param {readonly string[]} moves SAN or UCI. Throws the cause if one cannot be played.
   * @param {Path} [from]
   */
  play(moves, from = this.state.path) {
    const { root, tags } = this.state.tree;
    if (root.children.length === 0) this.#beingEntered.add(this.chapter.id);
    const closed = Boolean(this.chapter.gameId) || (tags.Result !== "*" && !this.#beingEntered.has(this.chapter.id));
    this.#place(withMoves({ root, path: from }, moves, { closed }));
  }

  delete() {
    if (!this.can.delete) return;
    if (isMainLine(this.state.path)) this.#beingEntered.add(this.chapter.id);
    this.#reshape(withoutMove);
  }

  promote() {
    if (this.can.promote) this.#reshape(promoted);
  }

  makeMainLine() {
    if (this.can.makeMainLine) this.#reshape(madeMainLine);
  }

  /** @type {(text: string, field?: "comments" | "startingComments") => void} */
  write(text, field = "comments") {
    this.#note((node) => ({ [field]: withText(node[field], text) }), field);
  }

  /** @param {number} nag */
  toggleGlyph(nag) {
    this.#note(({ nags }) => ({ nags: toggledNag(nags, nag) }));
  }

  /** @param {Shape} shape */
  draw(shape) {
    this.#note((node) => ({ comments: withShapes(node.comments, toggledShape(shapesOf(node), shape)) }));
  }

  clearShapes() {
    this.#note(({ comments }) => ({ comments: withShapes(comments, []) }));
  }

  undo() {
    this.#restore(this.#undos, this.#redos);
  }

  redo() {
    this.#restore(this.#redos, this.#undos);
  }

  /** @param {string} name */
  rename(name) {
    this.#edit({ study: { ...this.state.study, name } }, "name");
  }

  /** @param {string} name */
  renameChapter(name) {
    this.#edit({ study: this.#withChapter({ name }) }, "chapter");
  }

  /** @param {number} index */
  async select(index) {
    const { study } = this.state;
    const tree = await treeOf(study.chapters[index]);
    if (this.state.study !== study) return;
    this.#topic = null;
    this.#state.value = { study, index, tree, path: [] };
  }

  /**
   * @param {readonly Tree[]} trees The first is then in view.
   * @param {string} [gameId] If it is a played game.
   */
  addChapters(trees, gameId) {
    const { study } = this.state;
    const index = study.chapters.length;
    const added = trees.map((tree, place) => ({ ...makeChapter(tree, index + place), ...(gameId && { gameId }) }));
    this.#edit({ study: { ...study, chapters: [...study.chapters, ...added] }, index, tree: trees[0], path: [] });
  }

  /** The last one stays. */
  async deleteChapter() {
    const { study, index: old } = this.state;
    const [chapters, index] = [study.chapters.toSpliced(old, 1), Math.max(0, old - 1)];
    const tree = chapters.length > 0 && (await treeOf(chapters[index]));
    if (tree && this.state.study === study) this.#edit({ study: { ...study, chapters }, index, tree, path: [] });
  }

  /** @param {number} index Its new place. */
  moveChapter(index) {
    const { study, index: old } = this.state;
    const chapters = study.chapters.toSpliced(old, 1).toSpliced(index, 0, this.chapter);
    this.#edit({ study: { ...study, chapters }, index });
  }

  /**
   * Catches up with the chapter's played game, which may have gone on since, or had moves taken back.
   * @param {Pick<Game, "plies" | "outcome">} game
   */
  follow({ plies, outcome }) {
    const { tree: old, path } = this.state;
    const played = withMoves(
      { root: old.root, path: [] },
      plies.map(({ uci }) => uci),
    );
    const tree = { tags: { ...old.tags, Result: outcome?.result ?? "*" }, root: madeMainLine(played).root };
    if (tree.root === old.root && tree.tags.Result === old.tags.Result) return;
    const study = this.#withChapter({ pgn: writePgn(tree) });
    const atEnd = isMainLine(path) && this.node.children.length === 0;
    [this.#undos, this.#redos] = [[], []];
    this.#state.value = {
      ...this.state,
      study,
      tree,
      path: isMainLine(played.path) && !atEnd ? path : mainPath(plies.length),
    };
  }

  /** @param {Pick<Study, "id" | "name">} identity Of the copy that it was saved as. */
  continueAs(identity) {
    this.#state.value = { ...this.state, study: { ...this.state.study, ...identity } };
  }

  /** @param {(place: Place) => Place} change */
  #reshape(change) {
    this.#place(change({ root: this.state.tree.root, path: this.state.path }));
  }

  /** @type {(change: (node: Node) => Partial<Node>, topic?: string) => void} */
  #note(change, topic) {
    const { tree, path } = this.state;
    this.#place({ root: changed(tree.root, path, change), path }, topic);
  }

  /** @type {(place: Place, topic?: string) => void} */
  #place({ root, path }, topic) {
    if (root === this.state.tree.root) return this.goTo(path);
    const tree = { ...this.state.tree, root };
    this.#edit({ study: this.#withChapter({ pgn: writePgn(tree) }), tree, path }, topic);
  }

  /** @param {Partial<Chapter>} changes */
  #withChapter(changes) {
    const { study, index } = this.state;
    return { ...study, chapters: study.chapters.with(index, { ...this.chapter, ...changes }) };
  }

  /** @type {(changes: Partial<State>, topic?: string) => void} */
  #edit(changes, topic) {
    if (!topic || topic !== this.#topic) this.#undos = [...this.#undos.slice(1 - MAX_UNDOS), this.state];
    [this.#redos, this.#topic] = [[], topic ?? null];
    this.#state.value = { ...this.state, ...changes };
    this.#onEdit(this.state.study);
  }

  /** @type {(from: State[], to: State[]) => void} */
  #restore(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.#topic = null;
    this.#state.value = { ...state, study: { ...state.study, id: this.state.study.id } };
    this.#onEdit(this.state.study);
  }
}
