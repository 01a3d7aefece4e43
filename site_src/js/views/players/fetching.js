// Fetching an account's games, and going on with a download that stopped.

/** @import { App } from "../../app.js" */
/** @import { Player } from "../../players/service.js" */
/** @import { Account } from "../../players/sites/accounts.js" */
/** @import { Progress, Request } from "../../players/sites/download.js" */
import { h } from "preact";
import { SITE_NAMES } from "../../game/settings.js";
import { playerListOf } from "../../players/player-list.js";
import { accountId } from "../../players/sites/accounts.js";
import { describeWithheld, downloadGames } from "../../players/sites/download.js";
import { counted } from "../../runtime/counting.js";
import { Button } from "../controls.js";
import { go, route } from "../router.js";
import { dismissJob, fail, job, runJob, say } from "./job.js";

/** @type {(others: number) => string} */
const describeOthers = (others) =>
  others > 0 ? `Left out: ${others.toLocaleString("en")} (variants, practice, or not played out).` : "";

/**
 * @param {App} app
 * @param {Account} account
 * @param {Request} request
 * @param {(id: string) => void} [onStored] Called at the end, however that comes, if the player has any games.
 */
export function fetchGames(app, account, request, onStored) {
  const [list, id, site] = [playerListOf(app), accountId(account), SITE_NAMES[account.site]];
  return runJob(async (signal) => {
    const { games = 0, unfinished = null } = list.find(id) ?? {};
    const missing = Math.max(request.wanted, unfinished?.wanted ?? 0) - games;
    let latest = { added: 0, others: 0 };
    /** @param {Progress} progress */
    function onProgress(progress) {
      const { added, waitS } = (latest = progress);
      if (waitS > 0) say(`Waiting ${waitS} s, as ${site} asks.`);
      else
        say(`Fetched ${counted(added, "game")} from ${site}…`, added > 0 && missing > 0 ? added / missing : undefined);
    }
    const stores = { service: list.service, keys: app.storage.device };
    try {
      await downloadGames(stores, account, { ...request, signal, onProgress });
    } finally {
      await list.refresh();
      const player = list.find(id);
      const saved = `Saved ${counted(latest.added, "new game")} from ${site}.`;
      say(
        player ? [saved, describeOthers(latest.others), describeWithheld(player.cursor)].filter(Boolean).join(" ") : "",
      );
      if (player) onStored?.(id);
    }
  });
}

/** @param {{ app: App, player: Player }} props */
export function Unfinished({ app, player: { id, name, account, games, unfinished } }) {
  if (!account || !unfinished || job.value.running) return null;
  const goOn = () => {
    // Its progress is shown on the player's own page.
    if (route.peek().params.id !== id) go("players", { id });
    fetchGames(app, account, unfinished);
  };
  const leave = () => (dismissJob(), playerListOf(app).update(id, { unfinished: null }).catch(fail));
  return h(
    "div",
    { class: "callout" },
    h("p", null, `The download of ${name}'s games stopped at ${games.toLocaleString("en")}.`),
    h(
      "div",
      { class: "row" },
      h(Button, { small: true, onClick: goOn }, `Go on fetching from ${SITE_NAMES[account.site]}`),
      h(Button, { small: true, kind: "quiet", onClick: leave }, "Leave it"),
    ),
  );
}
