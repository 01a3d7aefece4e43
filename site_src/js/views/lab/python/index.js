// Write predict(ctx) in Python, and play against it. Code runs only when Run is pressed.

/** @import { App } from "../../../app.js" */
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { opponentSeat } from "../../../game/seats.js";
import { Button, ErrorText, Fold } from "../../controls.js";
import { Card, Page } from "../../layout.js";
import { href } from "../../router.js";
import { BOT_ID, EXAMPLE, PythonSession } from "./session.js";
import { Versions } from "./versions.js";

const HELP = [
  [
    "predict(ctx)",
    "Called for each token of a move. Return a dict of token: weight, or a list as long as ctx.vocab. Illegal tokens are masked for you.",
  ],
  [
    "ctx",
    "board (python-chess, with the game's moves), fen, turn, moves, legalMoves, moveTokens, historyTokens, quality, level, opponent, clockS, style and vocab.",
  ],
  ["next_token(ctx, weights)", "Turns weights of whole moves into those of the next token."],
  ["tokens(san)", "Spells a move: fxe8=Q+ is +, x, =Q, fe8."],
];

/** @type {PythonSession | undefined} */
let kept;

/** @param {App} app @param {PythonSession} session */
function describeRole({ state }, { running, code }) {
  if (running.value === null) return "";
  const subject = running.value === code.value ? "Your code" : "The code as it last ran";
  if (state.bot.id !== BOT_ID) return `Your code is not playing: the opponent is ${state.bot.name}.`;
  return opponentSeat(state.game) ? `${subject} is the opponent.` : `${subject} will play your next game.`;
}

/** @param {import("../../screens.js").ScreenProps} props */
export function Python({ app }) {
  const session = (kept ??= new PythonSession(app));
  const { output, report, running, started, starting } = session;
  const log = useRef(/** @type {HTMLPreElement | null} */ (null));
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [output.value]);
  const isOpponent = app.state.bot.id === BOT_ID;
  return h(
    Page,
    null,
    h(
      "div",
      { class: "lab-columns lab-python" },
      h(
        Card,
        { title: "Write an opponent" },
        h(Editor, { session }),
        h(
          "div",
          { class: "row" },
          h(Button, { kind: "primary", icon: "play", disabled: starting.value, onClick: () => session.run() }, "Run"),
          h(Button, { disabled: !started.value, onClick: () => session.stop() }, "Stop"),
          running.value !== null && [
            h(Button, { kind: "soft", href: href("play", isOpponent ? {} : { bot: BOT_ID }) }, "Play against it"),
            h(Button, { kind: "quiet", href: href("lab", { bot: BOT_ID, show: "output" }) }, "Inspect it"),
          ],
        ),
        h(
          "p",
          { class: "muted small", role: "status" },
          [report.value, describeRole(app, session)].filter(Boolean).join(" "),
        ),
        h(ErrorText, null, isOpponent && app.state.failure),
        output.value && h("pre", { ref: log, tabIndex: 0, role: "log", "aria-label": "Python's output" }, output.value),
        h(Versions, { app, session }),
      ),
      h(
        Card,
        { title: "What the code can use" },
        h(
          "dl",
          null,
          HELP.map(([name, text]) => [h("dt", null, name), h("dd", null, text)]),
        ),
        h(Fold, { title: "The example" }, h("pre", { tabIndex: 0 }, EXAMPLE)),
      ),
    ),
  );
}

/** @param {{ session: PythonSession }} props */
function Editor({ session }) {
  const editorOf = (/** @type {Event} */ event) => /** @type {HTMLTextAreaElement} */ (event.currentTarget);

  /** @param {KeyboardEvent} event Tab is left alone, so that the keyboard can get out of the editor. */
  function onKeyDown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return void session.run();
    const { value, selectionStart } = editorOf(event);
    const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
    // Unlike setting the value, this keeps the undo history.
    document.execCommand(
      "insertText",
      false,
      `\n${/^\s*/.exec(line)?.[0]}${line.trimEnd().endsWith(":") ? "    " : ""}`,
    );
  }

  return h("textarea", {
    "aria-label": "Your Python code",
    rows: 16,
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
    autoCorrect: "off",
    value: session.code.value,
    onInput: (/** @type {Event} */ event) => session.edit(editorOf(event).value),
    onKeyDown,
  });
}
