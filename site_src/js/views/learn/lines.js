// Drilling one repertoire's lines, with its terms and its shortfalls under the task.

/** @import { App } from "../../app.js" */
/** @import { Choice } from "../../learn/followed.js" */
/** @import { LineSession } from "../../learn/line-session.js" */
/** @import { Params } from "../router.js" */
/** @import { PartProps } from "./task.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { cardsOf, followed } from "../../learn/followed.js";
import { labelOf } from "../../players/player-list.js";
import { playerService } from "../../players/service-client.js";
import { COLOR_NAMES } from "../../rules/moves.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Progress, Segmented, Select } from "../controls.js";
import { Empty } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go, href, setParams } from "../router.js";
import { Repertoires } from "./repertoires.js";
import { loadLineSession } from "./sessions.js";
import { Departures, Gaps, placeIn } from "./shortfalls.js";
import { againOn, DAY, hasEnded, StepOver, TaskCard, TaskLayout } from "./task.js";

/** In the address, as `player`: people of the user's rating, though it was a rival last time. */
const PEOPLE = "people";

/** @type {(params: Params) => Pick<Choice, "study"> & Partial<Choice>} */
const wantedOf = ({ study, color, player }) => ({
  study,
  ...((color === "w" || color === "b") && { color }),
  ...(player && { player: player === PEOPLE ? null : player }),
});

/** @type {(app: App) => Promise<Pick<Choice, "study"> | undefined>} The repertoire with the most lines due. */
async function neediest({ storage }) {
  const [first] = (await followed(storage, Date.now())).sort((a, b) => b.due - a.due);
  return first && { study: first.study };
}

/** @param {PartProps} props */
export const Lines = ({ app, params = {}, daily }) =>
  params.study || daily ? h(Drilling, { app, params, daily }) : h(Repertoires, { app });

/** @param {PartProps & { params: Params }} props */
function Drilling({ app, params, daily }) {
  const [round, setRound] = useState(0);
  const { value: session, error } = useAsync(async () => {
    const opened = await loadLineSession(app, (daily && (await neediest(app))) || wantedOf(params));
    await opened.resume();
    if (daily && hasEnded(opened)) await opened.next();
    return opened;
  }, [params.study, params.color, params.player, round]);
  if (!session)
    return h(
      TaskLayout,
      { app, daily, waiting: !error },
      error
        ? h(
            Empty,
            { title: "These lines could not be opened" },
            h(ErrorText, null, messageOf(error)),
            h(Button, { href: href("learn", { part: "lines" }) }, "All repertoires"),
          )
        : h(Progress, { label: "Reading the lines" }),
    );

  const { item: line, attempt } = session.current.value ?? {};
  const { choice, repertoire } = session;
  const { repeats, fresh, nextAt } = session.standing();
  const due = repeats.length + fresh.length;
  const resting = line && cardsOf(app.storage, choice)[line.key];
  // In the daily set, the next line may be another repertoire's.
  const next = () => (daily && due === 0 ? setRound(round + 1) : session.next({ any: !daily && !session.wasDue }));
  const card =
    line && attempt
      ? h(TaskCard, {
          attempt,
          player: choice.color,
          task: `Play your line as ${COLOR_NAMES[choice.color]}.`,
          // A chapter's name may give its moves away.
          facts: [
            attempt.progress.ended && line.chapter.name,
            attempt.progress.ended && againOn(resting),
            !daily && `${due} of ${counted(repertoire.lines.length, "line")} due`,
          ],
          nextLabel: due > 0 || !session.wasDue ? "Next line" : "Done",
          onNext: next,
          after: { label: "Study it", onClick: () => go("study", placeIn(choice, line)) },
          daily,
        })
      : daily
        ? h(StepOver, { onNext: () => daily.advance(next) })
        : h(
            Empty,
            { title: "All done for now" },
            due === 0 && h("p", { class: "small" }, `The next line is due on ${DAY.format(nextAt)}.`),
            h(Button, { kind: "soft", onClick: () => session.next({ any: true }) }, "Practise anyway"),
          );
  return h(
    TaskLayout,
    { app, daily, attempt, side: choice.color },
    card,
    h(ErrorText, null, session.caveat.value),
    !daily && h(Terms, { app, session }),
  );
}

/** @param {{ app: App, session: LineSession }} props */
function Terms({ app, session }) {
  const { study, color, player } = session.choice;
  const { value: [players = [], row] = [] } = useAsync(
    async () =>
      /** @type {const} */ ([
        await playerService().list(),
        (await app.storage.studies.list()).find(({ id }) => id === study),
      ]),
    [study],
  );
  const named = players.map((each) => ({ value: each.id, label: labelOf(each) }));
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "learn-list-head" },
      h("h3", { class: "learn-name" }, row?.name),
      h(Button, { href: href("learn", { part: "lines" }), small: true, kind: "quiet" }, "All repertoires"),
    ),
    h(
      "div",
      { class: "pair" },
      h(Segmented, {
        label: "I play",
        options: Object.entries(COLOR_NAMES).map(([value, label]) => ({ value, label })),
        value: color,
        onChange: (value) => setParams({ color: String(value) }),
      }),
      h(Select, {
        label: "Against",
        options: [{ value: PEOPLE, label: "My rating" }, ...named],
        value: player ?? PEOPLE,
        onChange: (value) => setParams({ player: String(value) }),
      }),
    ),
    h("div", null, h(Gaps, { session }), h(Departures, { app, session, players: named })),
  );
}
