// The past games: they can be searched, and downloaded or deleted many at a time.

/** @import { App } from "../../app.js" */
/** @import { Seat } from "../../game/types.js" */
/** @import { GameRow } from "../../storage/games.js" */
import { h } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { gameSearch, standingOf } from "../../game/game-search.js";
import { makePgn } from "../../game/pgn.js";
import { shownLevel } from "../../game/scale.js";
import { COLOR_NAMES, opposite } from "../../rules/moves.js";
import { counted } from "../../runtime/counting.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, Progress, TextField } from "../controls.js";
import { confirm } from "../dialog.js";
import { download } from "../download.js";
import { opponentLabel } from "../game-words.js";
import { Empty } from "../layout.js";
import { href, route, setParams } from "../router.js";
import { useStored } from "../stored.js";

const PAGE_SIZE = 50;
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {{ app: App }} props */
export function PastGames({ app }) {
  const query = route.value.params.q ?? "";
  // The first page is shown while the rest is read.
  const latest = useStored(app, [], () => app.storage.games.list({ limit: PAGE_SIZE }));
  const all = useStored(app, ["games"], async () => latest && app.storage.games.list(), [latest]);
  const search = useMemo(
    () => all && gameSearch(all, ({ player }, elo) => (player ? shownLevel(app.state, elo) : elo)),
    [all, app.state.settings.site],
  );
  const found = useMemo(() => search?.(query) ?? (query ? undefined : latest), [search, query, latest]);
  const [shownCount, setShownCount] = useState(PAGE_SIZE);
  const [ticked, setTicked] = useState(/** @type {ReadonlySet<string>} */ (new Set()));
  const [deleted, setDeleted] = useState(
    /** @type {{ count: number, putBack: () => Promise<unknown> } | null} */ (null),
  );
  const [progress, setProgress] = useState(/** @type {number | null} */ (null));
  const undo = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => undo.current?.querySelector("button")?.focus(), [deleted]);
  if (!found) return null;

  const inHand = app.state.game.id;
  const chosen = found.filter(({ id }) => ticked.has(id));
  const deletable = chosen.filter(({ id }) => id !== inHand);
  const complain = (/** @type {unknown} */ error) => app.notify(messageOf(error), { kind: "error" });

  async function remove() {
    const [count, text] = [deletable.length, "The drills and studies made from them stay."];
    if (
      count > 1 &&
      !(await confirm({ title: `Delete ${counted(count, "game")}?`, text, action: "Delete", danger: true }))
    )
      return;
    setDeleted({ count, putBack: await app.storage.games.remove(deletable.map(({ id }) => id)) });
    setTicked(new Set());
  }

  /** @param {string} id */
  function toggle(id) {
    const next = new Set(ticked);
    if (!next.delete(id)) next.add(id);
    setTicked(next);
  }

  const notice =
    deleted &&
    h(
      "div",
      { class: "callout", role: "status", ref: undo },
      h("p", null, `${counted(deleted.count, "game")} deleted.`),
      h(Button, { small: true, onClick: () => deleted.putBack().then(() => setDeleted(null), complain) }, "Undo"),
    );
  if (all?.length === 0)
    return h(
      "div",
      { class: "stack past-games" },
      notice,
      h(Empty, { icon: "history", title: "No games yet" }, "Each game that you play is kept here, in this browser."),
    );

  const tools = h(
    "div",
    { class: "past-games-tools" },
    h(
      "label",
      null,
      h("input", {
        type: "checkbox",
        "aria-label": "Select all",
        disabled: !all,
        checked: chosen.length > 0 && chosen.length === found.length,
        indeterminate: chosen.length > 0 && chosen.length < found.length,
        onChange: () => setTicked(new Set(chosen.length === found.length ? [] : found.map(({ id }) => id))),
      }),
    ),
    h(
      "p",
      { class: "muted small", role: "status" },
      chosen.length > 0 ? `${chosen.length.toLocaleString("en")} selected` : all && counted(found.length, "game"),
    ),
    h(
      Button,
      {
        small: true,
        kind: "quiet",
        icon: "download",
        disabled: !all || found.length === 0 || progress !== null,
        onClick: () => downloadGames(app, chosen.length > 0 ? chosen : found, setProgress),
      },
      chosen.length > 0 ? "Download" : "Download all",
    ),
    deletable.length > 0 &&
      h(Button, { small: true, kind: "danger", icon: "trash", onClick: () => remove().catch(complain) }, "Delete"),
  );
  return h(
    "div",
    { class: "stack past-games" },
    h(TextField, {
      label: "Search the games",
      hideLabel: true,
      type: "search",
      placeholder: "Name, result, month or moves",
      value: query,
      onInput: (q) => (setParams({ q }), setShownCount(PAGE_SIZE)),
    }),
    notice,
    progress !== null && h(Progress, { label: "Writing the games", value: progress }),
    h(
      "div",
      { class: "card" },
      tools,
      found.length === 0
        ? h(Empty, { icon: "search", title: "No game matches" }, "Try a name, a level, won or lost, a month or a move.")
        : h(
            "ul",
            { class: "list", "aria-label": "Past games" },
            found
              .slice(0, shownCount)
              .map((row) =>
                h(Row, { key: row.id, app, row, inHand: row.id === inHand, ticked: ticked.has(row.id), toggle }),
              ),
          ),
    ),
    found.length > shownCount && h(Button, { onClick: () => setShownCount(shownCount + 2 * PAGE_SIZE) }, "Show more"),
  );
}

/** @param {{ app: App, row: GameRow, inHand: boolean, ticked: boolean, toggle: (id: string) => void }} props */
function Row({ app, row, inHand, ticked, toggle }) {
  const { id, seats, player, outcome, plies, startedAt, rated, opening } = row;
  const named = (/** @type {Seat} */ { name, elo }) => (elo ? `${name} ${elo}` : name);
  const title = player ? opponentLabel(app.state, seats[opposite(player)]) : `${named(seats.w)} – ${named(seats.b)}`;
  const facts = [
    inHand ? "On the board" : DAY.format(startedAt),
    player && COLOR_NAMES[player],
    counted(Math.ceil(plies / 2), "move"),
    rated && "rated",
  ];
  const tick = { "aria-label": `Select the game with ${title}`, checked: ticked };
  return h(
    "li",
    null,
    h("label", null, h("input", { type: "checkbox", ...tick, onChange: () => toggle(id) })),
    h(
      "a",
      { class: "item", href: href(player && !outcome ? "play" : "study", { game: id }) },
      h(
        "span",
        { class: "past-games-title" },
        h("bdi", null, title),
        h("small", null, facts.filter(Boolean).join(" · ")),
      ),
      h("span", { class: "past-games-opening" }, opening.split(" ", 6).join(" ")),
      h("span", { class: "past-games-standing", "data-standing": standingOf(row) }, standingOf(row)),
    ),
  );
}

/**
 * @param {App} app
 * @param {readonly GameRow[]} rows Newest first, whereas the file has the oldest first.
 * @param {(share: number | null) => void} onProgress
 */
async function downloadGames({ archive, state }, rows, onProgress) {
  const ids = rows.map(({ id }) => id).reverse();
  const pgns = [];
  for (let start = 0; start < ids.length; start += PAGE_SIZE) {
    onProgress(start / ids.length);
    const games = await archive.readAll(ids.slice(start, start + PAGE_SIZE));
    pgns.push(...games.map((game) => makePgn(game, { name: state.settings.name })));
  }
  onProgress(null);
  download("games.pgn", pgns.join("\n"));
}
