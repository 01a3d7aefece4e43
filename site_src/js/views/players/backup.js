// Saving all that the page stores as one file, and adding such a file's contents back.

/** @import { App } from "../../app.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
import { recordsOf, restoreRecords } from "../../players/backup.js";
import { counted } from "../../players/player-list.js";
import { button } from "../controls.js";
import { el } from "../dom.js";
import { download } from "../download.js";
import { fileButton } from "./file-button.js";
import { Work } from "./work.js";

/**
 * @param {App} app
 * @param {PlayerList} playerList
 */
export function mountBackup(app, playerList) {
  const work = new Work({ stoppable: false });
  const reload = button("Reload the page", () => location.reload());
  reload.hidden = true;

  async function save() {
    app.referee.saveClock();
    const name = `chess-gpt-backup-${new Date().toISOString().slice(0, 10)}.json`;
    download(name, await playerList.service.backup(recordsOf(app.storage)), "application/json");
  }

  /** @param {File} file */
  async function restore(file) {
    const { records, players, games } = await playerList.service.restore(file).finally(() => playerList.refresh());
    restoreRecords(app.storage, records);
    const restored = `Restored ${counted(players, "player")} with ${counted(games, "new game")}, and your own games and drills.`;
    work.say(`${restored} Its settings apply after a reload.`);
    reload.hidden = false;
  }

  return el(
    "div",
    { class: "stack" },
    el(
      "p",
      { class: "note" },
      "One file holds the players, your games, drills and settings. Restoring adds to what is here, and replaces nothing.",
    ),
    el(
      "div",
      { class: "row fills" },
      button("Save a backup", () => work.run(save), { icon: "download" }),
      fileButton("Restore one", ([file]) => work.run(() => restore(file))),
    ),
    work.node,
    reload,
  );
}
