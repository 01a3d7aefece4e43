// The list of finds, and what can be done with the best of them.

/** @import { App } from "../../../app.js" */
/** @import { State } from "../../../players/preparation/background.js" */
/** @import { Find } from "../../../players/preparation/finds.js" */
/** @import { Subject } from "../../../players/preparation/notes.js" */
/** @import { Player } from "../../../players/service.js" */
import { Fragment, h } from "preact";
import { useMemo } from "preact/hooks";
import { kindOf } from "../../../players/preparation/finds.js";
import {
  annotate,
  evidenceOf,
  movesOf,
  odds,
  pawns,
  planOf,
  studyOf,
  yourColor,
} from "../../../players/preparation/notes.js";
import { COLOR_NAMES } from "../../../rules/moves.js";
import { Button, ErrorText, Fold, Progress } from "../../controls.js";
import { go, setParams } from "../../router.js";
import { fail } from "../job.js";
import { printPlan } from "./sheet.js";

/** @type {(find: Find) => string} For the address. */
export const keyOf = ({ line }) => line.join(" ");
/** @param {Find} find */
export const openFind = (find) => setParams({ find: keyOf(find), ply: null }, { push: true });

/** @param {{ app: App, player: Player, subject: Subject, state: State, onRetry: () => void }} props */
export function Plan({ app, player, subject, state: { stage, progress, finds, caveat, failure }, onRetry }) {
  const { mine, color, name } = subject;
  const plan = planOf(finds);
  const notes = () => plan.map((find) => annotate(find, subject));

  /** @param {(id: string) => void} open A study of the same plan is kept as it is, with whatever was added to it. */
  async function keep(open) {
    const study = studyOf(notes(), subject);
    open(((await app.storage.studies.read(study.id)) ?? (await app.storage.studies.save(study))).id);
  }
  const yours = yourColor(subject);
  const drill = () =>
    keep((study) => go("learn", { part: "lines", study, color: yours, player: mine ? null : player.id })).catch(fail);
  const save = () => keep((id) => go("study", { id, color: yours })).catch(fail);

  /** @type {(kind: ReturnType<typeof kindOf>, title: string) => import("preact").ComponentChild} */
  function others(kind, title) {
    const some = finds.filter((find) => kindOf(find) === kind && !plan.includes(find));
    return some.length > 0 && h(Fold, { key: kind, title, value: String(some.length) }, h(Finds, { finds: some }));
  }

  const [their, they] = mine ? ["your", "you"] : ["their", "they"];
  const doing = stage === "seen" ? `Judging the moves that ${they} repeat…` : `Asking ${their} bot for traps…`;
  const unseen =
    player.summary.colors[color] === 0 && ` No game has ${mine ? "you" : "them"} as ${COLOR_NAMES[color]}.`;
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "plan-head" },
      h("h3", null, mine ? "Holes in my openings" : `Your plan as ${COLOR_NAMES[yours]}`),
      h(
        "p",
        { class: "muted small", role: "status" },
        stage === "ended" ? `Where ${mine ? "you go" : `${name} goes`} wrong as ${COLOR_NAMES[color]}.` : doing,
        unseen,
      ),
      stage !== "ended" && h(Progress, { label: "Preparing", value: progress || undefined }),
    ),
    (failure || caveat) &&
      h(
        "div",
        { class: "callout" },
        h(ErrorText, null, failure),
        caveat && h("p", null, `${caveat} The model judges in its place, and is often wrong.`),
        stage === "ended" && h(Button, { small: true, onClick: onRetry }, "Try again"),
      ),
    plan.length > 0 && [
      h(
        "div",
        { class: "players-sources" },
        h(Button, { small: true, kind: "primary", icon: "learn", onClick: drill }, "Drill it"),
        h(Button, { small: true, icon: "study", onClick: save }, "Make a study"),
        h(Button, { small: true, icon: "print", onClick: () => printPlan(notes(), subject).catch(fail) }, "Print"),
      ),
      h(Finds, { finds: plan }),
    ],
    stage === "ended" && !failure && plan.length === 0 && h("p", null, "No error was found in the likely lines."),
    h(
      "div",
      null,
      others("sound", "More errors"),
      others("risky", mine ? "Only after a poor move of theirs" : "Only after a poor move of yours"),
      others("corrected", "Since corrected"),
    ),
  );
}

/** @param {{ finds: readonly Find[] }} props */
const Finds = ({ finds }) =>
  h(
    "ol",
    { class: "list plan-finds" },
    finds.map((find) => h(FindRow, { key: keyOf(find), find })),
  );

/** @param {{ find: Find }} props */
function FindRow({ find }) {
  const { written, quality } = useMemo(() => movesOf(find), [find]);
  const [, way, error] = /^(.*?)((?:\d+\. )?\S+)$/.exec(written) ?? [];
  return h(
    "li",
    null,
    h(
      "button",
      { type: "button", class: "item", onClick: () => openFind(find) },
      h(
        "span",
        null,
        h("span", null, way, h("b", { class: quality }, error)),
        h(
          "small",
          null,
          h("span", { class: "plan-tag", "data-seen": find.times > 0 }, evidenceOf(find)),
          ` ${odds(find.chance)}`,
        ),
      ),
      h("span", { class: "plan-stake" }, pawns(find.lossCp), h("small", null, " pawns")),
    ),
  );
}
