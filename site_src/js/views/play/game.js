// The game in hand: its board, and the panel beside it.

/** @import { App } from "../../app.js" */
/** @import { Arrow } from "../board/arrows.js" */
import { signal } from "@preact/signals";
import { Fragment, h } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { parsePremove } from "../../game/premove.js";
import { fenAt, isBegun, isPlayersTurn, lastPlayerPly, positionAfter } from "../../game/record.js";
import { opposite } from "../../rules/moves.js";
import { messageOf } from "../../runtime/errors.js";
import { Board } from "../board/index.js";
import { IconButton } from "../controls.js";
import { BoardLayout } from "../layout.js";
import { lazy } from "../lazy.js";
import { MoveInput, MoveList, stepped, Stepper } from "../moves.js";
import { announce } from "../speech.js";
import { mayUnrate } from "../unrating.js";
import { Actions } from "./actions.js";
import { CoachSays, useCoach } from "./coaching.js";
import { showsMarks, spokenPly } from "./commentary.js";
import { Menu, Setup } from "./menu.js";
import { Seat } from "./seats.js";
import { Status } from "./status.js";
import { Terms } from "./terms.js";

const Result = lazy(async () => (await import("./result.js")).Result);
const ModelOutput = lazy(async () => (await import("../model-output.js")).ModelOutput, "model-output");

/** The id of the game that is seen from the bot's side. */
const flipped = signal("");
const outputWanted = signal(false);

/** @param {{ app: App }} props */
export function GameView({ app }) {
  const { game, thinking, settings, premove } = app.state;
  const player = game.player ?? "w";
  const orientation = flipped.value === game.id ? opposite(player) : player;
  const [cursor, goTo] = useCursor(app);
  const [fen, latest] = [fenAt(game, cursor), cursor === game.plies.length];
  const { remark, askHint } = useCoach(app);
  const [lesson, setLesson] = useState(
    /** @type {{ id: string, ply: number, arrows: readonly Arrow[] } | null} */ (null),
  );
  const premoving = thinking && settings.premoves;
  const choosing = game.kind === "play" && !isBegun(game) && !game.outcome;
  // It closes by itself for a rated game, which it would otherwise unrate unasked.
  const output = outputWanted.value && (!game.rated || game.outcome !== null);

  useEffect(() => {
    const onKey = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && app.actions.setPremove(null);
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);

  /** The clock may have run out since the board was drawn. @param {string} uci */
  function move(uci) {
    try {
      app.actions.move(uci);
    } catch (error) {
      app.notify(messageOf(error));
    }
  }

  async function openOutput() {
    if (!(await mayUnrate(app, "Show the model's output"))) return;
    app.referee.unrate("analysis");
    outputWanted.value = true;
  }

  const board = h(Board, {
    fen,
    orientation,
    lastMove: game.plies[cursor - 1]?.uci,
    movable: latest && (isPlayersTurn(game) || premoving) ? player : null,
    onMove: move,
    premove,
    onPremove: (uci) => app.actions.setPremove(uci),
    arrows: (lesson?.id === game.id && lesson.ply === cursor ? lesson : latest ? remark : null)?.arrows ?? [],
  });
  const onHint = () => (goTo(game.plies.length), askHint());
  /** @type {import("./result.js").Show} */
  const onShow = (ply, arrows) => (setLesson({ id: game.id, ply, arrows }), goTo(ply));
  const bar = h(
    Fragment,
    null,
    !choosing && h(Actions, { app, cursor, onHint }),
    h(
      Stepper,
      {
        canBack: cursor > 0,
        canForward: !latest,
        onStep: (step) => goTo(stepped(step, cursor, game.plies.length)),
        onFlip: () => (flipped.value = orientation === player ? game.id : ""),
      },
      h(TypedMove, { app }),
    ),
  );
  const moves = showsMarks(app.state) ? game.plies : game.plies.map(({ san }) => ({ san }));
  return h(
    BoardLayout,
    {
      board,
      above: h(Seat, { app, color: opposite(orientation), fen }),
      below: h(Seat, { app, color: orientation, fen }),
      head: h(Status, { app, cursor }, h(Menu, { app, fen, onOutput: openOutput })),
      bar,
    },
    h(CoachSays, { remark }),
    game.outcome && game.kind === "play" && !output && h(Result, { app, onShow }),
    h(Terms, { app }),
    (!choosing || moves.length > 0) && h(MoveList, { startFen: game.startFen, moves, cursor, onSelect: goTo }),
    choosing && h(Setup, { app }),
    output &&
      h(
        "section",
        { class: "play-output stack", "aria-label": "Model output" },
        h(ModelOutput, { game, ply: cursor }),
        h(IconButton, {
          icon: "close",
          label: "Close the model's output",
          onClick: () => (outputWanted.value = false),
        }),
      ),
  );
}

/**
 * The board follows the game, unless the player has stepped back since their own last move.
 * @param {App} app
 * @returns {[cursor: number, goTo: (ply: number) => void]}
 */
function useCursor(app) {
  const { game } = app.state;
  const [earlier, setEarlier] = useState(/** @type {number | null} */ (null));
  useLayoutEffect(() => setEarlier(null), [game.id, lastPlayerPly(game)]);
  const cursor = Math.min(earlier ?? Infinity, game.plies.length);
  return [
    cursor,
    (ply) => {
      setEarlier(ply < game.plies.length ? ply : null);
      if (ply !== cursor)
        announce(ply > 0 ? `After ${spokenPly(game.plies[ply - 1], app.state)}` : "The starting position.");
    },
  ];
}

/** While the bot thinks, what is typed is a premove. @param {{ app: App }} props */
function TypedMove({ app }) {
  const { game, thinking, settings } = app.state;
  const premoving = thinking && settings.premoves;
  return h(MoveInput, {
    fen: fenAt(game),
    read: (text) => (premoving ? parsePremove(positionAfter(game.startFen, game.plies), text) : text),
    onMove: (move) => (premoving ? app.actions.setPremove(move) : app.actions.move(move)),
  });
}
