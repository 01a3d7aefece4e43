// The moves of a player's games in one position, beside what people of their rating play there.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Branch } from "../../players/tree.js" */
/** @import { Color } from "../../rules/moves.js" */
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { makeContext } from "../../play/context.js";
import { playerService } from "../../players/service-client.js";
import { loadPeopleModel } from "../../review/loading.js";
import { parseFen } from "../../rules/fen.js";
import { describeMoves } from "../../rules/san.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { ErrorText } from "../controls.js";
import { Icon } from "../icons.js";
import { useAsync } from "../lazy.js";
import { route, setParams } from "../router.js";
import { percent } from "../scores.js";
import { GameList } from "./game-list.js";
import { tableHead, tableRow, withInterval } from "./tables.js";

/** @typedef {Branch & { san: string, usual?: number }} Row `usual` is the share of people who play it. */
/** @typedef {{ fen: string | null, rows: Row[], total: number, error?: unknown }} TreeState */

/** A move that the player has never tried is listed if this share of people play it. */
const COMMON = 0.1;

/**
 * @param {App} app
 * @param {Player} player
 * @param {Color} color Theirs.
 * @param {string[]} moves As SAN.
 * @param {string} fen After them.
 * @returns {TreeState} Of the last position, until this one's is known.
 */
export function useTree(app, { id, summary: { signature, persona } }, color, moves, fen) {
  const played = useAsync(() => playerService().tree(id, color, fen), [id, signature, color, fen]);
  const people = useAsync(
    async (signal) => {
      if (parseFen(fen).legalMoves().length === 0) return [];
      const model = await loadPeopleModel(app);
      const [level, timeControl] = [persona?.elo, persona?.time_control];
      const situation = { moves, level, opponent: { rating: level ?? null, site: null }, timeControl, signal };
      return (await model?.analyse?.(makeContext(situation, app.models.vocab)))?.moves;
    },
    [signature, moves.join()],
  );
  const latest = useRef(/** @type {TreeState} */ ({ fen: null, rows: [], total: 0 }));
  if (played.value) {
    const usual = new Map(people.value?.map(({ uci, probability }) => [uci, probability]));
    const sans = new Map(describeMoves(parseFen(fen)).map(({ uci, san }) => [uci, san]));
    const branches = played.value.moves;
    const untried = [...usual]
      .filter(([uci, share]) => share >= COMMON && !branches.some((branch) => branch.uci === uci))
      .sort((a, b) => b[1] - a[1])
      .map(([uci]) => ({ uci, games: 0, results: [], score: null }));
    const rows = [...branches, ...untried].map((row) => ({
      ...row,
      san: sans.get(row.uci) ?? row.uci,
      usual: usual.get(row.uci),
    }));
    latest.current = { fen, rows, total: branches.reduce((sum, { games }) => sum + games, 0) };
  }
  return { ...latest.current, error: played.error ?? people.error };
}

/** @param {{ app: App, player: Player, color: Color, tree: TreeState, onMove: (uci: string) => unknown }} props */
export function Tree({ app, player, color, tree: { fen, rows, total, error }, onMove }) {
  const table = useRef(/** @type {HTMLTableElement | null} */ (null));
  const hadFocus = table.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus) (table.current?.querySelector("button") ?? table.current)?.focus({ preventScroll: true });
  }, [fen]);
  const failure = h(ErrorText, null, error ? messageOf(error) : null);
  if (!fen) return failure;

  /** @param {Row} row */
  function rowOf({ uci, san, games, usual, results, score }) {
    const open = route.value.params.behind === uci && games > 0;
    const toggle = { "aria-expanded": open, onClick: () => setParams({ behind: open ? null : uci }) };
    const bar = results.map((count) => h("i", { style: { flexGrow: count } }));
    const cells = [
      h("button", { type: "button", class: "players-move", onClick: () => onMove(uci) }, san),
      games > 0
        ? h(
            "button",
            { type: "button", class: "players-count", ...toggle },
            h(
              "span",
              null,
              games.toLocaleString("en"),
              h("span", { class: "sr-only" }, ` ${games === 1 ? "game" : "games"} with ${san}, `),
              h("small", null, percent(games / total)),
            ),
            h(Icon, { name: "forward" }),
          )
        : h("span", { class: "muted" }, "Never"),
      usual === undefined ? "" : percent(usual),
      score &&
        h(
          "div",
          { class: "players-score" },
          h(
            "span",
            { class: "players-results", title: `Won ${results[0]}, drew ${results[1]}, lost ${results[2]}` },
            bar,
          ),
          withInterval(score),
        ),
    ];
    const list = open && fen && h(GameList, { key: fen + uci + color, app, player, color, fen, uci });
    return h(
      Fragment,
      { key: uci },
      tableRow(cells),
      list && h("tr", { class: "players-behind" }, h("td", { colSpan: 4 }, list)),
    );
  }

  const { name, summary } = player;
  const whose = turnOf(fen) === color ? `${name}'s moves` : "Their opponents' moves";
  return h(
    Fragment,
    null,
    h(
      "table",
      { ref: table, class: "table players-table players-tree", tabIndex: -1 },
      h("caption", null, total > 0 ? `${whose}, in ${counted(total, "game")}` : `No game of ${name} goes on from here`),
      rows.length > 0 &&
        tableHead(["Move", "Games", summary.persona?.elo ? `At ${summary.persona.elo}` : "People", "Their score"]),
      h("tbody", null, rows.map(rowOf)),
    ),
    failure,
  );
}
