// The Home screen: what to do next.

/** @import { App } from "../../app.js" */
/** @import { ScreenProps } from "../screens.js" */
import { h } from "preact";
import { fenAt, describeOutcome, isBegun, isPlayersTurn } from "../../game/record.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { Board } from "../board/index.js";
import { Button, ErrorText, IconButton } from "../controls.js";
import { clockLabel, levelLabel, verdictOf } from "../game-words.js";
import { Page } from "../layout.js";
import { lazy } from "../lazy.js";
import { go, href } from "../router.js";
import { openSettings } from "../settings-dialog.js";

// They read the database, which the board must not wait for.
const Cards = lazy(async () => (await import("./cards.js")).Cards);

/** @param {ScreenProps} props */
export function Screen({ app }) {
  const { game } = app.state;
  const player = game.player ?? "w";
  return h(
    Page,
    {
      title: document.querySelector("meta[name=application-name]")?.getAttribute("content") ?? "",
      lead: "A chess opponent that plays like people do",
      actions: h(IconButton, { icon: "settings", label: "Settings", onClick: openSettings }),
    },
    h(
      "div",
      { class: "home" },
      h(
        "section",
        { class: "card home-game", "aria-label": "Your game" },
        h(Board, {
          fen: fenAt(game),
          orientation: player,
          lastMove: game.plies.at(-1)?.uci,
          movable: isPlayersTurn(game) ? player : null,
          onMove: (uci) => (app.actions.move(uci), go("play")),
        }),
        h(Invitation, { app }),
      ),
      h(Cards, { app }),
    ),
  );
}

/** @param {{ app: App }} props */
function Invitation({ app }) {
  const { game, failure } = app.state;
  const player = game.player ?? "w";
  const { name, elo } = game.seats[opposite(player)];
  const facts = [
    elo ? levelLabel(elo) : null,
    `as ${COLOR_NAMES[player]}`,
    game.timeControl && clockLabel(game.timeControl),
  ];
  const [eyebrow, action] = game.outcome
    ? [verdictOf(game), h(Button, { href: href("study", { game: game.id }), icon: "chart", kind: "primary" }, "Review")]
    : isBegun(game)
      ? [
          `Your game, move ${fenAt(game).split(" ")[5]}`,
          h(Button, { href: href("play"), icon: "play", kind: "primary" }, "Go on"),
        ]
      : ["Move to begin", h(Button, { href: href("play"), kind: "primary" }, "Set up")];
  return h(
    "div",
    { class: "home-invitation" },
    h(
      "div",
      null,
      h("p", { class: "eyebrow" }, eyebrow),
      h("h3", null, h("bdi", null, name)),
      h(
        "p",
        { class: "muted small" },
        game.outcome ? describeOutcome(game.outcome) : facts.filter(Boolean).join(" · "),
      ),
      h(ErrorText, null, failure),
    ),
    action,
  );
}
