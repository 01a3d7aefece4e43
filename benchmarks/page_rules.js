// The page's move generator beside chess.js: node benchmarks/page_rules.js
// Both do what the search does at a new leaf: list the legal moves, and try each to see whether it mates.

import assert from "node:assert/strict";

import { Chess } from "chess.js";

import { parseFen } from "../site_src/js/rules/fen.js";
import { checkMark } from "../site_src/js/rules/san.js";
import { randomPositions } from "../tests/js/support/games.js";

const ROUNDS = 7;

const fens = Array.from(randomPositions(20, 60, 1), (position) => position.fen());
const [positions, boards] = [fens.map(parseFen), fens.map((fen) => new Chess(fen))];

const ours = () =>
  positions.flatMap((position) => position.legalMoves().map((move) => checkMark(position, move) === "#"));
// Its cheapest public call that tells a mate. The moves come as SAN, with no squares, which the search would also need.
const theirs = () => boards.flatMap((board) => board.moves().map((san) => san.endsWith("#")));
const theirsWithSquares = () =>
  boards.flatMap((board) => board.moves({ verbose: true }).map(({ san }) => san.endsWith("#")));

const tally = (mates) => [mates.length, mates.filter(Boolean).length];
assert.deepEqual(tally(ours()), tally(theirs()));

function microsecondsAPosition(work) {
  const startMs = performance.now();
  work();
  return (1000 * (performance.now() - startMs)) / fens.length;
}

// They take turns, so that all meet the same noise.
const rounds = Array.from({ length: ROUNDS }, () => [ours, theirs, theirsWithSquares].map(microsecondsAPosition));
const [page, ...others] = [0, 1, 2].map((i) => rounds.map((round) => round[i]).sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(`The legal moves and mates of ${fens.length} positions, median of ${ROUNDS} rounds`);
console.log(`=> Legal moves and mates | ${page.toFixed(1)} µs | ${(page / others[0]).toFixed(2)} of chess.js`);
["SAN only", "with squares"].forEach((name, i) =>
  console.log(`chess.js, ${name}: ${others[i].toFixed(0)} µs, ${(others[i] / page).toFixed(0)} times as long`),
);
