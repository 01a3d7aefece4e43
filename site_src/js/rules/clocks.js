/** Time controls as PGN has them. The twin of that part of chess_gpt/games/clocks.py. */

/** @typedef {{ baseS: number, incrementS: number }} TimeControl */

// The first period, any later ones, and an increment or a delay: +30, ;inc30, d5, d/5, +5d.
const SECONDS = /^(?:\d+\/)?(\d{1,5})(?:(?:\+|[+;,]?d\/?)(\d{1,4})d?)?(?::.*)?$/;
// US Chess writes minutes: G/90;d5, or 40/120,SD/30;+30.
const MINUTES =
  /^(?:g\/?|\d+\/(?=.*(?:sd|g)\/))(\d{1,3})(?:[;,]?(?:sd|g|\d+)\/\d+)*(?:[;,]?(?:\+|inc|d)\/?(\d{1,3})d?)?$/;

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
