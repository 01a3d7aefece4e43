// Reading a player's games from PGN. Nothing is stored until it is clear whose they are, and how their names are spelled.

/** @import { App } from "../../app.js" */
/** @import { Source } from "../../players/reading.js" */
/** @import { PlayerService } from "../../players/service.js" */
import { signal } from "@preact/signals";
import { h } from "preact";
import { playerListOf } from "../../players/player-list.js";
import { playerService } from "../../players/service-client.js";
import { CODE_PAGES } from "../../rules/charset.js";
import { counted } from "../../runtime/counting.js";
import { Button, Select } from "../controls.js";
import { Dialog } from "../dialog.js";
import { go, route } from "../router.js";
import { job, runJob, say } from "./job.js";

/** @typedef {Awaited<ReturnType<PlayerService["namesIn"]>> & { sources: readonly Source[] }} Question */

const question = signal(/** @type {Question | null} */ (null));

/** @param {string} id Opens that player, unless the user has gone to another screen meanwhile. */
export const showPlayer = (id) => void (route.peek().screen === "players" && go("players", { id }));

/**
 * @param {App} app
 * @param {readonly Source[]} sources
 */
export function readFiles(app, sources) {
  return runJob(async (signal) => {
    say("Reading the games…");
    const found = await playerService({ signal })
      .namesIn(sources)
      .finally(() => say(""));
    if (found.owner === null || found.guesses.some(Boolean)) question.value = { ...found, sources };
    else await addGames(app, sources, found.owner, signal);
  });
}

/**
 * @param {App} app
 * @param {readonly Source[]} sources
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function addGames(app, sources, name, signal) {
  const service = playerService({ signal, onProgress: (games) => say(`Read ${counted(games, "game")}…`) });
  const { id, added, read, skipped, reasons } = await service.addFiles(sources, name).finally(() => say(""));
  await playerListOf(app).refresh();
  const result = `Read ${counted(read, "game")}, and saved ${counted(added, "new game")} of ${name}.`;
  // What was left out stays in view until it is dismissed.
  if (skipped > 0) say(`${result} Skipped ${skipped.toLocaleString("en")}: ${reasons}.`);
  else app.notify(result, { topic: "players" });
  showPlayer(id);
}

/** @param {{ app: App }} props */
export function FileQuestion({ app }) {
  if (!question.value) return null;
  const { sources, owner, names, guesses } = question.value;
  const chosen = owner ?? names[0].name;
  const close = () => (question.value = null);
  const add = () => (close(), runJob((signal) => addGames(app, sources, chosen, signal)));

  /** @param {import("../../rules/charset.js").Guess | null} guess @param {number} index */
  function alphabet(guess, index) {
    const source = sources[index];
    if (!guess || typeof source === "string") return null;
    const file = source instanceof File ? source : source.file;
    const onChange = (/** @type {string} */ encoding) => readFiles(app, sources.with(index, { file, encoding }));
    return [
      h("p", null, `${file.name} does not say which alphabet it is in. Does this line of it look right?`),
      h("p", { class: "players-sample" }, guess.example),
      h(Select, { label: "Alphabet", options: CODE_PAGES, value: guess.encoding, onChange }),
    ];
  }

  return h(
    Dialog,
    { title: "Add a player", onClose: close },
    guesses.map(alphabet),
    h(Select, {
      label: "Whose games?",
      options: names.map(({ name, games }) => ({ value: name, label: `${name} (${counted(games, "game")})` })),
      value: chosen,
      onChange: (name) => (question.value = { sources, names, guesses, owner: String(name) }),
    }),
    h(
      "div",
      { class: "row end" },
      h(Button, { kind: "primary", disabled: Boolean(job.value.running), onClick: add }, "Add this player"),
    ),
  );
}
