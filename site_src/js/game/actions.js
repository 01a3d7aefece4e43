/** @import { Referee } from "./referee.js" */
/** @import { Store } from "./store.js" */
import { opposite } from "../rules/moves.js";
import { newId } from "../storage/ids.js";
import { withClocksReset } from "./clock.js";
import { unrated } from "./rated.js";
import { isBegun, isPlayersTurn, lastPlayerPly, sideToMove, truncated, winFor } from "./record.js";
import { seated } from "./seats.js";

/** What the player can do in the game in hand. */
export class Actions {
  #store;
  #referee;

  /** @param {{ store: Store, referee: Referee }} parts */
  constructor({ store, referee }) {
    this.#store = store;
    this.#referee = referee;
  }

  /**
   * The player's move in the game. Throws the cause if it cannot be played.
   * @param {string} text SAN or UCI.
   * @param {{ mayUnrate?: boolean }} [options] Whether a change of opponent applies even at that cost.
   */
  move(text, options) {
    const game = this.#referee.gameNow();
    if (!game.outcome && !isPlayersTurn(game)) throw new Error("It is not your turn.");
    this.#referee.playerMoves(text, options);
  }

  /** @param {string | null} premove As UCI. It is played after the reply, if it is legal then. */
  setPremove(premove) {
    if (premove !== this.#store.state.premove) this.#store.change({ premove });
  }

  /** Undoes the player's latest move, and the reply if there is one. A finished game is kept, and a copy goes on. */
  takeBack() {
    const game = this.#referee.gameNow();
    const length = lastPlayerPly(game);
    if (length < 0) return;
    const earlier = withClocksReset({ ...truncated(game, length), id: game.outcome ? newId() : game.id });
    this.#referee.clockHeld = !isBegun(earlier);
    // Taking back the only move is as good as a new game.
    const next = isBegun(earlier) ? unrated(earlier, "takeback") : seated(earlier, this.#store.state);
    this.#referee.commit(next);
  }

  resign() {
    const game = this.#referee.gameNow();
    if (game.player)
      this.#referee.commit({
        ...game,
        outcome: game.outcome ?? { result: winFor(opposite(game.player)), reason: "resignation" },
      });
  }

  /** @returns {Promise<boolean>} Whether the game is now drawn. It also takes up the bot's own offer. */
  async offerDraw() {
    const { botAcceptsDraw } = await import("./reply.js");
    const game = this.#referee.gameNow();
    const agreed =
      isPlayersTurn(game) && (this.#store.state.drawOffered || botAcceptsDraw(game, opposite(sideToMove(game))));
    if (agreed) this.#referee.commit({ ...game, outcome: { result: "1/2-1/2", reason: "agreement" } });
    return agreed;
  }
}
