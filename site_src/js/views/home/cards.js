// What Home offers beside the game in hand: the next opponent, the daily set, the rating and the latest games.

/** @import { ComponentChildren } from "preact" */
/** @import { App } from "../../app.js" */
/** @import { GameRow } from "../../storage/games.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "preact";
import { isBegun } from "../../game/record.js";
import { characterIn, chosenCharacter, levelOf } from "../../game/seats.js";
import { dailySet } from "../../learn/daily.js";
import { opposite } from "../../rules/moves.js";
import { counted } from "../../runtime/counting.js";
import { Button } from "../controls.js";
import { levelLabel, opponentLabel, verdictOf } from "../game-words.js";
import { Icon } from "../icons.js";
import { KeepingOffer } from "../keeping.js";
import { Card } from "../layout.js";
import { NextOpponent, Portrait, rungLabel } from "../portrait.js";
import { href } from "../router.js";
import { useStored } from "../stored.js";
import { isUnanswered } from "./question.js";
import { Rating } from "./rating.js";

const LATEST_GAMES = 3;
const LEVEL_STEP = 50;
const AND = new Intl.ListFormat("en-GB");
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/** @param {{ app: App }} props */
export function Cards({ app }) {
  const stored = useStored(app, ["games", "drills", "local"], () =>
    Promise.all([app.storage.games.list({ limit: 10 * LATEST_GAMES }), dailySet(app.storage, Date.now())]),
  );
  if (!stored || !app.standing.known) return null;
  const [games, daily] = stored;
  const others = games.filter(({ id, player }) => player && id !== app.state.game.id).slice(0, LATEST_GAMES);
  return h(
    "div",
    { class: "stack home-cards" },
    h(app.ladder.next ? NextCharacter : NextLevel, { app }),
    h(Daily, daily),
    !isUnanswered(app) && h(Rating, { app }),
    app.state.cast.length > 0 && h(Faces, { app }),
    others.length > 0
      ? h(
          Card,
          {
            title: "Latest games",
            actions: h(Button, { href: href("play", { view: "games" }), kind: "quiet", small: true }, "All games"),
          },
          h(
            "ul",
            { class: "list" },
            others.map((row) => gameRow(app, row)),
          ),
        )
      : h(
          Suggestion,
          {
            icon: "players",
            title: "Face a rival",
            text: "A bot made from anyone's games.",
          },
          h(Button, { href: href("players") }, "Players"),
        ),
    h(KeepingOffer, { app }),
  );
}

/** Unless it is already at the board. @param {{ app: App }} props */
function NextCharacter({ app }) {
  const [{ game }, { next }] = [app.state, app.ladder];
  if (!next || (!isBegun(game) && !game.outcome && chosenCharacter(app.state) === next)) return null;
  return h("section", { class: "card home-ladder" }, h(NextOpponent, { app, character: next }));
}

/** @param {{ app: App }} props */
function Faces({ app }) {
  const [{ cast }, { beatenCount }] = [app.state, app.ladder];
  return h(
    "section",
    { class: "card home-ladder" },
    h(
      "div",
      { class: "spread" },
      h("h3", null, "The ladder"),
      h("p", { class: "muted small" }, `${beatenCount} of ${cast.length} beaten`),
    ),
    h(
      "div",
      { class: "home-faces" },
      cast.map((character) => {
        const win = app.ladder.winOver(character);
        const label = rungLabel(app, character);
        return h(
          "a",
          { href: href("play", { character: character.id }), "aria-label": label, title: label },
          h(Portrait, { character, win }),
        );
      }),
    ),
  );
}

/** On a site with no cast. @param {{ app: App }} props */
function NextLevel({ app }) {
  const { game, bot } = app.state;
  const known = app.standing.history.length > 0 && !bot.manifest?.persona;
  const level = levelOf(app.state, known ? LEVEL_STEP * Math.round(app.standing.elo / LEVEL_STEP) : undefined);
  if (!isBegun(game) && !game.outcome && level === levelOf(app.state)) return null;
  const text = [bot.name, level && levelLabel(app.state, level)].filter(Boolean).join(", ");
  return h(
    Suggestion,
    { icon: "pawn", title: "Next opponent", text },
    h(Button, { href: href("play", { bot: bot.id, level }) }, "New game"),
  );
}

/** @param {Awaited<ReturnType<typeof dailySet>>} props */
function Daily({ steps, left, streak }) {
  const run = streak > 1 ? ` ${counted(streak, "day")} in a row.` : "";
  if (left === 0)
    return h(
      Suggestion,
      { icon: "check", title: "Today's set is done", text: `There is a new one tomorrow.${run}` },
      h(Button, { href: href("learn", { part: "puzzles" }) }, "Puzzles"),
    );
  const begun = steps.some(({ done }) => done > 0);
  const text = `${AND.format(steps.map(({ label }) => label))}${begun ? `: ${left} to go` : ""}.${run}`;
  return h(
    Suggestion,
    { icon: "learn", title: "Today's set", text },
    h(Button, { href: href("learn", { part: "daily" }), kind: "soft" }, "Practise"),
  );
}

/** @param {{ icon: IconName, title: string, text: string, children?: ComponentChildren }} props */
function Suggestion({ icon, title, text, children }) {
  return h(
    "section",
    { class: "card home-suggestion" },
    h(Icon, { name: icon }),
    h("div", null, h("h3", null, title), h("p", { class: "muted small" }, text)),
    children,
  );
}

/** @param {App} app @param {GameRow} row */
function gameRow({ state }, row) {
  const { id, seats, player, outcome, startedAt } = row;
  const seat = seats[opposite(player ?? "w")];
  const character = characterIn(state, seat);
  return h(
    "li",
    { key: id },
    h(
      "a",
      { class: "item", href: href(outcome ? "study" : "play", { game: id }) },
      character && h(Portrait, { character }),
      h(
        "span",
        null,
        h("bdi", null, opponentLabel(state, seat)),
        h("small", null, `${outcome ? verdictOf(row) : "Unfinished"} · ${DAY.format(startedAt)}`),
      ),
      h("span", { class: "home-link" }, outcome ? "Review" : "Go on"),
    ),
  );
}
