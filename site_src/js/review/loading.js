// Fetches what the judge needs, when it is first needed.

/** @import { SiteConfig } from "../config.js" */
/** @import { ModelLoader } from "../game/model-loader.js" */
/** @import { Store } from "../game/store.js" */
/** @import { Model } from "../play/types.js" */
import { siteConfig } from "../config.js";
import { loadOpenings, OpeningBook } from "../game/openings.js";
import { START_FEN } from "../rules/position.js";
import { download, keepOffline } from "../runtime/download.js";
import { messageOf } from "../runtime/errors.js";
import { Stockfish, stockfishAccepts } from "./engine.js";
import { Judge } from "./judge.js";
import { modelEngine } from "./model-engine.js";
import { Theory } from "./theory.js";

/** @typedef {{ store: Store, models: ModelLoader }} Parts */

const START_MS = 30_000;

/** @type {Promise<Stockfish> | null} */
let starting = null;
/** @type {{ stockfish: Stockfish, openings: Theory, judge: Judge } | null} Shared, since a judge remembers its answers. */
let latest = null;
/** After a failure, a cache may be holding the bad copy. */
let lastStartFailed = false;
/** @type {Theory | null} */
let theory = null;

/**
 * Stockfish if it can be had, or else the model, with the reason in `caveat`. Each call tries again whatever failed to load.
 * @param {Parts} parts
 * @param {string} [startFen] Of the game or position to judge.
 * @param {{ mayFetch?: boolean }} [options] If not, Stockfish judges only if it has been asked for already.
 * @returns {Promise<Judge>}
 */
export async function loadJudge(parts, startFen = START_FEN, { mayFetch = true } = {}) {
  const files = siteConfig().engine;
  let caveat = files ? "Stockfish takes no position with this many pieces." : "This site was built without Stockfish.";
  if (files && !mayFetch && !starting) caveat = "Stockfish has not been fetched yet.";
  else if (files && stockfishAccepts(startFen)) {
    try {
      if (latest?.stockfish.closed) starting = latest = null;
      const [stockfish, openings] = await Promise.all([(starting ??= startStockfish(files)), loadTheory()]);
      if (latest?.stockfish !== stockfish || latest.openings !== openings)
        latest = { stockfish, openings, judge: new Judge(stockfish, openings) };
      return latest.judge;
    } catch (error) {
      [starting, lastStartFailed] = [null, true];
      caveat = `Stockfish could not be loaded. ${messageOf(error)}`;
    }
  }
  const model = await loadPeopleModel(parts);
  if (!model)
    throw new Error(`${caveat} ${parts.store.state.bot.name} offers no analysis, so choose another opponent.`);
  return new Judge(modelEngine(model, parts.models.vocab), await loadTheory(), caveat);
}

/**
 * The model to ask what people play: one of everyone, rather than of one person, if the site has one.
 * @param {Parts} parts
 * @returns {Promise<Model | null>} Null if it offers no analysis.
 */
export async function loadPeopleModel({ store, models }) {
  const { bot, bots } = store.state;
  const general = [bot, ...bots].filter(({ reloadable, manifest }) => reloadable && manifest && !manifest.persona);
  const model = await models.load(general.find(({ manifest }) => manifest?.kind === "board") ?? bot);
  return model.analyse ? model : null;
}

/** Without the list, an opening's moves are judged like any others. */
export async function loadTheory() {
  const book = await loadOpenings().catch(() => null);
  return book ? (theory ??= new Theory(book)) : new Theory(new OpeningBook());
}

/** @param {NonNullable<SiteConfig["engine"]>} files */
async function startStockfish({ script, wasm }) {
  const fresh = lastStartFailed && navigator.onLine;
  const bytes = await download(wasm.url, wasm.bytes, { fresh });
  // A blob, because the script needs its WebAssembly served with a type that not every host gives it.
  const wasmUrl = URL.createObjectURL(new Blob([bytes], { type: "application/wasm" }));
  const stockfish = new Stockfish((hear, fail) => {
    const worker = new Worker(`${script}#${encodeURIComponent(wasmUrl)}`);
    worker.addEventListener("message", ({ data }) => hear(String(data)));
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      fail(new Error(event.message ? `Stockfish crashed (${event.message}).` : "Its script could not be fetched."));
    });
    return { send: (command) => worker.postMessage(command), close: () => worker.terminate() };
  });
  // The script does not report it when its WebAssembly fails to start.
  const timer = setTimeout(() => stockfish.close(new Error(`It did not start within ${START_MS / 1000} s.`)), START_MS);
  await stockfish.ready.finally(() => (clearTimeout(timer), URL.revokeObjectURL(wasmUrl)));
  lastStartFailed = false;
  keepOffline([script, wasm.url]);
  return stockfish;
}
