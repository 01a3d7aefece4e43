// A hint, in steps: the idea, the piece, the move.

/** @import { Line } from "../review/engine.js" */
/** @import { Arrow } from "../views/board/arrows.js" */
/** @import { Fact, Kind } from "./facts.js" */
import { ring } from "./arrows.js";
import { explainBest, ideaOf } from "./explain.js";
import { factOf } from "./facts.js";
import { Voice } from "./sentences.js";

/** @type {[string, ...Kind[]][]} */
const IDEAS = [
  ["A piece is there for the taking.", "hangingPiece"],
  ["Count the attackers and the defenders: a capture wins material.", "capture"],
  ["Look for a way to attack two things at once.", "fork", "doubleAttack"],
  ["Look for a pin: a piece that cannot move, because of what stands behind it.", "pin", "pinnedGuard", "pins"],
  ["Look for a skewer: attack one piece, and win the one behind it.", "skewer"],
  [
    "One of your pieces is in the way of another. Look for a discovered attack.",
    "discoveredAttack",
    "doubleCheck",
    "uncovers",
  ],
  ["An enemy piece is short of squares.", "trappedPiece"],
  ["One defender is holding things together. Get rid of it.", "capturingDefender", "deflection"],
  ["Think about your pawns, and how far they can go.", "promotion", "promotes", "pushesPasser"],
  ["There is a forced mate.", "longMate"],
  ["There is material to be won. Look at checks, captures and threats.", "wins"],
  ["Your opponent is threatening mate.", "stopsMate"],
  ["Something of yours is under attack.", "rescues", "protects"],
  ["Look at your captures.", "takes", "trades"],
  ["Go for the enemy king.", "threatensMate", "drives", "aimsAtKing", "hunts"],
  ["Put something under attack.", "attacks", "threatensFork", "presses", "challenges"],
  ["Think of your king's safety.", "castles", "makesRoom", "sidesteps"],
  ["Bring another piece into play.", "develops", "frees"],
  ["In an ending, the king is a fighting piece.", "opposition", "approaches"],
  [
    "Find a better square for one of your pieces.",
    "openFile",
    "halfOpenFile",
    "behindPasser",
    "linesUp",
    "seventhRank",
    "outpost",
    "activates",
    "centralises",
    "headsFor",
  ],
  ["Look at what your opponent is aiming at.", "unpins", "blockades", "guards", "denies", "supports"],
  ["A trade would suit you.", "offersTrade"],
];

/** @param {Fact} [key] */
function ideaText(key) {
  if (key?.count && /^(backRankM|smotheredM|m)ate$/.test(key.kind))
    return key.count === 1 ? "You can mate in one." : `You can force mate in ${key.count} moves.`;
  return (
    IDEAS.find((idea) => key && idea.includes(key.kind))?.[0] ?? "Look for a quiet move that improves your position."
  );
}

/**
 * @param {Line} line
 * @param {readonly string[]} moves Best play from its last position. There is at least one.
 * @param {number} [score] The mover's, if it is known.
 * @returns {{ text: string, arrows: Arrow[] }[]} Three, each of which gives more away.
 */
export function hintSteps(line, moves, score) {
  const { steps, key, combination } = ideaOf(line, moves, score);
  const [step] = steps;
  const [man] = factOf("takes", step, [step.from]).men;
  const { text, arrows } = explainBest(line, moves, { you: step.mover, score });
  return [
    {
      text: ideaText(
        combination && !combination.tactics.includes(key ?? combination.outcome) ? combination.outcome : key,
      ),
      arrows: [],
    },
    { text: `Move ${new Voice(step.mover).man(man)}.`, arrows: [ring(man.slice(1), "good")] },
    { text, arrows },
  ];
}
