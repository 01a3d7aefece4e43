import assert from "node:assert/strict";
import { test } from "node:test";

import { href, parseAddress } from "../../../site_src/js/views/router.js";

test("an address carries any text, and leaves out what is empty", () => {
  const params = { pgn: '[White "Ünal & <b>"]\n1. e4+ #? 100%', ply: "0" };
  const { hash } = new URL(href("study", { ...params, ply: 0, fen: null, moves: "" }), "http://127.0.0.1/");
  assert.deepEqual(parseAddress(hash), { screen: "study", params });
});

test("no fragment, or an address that is not known, is Home, and a shared link is no address", () => {
  for (const fragment of ["", "#", "#/", "#/nowhere", "#/constructor", "#/no/such-place"])
    assert.equal(parseAddress(fragment).screen, "home", fragment);
  for (const fragment of ["#v=1&moves=e4", "#player=lichess:ann", "#board"]) assert.equal(parseAddress(fragment), null);
});
