// The games that reached a position. Each opens in Study.

/** @import { App } from "../../app.js" */
/** @import { ListedGame } from "../../players/position-search.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Color } from "../../rules/moves.js" */
import { Fragment, h } from "preact";
import { useRef, useState } from "preact/hooks";
import { playerService } from "../../players/service-client.js";
import { START_FEN } from "../../rules/position.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText } from "../controls.js";
import { useAsync } from "../lazy.js";
import { go } from "../router.js";
import { itemList } from "./tables.js";

const FIRST_SHOWN = 10;

/**
 * @param {App} app
 * @param {string} playerId
 * @param {{ id: string, ply: number, color: Color }} game
 */
export async function studyGame(app, playerId, { id, ply, color }) {
  try {
    go("study", { pgn: await playerService().gamePgn(playerId, id), ply, color });
  } catch (error) {
    app.notify(messageOf(error), { kind: "error" });
  }
}

/** @param {ListedGame} game */
function resultOf({ result, color }) {
  if (!result) return null;
  const word = result === "1/2-1/2" ? "Drew" : (result === "1-0") === (color === "w") ? "Won" : "Lost";
  return h("span", { class: "players-result", "data-result": word }, word);
}

/**
 * Give it a key that changes with the position and the move.
 * @param {{ app: App, player: Player, color?: Color, fen?: string, uci?: string }} props
 */
export function GameList({ app, player: { id, summary }, color, fen = START_FEN, uci }) {
  const [count, setCount] = useState(FIRST_SHOWN);
  const { value, error } = useAsync(
    () => playerService().gamesBehind(id, color, fen, { uci, count: count + 1 }),
    [id, summary.signature, color, fen, uci, count],
  );
  const shown = useRef(/** @type {ListedGame[]} */ ([]));
  const games = (shown.current = value ?? shown.current);
  const items = games.slice(0, count).map((game) => {
    const [name, elo] = game.color === "w" ? [game.black, game.blackElo] : [game.white, game.whiteElo];
    return {
      title: `Against ${name ?? "?"}${elo ? ` (${elo})` : ""}`,
      detail: [game.color === "w" ? "As White" : "As Black", game.date].filter(Boolean).join(" · "),
      aside: resultOf(game),
      open: () => studyGame(app, id, { ...game, ply: game.ply + Number(Boolean(uci)) }),
    };
  });
  return h(
    Fragment,
    null,
    h(ErrorText, null, error ? messageOf(error) : null),
    items.length > 0 && itemList(items),
    (games.length > count || (!value && games.length > 0)) &&
      h(Button, { small: true, kind: "quiet", onClick: () => setCount(3 * count) }, "Earlier games"),
  );
}
