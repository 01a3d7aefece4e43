/** Time controls as PGN has them, and the time that moves took. The twin of chess_gpt/games/clocks.py. */

/** @typedef {{ baseS: number, incrementS: number }} TimeControl */

// The first period, any later ones, and an increment or a delay: +30, ;inc30, d5, d/5, +5d.
const SECONDS = /^(?:\d+\/)?(\d{1,5})(?:(?:\+|[+;,]?d\/?)(\d{1,4})d?)?(?::.*)?$/;
// US Chess writes minutes: G/90;d5, or 40/120,SD/30;+30.
const MINUTES =
  /^(?:g\/?|\d+\/(?=.*(?:sd|g)\/))(\d{1,3})(?:[;,]?(?:sd|g|\d+)\/\d+)*(?:[;,]?(?:\+|inc|d)\/?(\d{1,3})d?)?$/;
/** Lichess halves a berserk player's time only if it lasts as long as this many increments. */
const HALVED_FROM_INCREMENTS = 40;
const MOVES_WITHOUT_GAIN = 10;

/**
 * Of several periods, the first. A delay counts as an increment. Correspondence (`-`, or `1/86400`) has no clock.
 * @param {string} text
 * @param {boolean} overTheBoard There people also write minutes, as in 90+30.
 * @returns {TimeControl | null}
 */
export function parseTimeControl(text, overTheBoard) {
  const plain = text.replaceAll(" ", "").toLowerCase();
  const minutes = MINUTES.exec(plain);
  const found = minutes ?? SECONDS.exec(plain);
  if (!found || plain.startsWith("1/")) return null;
  const [base, incrementS] = [Number(found[1]), Number(found[2] ?? 0)];
  const inMinutes = minutes || (overTheBoard && (base < 30 || (base <= 150 && incrementS >= 5)));
  return base || incrementS ? { baseS: inMinutes ? 60 * base : base, incrementS } : null;
}

/**
 * Only Lichess's newer exports have a tag for it. In the others the clocks tell.
 * @param {readonly (number | null)[]} clocksS One player's.
 * @param {TimeControl} control
 */
function wentBerserk(clocksS, { baseS, incrementS }) {
  const known = clocksS.map((clockS) => clockS ?? NaN);
  if (baseS >= HALVED_FROM_INCREMENTS * incrementS) return known[0] <= Math.ceil(baseS / 2);
  return known.length >= MOVES_WITHOUT_GAIN && known.slice(1).every((clockS, move) => clockS <= known[move]);
}

/**
 * @param {object} game
 * @param {Map<string, string>} game.headers
 * @param {import("./ratings.js").Site | null} game.site
 * @param {string | null} game.fen
 * @param {TimeControl | null} game.timeControl
 * @param {readonly (number | null)[]} clocksS The mover's time left after each ply.
 * @returns {(number | null)[]} The seconds that each ply took. Null where unknown, as for each side's first.
 */
export function thinkTimesS({ headers, site, fen, timeControl }, clocksS) {
  const sides = fen?.includes(" b ") ? ["Black", "White"] : ["White", "Black"];
  const incrementsS = sides.map((side, first) => {
    if (!timeControl || headers.get(`${side}Berserk`) === "true") return 0;
    const own = clocksS.filter((_, ply) => ply % 2 === first);
    return site === "lichess" && wentBerserk(own, timeControl) ? 0 : timeControl.incrementS;
  });
  return clocksS.map((clockS, ply) => {
    const spentS = (clocksS[ply - 2] ?? NaN) - (clockS ?? NaN) + incrementsS[ply % 2];
    return Number.isNaN(spentS) ? null : Math.max(0, spentS);
  });
}
