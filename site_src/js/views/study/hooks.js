// What ties an open study to the page around it: the address, the played game, the keys and the screen reader.

/** @import { App } from "../../app.js" */
/** @import { Editor } from "../../study/editor.js" */
/** @import { Params } from "../router.js" */
import { effect, untracked } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { moveNumber } from "../../game/record.js";
import { messageOf } from "../../runtime/errors.js";
import { textOf } from "../../study/notes.js";
import { isMainLine, nodeAt, NULL_MOVE } from "../../study/tree.js";
import { useAsync } from "../lazy.js";
import { go, route, setParams } from "../router.js";
import { announce, spokenMove } from "../speech.js";
import { mayAnalyse } from "../unrating.js";
import { RATINGS } from "./asking.js";
import { goToPlace, placeOf, playedGame, sourceOf } from "./opening.js";

/**
 * Keeps the place in view in the address, and follows the address when Back or a link changes it.
 * @type {(app: App, editor: Editor, params: Params) => void}
 */
export function useAddress(app, editor, params) {
  const isOwn = () => route.peek().screen === "study" && sourceOf(route.peek().params) === sourceOf(params);
  useLayoutEffect(
    () =>
      effect(() => {
        const place = placeOf(editor);
        untracked(() => isOwn() && setParams({ ...place, played: null }));
      }),
    [],
  );
  useLayoutEffect(() => {
    const now = route.peek().params;
    if (isOwn() && Object.entries(placeOf(editor)).some(([name, value]) => (now[name] ?? "") !== value))
      goToPlace(editor, now).catch((error) => app.notify(messageOf(error), { kind: "error" }));
  }, [params.chapter, params.ply, params.turns]);
}

/**
 * The played game that the chapter is notes on, if it is still stored. False if the player would keep it rated.
 * @param {App} app
 * @param {Editor} editor
 */
export function usePlayedGame(app, editor) {
  const { gameId } = editor.chapter;
  const inHand = gameId === app.state.game.id ? app.state.game : null;
  const [known, setKnown] = useState(/** @type {string | undefined} */ (undefined));
  const [game, setGame] = useState(/** @type {import("../../game/types.js").Game | null | false} */ (null));
  const { error } = useAsync(
    async (signal) => {
      if (!gameId) return;
      const allowed = await mayAnalyse(app, gameId);
      const found = allowed && (await playedGame(app, gameId));
      if (signal.aborted) return;
      if (!allowed) go("play");
      if (found && editor.chapter.gameId === gameId) editor.follow(found);
      setGame(found);
      setKnown(gameId);
    },
    [gameId, inHand?.plies, inHand?.outcome],
  );
  return { value: gameId ? game : null, error, loading: Boolean(gameId) && known !== gameId };
}

/** @param {Editor} editor */
export function useKeys(editor) {
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      const { target, key, ctrlKey, metaKey, shiftKey, defaultPrevented } = event;
      if (defaultPrevented || (target instanceof Element && target.closest("input, textarea, select, dialog"))) return;
      const { tree, path } = editor.state;
      const forks = path.length > 0 && nodeAt(tree.root, path.slice(0, -1)).children.length > 1;
      if ((ctrlKey || metaKey) && /^[yz]$/i.test(key)) editor[shiftKey || key === "y" ? "redo" : "undo"]();
      else if (forks && (key === "ArrowUp" || key === "ArrowDown")) editor.sidestep(key === "ArrowUp" ? -1 : 1);
      else return;
      event.preventDefault();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [editor]);
}

/** @param {Editor} editor Each move that comes into view is read out, with its comment. */
export function useSpeech({ state: { tree, path }, node }) {
  useEffect(() => {
    const move = node.uci === NULL_MOVE.uci ? "pass" : path.length > 0 && spokenMove(node.san);
    const where = move ? `${moveNumber(nodeAt(tree.root, path.slice(0, -1)).fen)} ${move}` : "The start";
    announce(`${where}${isMainLine(path) ? "" : ", in a variation"}. ${textOf(node.comments)}`);
  }, [path.join()]);
}

/** Whether the panel lies under the board. */
export function usePhone() {
  const [query] = useState(() => matchMedia("(max-width: 799px)"));
  const [phone, setPhone] = useState(query.matches);
  useEffect(() => {
    query.onchange = () => setPhone(query.matches);
    return () => void (query.onchange = null);
  }, []);
  return phone;
}

/** @type {(app: App) => [number, (rating: number) => void]} That of the people who are asked about. */
export function useRating({ storage, standing }) {
  const [nearest] = RATINGS.toSorted((a, b) => Math.abs(a - standing.elo) - Math.abs(b - standing.elo));
  const [rating, setRating] = useState(
    () => RATINGS.find((each) => each === storage.screens.read("study")?.rating) ?? nearest,
  );
  return [rating, (chosen) => (setRating(chosen), storage.screens.write("study", { rating: chosen }))];
}
