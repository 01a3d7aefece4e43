// Joins the parts of the game, each of which has one job. A part is given only those listed before it.

/** @import { Character } from "./config.js" */
/** @import { Bot, Notify } from "./game/types.js" */
/** @import { Scales } from "./rules/ratings.js" */
/** @import { Stores } from "./storage/stores.js" */
import { Actions } from "./game/actions.js";
import { Archive } from "./game/archive.js";
import { BotList } from "./game/bot-list.js";
import { Ladder } from "./game/ladder.js";
import { ModelLoader } from "./game/model-loader.js";
import { makeGame } from "./game/record.js";
import { Referee } from "./game/referee.js";
import { readSettings, SavedSettings } from "./game/saved-settings.js";
import { Standing } from "./game/standing.js";
import { Starter } from "./game/starter.js";
import { Store } from "./game/store.js";

/** @typedef {ReturnType<typeof makeApp>} App The views draw its `state`, and call its parts. */

/**
 * Nothing happens until `app.starter.start()`.
 * @param {object} services
 * @param {readonly Bot[]} services.bots At least one.
 * @param {readonly Character[]} services.cast
 * @param {Stores} services.storage
 * @param {Scales} services.ratingScales
 * @param {readonly number[]} services.thinkEdgesS For models whose manifest has none.
 * @param {() => Promise<readonly string[]>} services.loadVocab
 * @param {Notify} services.notify
 */
export function makeApp({ bots, cast, storage, ratingScales, thinkEdgesS, loadVocab, notify }) {
  const store = new Store({
    game: makeGame({}),
    settings: readSettings(storage),
    ratingScales,
    bots,
    cast,
    bot: bots[0],
  });
  const archive = new Archive(storage);
  const standing = new Standing({ store, storage });
  const ladder = new Ladder({ store, storage, standing });
  const settings = new SavedSettings({ store, storage });
  const models = new ModelLoader(store, loadVocab);
  const referee = new Referee({ store, models, archive, thinkEdgesS });
  const actions = new Actions({ store, referee });
  const botList = new BotList({ store, settings, models, referee });
  const starter = new Starter({ store, settings, botList, referee, archive, ladder, local: storage.local, notify });
  return {
    get state() {
      return store.state;
    },
    store,
    archive,
    standing,
    ladder,
    settings,
    models,
    referee,
    actions,
    botList,
    starter,
    storage,
    notify,
  };
}
