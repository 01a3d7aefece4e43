// A player's report: runs the reviews in the background, and shows what they add up to.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
import { reviewLatest } from "../../players/background-review.js";
import { drillsOf, gameOf } from "../../players/game-review.js";
import { counted } from "../../players/player-list.js";
import { Mistakes } from "../../review/mistakes.js";
import { messageOf } from "../../runtime/errors.js";
import { button, select } from "../controls.js";
import { el, fill, setText } from "../dom.js";
import { Latest } from "../latest.js";
import { openTab, showBoard } from "../page.js";
import { findingsOf } from "./findings.js";

const SIZES = [20, 50, 100, 200, 500];

/**
 * @param {App} app
 * @param {PlayerList} playerList
 */
export function mountReport(app, playerList) {
  const { service } = playerList;
  /** @type {Player | null} */
  let shown = null;
  /** How many reviews this visit has made. */
  let made = 0;
  const error = el("p", { class: "error", role: "alert" });
  const fail = (/** @type {unknown} */ fault) => setText(error, messageOf(fault));
  const [drawing, reviewing] = [new Latest(fail), new Latest((fault) => (change({ running: false }), fail(fault)))];
  const size = select({
    label: "Latest games to review",
    options: SIZES.map((value) => ({ value, label: String(value) })),
    onChange: (games) => change({ games }),
  });
  const start = button("Review", () => (setText(error, ""), change({ running: true })), { kind: "primary" });
  const pause = button("Pause", () => change({ running: false }));
  const progress = el("progress", { "aria-label": "Games reviewed" });
  const [status, caveat] = [el("p", { class: "note" }), el("p", { class: "note" })];
  const findings = el("div", { class: "stack" });
  const drill = button("Add these mistakes to my drills", () => addDrills().catch(fail));
  const node = el(
    "div",
    { class: "stack" },
    el("div", { class: "pair ends" }, size, start, pause),
    progress,
    status,
    caveat,
    error,
    findings,
    drill,
  );

  /** @param {Partial<Player["report"]>} changes */
  function change(changes) {
    if (!shown) return;
    const report = { ...shown.report, ...changes };
    show({ ...shown, report });
    service
      .update(shown.id, { report })
      .then(() => playerList.refresh())
      .catch(fail);
  }

  async function addDrills() {
    if (!shown) return;
    const added = new Mistakes(app.storage).add(await drillsOf(await service.reportGames(shown.id)), { asked: true });
    const run = async () => (await import("../practise/index.js")).openDrills();
    app.notify(added > 0 ? `Added ${counted(added, "drill")}.` : "They are all among your drills.", {
      action: { label: "Practise", run },
    });
  }

  /** @param {string} gameId @param {number} ply */
  async function openGame(gameId, ply) {
    const found = shown && (await service.reportGames(shown.id)).find(({ game }) => game.id === gameId);
    if (!found) return;
    app.lobby.view(gameOf(found.game));
    openTab("Review");
    app.board.goTo(ply);
    showBoard();
  }

  /** @param {Player} player */
  function draw({ id, summary, report: { games, running } }) {
    drawing.run([id, summary.signature, games, running, made], async (signal) => {
      const report = await service.report(id);
      signal.throwIfAborted();
      const left = report.reviewed < report.wanted;
      Object.assign(progress, { max: report.wanted, value: report.reviewed, hidden: !running });
      start.hidden = running || !(left || report.judges.some((judge) => judge !== "Stockfish"));
      pause.hidden = !running;
      const pace = running ? " It goes on while you play." : left ? " Each takes a few seconds." : "";
      const by = report.judges.length > 0 ? `, judged by ${report.judges.join(" and ")}` : "";
      setText(status, `${report.reviewed} of ${counted(report.wanted, "game")} reviewed${by}.${pace}`);
      fill(
        findings,
        findingsOf(report, (gameId, ply) => openGame(gameId, ply).catch(fail)),
      );
      drill.hidden = report.themes.length === 0;
    });
  }

  /** @param {Player | null} player */
  function show(player) {
    if (player?.id !== shown?.id) for (const text of [error, caveat]) setText(text, "");
    shown = player;
    if (!player?.report.running) reviewing.cancel();
    if (!player) return;
    size.set(player.report.games);
    draw(player);
    if (!player.report.running) return;
    reviewing.run([player.id, player.summary.signature, player.report.games], async (signal) => {
      for await (const reason of reviewLatest(app, service, player.id, signal)) {
        made++;
        setText(caveat, reason ?? "");
        draw(player);
      }
      signal.throwIfAborted();
      change({ running: false });
    });
  }

  return { node, show };
}
