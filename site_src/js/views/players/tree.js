// A player's opening tree. It follows the position on the board, where moves go into a side line.

/** @import { App } from "../../app.js" */
/** @import { Ply, State } from "../../game/types.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
/** @import { Branch } from "../../players/tree.js" */
/** @import { Color } from "../../rules/moves.js" */
import { siteConfig } from "../../config.js";
import { loadOpenings } from "../../game/openings.js";
import { isBegun, makeGame, numberedLine, turnOf } from "../../game/record.js";
import { makeContext } from "../../play/context.js";
import { counted } from "../../players/player-list.js";
import { loadPeopleModel } from "../../review/loading.js";
import { opposite } from "../../rules/moves.js";
import { parseFen } from "../../rules/fen.js";
import { START_FEN } from "../../rules/position.js";
import { describeMoves } from "../../rules/san.js";
import { lazyFile } from "../../runtime/download.js";
import { messageOf } from "../../runtime/errors.js";
import { button, segmented, setEnabled } from "../controls.js";
import { el, fill, percent, setText } from "../dom.js";
import { Latest } from "../latest.js";
import { itemList, table, withInterval } from "./tables.js";

/** A move that the player has never tried is listed if this share of people play it. */
const COMMON = 0.1;
const MAX_ARROWS = 3;

const loadOpeningsText = lazyFile(siteConfig().data.openings, String);
/** @type {(moves: readonly string[]) => string} */
const written = (moves) =>
  numberedLine(
    START_FEN,
    makeGame({ moves }).plies.map(({ san }) => san),
  );
/** @type {(state: State) => Ply[]} */
const lineOn = ({ game, cursor, sideLine }) => [...game.plies.slice(0, cursor), ...sideLine];

/**
 * @param {App} app
 * @param {PlayerList} playerList
 * @param {(moves: string[], yourColor: Color) => void} playOn
 */
export function mountTree(app, playerList, playOn) {
  /** @type {Color} The player's. */
  let color = "w";
  /** @type {Player | null} Null while the tree does not have the board. */
  let shown = null;
  const line = () => lineOn(app.state).map(({ uci }) => uci);
  const side = segmented({
    label: "Their colour",
    options: /** @type {const} */ ([
      { value: "w", label: "As White" },
      { value: "b", label: "As Black" },
    ]),
    value: color,
    onChange: (value) => ((color = value), goTo([])),
  });
  side.classList.add("unlabelled");
  const [title, opening] = [el("p", { class: "line" }), el("p", { class: "note" })];
  const back = button("Back", () => goTo(line().slice(0, -1)), { icon: "back" });
  const play = button("Play on from here", () => playOn(line(), opposite(color)), { icon: "play" });
  const [moves, highlights] = [el("div", { class: "section" }), el("div", { class: "section" })];
  /** @type {(host: HTMLElement) => Latest} */
  const jobsFor = (host) =>
    new Latest((error) => fill(host, el("p", { class: "error", role: "alert" }, messageOf(error))));
  const [moveJobs, highlightJobs] = [jobsFor(moves), jobsFor(highlights)];
  const node = el(
    "div",
    { class: "stack" },
    side,
    el("div", null, title, opening),
    el("div", { class: "row fills" }, back, play),
    moves,
    highlights,
  );

  /** @param {readonly string[]} ucis */
  function goTo(ucis) {
    app.board.goTo(0);
    app.board.setSideLine(ucis);
  }

  /**
   * @param {Player} player
   * @param {readonly Ply[]} plies
   * @param {AbortSignal} signal
   */
  async function drawMoves({ id, name, summary: { persona } }, plies, signal) {
    const [ucis, fen] = [plies.map(({ uci }) => uci), plies.at(-1)?.fen ?? START_FEN];
    const sans = plies.map(({ san }) => san);
    const sanOf = new Map(describeMoves(parseFen(fen)).map(({ uci, san }) => [uci, san]));
    const branches = await playerList.service.branches(id, color, ucis);
    signal.throwIfAborted();
    const byMove = new Map(branches.map((branch) => [branch.line[plies.length], branch]));
    const total = branches.reduce((sum, { games }) => sum + games, 0);
    const whose = turnOf(fen) === color ? `${name}'s moves` : "Their opponents' moves";
    const hadFocus = moves.contains(document.activeElement);

    /** @param {Map<string, number>} usual */
    function draw(usual) {
      const untried = [...usual].flatMap(([uci, share]) => (share >= COMMON && !byMove.has(uci) ? uci : []));
      const rows = [...byMove.keys(), ...untried].map((uci) => {
        const { games = 0, score = null } = byMove.get(uci) ?? {};
        return [
          el("button", { type: "button", class: "chip", onclick: () => goTo([...ucis, uci]) }, sanOf.get(uci)),
          el("span", null, games.toLocaleString("en"), games > 0 && el("small", null, percent(games / total))),
          usual.has(uci) ? percent(usual.get(uci) ?? 0) : "",
          score && withInterval(score),
        ];
      });
      const caption = total > 0 ? `${whose}, in ${counted(total, "game")}` : `No game of ${name} goes on from here`;
      fill(
        moves,
        table(caption, ["Move", "Games", persona?.elo ? `At ${persona.elo}` : "People", "Their score"], rows),
      );
      if (hadFocus) (moves.querySelector("button") ?? back).focus({ preventScroll: true });
    }
    draw(new Map());
    setText(title, plies.length > 0 ? numberedLine(START_FEN, sans) : "The start");
    setEnabled(back, plies.length > 0);
    setEnabled(play, sanOf.size > 0);
    app.board.setArrows([...byMove].slice(0, MAX_ARROWS).map(([uci, { games }]) => ({ uci, weight: games / total })));

    const named = (await loadOpenings()).nameAt({ ...app.state.game, plies }, plies.length);
    signal.throwIfAborted();
    setText(opening, named?.name ?? "");
    if (sanOf.size === 0) return;
    const model = await loadPeopleModel(app);
    const [level, timeControl] = [persona?.elo, persona?.time_control];
    const situation = { moves: sans, level, opponent: { rating: level ?? null, site: null }, timeControl, signal };
    const analysis = await model?.analyse?.(makeContext(situation, app.models.vocab));
    signal.throwIfAborted();
    draw(new Map(analysis?.moves.map(({ uci, probability }) => [uci, probability])));
  }

  /** @param {Player} player @param {AbortSignal} signal */
  async function drawHighlights({ id }, signal) {
    fill(highlights);
    const { departures, weakLines } = await playerList.service.highlights(id, color, await loadOpeningsText());
    signal.throwIfAborted();
    /** @type {(branch: Branch) => Parameters<typeof itemList>[0][number]} */
    const itemOf = ({ line: ucis, games, score, expected }) => ({
      title: written(ucis),
      detail:
        counted(games, "game") + (score ? `, scoring ${percent(score.value)}; expected ${percent(expected)}` : ""),
      open: () => (goTo(ucis), side.scrollIntoView({ block: "nearest" })),
    });
    /** @type {(heading: string, branches: Branch[], none: string) => HTMLElement[]} */
    const part = (heading, branches, none) => [
      el("h3", null, heading),
      branches.length > 0 ? itemList(branches.map(itemOf)) : el("p", { class: "note" }, none),
    ];
    fill(
      highlights,
      part("Where they leave the named openings", departures, "They have not done so twice with the same move."),
      part("Where they score badly", weakLines, "No line goes worse for them than chance explains."),
    );
  }

  /** @param {Player} player @param {State} state */
  function update(player, { game, exploring }) {
    if (game.startFen !== START_FEN || game.kind === "puzzle") app.lobby.show(makeGame({}), { save: false });
    else if (isBegun(game) && !game.outcome) app.referee.unrate("analysis");
    if (!shown || !exploring) app.board.explore(true);
    if (shown?.id !== player.id) goTo([]);
    shown = player;
    const { signature } = player.summary;
    const plies = lineOn(app.state);
    moveJobs.run([player.id, signature, color, line().join()], (signal) => drawMoves(player, plies, signal));
    highlightJobs.run([player.id, signature, color], (signal) => drawHighlights(player, signal));
  }

  function close() {
    if (!shown) return;
    shown = null;
    moveJobs.cancel();
    highlightJobs.cancel();
    app.board.explore(false);
    app.board.goTo(app.state.game.plies.length);
    app.board.setArrows([]);
  }

  return { node, update, close };
}
