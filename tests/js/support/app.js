// An app with no page around it, for the tests of js/game.

import { makeApp } from "../../../site_src/js/app.js";
import "../../../site_src/js/game/reply.js"; // The app fetches it later, which would take longer than `settle`.
import { sanToTokens } from "../../../site_src/js/rules/tokens.js";
import { makeSocket } from "../../../site_src/js/socket.js";
import { MANIFEST, VOCAB } from "./games.js";
import { MemoryArea, openStores } from "./storage.js";

const SCALES = {
  lichess: [
    [400, 400],
    [3200, 3200],
  ],
  "chess.com": [
    [800, 1250],
    [1200, 1600],
  ],
};

/** Plays the first of `preferred` that is legal, or else the first legal move. */
export const preferring = (...preferred) => ({
  name: "Stub",
  predict({ legalMoves, moveTokens }) {
    const san = preferred.find((san) => legalMoves.includes(san)) ?? legalMoves[0];
    return { [sanToTokens(san)[moveTokens.length]]: 1 };
  },
});

export const botOf = (model, fields = {}) => ({
  id: model.name,
  name: model.name,
  description: "",
  manifest: null,
  load: async () => model,
  ...fields,
});

/** A bot whose games are rated. */
export const trained = (name) =>
  botOf(
    { ...preferring(), name, analyse: async () => ({ moves: [{ san: "c4", uci: "c2c4" }], chances: 0 }) },
    { manifest: { levels: [], persona: null } },
  );

/** A bot, and every `ctx` that it has been given. */
export function spy() {
  const told = [];
  const model = { name: "Spy", predict: (ctx) => (told.push(ctx), preferring().predict(ctx)) };
  return { bot: botOf(model, { model }), told };
}

export const settle = () => new Promise((resolve) => setTimeout(resolve, 5));

/** Passing the same `area` again is a second tab, and the same `tabArea` too is a reload. */
export function openApp({
  bots = [botOf(preferring("e5", "Nc6", "Nf6"))],
  cast = [],
  siteId = "site",
  area = new MemoryArea(),
  tabArea = new MemoryArea(),
} = {}) {
  const notices = [];
  const notify = (text) => notices.push(text);
  const storage = openStores({ area, tabArea, siteId, notify });
  const app = makeApp({
    bots,
    cast,
    storage,
    ratingScales: SCALES,
    thinkEdgesS: MANIFEST.think_edges_s,
    loadVocab: async () => VOCAB,
    notify,
  });
  app.starter.start();
  app.settings.update({ thinkDelayMs: [0, 0] }, { lasting: false });
  const socket = makeSocket(app, () => {});
  return { app, socket, notices, area, tabArea, moves: () => socket.state().moves.join(" ") };
}
