// Any position, and what one model makes of it.

/** @import { App } from "../../app.js" */
/** @import { Params } from "../router.js" */
/** @import { ScreenProps } from "../screens.js" */
import { h } from "preact";
import { useEffect } from "preact/hooks";
import { gameFromPgn } from "../../game/pgn.js";
import { fenAt, makeGame, positionAfter } from "../../game/record.js";
import { outcome } from "../../rules/outcome.js";
import { splitGames } from "../../rules/pgn.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, Fold, TextField } from "../controls.js";
import { MoveInput } from "../moves.js";
import { setParams } from "../router.js";
import { mayAnalyse } from "../unrating.js";
import { BenchView } from "./analysis.js";
import { Bench } from "./bench.js";
import { SideChooser } from "./side.js";

/** @type {Bench | undefined} */
let kept;

/**
 * @param {App} app
 * @param {Bench} bench
 * @param {Params} request A stored `game`, or a `fen` and `moves`; and a `bot`.
 */
async function takeUp(app, bench, { game: id, fen, moves, bot }) {
  const both = (/** @type {Partial<import("./bench.js").Side>} */ changes) => {
    const side = { ...bench.state.sides.w, ...changes };
    return { sides: { w: side, b: side } };
  };
  if (bot) bench.change(both({ botId: bot, level: null }));
  if (fen || moves) bench.show(makeGame({ startFen: fen, moves: moves?.split(" ").filter(Boolean) }));
  if (!id || !(await mayAnalyse(app, id))) return;
  const game = id === app.state.game.id ? app.state.game : await app.archive.read(id);
  if (!game) throw new Error("That game is not stored in this browser.");
  const seat = Object.values(game.seats).find(({ modelId }) => modelId);
  bench.show(game, { flipped: game.player === "b", ...(seat && both({ botId: seat.modelId, level: seat.elo })) });
}

/** @param {ScreenProps} props */
export function Position({ app, params }) {
  const bench = (kept ??= new Bench(app, "lab-position", "drill"));
  const { game, cursor, sides, running } = bench.state;
  /** @param {() => unknown} action */
  const attempt = async (action) => {
    try {
      await action();
    } catch (error) {
      app.notify(messageOf(error), { kind: "error" });
    }
  };
  useEffect(() => {
    setParams({ game: null, fen: null, moves: null, bot: null });
    attempt(() => takeUp(app, bench, params));
  }, [params.game, params.fen, params.moves, params.bot]);

  const isOver = outcome(positionAfter(game.startFen, game.plies.slice(0, cursor))) !== null;
  const onMove = (/** @type {string} */ uci) => bench.move(uci);
  const mine = app.state.game;
  return h(
    BenchView,
    {
      app,
      bench,
      params,
      onMove,
      action: h(
        Button,
        { kind: "primary", disabled: isOver || running !== null, onClick: () => bench.step() },
        "Let it move",
      ),
    },
    h(
      "div",
      { class: "stack lab-setup" },
      h("div", null, h(MoveInput, { fen: fenAt(game, cursor), onMove })),
      h(SideChooser, {
        app,
        label: "Model",
        levelLabel: "Level",
        side: sides.w,
        onChange: (side) => bench.change({ sides: { w: side, b: side } }),
      }),
    ),
    h(
      Fold,
      { title: "Another position" },
      h(
        "div",
        { class: "row" },
        mine.plies.length > 0 &&
          h(Button, { onClick: () => attempt(() => takeUp(app, bench, { game: mine.id })) }, "My game"),
        h(Button, { onClick: () => bench.show(makeGame({})) }, "The start"),
      ),
      h(TextField, {
        label: "A FEN, or moves",
        value: "",
        onChange: (text) => text.trim() && attempt(() => bench.show(gameFromPgn(splitGames(text)[0]))),
      }),
    ),
  );
}
