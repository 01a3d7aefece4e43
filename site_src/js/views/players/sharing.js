// A link to a player's bot, their games as a file, and deleting them.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
/** @import { Work } from "./work.js" */
import { makePlayerLink } from "../../players/link.js";
import { counted } from "../../players/player-list.js";
import { button, field } from "../controls.js";
import { el, fill } from "../dom.js";
import { download } from "../download.js";

/**
 * @param {App} app
 * @param {PlayerList} playerList
 * @param {Work} work
 */
export function mountSharing(app, playerList, work) {
  const node = el("div", { class: "stack" });

  /** @param {Player} player */
  function linkOf({ account, games, filter }) {
    if (!account) return [];
    const href = new URL(makePlayerLink({ account, games, filter }), location.href).href;
    const shown = el("input", { type: "text", readonly: true, value: href, onfocus: () => shown.select() });
    async function copy() {
      try {
        await navigator.clipboard.writeText(href);
        app.notify("Link copied.");
      } catch {
        shown.focus();
        app.notify("This browser did not allow copying. The text is selected for you to copy.");
      }
    }
    return [field("A link that builds this bot", shown), button("Copy the link", copy, { icon: "link" })];
  }

  /** @param {Player} player */
  function confirmDeleting(player) {
    const remove = () =>
      work.run(async () => {
        await playerList.service.remove(player.id);
        if (app.state.settings.botId === playerList.botOf(player.id)?.id) app.settings.update({ botId: null });
        await playerList.refresh();
        work.say(`Deleted ${player.name}.`);
      });
    const keep = button("Keep them", () => show(player));
    fill(
      node,
      el(
        "p",
        { role: "alert" },
        `Delete ${player.name}'s bot, report and ${counted(player.games, "game")} from this browser?`,
      ),
      el("div", { class: "row fills" }, keep, button("Delete", remove, { kind: "danger" })),
    );
    keep.focus();
  }

  /** @param {Player} player */
  function show(player) {
    const save = () => work.run(async () => download(`${player.name}.pgn`, await playerList.service.pgn(player.id)));
    fill(
      node,
      linkOf(player),
      button("Download the chosen games", save, { icon: "download" }),
      button("Delete this player", () => confirmDeleting(player), { icon: "trash" }),
    );
  }

  return { node, show };
}
