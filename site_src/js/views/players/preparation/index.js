// The Prepare tab: a plan against a player, or the holes in one's own openings. The open find is in the address.

/** @import { Find } from "../../../players/preparation/finds.js" */
/** @import { Step } from "../../moves.js" */
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { fenAt, makeGame } from "../../../game/record.js";
import { prepare } from "../../../players/preparation/background.js";
import { annotate, yourColor } from "../../../players/preparation/notes.js";
import { opposite } from "../../../rules/moves.js";
import { Board } from "../../board/index.js";
import { Segmented } from "../../controls.js";
import { BoardLayout } from "../../layout.js";
import { stepped, Stepper } from "../../moves.js";
import { setParams } from "../../router.js";
import { announce, spokenMove } from "../../speech.js";
import { colorOf, COLORS, useMine } from "../sides.js";
import { FindDetail, FindHead } from "./detail.js";
import { keyOf, Plan } from "./plan.js";

/** @param {import("../player.js").TabProps} props */
export function Preparation({ app, player, params, news }) {
  const color = colorOf(player, params);
  const { mine, toggle } = useMine(app, player);
  const subject = { name: player.name, color, mine };
  const [tries, setTries] = useState(0);
  const state = useMemo(() => prepare(app, player, color), [player.summary.signature, color, tries]).state.value;
  const opened = state.finds.find((find) => keyOf(find) === params.find);
  /** @type {Find | undefined} */
  const shown = opened ?? state.finds[0];
  const note = useMemo(() => shown && annotate(shown, subject), [shown, mine]);
  const line = useMemo(() => makeGame({ moves: note ? [...note.find.line, ...note.punishment] : [] }), [note]);
  const [{ length }, errorPly] = [line.plies, shown?.line.length ?? 0];
  const ply = opened && /^\d+$/.test(params.ply ?? "") ? Math.min(Number(params.ply), length) : errorPly;

  /** @param {number} to */
  function goTo(to) {
    if (shown) setParams({ find: keyOf(shown), ply: to });
    if (to > 0) announce(spokenMove(line.plies[to - 1].san));
  }

  const beforeError = note && [
    { uci: note.instead[0], kind: /** @type {const} */ ("good") },
    { uci: note.find.line[note.ply], kind: /** @type {const} */ ("bad") },
  ];
  const afterError = note?.arrows.length ? note.arrows : note?.punishment.slice(0, 1).map((uci) => ({ uci }));
  const side = yourColor(subject);
  return h(
    BoardLayout,
    {
      board: h(Board, {
        fen: fenAt(line, ply),
        orientation: params.flip ? opposite(side) : side,
        lastMove: line.plies[ply - 1]?.uci,
        arrows: (ply === errorPly ? afterError : ply === errorPly - 1 ? beforeError : null) ?? [],
      }),
      head: opened && note && h(FindHead, { note, finds: state.finds }),
      bar: h(
        Stepper,
        {
          canBack: ply > 0,
          canForward: ply < length,
          onStep: (/** @type {Step} */ step) => goTo(stepped(step, ply, length)),
          onFlip: () => setParams({ flip: params.flip ? null : 1 }),
        },
        h(Segmented, {
          label: mine ? "Your colour" : "Their colour",
          hideLabel: true,
          options: COLORS,
          value: color,
          onChange: (value) => setParams({ color: String(value), find: null, moves: null, ply: null }),
        }),
      ),
    },
    news,
    opened && note
      ? h(FindDetail, { key: params.find, app, player, subject, note, line, ply, onSelect: goTo })
      : [h(Plan, { app, player, subject, state, onRetry: () => setTries(tries + 1) }), toggle],
  );
}
