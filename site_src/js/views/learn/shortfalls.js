// Under a repertoire: the likeliest replies that it does not cover, and where the player's own games left it.

/** @import { App } from "../../app.js" */
/** @import { OwnGame } from "../../learn/coverage.js" */
/** @import { Choice } from "../../learn/followed.js" */
/** @import { LineSession } from "../../learn/line-session.js" */
/** @import { Place } from "../../learn/repertoire.js" */
/** @import { Line } from "../../review/engine.js" */
/** @import { Color } from "../../rules/moves.js" */
import { Fragment, h } from "preact";
import { moveNumber, numberedLine } from "../../game/record.js";
import { departuresOf, gapsIn } from "../../learn/coverage.js";
import { lastMoveOf } from "../../learn/tasks.js";
import { playerService } from "../../players/service-client.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { START_FEN } from "../../rules/position.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { makeTurns } from "../../study/tree.js";
import { ErrorText, Fold, IconButton, Progress, Select } from "../controls.js";
import { useAsync } from "../lazy.js";
import { go, href } from "../router.js";
import { choicesOf, choose } from "./choices.js";

const SHOWN = 8;
const LATEST_GAMES = 300;

/** @type {(choice: Choice, place: Pick<Place, "chapter" | "path">) => import("../router.js").LooseParams} Study's address for it. */
export const placeIn = ({ study, color }, { chapter, path }) => ({
  id: study,
  chapter: chapter.id,
  ply: path.length,
  turns: makeTurns(path),
  color,
});

/** @param {{ choice: Choice, line: Line, place: Place, tag: string, more?: string }} props It opens the study before the line's last move. */
function Move({ choice, line, place, tag, more = "" }) {
  const { fen, san } = lastMoveOf(line);
  const before = numberedLine(
    line.startFen,
    line.plies.slice(0, -1).map((ply) => ply.san),
  );
  return h(
    "a",
    { class: "item", href: href("study", placeIn(choice, place)) },
    h("span", { class: "learn-tag" }, tag),
    h(
      "span",
      null,
      h("b", null, `${moveNumber(fen)} ${san}`),
      more,
      before && h("small", { class: "learn-way" }, `after ${before}`),
    ),
  );
}

/** @param {{ loading: boolean, error: unknown, rows?: unknown[], label: string, none: string }} props */
function Found({ loading, error, rows = [], label, none }) {
  if (loading) return h(Progress, { label: "Looking" });
  if (error) return h(ErrorText, null, messageOf(error));
  return rows.length > 0
    ? h("ul", { class: "list", "aria-label": label }, rows)
    : h("p", { class: "muted small" }, none);
}

/** @param {{ session: LineSession }} props */
export const Gaps = ({ session }) => h(Fold, { title: "Likeliest replies not covered" }, h(GapList, { session }));

/** @param {{ session: LineSession }} props */
function GapList({ session }) {
  const { choice, repertoire, habits } = session;
  const { value, ...state } = useAsync((signal) => gapsIn(repertoire, habits, { count: SHOWN, signal }), [session]);
  const rows = value?.map(({ line, place, chance }) =>
    h("li", null, h(Move, { choice, line, place, tag: `${(100 * chance).toFixed(chance < 0.01 ? 1 : 0)}%` })),
  );
  return h(
    Fragment,
    null,
    Boolean(rows?.length) &&
      h(
        "p",
        { class: "muted small" },
        "With the share of games in which each will come. Press one to add your answer.",
      ),
    h(Found, { ...state, rows, label: "Not covered", none: "No likely reply is known that it lacks." }),
  );
}

/** @type {(app: App, self: string, color: Color) => Promise<OwnGame[]>} A stored player's, or else those played here. */
async function ownGames({ storage }, self, color) {
  if (self) {
    const games = await playerService().latestGames(self, color, LATEST_GAMES);
    return games.map(({ id, startFen, moves }) => ({
      id,
      startFen: startFen ?? START_FEN,
      moves: moves.split(" ").filter(Boolean),
    }));
  }
  // The first moves of a game that was set up are not the player's choice.
  const rows = (await storage.games.list()).filter(({ player, kind }) => player === color && kind === "play");
  return (await storage.games.read(rows.slice(0, LATEST_GAMES).map(({ id }) => id))).map(({ saved }) => saved);
}

/** @typedef {{ app: App, session: LineSession, players: { value: string, label: string }[] }} DeparturesProps */

/** @param {DeparturesProps} props */
export const Departures = (props) => h(Fold, { title: "Where your games left it" }, h(DepartureList, props));

/** @param {DeparturesProps} props */
function DepartureList({ app, session, players }) {
  const { choice, repertoire } = session;
  const self = players.find(({ value }) => value === choicesOf(app).value.self)?.value ?? "";
  const { value, ...state } = useAsync(async () => {
    const games = await ownGames(app, self, choice.color);
    return { games: games.length, departures: departuresOf(repertoire, games) };
  }, [session, self]);
  /** @type {(id: string, ply: number) => Promise<void>} */
  const open = async (id, ply) =>
    go("study", {
      ...(self ? { pgn: await playerService().gamePgn(self, id) } : { game: id }),
      ply,
      color: choice.color,
    });
  const rows = [true, false]
    .flatMap((side) => value?.departures.filter(({ own }) => own === side).slice(0, SHOWN) ?? [])
    .map(({ line, place, own, games }) => {
      const planned = [...place.moves.values()].map(({ san }) => san).join(" or ");
      const more = own ? ` by you, not ${planned}` : " by them";
      const onClick = () =>
        open(games[0], line.plies.length).catch((error) => app.notify(messageOf(error), { kind: "error" }));
      return h(
        "li",
        null,
        h(Move, { choice, line, place, tag: counted(games.length, "game"), more }),
        h(IconButton, { icon: "history", label: `Open the latest game with ${lastMoveOf(line).san}`, onClick }),
      );
    });
  const none = value?.games
    ? `None of your ${counted(value.games, "latest game")} left it.`
    : `You have no game here as ${COLOR_NAMES[choice.color]}. Games from other sites can be added under Players.`;
  return h(
    Fragment,
    null,
    players.length > 0 &&
      h(Select, {
        label: "My games",
        options: [{ value: "", label: "Played here" }, ...players],
        value: self,
        onChange: (id) => choose(app, { self: String(id) }),
      }),
    h(Found, { ...state, rows, label: "Where your games left it", none }),
  );
}
