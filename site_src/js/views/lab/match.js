// Model against model.

/** @import { Color } from "../../rules/moves.js" */
/** @import { ScreenProps } from "../screens.js" */
/** @import { Side } from "./bench.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { makePgn } from "../../game/pgn.js";
import { describeOutcome, makeGame } from "../../game/record.js";
import { levelOf } from "../../game/seats.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { Button, Fold } from "../controls.js";
import { go } from "../router.js";
import { BenchView } from "./analysis.js";
import { Bench } from "./bench.js";
import { SideChooser } from "./side.js";

/** @type {readonly Color[]} */
const COLORS = ["w", "b"];
/** @type {Bench | undefined} */
let kept;

/** @param {ScreenProps} props */
export function Match({ app, params }) {
  const bench = (kept ??= new Bench(app, "lab-match", "watch"));
  const { game, running } = bench.state;
  const [next, setNext] = useState(bench.state.sides);
  const isBegun = game.plies.length > 0 || running !== null;

  function begin() {
    /** @type {(side: Side) => Side} It no longer follows the opponent in Play. */
    const fixed = ({ botId, level, styled }) => {
      const bot = app.state.bots.find(({ id }) => id === botId) ?? app.state.bot;
      return { botId: bot.id, name: bot.name, level: levelOf({ ...app.state, bot }, level ?? undefined), styled };
    };
    bench.show(makeGame({}), { sides: { w: fixed(next.w), b: fixed(next.b) } });
    bench.playOut();
  }

  const choosers = COLORS.map((color) =>
    h(SideChooser, {
      app,
      label: COLOR_NAMES[color],
      levelLabel: `${COLOR_NAMES[color]}'s level`,
      side: next[color],
      onChange: (side) => setNext({ ...next, [color]: side }),
    }),
  );
  const [label, onClick] = running
    ? ["Pause", () => bench.stop()]
    : isBegun && !game.outcome
      ? ["Go on", () => bench.playOut()]
      : [isBegun ? "Play again" : "Watch them play", begin];
  const { seats } = bench.seated();
  const named = COLORS.map((color) => `${seats[color].name}${seats[color].elo ? ` ${seats[color].elo}` : ""}`);
  const status = game.outcome ? describeOutcome(game.outcome) : running ? null : "Paused.";
  return h(
    BenchView,
    {
      app,
      bench,
      params,
      idle: !isBegun,
      action: h(Button, { kind: "primary", value: label, onClick }, label),
      lead: isBegun
        ? h(
            "p",
            { class: "lab-pairing" },
            h("b", null, named.join(" – ")),
            " ",
            h("span", { class: "muted", role: "status" }, status),
          )
        : choosers,
    },
    isBegun &&
      h(
        Fold,
        { title: "Another game" },
        choosers,
        h(
          "div",
          { class: "row" },
          h(Button, { icon: "play", onClick: begin }, "Watch them play"),
          h(
            Button,
            { icon: "study", onClick: () => go("study", { pgn: makePgn(bench.seated()) }) },
            "Open this one in Study",
          ),
        ),
      ),
  );
}
