// The measurements of page_model.py. It copies this file to the top of a built site, beside maia.onnx.

const LEVEL = 1500;
const PROFILED_NODES = 200;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const bytesOf = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

async function timed(work) {
  const startMs = performance.now();
  const result = await work();
  return { result, ms: performance.now() - startMs };
}

/** Lets the bot play itself, as the page does it: through the worker and the decoder. */
async function playGames(load, model, vocab, plies) {
  const [{ decodeMove }, { replay }, { outcome }] = await load("play/decoding", "rules/parse-move", "rules/outcome");
  const config = { temperature: 1, allowNerfTokens: true, forceMate: false };
  const turns = [];
  for (let moves = []; turns.length < plies;) {
    const { result, ms } = await timed(() => decodeMove(model, { moves, level: LEVEL }, { vocab, config }));
    turns.push({ moves, ms });
    moves = [...moves, result.san];
    if (moves.length >= 80 || outcome(replay(null, moves))) moves = [];
  }
  return turns;
}

/** Each position's forward pass is followed at once by the yardstick's, so that both meet the same noise. */
async function comparePasses(network, histories, conditions, passMs, runMaia) {
  const planes = {
    data: Float32Array.from({ length: 112 * 64 }, () => Number(Math.random() < 0.1)),
    dims: [1, 112, 8, 8],
  };
  const rounds = [];
  for (let round = 0; round < 3; round++) {
    const maiaMs = [];
    passMs.length = 0;
    for (const history of histories) {
      await network(history, history.position.legalMoves(), conditions);
      maiaMs.push((await timed(() => runMaia({ planes }))).ms);
    }
    rounds.push({ pass_ms: median(passMs), maia_ms: median(maiaMs) });
  }
  return rounds.at(-1); // the earlier ones let the browser's compiler warm up
}

export async function measure({ assets, models: [{ url, manifest }], runtime, ratingScales }, plies) {
  const load = (...names) => Promise.all(names.map((name) => import(`./${assets}js/${name}.js`)));
  const [
    { siteBundle },
    { loadModel },
    { openSession },
    { boardNetwork },
    { tokenIds },
    { History },
    { Search, STRONGEST },
  ] = await load(
    "bundle/loading",
    "play/bundle-model",
    "runtime/session",
    "bundle/network",
    "rules/tokens",
    "bundle/history",
    "search/mcts",
  );
  const [modelUrl, vocabUrl] = ["model.onnx", "vocab.json"].map((file) => new URL(url + file, location.href).href);
  const vocab = await (await fetch(vocabUrl)).json();
  const options = { wasmUrl: runtime.url, wasmBytes: runtime.bytes, scales: ratingScales };
  const model = await loadModel(siteBundle({ url, manifest }), options);
  const turns = await playGames(load, model, vocab, plies);
  const figures = { move_ms: median(turns.map(({ ms }) => ms)) };
  if (manifest.kind !== "board") return figures;

  const spaced = (count) => Array.from({ length: count }, (_, i) => turns[Math.floor(((i + 0.5) * plies) / count)]);
  model.dispose();

  const wasm = await bytesOf(runtime.url);
  const [run, runMaia] = [
    await openSession(await bytesOf(modelUrl), wasm),
    await openSession(await bytesOf("maia.onnx"), wasm),
  ];
  const passMs = [];
  const timedRun = async (inputs) => {
    const { result, ms } = await timed(() => run(inputs));
    passMs.push(ms);
    return result;
  };
  const network = boardNetwork(timedRun, manifest, tokenIds(vocab));
  const histories = turns.map(({ moves }) => new History(null, moves));
  const passes = await comparePasses(network, histories, STRONGEST, passMs, runMaia);

  passMs.length = 0;
  const profile = await timed(async () => {
    for (const { moves } of spaced(8))
      await new Search(network).run(new History(null, moves), STRONGEST, { nodes: PROFILED_NODES });
  });
  const network_share = passMs.reduce((sum, ms) => sum + ms) / profile.ms;
  return { ...figures, ...passes, network_share };
}
