// The kinds of mistake, by which drills and reports are grouped, and Lichess's names for the tactics in one.

/** @import { Kind } from "./facts.js" */
/** @import { Judged, Reason } from "./reasons.js" */
import { parseFen } from "../rules/fen.js";
import { isMating, reasonOf } from "./reasons.js";

/** The keys are stored with drills and reports. */
export const THEME_NAMES = {
  allowedMate: "Allowed a mate",
  missedMate: "Missed a mate",
  hungPiece: "Left a piece hanging",
  allowedFork: "Allowed a fork",
  allowedPin: "Allowed a pin",
  allowedSkewer: "Allowed a skewer",
  allowedDiscovery: "Allowed a discovered attack",
  allowedTrap: "Let a piece be trapped",
  badTrade: "Made a bad trade",
  lostMaterial: "Lost material",
  missedFreePiece: "Missed a free piece",
  missedFork: "Missed a fork",
  missedPin: "Missed a pin",
  missedSkewer: "Missed a skewer",
  missedDiscovery: "Missed a discovered attack",
  missedTrap: "Missed trapping a piece",
  missedMaterial: "Missed a win of material",
  allowedDraw: "Allowed a draw",
  positional: "Missed a better plan",
};
/** @typedef {keyof typeof THEME_NAMES} Theme */

/** @type {Partial<Record<Kind, [Theme, Theme]>>} If it was allowed, and if it was missed. */
const THEMES = {
  hangingPiece: ["hungPiece", "missedFreePiece"],
  fork: ["allowedFork", "missedFork"],
  doubleAttack: ["allowedFork", "missedFork"],
  pin: ["allowedPin", "missedPin"],
  pinnedGuard: ["allowedPin", "missedPin"],
  skewer: ["allowedSkewer", "missedSkewer"],
  discoveredAttack: ["allowedDiscovery", "missedDiscovery"],
  doubleCheck: ["allowedDiscovery", "missedDiscovery"],
  trappedPiece: ["allowedTrap", "missedTrap"],
};
/** @type {Partial<Record<Kind, string>>} The others have their own name, or with "" none. */
const MOTIFS = {
  capture: "",
  doubleAttack: "",
  wins: "",
  pinnedGuard: "pin",
  pins: "pin",
  longMate: "mate",
  checks: "repetition",
  deadDraw: "",
  fiftyMoves: "",
};
const LONGEST_NAMED_MATE = 5;

/** @type {(theme: string | null) => string | null} The theme of the Lichess puzzles that train a kind of mistake. */
export function motifOfTheme(theme) {
  if (theme === "allowedMate" || theme === "missedMate") return "mate";
  return Object.entries(THEMES).find(([, themes]) => themes.some((each) => each === theme))?.[0] ?? null;
}

/** @type {(reason: Reason) => Theme} */
export function themeOfReason(reason) {
  const { allowed, missed, draw, wrong } = reason;
  if (missed) return isMating(missed) ? "missedMate" : (THEMES[missed.key.kind]?.[1] ?? "missedMaterial");
  if (!allowed) return draw ? "allowedDraw" : reason.change?.kind === "twoForRook" ? "badTrade" : "positional";
  if (isMating(allowed)) return "allowedMate";
  if (reason.cause?.kind === "overpays") return "badTrade";
  if (reason.cause?.kind === "brokenPin" && allowed.key.kind === "hangingPiece") return "lostMaterial";
  const piece = allowed.key.kind === "capture" && wrong[1].taken > 1 && allowed.outcome.line.length <= 3;
  return piece ? "hungPiece" : (THEMES[allowed.key.kind]?.[0] ?? "lostMaterial");
}

/** @type {(fen: string, judged: Judged) => Theme} `fen` is before the mistake. */
export const themeOf = (fen, judged) => themeOfReason(reasonOf(parseFen(fen), judged));

/** @type {(reason: Partial<Reason>) => string[]} */
export function motifsOf(reason) {
  const combination = reason.allowed ?? reason.missed;
  const facts = combination ? [...combination.tactics, combination.outcome] : [reason.draw ?? []].flat();
  const threat = reason.pressure ?? combination?.key;
  if (threat && ["fork", "pins"].includes(threat.kind)) facts.push(threat);
  const motifs = facts.map(({ kind }) => MOTIFS[kind] ?? kind);
  const count = isMating(combination) && combination?.outcome.count;
  if (count) motifs.push("mate", `mateIn${Math.min(count, LONGEST_NAMED_MATE)}`);
  if (reason.cause?.kind === "overpays" || reason.change?.kind === "twoForRook") motifs.push("badTrade");
  return [...new Set(motifs)].filter(Boolean);
}
