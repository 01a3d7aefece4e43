// The Python code, and the interpreter that holds it. They outlast the screen, since the code plays on in Play.

/** @import { App } from "../../../app.js" */
import { signal } from "@preact/signals";
import { siteConfig } from "../../../config.js";
import { Drafts } from "../../../game/drafts.js";
import { PythonRunner } from "../../../play/python/runner.js";
import { messageOf } from "../../../runtime/errors.js";

export const BOT_ID = "(python)";
const MAX_OUTPUT_CHARS = 20_000;
export const EXAMPLE = `import chess

def predict(ctx):
    board = ctx.board
    weights = {}
    for move in board.legal_moves:
        weights[move] = 1
        if board.is_capture(move):
            weights[move] += 30
        if board.gives_check(move):
            weights[move] += 10
    return next_token(ctx, weights)
`;

export class PythonSession {
  output = signal("");
  /** The code that Python holds. */
  running = signal(/** @type {string | null} */ (null));
  /** Whether there is an interpreter to stop. */
  started = signal(false);
  /** Whether Run has been pressed and has yet to answer. */
  starting = signal(false);
  #runner;
  #app;

  /** @param {App} app */
  constructor(app) {
    const { python } = siteConfig();
    if (!python) throw new Error("This site was built without --python.");
    this.#app = app;
    this.#runner = new PythonRunner(
      python,
      (line) => (this.output.value = `${this.output.peek()}${line}\n`.slice(-MAX_OUTPUT_CHARS)),
    );
    this.drafts = new Drafts(app.storage);
    /** What is in the editor. */
    this.code = signal(this.drafts.current()?.code ?? EXAMPLE);
    /** What came of the last press of Run or Stop, unless it was a success. */
    this.report = signal(`The first run downloads Python, ${Math.round(python.bytes / 1e6)} MB.`);
  }

  /** @param {string} code */
  edit(code) {
    this.drafts.save(code);
    this.code.value = code;
  }

  /** Makes the code the opponent. */
  async run() {
    if (this.starting.peek()) return;
    this.starting.value = true;
    // Loaded before it takes the seat, so that code with an error, which `#load` reports, leaves the game alone.
    const fresh = await Promise.all([this.#load()]).catch(() => []);
    this.starting.value = false;
    if (fresh.length === 0) return;
    this.#app.botList.add({
      id: BOT_ID,
      name: "Your Python model",
      description: "The code on Lab's Python tab.",
      manifest: null,
      load: async () => fresh.pop() ?? this.#load(),
    });
  }

  stop() {
    this.#runner.stop();
    this.started.value = false;
    this.running.value = null;
    this.report.value = "Python was stopped.";
  }

  /** Runs the code as it stands in the editor, for Run and for Retry alike. */
  async #load() {
    const code = this.code.peek();
    if (this.#runner.busy) this.stop();
    this.started.value = true;
    this.output.value = "";
    this.report.value = "Starting Python…";
    try {
      const { vocab } = this.#app.models;
      const model = await this.#runner.load(
        code,
        vocab.length > 0 ? vocab : await (await fetch(siteConfig().vocab)).json(),
      );
      this.running.value = code;
      this.report.value = "";
      return model;
    } catch (error) {
      this.report.value = messageOf(error);
      throw error;
    }
  }
}
