// The cast as a ladder: whom the player has beaten, and whom to play next.

/** @import { Character } from "../config.js" */
/** @import { Stores } from "../storage/stores.js" */
/** @import { Standing } from "./standing.js" */
/** @import { Store } from "./store.js" */
/** @import { Game } from "./types.js" */
import { signal } from "@preact/signals";
import { opposite } from "../rules/moves.js";
import { wasHelped } from "./rated.js";
import { scoreOf } from "./rating-estimate.js";
import { alterations } from "./settings.js";

/** @typedef {{ character: string, helped: boolean }} Win Wins are kept apart from games, which may be deleted. */

const KEY = "beaten";
/** In rating points: how far above the player to aim, and how much farther off an opponent then seems. */
const [AIM, BEATEN, JUST_PLAYED] = [25, 300, 60];

export class Ladder {
  #wins = signal(/** @type {readonly Win[]} */ ([]));
  #store;
  #storage;
  #standing;

  /** @param {{ store: Store, storage: Stores, standing: Standing }} parts */
  constructor({ store, storage, standing }) {
    this.#store = store;
    this.#storage = storage;
    this.#standing = standing;
    const read = () => (this.#wins.value = [storage.local.read(KEY)].flat().filter((win) => win?.character));
    read();
    storage.subscribe("local", read);
    store.subscribe(({ game }) => this.#note(game));
  }

  /**
   * @param {Character} character
   * @returns {"alone" | "helped" | null} The player's best win against it.
   */
  winOver({ id }) {
    const wins = this.#wins.value.filter(({ character }) => character === id);
    return wins.length === 0 ? null : wins.every(({ helped }) => helped) ? "helped" : "alone";
  }

  get beatenCount() {
    return this.#store.state.cast.filter((character) => this.winOver(character)).length;
  }

  /** @returns {Character | undefined} The nearest to the player's rating, with a leaning to those not yet beaten. */
  get next() {
    const { cast, game } = this.#store.state;
    const last = game.outcome && game.kind === "play" ? game.seats[opposite(game.player ?? "w")] : null;
    const [aim, lastElo] = [this.#standing.elo + AIM, last?.elo];
    // A game with help leaves the rating where it was, and yet a win should lead up and a loss should not.
    const fitting = cast.filter((character) => {
      if (!lastElo) return true;
      if (scoreOf(game) < 1) return character.rating <= Math.max(lastElo, aim);
      return character.rating >= lastElo && !this.winOver(character);
    });
    const distance = (/** @type {Character} */ character) =>
      Math.abs(character.rating - aim) +
      (this.winOver(character) ? BEATEN : 0) +
      (character.id === last?.character ? JUST_PLAYED : 0);
    return (fitting.length > 0 ? fitting : cast).toSorted((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {Game} game */
  #note(game) {
    const { character, settings } = game.seats[opposite(game.player ?? "w")];
    if (!character || !game.outcome || scoreOf(game) < 1 || (settings && alterations(settings).length > 0)) return;
    const helped = wasHelped(game) || game.unratedBy === "coach";
    if (game.kind !== "play" || !(game.rated || helped)) return;
    const wins = this.#wins.peek();
    if (wins.some((win) => win.character === character && win.helped === helped)) return;
    this.#storage.local.write(KEY, [...wins, { character, helped }]);
    this.#storage.announce("local");
  }
}
