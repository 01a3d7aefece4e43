// A set of drills as a link or as PGN. See docs/storage.md for both formats.

/** @import { Drill } from "../review/drills.js" */
/** @import { Theme } from "../coach/themes.js" */
import { MAX_LINK_LENGTH } from "../game/link.js";
import { gameFromPgn, tagPair, wrapped } from "../game/pgn.js";
import { numberedLine } from "../game/record.js";
import { movesFrom, sansFrom } from "../review/lines.js";
import { THEME_NAMES } from "../coach/themes.js";
import { parseFen } from "../rules/fen.js";
import { splitGames } from "../rules/pgn.js";
import { messageOf } from "../runtime/errors.js";
import { gameName } from "../storage/drills.js";
import { textOf, withText } from "../study/notes.js";
import { readPgn } from "../study/reading.js";
import { lineAfter } from "../study/tree.js";
import { lessonOf } from "./lessons.js";

/** In one set. */
export const MAX_DRILLS = 10_000;
const LINK_FORMAT = "1";
const MAX_TITLE_CHARS = 200;
/** The last release marked its PGN of drills only by this event, which is no title. */
const NUMBERED = /^Drill \d+$/;

/** @param {string} text */
const words = (text) => text.split(/\s+/).filter(Boolean);

/**
 * Throws the cause unless the position and the moves are legal.
 * @param {{ fen: string, solution: string[], played?: string, refutation?: string, theme?: string, title?: string, comment?: string }} parts
 * @returns {Drill}
 */
function checkedDrill({ fen: given, solution, played, refutation = "", theme = "", title, comment }) {
  const fen = parseFen(given).fen();
  if (solution.length === 0) throw new Error("It has no answer.");
  const [mistake, ...replies] = played ? movesFrom(fen, [played, ...words(refutation)]) : [];
  return {
    fen,
    played: mistake?.san ?? null,
    solution: movesFrom(fen, solution).map(({ uci }) => uci),
    refutation: replies.map(({ uci }) => uci),
    theme: Object.hasOwn(THEME_NAMES, theme) ? /** @type {Theme} */ (theme) : null,
    game: null,
    nodes: 0,
    received: true,
    ...(title && { title: title.slice(0, MAX_TITLE_CHARS) }),
    ...(comment && { comment }),
  };
}

/**
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T, index: number) => Drill} read
 */
function readEach(items, read) {
  if (items.length > MAX_DRILLS) throw new Error(`That holds ${items.length} drills, and the limit is ${MAX_DRILLS}.`);
  return items.map((item, index) => {
    try {
      return read(item, index);
    } catch (cause) {
      throw new Error(`Drill ${index + 1} cannot be read. ${messageOf(cause)}`, { cause });
    }
  });
}

/**
 * Throws if they do not fit.
 * @param {readonly Drill[]} drills
 * @returns {string} A fragment, with its "#".
 */
export function makeDrillLink(drills) {
  let fragment = `#v=${LINK_FORMAT}`;
  for (const drill of drills) {
    const { better, wrong } = lessonOf(drill);
    const parts = [drill.fen, better.join(" "), wrong[0], wrong.slice(1).join(" "), drill.theme, gameName(drill)];
    fragment += `&${new URLSearchParams({ drill: parts.join(",") })}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
    if (fragment.length > MAX_LINK_LENGTH)
      throw new Error(
        `${drills.length} drills are too many for a link, which holds about 100. Choose fewer, or send a PGN.`,
      );
  }
  return fragment;
}

/**
 * Throws the cause if it is damaged.
 * @param {string} fragment
 */
export function parseDrillLink(fragment) {
  if (fragment.length > MAX_LINK_LENGTH) throw new Error(`It is over the limit of ${MAX_LINK_LENGTH} characters.`);
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  const format = parameters.get("v") ?? LINK_FORMAT;
  if (format !== LINK_FORMAT)
    throw new Error(`It has format ${format.slice(0, 10)}, but this page reads format ${LINK_FORMAT}.`);
  return readEach(parameters.getAll("drill"), (text) => {
    const [fen, solution = "", played, refutation, theme, ...title] = text.split(",");
    return checkedDrill({ fen, solution: words(solution), played, refutation, theme, title: title.join(",") });
  });
}

/**
 * A game for each drill: its answer is the main line, and the mistake a variation.
 * @param {readonly Drill[]} drills
 */
export function makeDrillPgn(drills) {
  const games = drills.map(({ fen, solution, played, refutation, theme, game, title, comment }, index) => {
    const wrong = played ? sansFrom(fen, [played, ...refutation]) : [];
    const tags = Object.entries({
      Event: title ?? `Drill ${index + 1}`,
      Site: "?",
      Date: "????.??.??",
      Round: "-",
      White: game?.white ?? "?",
      Black: game?.black ?? "?",
      Result: "*",
      SetUp: "1",
      FEN: fen,
      Drill: String(index + 1),
      Played: wrong[0],
      Refutation: wrong.slice(1).join(" "),
      Theme: theme,
    }).flatMap(([name, value]) => (value ? tagPair(name, value) : []));
    const variation = played ? ` (${numberedLine(fen, wrong.with(0, `${wrong[0]} $2`))})` : "";
    const right = sansFrom(fen, solution);
    const remark = comment ? ` {${withText([], comment)}}` : "";
    return `${tags.join("\n")}\n\n${wrapped(`${numberedLine(fen, right.with(0, right[0] + variation))}${remark} *`)}`;
  });
  return games.join("\n");
}

/** @param {Map<string, string>} tags Books of exercises put their headings in any of these. */
function titleOf(tags) {
  const [chapter, event, ...sides] = ["ChapterName", "Event", "White", "Black"].map((tag) =>
    (tags.get(tag) ?? "").trim().replace(/^[?-]*$/, ""),
  );
  return chapter || [event.replace(NUMBERED, ""), sides.filter(Boolean).join(" – ")].filter(Boolean).join(" · ");
}

/** @type {(root: import("../study/tree.js").Node) => string} The words on its main line, as one paragraph. */
const commentOf = (root) =>
  words(textOf([root, ...lineAfter(root)].flatMap((node) => [...node.startingComments, ...node.comments]))).join(" ");

/**
 * Rejects with the cause unless each game has a position and an answer.
 * @param {string} text
 */
export async function parseDrillPgn(text) {
  const games = splitGames(text);
  const { trees } = games.length <= MAX_DRILLS && /[{;]/.test(text) ? await readPgn(text) : { trees: [] };
  return readEach(games, (pgn, index) => {
    const { startFen, plies } = gameFromPgn(pgn);
    if (!pgn.headers.has("FEN"))
      throw new Error("It is a whole game, with no FEN tag. Import it and review it instead.");
    const [played, refutation, theme] = ["Played", "Refutation", "Theme"].map((tag) => pgn.headers.get(tag));
    const [solution, title] = [plies.map(({ uci }) => uci), titleOf(pgn.headers)];
    const comment = trees[index] && commentOf(trees[index].root);
    return checkedDrill({ fen: startFen, solution, played, refutation, theme, title, comment });
  });
}
