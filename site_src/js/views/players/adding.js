// The form that adds a player, from an account on a site or from PGN files.

/** @import { App } from "../../app.js" */
/** @import { AccountSite } from "../../players/sites/accounts.js" */
/** @import { Params } from "../router.js" */
import { h } from "preact";
import { SITE_NAMES } from "../../game/settings.js";
import { parsePlayerLink } from "../../players/link.js";
import { parseAccount } from "../../players/sites/accounts.js";
import { Button, FileButton, Select, TextField } from "../controls.js";
import { Card } from "../layout.js";
import { setParams } from "../router.js";
import { fetchGames } from "./fetching.js";
import { readFiles, showPlayer } from "./files.js";
import { fail, JobStatus } from "./job.js";

const AMOUNTS = [500, 2000, 20_000];
/** @type {readonly AccountSite[]} */
const SITES = ["lichess", "chess.com"];

/** @param {string | undefined} fragment A damaged link was refused when it was opened, so this one has been edited. */
function linkOf(fragment) {
  try {
    return fragment ? parsePlayerLink(fragment) : null;
  } catch {
    return null;
  }
}

/** @param {{ app: App, params: Params }} props What is typed and chosen is kept in the address. */
export function Adding({ app, params }) {
  const link = linkOf(params.link);
  const typed = link?.account.user ?? params.name ?? "";
  const account = link?.account ?? parseAccount(typed);
  const wanted = Number(params.games) > 0 ? Number(params.games) : (link?.games ?? AMOUNTS[0]);
  const amounts = [...new Set([...AMOUNTS, wanted])].sort((a, b) => a - b);

  /** @param {AccountSite} site */
  function fetchFrom(site) {
    if (account) fetchGames(app, { site, user: account.user }, { wanted, filter: link?.filter }, showPlayer);
    else fail("Type a username, or paste the address of a profile. Usernames have only letters, digits, - and _.");
  }

  /** @param {KeyboardEvent} event Enter names no site, so it only leads to the buttons that do. */
  function onKeyDown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    /** @type {HTMLElement} */ (event.currentTarget).nextElementSibling?.querySelector("button")?.focus();
  }

  return h(
    Card,
    { title: "Add a player" },
    link &&
      h("p", null, `This link offers a bot of ${typed}, made from their games on ${SITE_NAMES[link.account.site]}.`),
    h(
      "div",
      { class: "players-account", onKeyDown },
      h(TextField, {
        label: "Username",
        placeholder: "Or a profile link",
        value: typed,
        onInput: (name) => setParams({ name, link: null }),
      }),
      h(Select, {
        label: "Latest games",
        options: amounts.map((value) => ({ value, label: value.toLocaleString("en") })),
        value: wanted,
        onChange: (games) => setParams({ games: Number(games) }),
      }),
    ),
    h(
      "div",
      { class: "players-sources" },
      (account?.site ? [account.site] : SITES).map((site) =>
        h(
          Button,
          { kind: account?.site ? "primary" : "soft", onClick: () => fetchFrom(site) },
          `Fetch from ${SITE_NAMES[site]}`,
        ),
      ),
      h(FileButton, { multiple: true, onFiles: (files) => readFiles(app, files) }, "Open PGN files"),
    ),
    h(JobStatus, null),
    h("p", { class: "muted small" }, "You can also drop PGN files here. The games stay in this browser."),
  );
}
