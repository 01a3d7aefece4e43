// Saving all that the page stores as one file, and adding such a file's contents back.

/** @import { App } from "../app.js" */
/** @import { Restored } from "../storage/backup.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { playerListOf } from "../players/player-list.js";
import { playerService } from "../players/service-client.js";
import { counted } from "../runtime/counting.js";
import { messageOf } from "../runtime/errors.js";
import { restoreBackup, writeBackup } from "../storage/backup.js";
import { Button, ErrorText, FileButton, Progress } from "./controls.js";
import { download } from "./download.js";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/**
 * @param {App} app
 * @returns {Promise<string[]>} What the file lacks.
 */
export async function saveBackup({ referee, storage }) {
  referee.saveClock();
  const { file, faults } = await writeBackup(storage, playerService());
  download(`chess-gpt-backup-${new Date().toISOString().slice(0, 10)}.json`, file, "application/json");
  if (faults.length === 0) storage.device.write("backedUp", Date.now());
  storage.announce("local");
  return faults;
}

/** @param {Restored} restored */
function summaryOf({ added: { people, games, reviews, drills, studies, playersGames }, faults }) {
  const parts = [
    people && (people === 1 ? "1 person" : `${people} people`),
    games && counted(games, "game"),
    reviews && counted(reviews, "review"),
    drills && counted(drills, "drill"),
    studies && counted(studies, "study"),
    playersGames && `${counted(playersGames, "game")} of players`,
  ].flatMap((part) => part || []);
  const added =
    parts.length > 0 ? `Added ${new Intl.ListFormat("en-GB").format(parts)}.` : "No game, drill or study was added.";
  return `${added} ${faults.length > 0 ? "Keep the file, as not all of it was restored." : "All of the backup is now here."}`;
}

/** @typedef {{ busy?: boolean, text?: string, faults?: string[], restored?: boolean }} Outcome */

/** @param {{ app: App }} props */
export function Backup({ app }) {
  const [{ busy, text, faults = [], restored }, setOutcome] = useState(/** @type {Outcome} */ ({}));
  const savedAt = app.storage.device.read("backedUp");

  /** @param {() => Promise<Outcome>} work */
  async function run(work) {
    if (busy) return;
    setOutcome({ busy: true });
    setOutcome(await work().catch((error) => ({ faults: [messageOf(error)] })));
  }

  const save = () => run(async () => ({ text: "The backup is in your downloads.", faults: await saveBackup(app) }));
  const restore = (/** @type {File[]} */ [file]) =>
    run(async () => {
      const result = await restoreBackup(file, app.storage, playerService());
      if (result.added.playersGames > 0) await playerListOf(app).refresh();
      return { text: summaryOf(result), faults: result.faults, restored: true };
    });

  return h(
    "div",
    { class: "stack" },
    h(
      "p",
      { class: "muted small" },
      "One file holds the games, studies, drills, players and settings of everyone here. Restoring adds to what is here. ",
      typeof savedAt === "number" && `Your last backup is from ${DAY.format(savedAt)}.`,
    ),
    h(
      "div",
      { class: "pair" },
      h(Button, { icon: "download", disabled: busy, onClick: save }, "Save a backup"),
      h(FileButton, { onFiles: restore }, "Restore one"),
    ),
    busy && h(Progress, { label: "Working on the backup" }),
    h("p", { role: "status", hidden: !text }, text),
    faults.map((fault) => h(ErrorText, null, fault)),
    restored &&
      h(
        "div",
        { class: "callout" },
        h("p", null, "Its settings apply after a reload."),
        h(Button, { small: true, onClick: () => location.reload() }, "Reload the page"),
      ),
  );
}
