// What was measured of a bundle's levels.

/** @import { Estimate } from "../../play/levels.js" */
import { h } from "preact";
import { siteConfig } from "../../config.js";
import { levelOf } from "../../game/seats.js";
import { levelFigures, levelFor, levelRange } from "../../play/levels.js";
import { lazyFile } from "../../runtime/download.js";
import { messageOf } from "../../runtime/errors.js";
import { ErrorText, Select, Slider } from "../controls.js";
import { Card } from "../layout.js";
import { useAsync } from "../lazy.js";
import { setParams } from "../router.js";
import { percent } from "../scores.js";

/** A rating band with too few test positions has a wider interval than this, and its figure is not shown. */
const WIDEST_INTERVAL = 0.1;

/** @param {import("../screens.js").ScreenProps} props */
export function Levels({ app, params }) {
  const bundles = app.state.bots.filter(({ manifest }) => manifest?.levels);
  const bot =
    [params.of, app.state.bot.id].flatMap((wanted) => bundles.filter(({ id }) => id === wanted))[0] ?? bundles[0];
  const figures = useAsync(() => bot && loadFigures(bot), [bot]);
  if (!bot) return null;
  const manifest = /** @type {any} */ (bot.manifest);
  const range = levelRange(manifest);
  const level = levelOf({ ...app.state, bot }, Number(params.level) || undefined) ?? range.min;
  const options = bundles.map(({ id, name }) => ({ value: id, label: name }));
  return h(
    Card,
    { title: "What each level measures" },
    options.length > 1 &&
      h(Select, { label: "Model", options, value: bot.id, onChange: (id) => setParams({ of: String(id) }) }),
    range.min < range.max &&
      h(Slider, { label: "Level", ...range, step: 50, value: level, onChange: (value) => setParams({ level: value }) }),
    h(
      "div",
      { class: "stack", id: "level-figures" },
      figures.value && figuresOf({ ...manifest, figures: figures.value }, level),
    ),
    h(ErrorText, null, figures.error ? messageOf(figures.error) : null),
  );
}

/** The page comes without those of the site's own bundles. @param {import("../../game/types.js").Bot} bot */
async function loadFigures({ id, manifest }) {
  const own = siteConfig().models.find((model) => model.id === id);
  return (own ? await lazyFile(`${own.url}manifest.json`, JSON.parse)() : manifest).figures ?? {};
}

/** @param {any} manifest @param {number} level */
function figuresOf(manifest, level) {
  const measured = levelFigures(manifest, level);
  const { nodes } = levelFor(manifest, level);
  const note = (/** @type {string} */ text) => h("p", { class: "muted small" }, text);
  // Bands are named like "1400-1599".
  const [, band] =
    Object.entries(manifest.figures?.moves?.bands ?? {}).find(([name]) => {
      const [low, high] = name.split("-").map(Number);
      return low <= level && level <= high;
    }) ?? [];
  if (!measured && !band) return note("This bot's levels have not been measured.");
  const people = measured?.people_blunder_rate ? `; people ${percent(measured.people_blunder_rate.value)}` : "";
  /** @type {[estimate: Estimate | undefined, label: string, format: (value: number) => string][]} */
  const figures = [
    [band && band.top1.high - band.top1.low <= WIDEST_INTERVAL && band.top1, "of people's moves foreseen", percent],
    [measured?.blunder_rate, `blunders${people}`, percent],
    [measured?.score_below, `score against ${measured?.below}`, percent],
    [measured?.stockfish_elo, "on Stockfish's own scale", (elo) => String(Math.round(elo))],
  ];
  const tiles = figures.map(([estimate, label, format]) => {
    if (!estimate) return null;
    const { value, low, high } = estimate;
    // With no point won, games bound a figure only from above.
    const shown = value === low && low < high ? `< ${format(high)}` : format(value);
    return h(
      "div",
      null,
      h("dt", null, label),
      h("dd", null, shown, h("small", null, `${format(low)} to ${format(high)}`)),
    );
  });
  const search = nodes > 0 ? `Searches up to ${nodes} positions a move.` : "Plays with no search.";
  const where = measured && measured.rating !== level ? ` Figures are for ${measured.rating}.` : "";
  const scale = nodes > 0 && !people ? "A step on the ladder, not matched to people." : "A Lichess rating.";
  return [h("dl", { class: "lab-figures" }, tiles), note(`${scale} ${search}${where} Ranges are 95% intervals.`)];
}
