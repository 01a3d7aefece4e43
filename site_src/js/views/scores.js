// How evaluations and shares are written.

/** @param {number} chances From -1 to 1. */
export const chancesText = (chances) => `${Math.round(50 + 50 * chances)}%`;

/**
 * @param {number} whiteCp
 * @param {number | null} [whiteMate] In moves; negative if Black mates.
 * @returns {string} "+0.4", or "#−3".
 */
export function scoreText(whiteCp, whiteMate = null) {
  if (whiteMate !== null) return `#${whiteMate < 0 ? "−" : ""}${Math.abs(whiteMate)}`;
  const pawns = Math.round(whiteCp / 10) / 10;
  return `${pawns > 0 ? "+" : pawns < 0 ? "−" : ""}${Math.abs(pawns).toFixed(1)}`;
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}
