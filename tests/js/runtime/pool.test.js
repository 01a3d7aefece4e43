import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { Pool } from "../../../site_src/js/runtime/pool.js";

const settled = () => new Promise(setImmediate);
const row = (...values) => ({ moves: { data: Int32Array.from(values), dims: [1, values.length] } });

/** A core that doubles its input, and notes the shape of each batch. */
function doubler(changes = {}) {
  const core = {
    shapes: [],
    starts: 0,
    closed: 0,
    ready: Promise.resolve(),
    async run({ moves: { data, dims } }) {
      core.shapes.push(dims);
      return { doubled: Float32Array.from(data, (value) => 2 * value) };
    },
    close: () => core.closed++,
    start: () => (core.starts++, core),
    ...changes,
  };
  return core;
}

async function widePool(own, ...others) {
  const pool = new Pool(own.run, () => others.map(({ start }) => start));
  pool.widen();
  await settled();
  return pool;
}

const doubledBy = async (pool, rows) =>
  (await Promise.all(rows.map((each) => pool.run(each)))).map(({ doubled }) => [...doubled]);

beforeEach((context) => context.mock.timers.enable({ apis: ["setTimeout", "Date"] }));

test("passes asked for together are padded, shared out and answered each with its own row", async () => {
  const [own, other] = [doubler(), doubler()];
  const pool = await widePool(own, other);
  assert.equal(pool.room(), 6);
  const found = await doubledBy(pool, [row(1), row(2, 3), row(4, 5, 6), row(7), row(8)]);
  assert.deepEqual(found.map(String), ["2,0", "4,6", "8,10,12", "14,0,0", "16"]);
  assert.deepEqual([own.shapes.map(String), other.shapes.map(String)], [["2,2"], ["2,3", "1,1"]]);
});

test("other cores start only when wanted, and stop a minute after their last work", async (context) => {
  const other = doubler();
  const pool = new Pool(doubler().run, () => [other.start]);
  await doubledBy(pool, [row(1), row(2), row(3)]);
  assert.deepEqual([other.starts, pool.room()], [0, 1]);
  pool.widen();
  pool.widen();
  await settled();
  context.mock.timers.tick(50_000);
  await doubledBy(pool, [row(1), row(2), row(3)]);
  context.mock.timers.tick(50_000);
  assert.deepEqual([other.starts, other.closed], [1, 0]);
  context.mock.timers.tick(10_000);
  assert.deepEqual([other.closed, pool.room()], [1, 1]);
  pool.widen();
  assert.equal(other.starts, 2);
});

for (const [fault, changes] of Object.entries({
  "cannot be made": () => ({ start: () => assert.fail("no workers here") }),
  "cannot open the model": () => ({ ready: Promise.reject(new Error("out of memory")) }),
  crashes: () => ({ run: () => Promise.reject(new Error("trap")) }),
})) {
  test(`a worker that ${fault} is done without, and loses no work`, async () => {
    const pool = await widePool(doubler(), doubler(changes()));
    assert.deepEqual(await doubledBy(pool, [row(1), row(2), row(3), row(4)]), [[2], [4], [6], [8]]);
    assert.equal(pool.room(), 1);
  });
}

test("a pass that fails on this thread is reported, and the next one runs", async () => {
  const own = doubler();
  const pool = new Pool(
    async (inputs) => (inputs.moves.data[0] ? own.run(inputs) : assert.fail("bad input")),
    () => [],
  );
  await assert.rejects(pool.run(row(0)), /bad input/);
  assert.deepEqual(await doubledBy(pool, [row(1)]), [[2]]);
});
