// Starts the page: joins the game to its views, and offers it to scripts as window.chessGpt.

import { makeApp } from "./app.js";
import { siteConfig } from "./config.js";
import { siteBots } from "./game/site-bots.js";
import { loadOpenings } from "./game/openings.js";
import { SiteStorage } from "./game/storage.js";
import { playerBots, PLAYERS_KEY } from "./players/bots.js";
import { lazyFile } from "./runtime/download.js";
import { messageOf } from "./runtime/errors.js";
import { makeSocket } from "./socket.js";
import { mountBoard } from "./views/board/index.js";
import { byId } from "./views/dom.js";
import { acceptDrops } from "./views/drop.js";
import { mountActions } from "./views/game/actions.js";
import { mountMoves } from "./views/game/moves.js";
import { mountSeat } from "./views/game/seats.js";
import { makeSounds } from "./views/game/sound.js";
import { mountSpeech } from "./views/game/speech.js";
import { mountStatus } from "./views/game/status.js";
import { mountTerms } from "./views/game/terms.js";
import { mountHeader } from "./views/header.js";
import { openLink } from "./views/links.js";
import { mountNotices } from "./views/notices.js";
import { mountTabs } from "./views/panels.js";
import * as playPanel from "./views/play/index.js";
import { guardPresses } from "./views/presses.js";

const config = siteConfig();
const notify = mountNotices(byId("notices"));
const storage = new SiteStorage(
  () => localStorage,
  config.id,
  (text) => notify(text, { kind: "error" }),
);
const app = makeApp({
  bots: [...siteBots(config), ...playerBots(config, storage.read(PLAYERS_KEY))],
  storage,
  // A fault here costs the player nothing that the other storage does not report.
  tab: new SiteStorage(
    () => sessionStorage,
    config.id,
    () => {},
  ),
  ratingScales: config.ratingScales,
  thinkEdgesS: config.thinkEdgesS,
  loadVocab: lazyFile(config.vocab, JSON.parse),
  notify,
});
app.lobby.start();
Object.assign(window, { chessGpt: makeSocket(app) });

const tabs = mountTabs(byId("sections"), app, [
  { name: "Play", sources: [async () => playPanel] },
  { name: "Practise", sources: [() => import("./views/practise/index.js")] },
  { name: "Review", sources: [() => import("./views/review/index.js")], spoils: true },
  { name: "Players", sources: [() => import("./views/players/index.js")] },
  {
    name: "Model",
    sources: [() => import("./views/model/output.js"), () => import("./views/model/index.js")],
    spoils: true,
  },
  ...(config.python ? [{ name: "Python", sources: [() => import("./views/python/index.js")] }] : []),
]);
const speech = mountSpeech(byId("announcements"));
const views = [
  mountHeader(byId("header-buttons"), app),
  mountSeat(byId("top-player"), "top"),
  mountSeat(byId("bottom-player"), "bottom"),
  mountBoard(byId("board"), app),
  mountStatus(byId("game-status"), app, loadOpenings),
  mountTerms(byId("game-status"), app),
  mountMoves(byId("game-moves"), app),
  mountActions(byId("game-actions"), app, speech.announce),
  makeSounds(),
  speech.update,
  tabs.update,
];

function followLink() {
  try {
    if (!openLink(app, location.hash)) return;
  } catch (error) {
    notify(messageOf(error), { kind: "error" });
  }
  // A reload should go on with the game, not start the link's again.
  history.replaceState(null, "", location.pathname + location.search);
}

followLink();
acceptDrops(app);
guardPresses();
for (const view of views) {
  app.store.subscribe(view);
  view(app.state);
}
addEventListener("hashchange", followLink);
document.addEventListener("visibilitychange", () => document.hidden && app.referee.saveClock());
addEventListener("pagehide", () => app.referee.saveClock());
