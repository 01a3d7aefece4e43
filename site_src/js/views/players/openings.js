// A player's openings, on the screen's own board. The line and their colour are in the address.

/** @import { Game } from "../../game/types.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Highlight } from "../../players/tree.js" */
/** @import { Color } from "../../rules/moves.js" */
/** @import { Step } from "../moves.js" */
import { Fragment, h } from "preact";
import { useMemo } from "preact/hooks";
import { siteConfig } from "../../config.js";
import { loadOpenings } from "../../game/openings.js";
import { fenAt, makeGame, numberedLine, truncated } from "../../game/record.js";
import { playerListOf } from "../../players/player-list.js";
import { playerService } from "../../players/service-client.js";
import { opposite } from "../../rules/moves.js";
import { START_FEN } from "../../rules/position.js";
import { counted } from "../../runtime/counting.js";
import { lazyFile } from "../../runtime/download.js";
import { messageOf } from "../../runtime/errors.js";
import { Board } from "../board/index.js";
import { Button, ErrorText, Segmented } from "../controls.js";
import { BoardLayout } from "../layout.js";
import { useAsync } from "../lazy.js";
import { MoveInput, MoveList, stepped, Stepper } from "../moves.js";
import { href, setParams } from "../router.js";
import { percent } from "../scores.js";
import { announce, spokenMove } from "../speech.js";
import { colorOf, COLORS } from "./sides.js";
import { itemList } from "./tables.js";
import { Tree, useTree } from "./tree.js";

const MAX_ARROWS = 3;

const loadOpeningsText = lazyFile(siteConfig().data.openings, String);
/** @type {(game: Game) => string[]} */
const sansOf = ({ plies }) => plies.map(({ san }) => san);

/** @param {string} text */
function readLine(text) {
  try {
    return { line: makeGame({ moves: text.split(" ").filter(Boolean) }), fault: null };
  } catch (error) {
    return { line: makeGame({}), fault: `The line in this address cannot be played. ${messageOf(error)}` };
  }
}

/** @param {readonly string[]} moves */
const showLine = (moves) => setParams({ moves: sansOf(makeGame({ moves })).join(" "), ply: null, behind: null });

/** @param {import("./player.js").TabProps} props */
export function Openings({ app, player, params, news }) {
  const { line, fault } = useMemo(() => readLine(params.moves ?? ""), [params.moves]);
  const { length } = line.plies;
  const ply = /^\d+$/.test(params.ply ?? "") ? Math.min(Number(params.ply), length) : length;
  const color = colorOf(player, params);
  const [fen, sans] = [fenAt(line, ply), sansOf(truncated(line, ply))];
  const tree = useTree(app, player, color, sans, fen);
  const { value: book } = useAsync(loadOpenings, []);
  const branches = tree.fen === fen ? tree.rows.filter(({ games }) => games > 0) : [];

  /** @param {number} to */
  const goTo = (to) => setParams({ ply: to === length ? null : to, behind: null });

  /** @param {string} uci The rest of the line is kept if this is its next move. */
  function play(uci) {
    announce(spokenMove(makeGame({ startFen: fen, moves: [uci] }).plies[0].san));
    if (line.plies[ply]?.uci === uci) goTo(ply + 1);
    else showLine([...sans, uci]);
  }

  /** @param {Step} step Past the end of the line, it goes on with the commonest move. */
  const onStep = (step) =>
    step === "forward" && ply === length && branches[0] ? play(branches[0].uci) : goTo(stepped(step, ply, length));

  const bot = playerListOf(app).botOf(player.id);
  const moves = sans.join(" ");
  return h(
    BoardLayout,
    {
      board: h(Board, {
        fen,
        orientation: params.flip ? opposite(color) : color,
        lastMove: line.plies[ply - 1]?.uci,
        movable: "both",
        onMove: play,
        arrows: branches.slice(0, MAX_ARROWS).map(({ uci, games }) => ({ uci, weight: games / tree.total })),
      }),
      bar: h(
        Stepper,
        {
          canBack: ply > 0,
          canForward: ply < length || branches.length > 0,
          onStep,
          onFlip: () => setParams({ flip: params.flip ? null : 1 }),
        },
        h(Segmented, {
          label: "Their colour",
          hideLabel: true,
          options: COLORS,
          value: color,
          onChange: (value) => setParams({ color: String(value), moves: null, ply: null, behind: null }),
        }),
      ),
    },
    news,
    h(ErrorText, null, fault),
    h(Tree, { app, player, color, tree, onMove: (uci) => tree.fen === fen && play(uci) }),
    length > 0 &&
      h(
        "div",
        { class: "players-line" },
        h("h3", null, book?.nameAt(line, ply)?.name ?? "The line"),
        h(MoveList, { startFen: START_FEN, moves: line.plies, cursor: ply, onSelect: goTo }),
      ),
    h(
      "div",
      { class: "players-sources" },
      h(
        Button,
        {
          icon: "play",
          disabled: !bot || (ply === length && line.outcome !== null),
          href: href("play", { bot: bot?.id, moves, color: opposite(color) }),
        },
        "Play on from here",
      ),
      h(Button, { icon: "study", disabled: ply === 0, href: href("study", { moves, color }) }, "Open in Study"),
    ),
    h(Highlights, { player, color }),
    h("div", null, h(MoveInput, { fen, onMove: play })),
  );
}

/** @param {{ player: Player, color: Color }} props */
function Highlights({ player: { id, summary }, color }) {
  const { value, error } = useAsync(async () => {
    const { departures, weakLines } = await playerService().highlights(id, color, await loadOpeningsText());
    return { departures: departures.map(itemOf), weakLines: weakLines.map(itemOf) };
  }, [id, summary.signature, color]);
  if (!value) return h(ErrorText, null, error ? messageOf(error) : null);
  /** @type {(heading: string, items: ReturnType<typeof itemOf>[]) => import("preact").ComponentChild} */
  const part = (heading, items) => items.length > 0 && h("div", null, h("h3", null, heading), itemList(items));
  return h(
    Fragment,
    null,
    part("Where they leave the named openings", value.departures),
    part("Where they score badly", value.weakLines),
  );
}

/** @param {Highlight} highlight */
const itemOf = ({ line, games, score, expected }) => ({
  title: numberedLine(START_FEN, sansOf(makeGame({ moves: line }))),
  detail: counted(games, "game") + (score ? `, scoring ${percent(score.value)}; expected ${percent(expected)}` : ""),
  open() {
    showLine(line);
    document.querySelector(".players-tree")?.scrollIntoView({ block: "nearest" });
  },
});
