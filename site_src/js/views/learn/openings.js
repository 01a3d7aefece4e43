// Finding an opening, or setting up a line or a position, to play on from it.

/** @import { App } from "../../app.js" */
/** @import { Opening } from "../../game/openings.js" */
/** @import { PartProps } from "./task.js" */
import { Fragment, h } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { openingSearch } from "../../game/opening-search.js";
import { loadOpenings, openingMoves } from "../../game/openings.js";
import { gameFromPgn } from "../../game/pgn.js";
import { fenAt, makeGame, turnOf } from "../../game/record.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { splitGames } from "../../rules/pgn.js";
import { START_FEN } from "../../rules/position.js";
import { messageOf } from "../../runtime/errors.js";
import { Board } from "../board/index.js";
import { Button, ErrorText, Fold, Progress, TextField } from "../controls.js";
import { BoardLayout } from "../layout.js";
import { useAsync } from "../lazy.js";
import { MoveInput, MoveList, stepped, Stepper } from "../moves.js";
import { href } from "../router.js";
import { choicesOf, choose } from "./choices.js";

const MAX_SHOWN = 40;
/** Listed until something is typed. */
const WELL_KNOWN = [
  "Italian Game",
  "Ruy Lopez",
  "Sicilian Defense",
  "French Defense",
  "Caro-Kann Defense",
  "Queen's Gambit",
  "London System",
  "King's Indian Defense",
  "Nimzo-Indian Defense",
  "Scandinavian Defense",
  "English Opening",
  "King's Gambit",
];

/** @typedef {(startFen: string, moves: readonly string[]) => void} Show */

/** @param {string} fen @param {string} moves What was stored may be damaged. */
function lineOf(fen, moves) {
  try {
    return makeGame({ startFen: fen || START_FEN, moves: moves.split(" ").filter(Boolean) });
  } catch {
    return makeGame({});
  }
}

/** @param {PartProps} props */
export function Openings({ app }) {
  const { fen: from, moves, flipped } = choicesOf(app).value;
  const line = useMemo(() => lineOf(from, moves), [from, moves]);
  const [looking, setLooking] = useState({ line, cursor: line.plies.length });
  const [tries, setTries] = useState(0);
  const { value: book, error } = useAsync(loadOpenings, [tries]);
  const search = useMemo(() => book && openingSearch(book), [book]);
  const card = useRef(/** @type {HTMLElement | null} */ (null));

  const { startFen, plies } = line;
  const cursor = looking.line === line ? looking.cursor : plies.length;
  const [fen, sans] = [fenAt(line, cursor), plies.slice(0, cursor).map(({ san }) => san)];
  const look = (/** @type {number} */ ply) => setLooking({ line, cursor: ply });
  /** @type {Show} */
  function show(start, played) {
    look(plies.length);
    choose(app, { fen: start, moves: played.join(" ") });
    card.current?.parentElement?.scrollTo(0, 0);
  }
  const onMove = (/** @type {string} */ uci) => show(startFen, [...sans, uci]);

  const opening = book?.nameAt(line, cursor);
  const isStart = fen === START_FEN;
  const place = { fen: startFen === START_FEN ? null : startFen, moves: sans.join(" ") };
  const playAs = (/** @type {"w" | "b"} */ color) =>
    h(
      Button,
      { href: href("play", { ...place, color }), kind: color === turnOf(fen) ? "primary" : undefined },
      `Play as ${COLOR_NAMES[color]}`,
    );
  const board = h(Board, {
    fen,
    orientation: flipped ? "b" : "w",
    lastMove: plies[cursor - 1]?.uci,
    movable: "both",
    onMove,
  });
  const bar = h(
    Stepper,
    {
      canBack: cursor > 0,
      canForward: cursor < plies.length,
      onStep: (step) => look(stepped(step, cursor, plies.length)),
      onFlip: () => choose(app, { flipped: !flipped }),
    },
    h(MoveInput, { fen, onMove }),
  );
  return h(
    BoardLayout,
    { board, bar },
    h(
      "section",
      { class: "stack tight learn-line", ref: card },
      h(
        "div",
        { class: "spread" },
        h("h3", { "aria-live": "polite" }, opening?.name ?? (isStart ? "Choose an opening" : "Your own line")),
        !isStart && h(Button, { href: href("study", place), small: true, kind: "quiet", icon: "study" }, "Study"),
      ),
      plies.length > 0 && h(MoveList, { startFen, moves: plies, cursor, onSelect: look }),
      !isStart && h("div", { class: "pair" }, playAs("w"), playAs("b")),
    ),
    search
      ? h(Finder, { app, search, show })
      : error
        ? h(
            "div",
            { class: "callout failure" },
            h("p", null, `The openings could not be loaded. ${messageOf(error)}`),
            h(Button, { small: true, onClick: () => setTries(tries + 1) }, "Try again"),
          )
        : h(Progress, { label: "Loading the openings" }),
    h(OwnLine, { show }),
  );
}

/** @param {{ app: App, search: (query: string) => Opening[], show: Show }} props */
function Finder({ app, search, show }) {
  const { query } = choicesOf(app).value;
  const found = useMemo(
    () => (query.trim() ? search(query.trim()) : WELL_KNOWN.flatMap((name) => search(name)[0] ?? [])),
    [search, query],
  );
  const row = (/** @type {Opening} */ opening) =>
    h(
      "li",
      null,
      h(
        "button",
        { type: "button", class: "item", onClick: () => show(START_FEN, openingMoves(opening)) },
        h("span", { class: "learn-tag" }, opening.eco),
        h("span", null, opening.name, h("small", null, opening.pgn)),
      ),
    );
  return h(
    Fragment,
    null,
    h(TextField, {
      label: "Find an opening",
      hideLabel: true,
      type: "search",
      placeholder: "Najdorf, QGD, C42, 1. e4 c5",
      value: query,
      onInput: (text) => choose(app, { query: text }),
    }),
    found.length > 0 && h("ul", { class: "list", "aria-label": "Openings" }, found.slice(0, MAX_SHOWN).map(row)),
    h(
      "p",
      { class: "muted small", role: "status" },
      found.length === 0 && "No opening has that name or those moves. The names are in English.",
      found.length > MAX_SHOWN && `The first ${MAX_SHOWN} of ${found.length}.`,
    ),
  );
}

/** @param {{ show: Show }} props */
function OwnLine({ show }) {
  const [text, setText] = useState("");
  const [fault, setFault] = useState("");
  function setUp() {
    try {
      const games = splitGames(text);
      if (games.length > 1) throw new Error(`That holds ${games.length} games. Paste one line.`);
      const { startFen, plies } = gameFromPgn(games[0]);
      show(
        startFen,
        plies.map(({ san }) => san),
      );
      setFault("");
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  return h(
    Fold,
    { title: "Paste a line or a position" },
    h(TextField, { label: "Moves or a FEN", rows: 2, placeholder: "1. d4 d5 2. Bf4", value: text, onInput: setText }),
    h(ErrorText, null, fault),
    h(Button, { onClick: setUp }, "Set it up"),
  );
}
