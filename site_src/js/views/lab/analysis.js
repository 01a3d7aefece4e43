// A bench's board, with what the model to move makes of the position on it.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../../app.js" */
/** @import { Params } from "../router.js" */
/** @import { Bench } from "./bench.js" */
import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { fenAt, sideToMove, truncated } from "../../game/record.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { Board } from "../board/index.js";
import { ErrorText, Fold, Segmented } from "../controls.js";
import { BoardLayout } from "../layout.js";
import { useAsync } from "../lazy.js";
import { ModelOutput } from "../model-output.js";
import { MoveList, stepped, Stepper } from "../moves.js";
import { setParams } from "../router.js";
import { announce, spokenMove } from "../speech.js";
import { AttentionLists, heatOf } from "./attention.js";
import { Evaluation, Probabilities, probabilityArrows } from "./probabilities.js";
import { Sampling } from "./sampling.js";

const SHOWS = [
  { value: "", label: "Moves" },
  { value: "attention", label: "Attention" },
  { value: "output", label: "Model output" },
];

/**
 * @param {App} app
 * @param {Bench} bench
 * @returns The last answer stays until the next comes, so that the panel does not jump.
 */
function useAnalysis(app, bench) {
  const game = truncated(bench.seated(), bench.state.cursor);
  const bot = bench.botOf(sideToMove(game));
  const { value, error, loading } = useAsync(
    async (signal) => {
      const model = await app.models.load(bot);
      if (!model.analyse)
        return { why: `${bot.name} answers token by token only, so there are no whole-move probabilities to show.` };
      const ctx = app.models.context(game, game.plies, { signal });
      if (ctx.legalMoves.length === 0) return { why: "The game is over. Step back to see what the model expected." };
      const { moves, ...rest } = await model.analyse(ctx);
      return { game, bot, analysis: { ...rest, moves: moves.toSorted((a, b) => b.probability - a.probability) } };
    },
    [bot, game.startFen, game.plies.at(-1), JSON.stringify(game.seats)],
  );
  const latest = useRef(value);
  if (!loading) latest.current = value;
  return { answer: latest.current, error, isCurrent: !loading };
}

/**
 * @param {object} props
 * @param {App} props.app
 * @param {Bench} props.bench
 * @param {Params} props.params
 * @param {(uci: string) => unknown} [props.onMove] Without it, only the models move.
 * @param {boolean} [props.idle] Whether there is nothing to analyse yet.
 * @param {ComponentChildren} props.action For the bar.
 * @param {ComponentChildren} [props.lead] At the top of the panel.
 * @param {ComponentChildren} [props.children] At its end.
 */
export function BenchView({ app, bench, params, onMove, idle, action, lead, children }) {
  const { game, cursor, flipped, failure } = bench.state;
  const show = SHOWS.find(({ value }) => value === params.show)?.value ?? "";
  const { answer, error, isCurrent } = useAnalysis(app, bench);
  const { analysis, game: analysed, bot, why } = answer ?? {};
  const last = game.plies[cursor - 1];
  useEffect(() => void (last && announce(spokenMove(last.san))), [last]);
  // Nothing here may take the processor from a game in Play.
  useEffect(() => () => bench.stop(), [bench]);

  const squares = isCurrent && !idle && show === "attention" && analysis?.attention?.squares;
  const board = h(Board, {
    fen: fenAt(game, cursor),
    orientation: flipped ? "b" : "w",
    lastMove: last?.uci,
    movable: onMove && "both",
    onMove,
    arrows: isCurrent && analysis && !idle && show === "" ? probabilityArrows(analysis.moves) : [],
    heat: squares ? heatOf(squares) : null,
  });
  const bar = h(
    Stepper,
    {
      canBack: cursor > 0,
      canForward: cursor < game.plies.length,
      onStep: (step) => bench.change({ cursor: stepped(step, bench.state.cursor, game.plies.length) }),
      onFlip: () => bench.change({ flipped: !flipped }),
    },
    action,
  );

  function findings() {
    if (show === "output") return h(ModelOutput, { game, ply: cursor });
    if (error) return h(ErrorText, null, `The analysis failed. ${messageOf(error)}`);
    if (!analysis || !analysed || !bot)
      return h("p", { class: "muted", role: "status" }, why ?? "The model is loading…");
    if (show === "attention")
      return analysis.attention
        ? h(AttentionLists, { attention: analysis.attention, game: analysed })
        : h("p", { class: "muted" }, `${bot.name} does not say where it looks.`);
    const turn = sideToMove(analysed);
    return [
      h(Probabilities, {
        caption: `What ${bot.name} expects of ${COLOR_NAMES[turn]}`,
        moves: analysis.moves,
        played: game.plies[analysed.plies.length]?.uci,
        onMove: onMove && ((/** @type {string} */ uci) => isCurrent && onMove(uci)),
      }),
      h(Evaluation, { analysis, turn }),
    ];
  }

  return h(
    BoardLayout,
    { board, bar },
    h(ErrorText, null, failure),
    lead,
    !idle &&
      h(Segmented, {
        label: "Show",
        hideLabel: true,
        options: SHOWS,
        value: show,
        onChange: (value) => setParams({ show: String(value) }),
      }),
    !idle && findings(),
    game.plies.length > 0 &&
      h(MoveList, {
        startFen: game.startFen,
        moves: game.plies,
        cursor,
        onSelect: (ply) => bench.change({ cursor: ply }),
      }),
    h("div", null, children, h(Fold, { title: "How the bot chooses" }, h(Sampling, { app }))),
  );
}
