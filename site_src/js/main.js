// Starts the page: joins the app to its screens, and offers it to scripts as window.chessGpt.

import { effect } from "@preact/signals";
import { h, render } from "preact";
import { makeApp } from "./app.js";
import { siteConfig } from "./config.js";
import { siteBots } from "./game/site-bots.js";
import { playerBots, PLAYERS_KEY } from "./players/bots.js";
import { lazyFile } from "./runtime/download.js";
import { makeSocket } from "./socket.js";
import { openStorage } from "./storage/index.js";
import { acceptDrops } from "./views/drop.js";
import { Frame } from "./views/frame.js";
import * as home from "./views/home/index.js";
import { openLink } from "./views/links.js";
import { notify } from "./views/notices.js";
import { commentOn } from "./views/play/commentary.js";
import * as play from "./views/play/index.js";
import { guardPresses } from "./views/presses.js";
import { go, parseAddress, route, setParams, startRouter } from "./views/router.js";
import { prepareSound } from "./views/sound.js";

const config = siteConfig();
const storage = openStorage(config.id, (text) => notify(text, { kind: "error" }));
const app = makeApp({
  bots: [...siteBots(config), ...playerBots(config, storage.device.read(PLAYERS_KEY))],
  cast: config.cast,
  storage,
  ratingScales: config.ratingScales,
  thinkEdgesS: config.thinkEdgesS,
  loadVocab: lazyFile(config.vocab, JSON.parse),
  notify,
});
app.starter.start();
Object.assign(window, { chessGpt: makeSocket(app, () => go("play")) });

startRouter(async (fragment) => {
  await openLink(app, fragment);
  if (!parseAddress(location.hash)) setParams({});
});
route.subscribe(({ screen, params }) => app.referee.setWatched(screen === "play" && !params.view));
effect(() => {
  const { theme, board, sound } = app.state.settings;
  const { dataset } = document.documentElement;
  if (dataset.theme !== (theme ?? "device")) dataset.theme = theme ?? "device";
  if (dataset.board !== board) dataset.board = board;
  if (sound) prepareSound();
});
commentOn(app);
acceptDrops(app);
guardPresses();
render(
  h(Frame, { app, title: document.title, screens: { home: home.Screen, play: play.Screen } }),
  /** @type {HTMLElement} */ (document.getElementById("app")),
);
// The first board does not wait for the database.
setTimeout(() => app.standing.refresh());
document.addEventListener("visibilitychange", () => document.hidden && app.referee.saveClock());
addEventListener("pagehide", () => app.referee.saveClock());
