// One find: why it is an error, how to punish it, what the way there costs, and the games in which it happened.

/** @import { App } from "../../../app.js" */
/** @import { Game } from "../../../game/types.js" */
/** @import { Find } from "../../../players/preparation/finds.js" */
/** @import { Note, Subject } from "../../../players/preparation/notes.js" */
/** @import { Player } from "../../../players/service.js" */
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fenAt } from "../../../game/record.js";
import { playerListOf } from "../../../players/player-list.js";
import { isSound } from "../../../players/preparation/finds.js";
import { odds, pawns, stakeOf, yourColor } from "../../../players/preparation/notes.js";
import { START_FEN } from "../../../rules/position.js";
import { Button, Fold, IconButton } from "../../controls.js";
import { MoveList } from "../../moves.js";
import { href, setParams } from "../../router.js";
import { GameList } from "../game-list.js";
import { openFind } from "./plan.js";

/** @param {{ note: Note, finds: readonly Find[] }} props */
export function FindHead({ note: { find, error }, finds }) {
  const title = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  useLayoutEffect(() => {
    if (document.activeElement === document.body) title.current?.focus();
    title.current?.closest(".panel")?.querySelector(".panel-body")?.scrollTo(0, 0);
  }, [find]);
  const next = finds[finds.indexOf(find) + 1];
  return h(
    "div",
    { class: "plan-title" },
    h(IconButton, {
      icon: "back",
      label: "All finds",
      onClick: () => setParams({ find: null, ply: null }, { push: true }),
    }),
    h("h3", { ref: title, tabIndex: -1 }, `${error} ${stakeOf(find)}`),
    h(Button, { small: true, kind: "quiet", disabled: !next, onClick: () => openFind(next) }, "Next find"),
  );
}

/** @param {{ app: App, player: Player, subject: Subject, note: Note, line: Game, ply: number, onSelect: (ply: number) => void }} props */
export function FindDetail({ app, player, subject, note, line, ply, onSelect }) {
  const { find, costs } = note;
  const { mine, color } = subject;
  const sans = line.plies.map(({ san }) => san);
  // One's own hole is tried again from before it, against the usual opponent.
  const moves = sans.slice(0, mine && ply === find.line.length ? ply - 1 : ply).join(" ");
  const bot = mine ? null : playerListOf(app).botOf(player.id)?.id;
  const yours = yourColor(subject);
  /** @type {(term: string, ...text: import("preact").ComponentChild[]) => import("preact").ComponentChild} */
  const fact = (term, ...text) => h("div", null, h("dt", null, term), h("dd", null, ...text));
  const steps = costs.map(({ move, cp }) =>
    h("li", { "data-costly": cp > 0 }, move, " ", h("b", null, cp > 0 ? `−${pawns(cp)}` : "free")),
  );
  const price = isSound(find) ? "What each move costs" : "Not sound. What each move costs";
  return h(
    Fragment,
    null,
    h("p", null, note.text),
    h(MoveList, {
      startFen: START_FEN,
      moves: sans.map((san, at) => ({ san, quality: at === note.ply ? note.quality : null })),
      cursor: ply,
      onSelect,
    }),
    h(
      "div",
      { class: "players-sources" },
      h(
        Button,
        {
          kind: "soft",
          icon: "play",
          disabled: ply === line.plies.length && line.outcome !== null,
          href: href("play", { bot, moves, color: yours }),
        },
        "Spar from here",
      ),
      h(Button, { icon: "study", href: href("study", { moves: sans.join(" "), ply, color: yours }) }, "Open in Study"),
    ),
    h(
      "dl",
      { class: "plan-facts" },
      note.punishment.length > 0 && fact("Refutation", note.punishmentText),
      fact(mine ? "Play instead" : "If they find the best move", note.insteadText),
      fact("How likely", `${note.history} Played for, it should come in ${odds(find.chance)}.`),
      costs.length > 0 &&
        fact(
          "The way there",
          h("ul", { class: "plan-costs" }, steps),
          h("span", { class: "muted small" }, `${price}, in pawns, if ${mine ? "you" : "they"} answer well.`),
        ),
    ),
    find.times > 0 &&
      h(
        Fold,
        { title: "The games", value: String(find.times), open: true },
        h(GameList, { app, player, color, fen: fenAt(line, note.ply), uci: find.line[note.ply] }),
      ),
  );
}
