// The game in hand and the position on the board, as links, PGN and FEN.

/** @import { App } from "../../app.js" */
import { Fragment, h } from "preact";
import { linkToPlay, linkToReview, opponentOf } from "../../game/link.js";
import { makePgn } from "../../game/pgn.js";
import { makeGame, signed, turnOf } from "../../game/record.js";
import { Button } from "../controls.js";
import { copy, download } from "../download.js";
import { showsMarks } from "./commentary.js";

/** @param {{ app: App, fen: string }} props */
export function Share({ app, fen }) {
  const { name } = app.state.settings;
  const pgn = () => makePgn(app.state.game, { marks: showsMarks(app.state), name });
  const copyLink = (/** @type {string} */ fragment) => copy(app, new URL(fragment, location.href).href, "Link");
  const player = app.state.game.player ?? "w";

  function linkToGame() {
    const game = app.referee.gameNow();
    copyLink(game.outcome ? linkToReview(signed(game, name)) : linkToPlay(game, player));
  }

  const linkToPosition = () =>
    copyLink(linkToPlay(makeGame({ startFen: fen }), turnOf(fen), opponentOf(app.state.game, player)));
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "pair" },
      h(Button, { icon: "link", onClick: linkToGame }, "Link to game"),
      h(Button, { icon: "link", onClick: linkToPosition }, "Link to position"),
      h(Button, { icon: "copy", onClick: () => copy(app, pgn(), "PGN") }, "Copy PGN"),
      h(Button, { icon: "copy", onClick: () => copy(app, fen, "FEN") }, "Copy FEN"),
      h(Button, { icon: "download", onClick: () => download("game.pgn", pgn()) }, "Download PGN"),
      h(Button, { icon: "download", onClick: () => download("position.fen", `${fen}\n`) }, "Download FEN"),
    ),
    h(
      "p",
      { class: "muted small" },
      name ? `You are named ${name}.` : "You are Anonymous, until you give a name in Settings.",
    ),
  );
}
