// Joins the parts of the game, each of which has one job. A part is given only those listed before it.

/** @import { SiteStorage } from "./game/storage.js" */
/** @import { Bot, Notify } from "./game/types.js" */
/** @import { Scales } from "./rules/ratings.js" */
import { Actions } from "./game/actions.js";
import { Archive } from "./game/archive.js";
import { Board } from "./game/board.js";
import { Lobby } from "./game/lobby.js";
import { ModelLoader } from "./game/model-loader.js";
import { Opponents } from "./game/opponents.js";
import { makeGame } from "./game/record.js";
import { Referee } from "./game/referee.js";
import { readSettings, SavedSettings } from "./game/saved-settings.js";
import { Store } from "./game/store.js";

/** @typedef {ReturnType<typeof makeApp>} App The views draw its `state`, and call its parts. */

/**
 * Nothing happens until `app.lobby.start()`.
 * @param {object} services
 * @param {readonly Bot[]} services.bots At least one.
 * @param {SiteStorage} services.storage
 * @param {SiteStorage} services.tab Storage that only this tab sees.
 * @param {Scales} services.ratingScales
 * @param {readonly number[]} services.thinkEdgesS For models whose manifest has none.
 * @param {() => Promise<readonly string[]>} services.loadVocab
 * @param {Notify} services.notify
 */
export function makeApp({ bots, storage, tab, ratingScales, thinkEdgesS, loadVocab, notify }) {
  const store = new Store({
    game: makeGame({}),
    settings: readSettings({ storage, tab }),
    ratingScales,
    bots,
    bot: bots[0],
  });
  const archive = new Archive(storage, tab);
  const settings = new SavedSettings({ store, storage, tab });
  const board = new Board(store);
  const models = new ModelLoader(store, loadVocab);
  const referee = new Referee({ store, models, archive, thinkEdgesS });
  const actions = new Actions({ store, board, referee });
  const opponents = new Opponents({ store, settings, models, referee });
  const lobby = new Lobby({ store, settings, opponents, referee, archive, storage, notify });
  return {
    get state() {
      return store.state;
    },
    store,
    archive,
    settings,
    board,
    models,
    referee,
    actions,
    opponents,
    lobby,
    storage,
    tab,
    notify,
  };
}
