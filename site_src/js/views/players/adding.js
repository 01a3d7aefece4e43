// Getting a player's games: from an account on a site, or from PGN files.

/** @import { PlayerLink } from "../../players/link.js" */
/** @import { PlayerList } from "../../players/player-list.js" */
/** @import { Account, AccountSite } from "../../players/sites/accounts.js" */
/** @import { Progress } from "../../players/sites/download.js" */
/** @import { Work } from "./work.js" */
import { SITE_NAMES } from "../../game/settings.js";
import { playerService } from "../../players/service-client.js";
import { counted } from "../../players/player-list.js";
import { accountId, parseAccount } from "../../players/sites/accounts.js";
import { downloadGames } from "../../players/sites/download.js";
import { button, field, select } from "../controls.js";
import { el, fill, setText } from "../dom.js";
import { fileButton } from "./file-button.js";

const AMOUNTS = [500, 2000, 20_000];
const INTRODUCTION = "Make a bot of yourself or a rival, see their openings, and find what they keep getting wrong.";

/** @type {(site: AccountSite, progress: Progress) => string} */
function describeProgress(site, { added, others, waitingUntil }) {
  if (waitingUntil) return `Waiting ${Math.ceil((waitingUntil - Date.now()) / 1000)} s, as ${SITE_NAMES[site]} asks.`;
  const left = others > 0 ? ` Left out: ${others.toLocaleString("en")} (variants, or not played out).` : "";
  return `Saved ${counted(added, "new game")} from ${SITE_NAMES[site]}.${left}`;
}

/**
 * @param {PlayerList} playerList
 * @param {Work} work
 * @param {(id: string) => void} show Called with the player whose games have arrived.
 */
export function mountAdding(playerList, work, show) {
  /** @type {PlayerLink | null} */
  let link = null;
  let wanted = AMOUNTS[0];
  const introduction = el("p", null, INTRODUCTION);
  const name = el("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const amount = select({
    label: "Latest games",
    options: [],
    onChange: (/** @type {number} */ value) => (wanted = value),
  });
  const sites = /** @type {AccountSite[]} */ (["lichess", "chess.com"]);
  const buttons = sites.map((site) => button(`Fetch from ${SITE_NAMES[site]}`, () => fetchTyped(site)));
  const whose = el("div", { class: "stack" });
  name.addEventListener("input", () => offer(name.value));
  // Enter names no site, so it only leads to the buttons that do.
  name.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && setTimeout(() => buttons.find(({ hidden }) => !hidden)?.focus()),
  );
  const node = el(
    "div",
    { class: "stack" },
    introduction,
    el("div", { class: "pair" }, field("Username", name), amount),
    el("div", { class: "row fills" }, buttons),
    fileButton("Open PGN files", read, { multiple: true }),
    whose,
    el("p", { class: "note" }, "You can also drop PGN files here. The games stay in this browser."),
  );
  offer("");

  /**
   * @param {string} text
   * @param {PlayerLink} [linked]
   */
  function offer(text, linked) {
    const site = parseAccount(text)?.site;
    link = linked ?? null;
    name.value = linked?.account.user ?? text;
    wanted = linked?.games ?? wanted;
    const amounts = [...new Set([...AMOUNTS, wanted])].sort((a, b) => a - b);
    amount.setOptions(amounts.map((value) => ({ value, label: value.toLocaleString("en") })));
    amount.set(wanted);
    buttons.forEach((each, index) => {
      each.hidden = Boolean(site) && site !== sites[index];
      each.classList.toggle("primary", site === sites[index]);
    });
    const invitation =
      linked && `This link offers a bot of ${name.value}, made from their games on ${SITE_NAMES[linked.account.site]}.`;
    setText(introduction, invitation ?? INTRODUCTION);
    if (text && document.activeElement !== name) node.scrollIntoView({ block: "nearest" });
  }

  /** @param {AccountSite} site */
  function fetchTyped(site) {
    const user = parseAccount(name.value)?.user;
    if (user) fetchGames({ site, user }, wanted, link?.filter);
    else work.fail("Type a username, or paste the address of a profile. Usernames have only letters, digits, - and _.");
  }

  /**
   * @param {Account} account
   * @param {number} total Older games are fetched until the player has this many.
   * @param {PlayerLink["filter"]} [filter] For a player who is new here.
   */
  function fetchGames(account, total, filter) {
    const id = accountId(account);
    const stored = () => playerList.players.find((player) => player.id === id) ?? null;
    work.run(async (signal) => {
      await playerList.refresh();
      const known = stored();
      const onProgress = (/** @type {Progress} */ progress) => work.say(describeProgress(account.site, progress));
      try {
        await downloadGames(playerList.service, account, known, { wanted: total, signal, onProgress });
      } finally {
        if (filter && !known) await playerList.service.update(id, { filter });
        await playerList.refresh();
        if (stored()) show(id);
        else work.say("");
      }
      if (!stored())
        throw new Error(`${account.user} has no finished games of standard chess on ${SITE_NAMES[account.site]}.`);
      offer("");
    });
  }

  /**
   * @param {(File | string)[]} sources
   * @param {string} [player] By default, whoever played nearly all the games, or else it asks.
   */
  function read(sources, player) {
    fill(whose);
    work.run(async (signal) => {
      const service = playerService({ signal, onProgress: (games) => work.say(`Read ${counted(games, "game")}…`) });
      work.say("Reading the games…");
      try {
        const { owner, names } = player ? { owner: player, names: [] } : await service.namesIn(sources);
        if (owner === null) return (work.say(""), ask(sources, names));
        const { id, added, read: count, skipped, reasons } = await service.addFiles(sources, owner);
        await playerList.refresh();
        show(id);
        const left = skipped > 0 ? ` Skipped ${skipped.toLocaleString("en")}: ${reasons}.` : "";
        work.say(`Read ${counted(count, "game")}, and saved ${counted(added, "new game")} of ${owner}.${left}`);
      } catch (error) {
        work.say("");
        throw error;
      }
    });
  }

  /**
   * @param {(File | string)[]} sources
   * @param {readonly { name: string, games: number }[]} names
   */
  function ask(sources, names) {
    let [{ name: chosen }] = names;
    const options = names.map((each) => ({ value: each.name, label: `${each.name} (${counted(each.games, "game")})` }));
    fill(
      whose,
      select({ label: "Whose games?", options, onChange: (value) => (chosen = value) }),
      button("Add this player", () => read(sources, chosen), { kind: "primary" }),
    );
    whose.querySelector("select")?.focus();
  }

  return { node, offer, read, fetchGames };
}
