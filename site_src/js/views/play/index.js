// The Play screen: the game in hand, or the past games.

/** @import { App } from "../../app.js" */
/** @import { Params } from "../router.js" */
/** @import { ScreenProps } from "../screens.js" */
import { h } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { makeGame } from "../../game/record.js";
import { messageOf } from "../../runtime/errors.js";
import { Button } from "../controls.js";
import { Page } from "../layout.js";
import { lazy } from "../lazy.js";
import { href, setParams } from "../router.js";
import { GameView } from "./game.js";

const PastGames = lazy(async () => (await import("./past-games.js")).PastGames, "past-games");

/** These ask for a game. They are taken up once, so that a reload goes on with it. */
const REQUEST = ["game", "fen", "moves", "color", "character", "bot", "level", "from"];

/** @param {ScreenProps} props */
export function Screen({ app, params }) {
  useLayoutEffect(() => {
    if (!REQUEST.some((name) => name in params)) return;
    setParams(Object.fromEntries(REQUEST.map((name) => [name, null])));
    startGame(app, params).catch((error) =>
      app.notify(`That game could not be opened. ${messageOf(error)}`, { kind: "error" }),
    );
  }, [params]);
  if (params.view !== "games") return h(GameView, { app });
  const back = h(Button, { href: href("play"), icon: "back" }, "Board");
  return h(Page, { title: "Past games", actions: back }, h(PastGames, { app }));
}

/** @param {App} app @param {Params} request */
async function startGame(app, { game, fen, moves, color, character, bot, level, from }) {
  if (game) return app.starter.openSaved(game);
  const player = color === "w" || color === "b" ? color : undefined;
  const line = { startFen: fen, moves: moves?.split(/[\s,]+/).filter(Boolean) };
  // A line that is not legal must be refused before the opponent has changed.
  makeGame(line);
  if (character) app.starter.chooseCharacter(character);
  else if (bot || level) app.starter.chooseOpponent({ botId: bot, level: level ? Number(level) : undefined });
  if (fen || moves || from) app.starter.playFrom({ ...line, player });
  else app.starter.newGame(player);
  if (from) app.storage.screens.write("play", { gameId: app.state.game.id, from });
}
