// The buttons under the moves: those of a game in progress, or what to do after one.

/** @import { App } from "../../app.js" */
import { h } from "preact";
import { siteConfig } from "../../config.js";
import { isBegun, isPlayersTurn, lastPlayerPly, truncated } from "../../game/record.js";
import { Button } from "../controls.js";
import { confirm } from "../dialog.js";
import { href, parseAddress } from "../router.js";
import { mayUnrate } from "../unrating.js";

/** @param {{ app: App, cursor: number, onHint: () => void }} props */
export function Actions({ app, cursor, onHint }) {
  const { game, model, drawOffered } = app.state;
  const origin = app.storage.screens.read("play");
  const study = origin?.gameId === game.id ? parseAddress(String(origin.from)) : null;
  const addToStudy =
    study &&
    h(
      Button,
      { href: href(study.screen, { ...study.params, played: game.id }), icon: "study", disabled: !isBegun(game) },
      "Add to the study",
    );

  async function takeBack() {
    // Taking back the only move is as good as a new game.
    const free = !isBegun(truncated(game, lastPlayerPly(game)));
    if (free || (await mayUnrate(app, "Take the move back"))) app.actions.takeBack();
  }

  function again() {
    app.starter.rematch();
    if (study) app.storage.screens.write("play", { ...origin, gameId: app.state.game.id });
  }

  if (game.outcome) {
    const moves = game.plies.slice(0, cursor).map((ply) => ply.uci);
    const playOn = () => app.starter.playFrom({ startFen: game.startFen, moves, player: game.player });
    return h(
      "div",
      { class: "play-actions over" },
      addToStudy || h(Button, { href: href("study", { game: game.id }), icon: "chart", kind: "soft" }, "Review"),
      h(Button, { onClick: again, icon: "again" }, game.kind === "drill" ? "Replay" : "Rematch"),
      cursor < game.plies.length
        ? h(Button, { onClick: playOn, icon: "play" }, "Play from here")
        : h(Button, { onClick: takeBack, icon: "undo", disabled: !isBegun(game) }, "Takeback"),
    );
  }

  async function resign() {
    const agreed = await confirm({
      title: "Resign this game?",
      action: "Resign",
      cancel: "Keep playing",
      danger: true,
    });
    if (agreed && app.state.game.id === game.id) app.actions.resign();
  }

  const draw = async () => (await app.actions.offerDraw()) || app.notify("Your draw offer is declined.");
  const mayDraw = isPlayersTurn(game) && game.plies.length > game.givenPlies;
  return h(
    "div",
    { class: "play-actions" },
    h(Button, { onClick: takeBack, icon: "undo", kind: "quiet", disabled: !isBegun(game) }, "Takeback"),
    (siteConfig().engine || !model || model.analyse) &&
      h(Button, { onClick: onHint, icon: "hint", kind: "quiet", disabled: !model || !isPlayersTurn(game) }, "Hint"),
    h(
      Button,
      { onClick: draw, icon: "draw", kind: drawOffered ? "soft" : "quiet", disabled: !mayDraw },
      drawOffered ? "Accept draw" : "Draw",
    ),
    h(Button, { onClick: resign, icon: "flag", kind: "quiet", disabled: !isBegun(game) }, "Resign"),
    game.kind === "drill" && h(Button, { onClick: again, icon: "again", kind: "quiet" }, "Replay"),
    addToStudy,
  );
}
