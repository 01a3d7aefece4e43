// The screen's sessions, each made when it is first needed. They outlast leaving the screen.

/** @import { App } from "../../app.js" */
/** @import { Choice } from "../../learn/followed.js" */
/** @import { Study } from "../../study/record.js" */
import { siteConfig } from "../../config.js";
import { DrillSession } from "../../learn/drill-session.js";
import { EndingSession } from "../../learn/ending-session.js";
import { peoplesHabits, remembering, rivalsHabits } from "../../learn/habits.js";
import { LineSession } from "../../learn/line-session.js";
import { PuzzleRecord } from "../../learn/puzzle-record.js";
import { PuzzleSession } from "../../learn/puzzle-session.js";
import { parsePuzzles } from "../../learn/puzzles.js";
import { readChapters, Repertoire, sideOf } from "../../learn/repertoire.js";
import { playerService } from "../../players/service-client.js";
import { loadJudge } from "../../review/loading.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { toLichess } from "../../rules/ratings.js";
import { keepOffline, lazyFile } from "../../runtime/download.js";

/** The other side of an ending is this much stronger than the player, within these bounds. */
const DEFENDER = { lead: 400, least: 1600, most: 2400 };

/** @type {{ drills?: DrillSession, endings?: EndingSession, lines?: { of: string, session: LineSession } }} */
const made = {};
/** @type {Record<string, PuzzleSession>} */
const puzzleSessions = {};

const loadPuzzles = lazyFile(siteConfig().data.puzzles, (json) => {
  const puzzles = parsePuzzles(json);
  keepOffline([siteConfig().data.puzzles]);
  return puzzles;
});

/** @type {(app: App) => import("../../learn/tasks.js").LoadJudge} */
const judgeOf = (app) => (fen) => loadJudge(app, fen);

/** @param {App} app */
export const drillSessionOf = (app) => (made.drills ??= new DrillSession(app.storage, judgeOf(app)));

/** @param {App} app */
export function endingSessionOf(app) {
  const elo = () => app.standing.elo;
  const habits = peoplesHabits(app, () => Math.min(Math.max(elo() + DEFENDER.lead, DEFENDER.least), DEFENDER.most));
  return (made.endings ??= new EndingSession(app.storage, {
    loadJudge: judgeOf(app),
    habits,
    elo,
    random: Math.random,
  }));
}

/**
 * @param {App} app
 * @param {string} name Each has its own puzzle on the board.
 */
export async function loadPuzzleSession(app, name) {
  const [puzzles] = await Promise.all([loadPuzzles(), app.standing.known || app.standing.refresh()]);
  const record = new PuzzleRecord(app.storage.local, () => app.standing.elo);
  return (puzzleSessions[name] ??= new PuzzleSession(app.storage, { puzzles, record, loadJudge: judgeOf(app), name }));
}

/**
 * Throws the cause if the study is gone, or has no line for that side.
 * @param {App} app
 * @param {Pick<Choice, "study"> & Partial<Choice>} wanted What it leaves open is as it was last time, or else guessed.
 * @returns {Promise<LineSession>} The same one as before, unless the study or the choice has changed.
 */
export async function loadLineSession(app, wanted) {
  const study = /** @type {Study | null} */ (await app.storage.studies.read(wanted.study));
  if (!study) throw new Error("That study is not stored in this browser. To move a study, export it as PGN.");
  const terms = { ...app.storage.local.read("repertoires")?.[study.id], ...wanted };
  const of = () => JSON.stringify([study, terms.color, terms.player ?? null]);
  if (made.lines?.of === of()) return made.lines.session;

  const chapters = await readChapters(study);
  const repertoire = new Repertoire(chapters, (terms.color ??= sideOf(chapters)));
  const { color } = repertoire;
  if (repertoire.lines.length === 0) throw new Error(`"${study.name}" has no move for ${COLOR_NAMES[color]} to learn.`);
  const rival = terms.player && (await playerService().list()).find(({ id }) => id === terms.player);
  const { elo = null, site = null } = rival?.summary.persona ?? {};
  const people = peoplesHabits(app, () => (elo ? toLichess(elo, site, app.state.ratingScales) : app.standing.elo));
  const theirs = async (/** @type {string} */ fen) =>
    (await playerService().tree(rival.id, opposite(color), fen)).moves;
  const habits = remembering(rival ? rivalsHabits(theirs, people) : people);
  const choice = { study: study.id, color, player: rival?.id ?? null };
  const parts = { choice, repertoire, habits, loadJudge: judgeOf(app), random: Math.random };
  made.lines = { of: of(), session: new LineSession(app.storage, parts) };
  return made.lines.session;
}
