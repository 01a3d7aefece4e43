// Lichess's themes of puzzles, as people read them.

const PLAIN = /^(short|long|veryLong|oneMove|advantage|crushing|equality|mate|opening|middlegame|endgame)$/;
const SPELLINGS = new Map([
  ["attackingF2F7", "Attacking f2 or f7"],
  ["xRayAttack", "X-ray attack"],
  ["underPromotion", "Underpromotion"],
  ["anastasiaMate", "Anastasia's mate"],
  ["bodenMate", "Boden's mate"],
  ["morphysMate", "Morphy's mate"],
  ["pillsburysMate", "Pillsbury's mate"],
  ["swallowstailMate", "Swallow's tail mate"],
  ["queenRookEndgame", "Queen and rook endgame"],
]);

/** @type {(theme: string) => boolean} Whether it says anything of how a puzzle is solved. */
export const isTelling = (theme) => !PLAIN.test(theme);

/** @type {(theme: string) => string} "mateIn2" is "Mate in 2". */
export const themeName = (theme) =>
  SPELLINGS.get(theme) ??
  theme
    .replace(/(?<=[a-z])(?=[A-Z\d])/g, " ")
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());

/** @type {(themes: readonly string[]) => string} A first hint, where the coach cannot name the idea. The kind of endgame is plain to see. */
export function hintOf(themes) {
  const names = themes.filter((theme) => isTelling(theme) && !theme.endsWith("Endgame")).map(themeName);
  return names.length > 0 ? `Think of: ${names.join(", ").toLowerCase()}.` : "Look at every check, capture and threat.";
}
