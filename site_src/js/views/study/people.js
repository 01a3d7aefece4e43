// What people play in the position: those of each rating by the model, and the stored players by their games.

/** @import { App } from "../../app.js" */
/** @import { Line } from "../../review/engine.js" */
/** @import { Asking } from "./asking.js" */
import { Fragment, h } from "preact";
import { loadOpenings } from "../../game/openings.js";
import { positionAfter } from "../../game/record.js";
import { shownLevel } from "../../game/scale.js";
import { playerService } from "../../players/service-client.js";
import { sansFrom } from "../../review/lines.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { ErrorText, Fold } from "../controls.js";
import { useAsync } from "../lazy.js";
import { go } from "../router.js";
import { peoplesMoves, RatedHeading, useAnswers, Working } from "./asking.js";
import { CHART_RATINGS, RatingChart } from "./rating-chart.js";
import { shareText } from "./review/words.js";

const MAX_MOVES = 5;

/**
 * @param {App} app
 * @param {Line} line
 * @param {{ rating: number, played?: string, signal: AbortSignal }} options The move played is shown however rare it is.
 * @returns {AsyncGenerator<{ san: string, uci: string, probability: number, shares: number[] }[]>} First without `shares`.
 */
async function* likeliest(app, line, { rating, played, signal }) {
  if (positionAfter(line.startFen, line.plies).legalMoves().length === 0) return yield [];
  const all = await peoplesMoves(app, line, rating, signal);
  const others = all.filter(({ uci }) => uci !== played).slice(0, MAX_MOVES - (played ? 1 : 0));
  const moves = all.filter((move) => move.uci === played || others.includes(move));
  yield moves.map((move) => ({ ...move, shares: [] }));
  /** @type {(typeof all)[]} */
  const byRating = [];
  for (const each of CHART_RATINGS) byRating.push(await peoplesMoves(app, line, each, signal));
  const shareOf = (/** @type {string} */ uci, /** @type {typeof all} */ list) =>
    list.find((move) => move.uci === uci)?.probability ?? 0;
  yield moves.map((move) => ({ ...move, shares: byRating.map((list) => shareOf(move.uci, list)) }));
}

/** @param {Asking & { fen: string, played?: string }} props */
export function PeoplePanel({ app, line, fen, played, rating, onRating, play }) {
  const {
    value: moves,
    error,
    stale,
  } = useAnswers((signal) => likeliest(app, line, { rating, played, signal }), [line, rating, played, app.state.bot]);
  const { value: book } = useAsync(loadOpenings, []);
  const opening = line.plies.map((ply) => book?.at(ply.fen)).findLast(Boolean);
  const rows = moves?.map(({ san, uci, probability }, rank) =>
    h(
      "li",
      { key: uci, "data-series": rank },
      h(
        "button",
        { type: "button", onClick: () => play([uci]) },
        h("b", null, san, uci === played && !stale && h("span", { class: "muted small" }, " (played)")),
        h("span", { class: "study-bar", style: { "--share": probability } }, shareText(probability)),
      ),
    ),
  );
  return h(
    Fragment,
    null,
    h(RatedHeading, { app, title: "What people play", rating, onRating }),
    h(ErrorText, null, error && !stale ? messageOf(error) : ""),
    !moves && !error && h(Working, { label: "Asking what people play…" }),
    moves?.length === 0 && h("p", { class: "muted" }, "There is no move to play here."),
    h("ol", { class: "study-people", inert: stale }, rows),
    opening && h("p", { class: "muted small" }, `${opening.eco} ${opening.name}`),
    h(StoredPlayers, { app, fen, play }),
    Boolean(moves?.[0]?.shares.length) &&
      moves &&
      h(
        "div",
        { inert: stale },
        h("h3", null, "By rating"),
        h(RatingChart, { series: moves, ratings: CHART_RATINGS.map((each) => shownLevel(app.state, each)) }),
      ),
  );
}

/** @param {Pick<Asking, "app" | "play"> & { fen: string }} props */
function StoredPlayers({ app, fen, play }) {
  const { value, error, stale } = useAnswers(
    async function* () {
      yield { fen, players: await playerService().gamesAt(fen) };
    },
    [fen],
  );
  if (!value) return h(ErrorText, null, error && !stale ? messageOf(error) : "");
  /** @type {(player: string, game: { id: string, ply: number }) => Promise<void>} */
  async function open(player, { id, ply }) {
    try {
      go("study", { pgn: await playerService().gamePgn(player, id), ply });
    } catch (cause) {
      app.notify(messageOf(cause), { kind: "error" });
    }
  }
  const sections = value.players.map((player) =>
    h(
      "section",
      { key: player.id, class: "study-player", inert: stale },
      h(
        "h3",
        null,
        player.name,
        h("span", { class: "muted small" }, ` has been here in ${counted(player.count, "game")}`),
      ),
      h(
        "ol",
        { class: "study-people" },
        player.moves
          .slice(0, MAX_MOVES)
          .map(({ uci, games: count, score }) =>
            h(
              "li",
              null,
              h(
                "button",
                { type: "button", onClick: () => play([uci]) },
                h("b", null, sansFrom(value.fen, [uci])),
                h(
                  "span",
                  { class: "study-bar", style: { "--share": count / player.count } },
                  counted(count, "game") + (score ? `, scoring ${Math.round(100 * score.value)}%` : ""),
                ),
              ),
            ),
          ),
      ),
      h(
        Fold,
        { title: "Their latest games from here" },
        h(
          "ul",
          { class: "study-people" },
          player.games.map((game) =>
            h(
              "li",
              null,
              h(
                "button",
                { type: "button", class: "study-game", onClick: () => open(player.id, game) },
                h("span", null, `${game.white} – ${game.black}`),
                h("span", { class: "muted small" }, [game.result, game.date].filter(Boolean).join(" · ")),
              ),
            ),
          ),
        ),
      ),
    ),
  );
  return h(Fragment, null, sections);
}
