import assert from "node:assert/strict";
import { test } from "node:test";

import { decodeMove, nextTokenProbabilities } from "../../../site_src/js/play/decoding.js";
import { levelFigures, levelFor, levelRange } from "../../../site_src/js/play/levels.js";
import { planMove, playingPolicy } from "../../../site_src/js/play/policy.js";
import { replay } from "../../../site_src/js/rules/parse-move.js";
import { describeMoves } from "../../../site_src/js/rules/san.js";
import { readJson, VOCAB } from "../support/games.js";

const python = readJson("tests/fixtures/playing.json");
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "number" ? Number(part.toFixed(8)) : part)));

function analysisOf(position, weightsOf, chances) {
  const legal = describeMoves(position);
  const total = legal.flatMap(({ uci }) => weightsOf(uci)).reduce((sum, weight) => sum + weight);
  return {
    chances,
    moves: legal.map(({ san, uci }) => ({ san, uci, qualities: weightsOf(uci).map((weight) => weight / total) })),
  };
}

test("levels, their range and what the network is told are Python's", () => {
  for (const { manifest, range, asked, levels, told } of python.levels) {
    assert.deepEqual(levelRange(manifest), { min: range[0], max: range[1] });
    assert.deepEqual(rounded(asked.map((rating) => levelFor(manifest, rating))), rounded(levels));
    const plans = asked.map((level) =>
      planMove(manifest, { level, opponentElo: 1000, timeControl: "60+1", clockS: 30 }),
    );
    assert.deepEqual(rounded(plans.map(({ conditions }) => Object.values(conditions))), rounded(told));
  }
});

test("the same random numbers give the same tokens as in Python", async () => {
  const config = { temperature: 1, allowNerfTokens: true, forceMate: false };
  for (const { fen, moves, weights, plays } of python.moves) {
    const position = replay(fen, moves);
    for (const { level, manners, chances, search: found, styled, probabilities, randoms, drawn } of plays) {
      const search = found && {
        mate: null,
        moves: found.map(([uci, visits, value, mate]) => ({ uci, visits, value, mate })),
      };
      const ucis = Object.keys(weights);
      const unstyled = styled ? analysisOf(position, (uci) => weights[ucis.at(ucis.indexOf(uci) - 1)], null) : null;
      const playing = playingPolicy({
        position,
        analysis: analysisOf(position, (uci) => weights[uci], chances),
        search,
        level,
        manners,
        unstyled,
      });
      Object.keys(weights).forEach((uci, i) => {
        const { probability } = playing.find((move) => move.uci === uci);
        assert.ok(
          Math.abs(probability - probabilities[i]) < 1e-5,
          `${uci} in ${fen}: ${probability}, not ${probabilities[i]}`,
        );
      });
      const model = { name: "stub", predict: (ctx) => nextTokenProbabilities(playing, ctx) };
      const stream = [...randoms];
      for (const tokens of drawn) {
        const { steps } = await decodeMove(
          model,
          { startFen: fen, moves },
          { vocab: VOCAB, config, random: () => stream.shift() },
        );
        assert.equal(steps.map(({ token }) => token).join(" "), tokens);
      }
    }
  }
});

test("manners overrule a model that leans to any one wrong move", () => {
  const level = { ...levelFor({ levels: [], persona: null }), temperature: 0, opening_temperature: 0 };
  for (const { fen, moves = [], expect } of readJson("tests/cases/positions.json").filter(({ expect }) =>
    Array.isArray(expect),
  )) {
    const position = replay(fen, moves);
    for (const wrong of describeMoves(position).filter(({ uci }) => !expect.includes(uci))) {
      const analysis = analysisOf(position, (uci) => [uci === wrong.uci ? 10 : 1, 0, 0, 0], null);
      const likeliest = (options) => playingPolicy({ position, analysis, search: null, level, ...options })[0].uci;
      assert.ok(expect.includes(likeliest({ manners: true })), `${wrong.uci} in ${fen}`);
      assert.equal(likeliest({ manners: false }), wrong.uci);
      assert.equal(likeliest({ manners: true, goal: "lose" }), wrong.uci);
    }
  }
});

test("the figures shown are the nearest level's, and say which", () => {
  const figures = { levels: { 800: { below: 1 }, 1200: { below: 2 }, unrated: {} } };
  assert.deepEqual(levelFigures({ figures }, 1100), { rating: 1200, below: 2 });
  assert.equal(levelFigures({ figures: {} }, 1100), null);
});
