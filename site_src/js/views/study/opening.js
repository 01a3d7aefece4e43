// From an address, or from PGN, to a study that is open and saves itself.

/** @import { App } from "../../app.js" */
/** @import { Tree } from "../../study/reading.js" */
/** @import { Study } from "../../study/record.js" */
/** @import { Params } from "../router.js" */
import { parseFen } from "../../rules/fen.js";
import { START_FEN } from "../../rules/position.js";
import { fingerprint } from "../../runtime/fingerprint.js";
import { Editor } from "../../study/editor.js";
import { gameOfTree, treeOfGame } from "../../study/games.js";
import { emptyTree, exportPgn, makeStudy } from "../../study/record.js";
import { countMoves, lineAfter, mainPath, makeTurns, parsePath, withMoves } from "../../study/tree.js";
import { writePgn } from "../../study/writing.js";
import { readTrees } from "../importing.js";
import { go, route, setParams } from "../router.js";

const SOURCES = ["id", "game", "pgn", "fen", "moves"];

/** @type {Editor | null} The latest, so that undo outlasts a visit to another screen. */
let latest = null;

/** @type {(params: Params) => string} What an address shows, apart from the place in it. Empty for the list of studies. */
export const sourceOf = (params) =>
  SOURCES.flatMap((name) => (params[name] ? `${name}=${params[name]}` : [])).join("&");

/** @type {(line: import("../../review/engine.js").Line) => Params} As other screens' addresses take it. */
export const paramsOfLine = ({ startFen, plies }) => ({
  fen: startFen === START_FEN ? "" : startFen,
  moves: plies.map(({ san }) => san).join(" "),
});

/** @type {(editor: Editor) => Params} The place in view, for the address. */
export function placeOf({ state: { index, path }, chapter }) {
  return { chapter: index > 0 ? chapter.id : "", ply: String(path.length), turns: makeTurns(path) };
}

/** @type {(editor: Editor, params: Params) => Promise<void>} A game or a line opens at its end, and a study at its start. */
export async function goToPlace(editor, { id, chapter, ply, turns }) {
  const index = Math.max(
    0,
    editor.state.study.chapters.findIndex(({ id }) => id === chapter),
  );
  if (index !== editor.state.index) await editor.select(index);
  const { root } = editor.state.tree;
  editor.goTo(/^\d+$/.test(ply) ? parsePath(root, Number(ply), turns) : mainPath(id ? 0 : lineAfter(root).length));
}

/** @type {(app: App, id: string) => Promise<Tree>} */
async function playedTree(app, id) {
  const game = await playedGame(app, id);
  if (!game) throw new Error("That game is not stored in this browser. It may have been deleted.");
  return treeOfGame(game, app.state.settings.name);
}

/** @type {(app: App, id: string) => Promise<import("../../game/types.js").Game | null>} */
export const playedGame = async (app, id) => (id === app.state.game.id ? app.state.game : app.archive.read(id));

/** @type {(study: Study, gameId: string) => Study} One of one chapter, as notes on that played game. */
const onGame = (study, gameId) => ({ ...study, gameId, chapters: [{ ...study.chapters[0], gameId }] });

/**
 * A game, a line or a position is stored only once something is added to it, under an id by which it is found again.
 * @type {(app: App, params: Params) => Promise<Study>}
 */
async function studyAt(app, params) {
  const { game: gameId, pgn, fen = START_FEN, moves = "" } = params;
  const id = params.id ?? (gameId ? `game-${gameId}` : `line-${fingerprint(sourceOf(params))}`);
  const stored = await app.storage.studies.read(id);
  if (stored) return /** @type {Study} */ (stored);
  if (params.id) throw new Error("That study is not stored in this browser. To move a study, export it as PGN.");
  if (pgn) return makeStudy(await readTrees(app, [pgn]), id);
  if (gameId) return onGame(makeStudy([await playedTree(app, gameId)], id), gameId);
  const { tags, root } = emptyTree(parseFen(fen).fen());
  return makeStudy([{ tags, root: withMoves({ root, path: [] }, moves.split(/\s+/).filter(Boolean)).root }], id);
}

/** @type {(app: App, params: Params) => Promise<Editor>} */
export async function openAddress(app, params) {
  const study = await studyAt(app, params);
  /** @param {Study} edited */
  async function save(edited) {
    const { id, name } = await app.storage.studies.save(edited);
    if (id === edited.id || editor.state.study.id !== edited.id) return;
    editor.continueAs({ id, name });
    app.notify(`Another tab changed this study too, so yours goes on as "${name}".`);
    await app.storage.studies.save(editor.state.study);
    if (route.peek().screen === "study" && latest === editor)
      setParams({ ...Object.fromEntries(SOURCES.map((source) => [source, null])), id });
  }
  const unchanged = latest && JSON.stringify(latest.state.study) === JSON.stringify(study) ? latest : null;
  const editor = (latest = unchanged ?? (await Editor.open(study, params.chapter, save)));
  await goToPlace(editor, params);
  if (params.played) await addPlayed(app, editor, params.played);
  return editor;
}

/** @type {(app: App, editor: Editor, gameId: string) => Promise<void>} A game that was played on from the study. */
async function addPlayed(app, editor, gameId) {
  const index = editor.state.study.chapters.findIndex((chapter) => chapter.gameId === gameId);
  if (index < 0) editor.addChapters([await playedTree(app, gameId)], gameId);
  else await editor.select(index);
  editor.step("end");
}

/**
 * Stores a new study and shows it. Neither a game that was played here nor an unchanged earlier import is stored twice.
 * @param {App} app
 * @param {readonly string[]} texts
 * @returns {Promise<string>} Its PGN, as the page would export it.
 */
export async function importStudy(app, texts) {
  if (texts.some((text) => typeof text !== "string")) throw new TypeError("openStudy takes PGN, as a string.");
  const trees = await readTrees(app, texts);
  const made = makeStudy(trees);
  const [pgn, { length }] = [exportPgn(made), lineAfter(trees[0].root)];
  const single = trees.length === 1 && length > 0;
  const gameId = single ? await app.archive.find(gameOfTree(trees[0]), app.state.settings.name) : undefined;
  if (gameId && writePgn(await playedTree(app, gameId)) === pgn) {
    go("study", { game: gameId });
    return pgn;
  }
  const [study, id] = [gameId ? onGame(made, gameId) : made, `pgn-${fingerprint(pgn)}`];
  const earlier = /** @type {Study | null} */ (await app.storage.studies.read(id));
  const kept =
    earlier && exportPgn(earlier) === pgn
      ? earlier
      : await app.storage.studies.save(earlier ? study : { ...study, id });
  const plainGame = single && countMoves(trees[0].root) === length;
  go("study", { id: kept.id, ...(plainGame && { tab: "review", ply: length }) });
  return pgn;
}
