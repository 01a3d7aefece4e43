// A player's report: three things to do, the control of its reviews, and the figures.

/** @import { Advice } from "../../players/advice.js" */
/** @import { Player } from "../../players/service.js" */
import { h } from "preact";
import { useRef } from "preact/hooks";
import { turnOf } from "../../game/record.js";
import { adviceOf } from "../../players/advice.js";
import { reviewNews } from "../../players/background-review.js";
import { drillsOf } from "../../players/game-review.js";
import { playerListOf } from "../../players/player-list.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, Fold, Progress, Select } from "../controls.js";
import { Card, Page } from "../layout.js";
import { useAsync } from "../lazy.js";
import { go, setParams } from "../router.js";
import { Findings } from "./findings.js";
import { studyGame } from "./game-list.js";
import { fail } from "./job.js";
import { PlayBot } from "./play-bot.js";
import { useMine } from "./sides.js";

const SIZES = [20, 50, 100, 200, 500].map((value) => ({ value, label: String(value) }));

/** @param {import("./player.js").TabProps} props */
export function Report({ app, player, news }) {
  const list = playerListOf(app);
  const { id, summary } = player;
  const { games, running } = player.report;
  const { mine, toggle } = useMine(app, player);
  const latestReview = reviewNews.value[id];
  const { value, error } = useAsync(
    () => list.service.report(id),
    [id, summary.signature, games, running, latestReview],
  );
  const shown = useRef(value);
  const report = (shown.current = value ?? shown.current);
  const failure = h(ErrorText, null, error ? messageOf(error) : latestReview?.failure);
  if (!report) return h(Page, null, news, failure);

  /** @param {Partial<Player["report"]>} changes */
  const change = (changes) => list.update(id, { report: { games, running, ...changes } }).catch(fail);

  async function addDrills() {
    const added = await app.storage.drills.add(await drillsOf(await list.service.reportGames(id)), { asked: true });
    app.notify(added > 0 ? `Added ${counted(added, "drill")}.` : "They are all among your drills.", {
      action: { label: "Practise", run: () => go("learn", { part: "mistakes" }) },
    });
  }

  const left = report.reviewed < report.wanted;
  const canReview = !running && (left || report.judges.some((judge) => judge !== "Stockfish"));
  const pace = running ? " It goes on while you play." : left ? " Each takes a few seconds." : "";
  const by = report.judges.length > 0 ? `, judged by ${report.judges.join(" and ")}` : "";
  /** @param {(typeof report.repeated)[number]} mistake */
  const onOpen = ({ gameId, fen, verdict }) => studyGame(app, id, { id: gameId, ply: verdict.ply, color: turnOf(fen) });
  const larger = SIZES.find(({ value }) => value > games)?.value ?? games;
  /** @type {(label: string, onClick: () => unknown, disabled?: boolean) => import("preact").ComponentChild} */
  const button = (label, onClick, disabled) => h(Button, { kind: "soft", onClick, disabled }, label);
  /** @type {Record<Advice["action"], import("preact").ComponentChild>} */
  const actions = {
    repeat: button("See the position", () => onOpen(report.repeated[0])),
    practise: button("Make drills", () => addDrills().catch(fail)),
    play: h(PlayBot, { app, player, kind: "soft", label: "Start a game" }),
    prepare: button("See the lines", () => setParams({ tab: "prepare" }, { push: true })),
    review: button("Start now", () => change({ running: true, games: left ? games : larger }), running),
  };
  const advice = adviceOf(report, mine).map(({ title, text, action }) =>
    h(
      "li",
      { key: title, class: "card" },
      h("div", null, h("h4", null, title), h("p", { class: "muted" }, text)),
      actions[action],
    ),
  );
  return h(
    Page,
    null,
    news,
    h("div", { class: "spread players-lead" }, h("h3", null, "Three things to do"), toggle),
    h("ol", { class: "players-advice" }, advice),
    h(
      Card,
      null,
      h(
        "div",
        { class: "players-reviewing" },
        h(Select, {
          label: "Latest games to review",
          options: SIZES,
          value: games,
          onChange: (size) => change({ games: Number(size) }),
        }),
        (running || canReview) &&
          h(
            Button,
            {
              kind: "soft",
              icon: running ? "pause" : "play",
              value: String(running),
              onClick: () => change({ running: !running }),
            },
            running ? "Pause" : "Review",
          ),
        report.themes.length > 0 &&
          h(Button, { onClick: () => addDrills().catch(fail) }, "Add these mistakes to my drills"),
      ),
      running && h(Progress, { label: "Games reviewed", value: report.reviewed / (report.wanted || 1) }),
      h(
        "p",
        { class: "muted small" },
        `${report.reviewed} of ${counted(report.wanted, "game")} reviewed${by}.${pace} `,
        latestReview?.caveat,
      ),
      failure,
    ),
    h(Fold, { title: "The figures behind this" }, h(Findings, { report, onOpen })),
  );
}
