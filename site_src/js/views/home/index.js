// The Home screen: what to do next.

/** @import { App } from "../../app.js" */
/** @import { ScreenProps } from "../screens.js" */
import { h } from "preact";
import { fenAt, describeOutcome, isBegun, isPlayersTurn } from "../../game/record.js";
import { characterIn } from "../../game/seats.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { Board } from "../board/index.js";
import { Button, ErrorText, IconButton } from "../controls.js";
import { clockLabel, levelLabel, verdictOf } from "../game-words.js";
import { Page } from "../layout.js";
import { lazy } from "../lazy.js";
import { Portrait } from "../portrait.js";
import { go, href } from "../router.js";
import { openPeople, openSettings } from "../settings-dialog.js";
import { isUnanswered, Question } from "./question.js";

// They read the database, which the board must not wait for.
const Cards = lazy(async () => (await import("./cards.js")).Cards);

/** @param {ScreenProps} props */
export function Screen({ app }) {
  const { game, settings } = app.state;
  const asking = isUnanswered(app);
  const player = game.player ?? "w";

  /** @param {string} uci */
  function onMove(uci) {
    if (asking) app.settings.remember({ asked: true });
    app.actions.move(uci);
    go("play");
  }

  return h(
    Page,
    {
      title: document.querySelector("meta[name=application-name]")?.getAttribute("content") ?? "",
      lead: "Chess opponents that play like people",
      actions: [
        h(
          Button,
          { icon: "person", kind: "quiet", onClick: openPeople },
          h("span", { class: "sr-only" }, "Who is playing: "),
          h("bdi", null, settings.name ?? "You"),
        ),
        h(IconButton, { icon: "settings", label: "Settings", onClick: openSettings }),
      ],
    },
    h(
      "div",
      { class: "home" },
      asking && h(Question, { app }),
      h(
        "section",
        { class: "card home-game", "aria-label": "Your game" },
        h(Board, {
          fen: fenAt(game),
          orientation: player,
          lastMove: game.plies.at(-1)?.uci,
          movable: isPlayersTurn(game) ? player : null,
          onMove,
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
  const character = characterIn(app.state, game.seats[opposite(player)]);
  const facts = [
    elo ? levelLabel(app.state, elo) : null,
    `as ${COLOR_NAMES[player]}`,
    game.timeControl && clockLabel(game.timeControl),
  ];
  const [eyebrow, action] = game.outcome
    ? [verdictOf(game), h(Button, { href: href("study", { game: game.id }), kind: "primary" }, "Review")]
    : isBegun(game)
      ? [`Your game, move ${fenAt(game).split(" ")[5]}`, h(Button, { href: href("play"), kind: "primary" }, "Go on")]
      : ["Move to begin", h(Button, { href: href("play") }, character ? "Change" : "Set up")];
  return h(
    "div",
    { class: "home-invitation" },
    character && h(Portrait, { character }),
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
