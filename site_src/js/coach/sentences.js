// Facts in words. Nothing here looks at a board.

/** @import { Color } from "../rules/moves.js" */
/** @import { Fact, Kind } from "./facts.js" */
/** @import { Combination, Reason } from "./reasons.js" */
import { COLOR_NAMES } from "../rules/moves.js";
import { PIECE_NAMES } from "../rules/pieces.js";
import { landing } from "./facts.js";

const NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"];

/** @type {(items: readonly string[]) => string} */
const listed = (items) => (items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items[0]);
/** @type {(clause: string) => string} A pawn's move keeps its small letter. */
export const sentence = (clause) =>
  `${/^[a-h][x\d]/.test(clause) ? clause : clause[0].toUpperCase() + clause.slice(1)}.`;
/** @type {(line: Fact["line"]) => string} */
const written = (line) => line.map(({ san }) => san).join(" ");
/** @type {(man: string) => string} */
const nameOf = (man) => PIECE_NAMES[man[0].toLowerCase()];

/** @type {(letters: string) => string} "rpp" is "a rook and two pawns". */
const material = (letters) =>
  listed(
    [...new Set(letters)].map((letter) => {
      const count = letters.split(letter).length - 1;
      return count === 1 ? `a ${nameOf(letter)}` : `${NUMBERS[count]} ${nameOf(letter)}s`;
    }),
  );

/** Says things to one side, or about both. */
export class Voice {
  #you;

  /** @param {Color} [you] */
  constructor(you) {
    this.#you = you;
  }

  /** @param {string} man "the knight" or "your knight" */
  piece(man) {
    return `${this.#you === (man[0] < "a" ? "w" : "b") ? "your" : "the"} ${nameOf(man)}`;
  }

  /** @param {string} man "the knight on e5" */
  man(man, square = man.slice(1)) {
    return `${this.piece(man)} on ${square}`;
  }

  /** @type {(color: Color | undefined, verb: string, yours: string) => string} "White has" or "you have" */
  side(color, verb, yours) {
    return color === this.#you ? `you ${yours}` : `${COLOR_NAMES[color ?? "w"]} ${verb}`;
  }

  /** @param {Fact} fact @returns {string} What its last move does, to follow that move as the subject. */
  does(fact) {
    const { kind, square, count = 0 } = fact;
    const [first, second, third] = fact.men.map((man) => this.man(man));
    const piece = fact.men[0] && this.piece(fact.men[0]);
    const others = listed(fact.men.slice(1).map((man) => this.man(man)));
    const mates = count === 1 ? "" : `forces mate in ${NUMBERS[count] ?? count}`;
    const pinning = fact.line.at(-1)?.uci.startsWith(fact.men[0]?.slice(1));
    /** @type {Partial<Record<Kind, string>>} */
    const phrases = {
      hangingPiece: `takes ${second} for free`,
      capture: `takes ${second}`,
      promotion: "promotes the pawn",
      fork: `forks ${others}`,
      doubleAttack: `attacks both ${others}`,
      pin: pinning ? `pins ${second} to ${third}` : `attacks ${second}, which is pinned to ${third}`,
      pinnedGuard: `works because ${second} is pinned to its king`,
      skewer: `skewers ${second}, with ${third} behind it`,
      discoveredAttack: /^k/i.test(fact.men[1])
        ? `uncovers a check from ${first}`
        : `opens the line from ${first} to ${second}`,
      trappedPiece: `leaves ${second} trapped, with no safe square`,
      capturingDefender: `removes ${first}, which guards ${square}`,
      deflection: `draws ${first} away from guarding ${square}`,
      mate: mates || `mates ${first}`,
      backRankMate: mates || `mates ${first}, which is shut in on its back rank`,
      smotheredMate: mates || `mates ${first}, which is smothered by its own men`,
      longMate: `begins a forced mate of ${first}`,
      stopsMate: `stops the mate on ${square}`,
      threatensMate: `threatens mate on ${square}`,
      castles: `castles ${piece} to ${square}`,
      promotes: `promotes on ${square}`,
      trades: `trades off ${second}`,
      takes: `takes ${second}`,
      rescues: `gets ${first} out of danger`,
      protects: `protects ${second}`,
      attacks: `threatens ${second}`,
      pins: `pins ${second} to ${third}`,
      checksKing: `checks ${second}`,
      unpins: `ends the pin on ${second}`,
      develops: `brings ${piece} into play`,
      pushesPasser: `pushes a passed pawn to ${square}`,
      blockades: `blocks the passed pawn on ${fact.men[1]?.slice(1)}`,
      opposition: `takes the opposition from ${second}`,
      approaches: `brings ${piece} nearer to ${second}`,
      openFile: `puts ${piece} on the open ${square?.[0]}-file`,
      seventhRank: `puts ${piece} on the seventh rank`,
      outpost: `puts ${piece} on ${square}, where no pawn can chase it`,
      challenges: `challenges ${second}`,
      offersTrade: `offers a trade with ${second}`,
      guards: `guards ${square} with ${piece}`,
      aimsAtKing: `aims ${piece} at the squares round ${second}`,
      presses: `adds an attacker against ${second}`,
      frees: `opens a line for ${second}`,
      activates: `gives ${piece} more room, with ${count} squares to go to`,
      supports: `adds a defender to ${second}`,
      makesRoom: `gives ${second} a way off the back rank`,
      centralises: `brings ${piece} towards the centre`,
    };
    return phrases[kind] ?? "";
  }

  /** @param {Fact} fact @returns {string} How things stand after its last move, as a clause. */
  state(fact) {
    const { kind, men, side, square, count = 0, won = "", lost = "", made = "" } = fact;
    const [first, second] = men.map((man) => this.man(man, landing(fact, man)));
    const [mover, at] = [men[0] && this.piece(men[0]), men[0] && landing(fact, men[0])];
    const gains = [made && `made ${material(made).replace(/^a /, "a new ")}`, won && `won ${material(won)}`];
    const price = lost && ` for ${material(lost)}`;
    /** @type {Partial<Record<Kind, string>>} */
    const clauses = {
      wins: `${this.side(side, "has", "have")} ${gains.filter(Boolean).join(" and ")}${price}`,
      mate: `${first} is mated`,
      backRankMate: `${first} is mated on its back rank`,
      smotheredMate: `${first} is mated, smothered by its own men`,
      stalemate: `${first} is not in check and nothing can move: stalemate, a draw`,
      repetition: `the position, with ${first}, has come up for the third time, which is a draw`,
      deadDraw: `too little is left to mate ${first}, which is a draw`,
      fiftyMoves: `fifty moves have passed with no capture or pawn move, and ${first} escapes with a draw`,
      checks: `${first} is still being checked, and the win is gone`,
      unguards: `${mover} no longer guards ${square}`,
      blocks: `${first} cuts ${second} off from ${square}`,
      opens: `moving ${mover} opens a line for ${second}`,
      kingCover: `${first} has lost the cover of the pawn from ${men[1]?.slice(1)}`,
      noCastling: `${first} can no longer castle`,
      passedPawn: `${first} is a passed pawn, which no pawn can stop`,
      doubledPawns: `${first} is doubled, with another on the ${at?.[0]}-file`,
      isolatedPawn: `${first} is isolated, with no pawn on a file beside it`,
      shutIn: `${first} is shut in, with ${NUMBERS[count]} square to go to`,
      chased: `${first} attacks ${second}, which loses time moving again`,
      undeveloped: `${listed(men.map((man) => this.man(man)))} are still not in play`,
      pawnEnding: "only kings and pawns are left, and that ending is worse",
      queensOff: `the queens are off while ${this.side(side, "is", "are")} behind in material`,
    };
    return clauses[kind] ?? "";
  }

  /** @type {(fact: Fact, from: number) => string} Its state, after those of its moves that have not been told. */
  after(fact, from) {
    const moves = fact.line.slice(from);
    return `${moves.length > 0 ? `after ${written(moves)},` : "now"} ${this.state(fact)}`;
  }

  /**
   * @param {Combination} combination
   * @returns {{ san: string, before: string, does: string, result: string }} Its key move, those that lead to it, and what follows.
   */
  #parts({ first, key, outcome }) {
    const told = key.kind === "wins" ? 0 : key === outcome ? first + 1 : key.line.length;
    const { san } = outcome.line[Math.max(first, told - 1)];
    const plain = ["hangingPiece", "capture"].includes(key.kind) && outcome.won?.length === 1 && !outcome.lost;
    const over = told === outcome.line.length && (key === outcome || plain);
    const rest = told === outcome.line.length ? `so ${this.state(outcome)}` : this.after(outcome, told || first);
    const before = written(outcome.line.slice(first, Math.max(first, told - 1)));
    return { san, before, does: this.does(key), result: over ? "" : sentence(rest) };
  }

  /** @param {Combination} combination @returns {string[]} */
  wins(combination) {
    const { san, before, does, result } = this.#parts(combination);
    return does ? [sentence(`${before && `after ${before}, `}${san} ${does}`), result] : [result];
  }

  /** @type {(combination: Combination, opening: string) => string[]} As a move not yet played: "This misses Nc7+, which…" */
  offers(combination, opening) {
    const { first, outcome } = combination;
    const { san, before, does, result } = this.#parts(combination);
    const start = `${opening} ${outcome.line[first].san}`;
    if (!does) return [`${start}.`, result];
    return [before ? `${start}: after ${before}, ${san} ${does}.` : `${start}, which ${does}.`, result];
  }

  /** @type {(combination: Combination, cause?: Fact) => string[]} */
  #allows(combination, cause) {
    const { key, outcome } = combination;
    const { san, before, does, result } = this.#parts(combination);
    if (!does && !cause) return this.offers(combination, "This allows");
    const taking = key.kind === "hangingPiece" || key.kind === "capture";
    const subject = !taking ? san : cause?.kind === "opens" ? "it" : this.man(key.men[0]);
    const checks = taking && san.endsWith("+") ? ", with check" : "";
    const clause = does ? `${before && `after ${before}, `}${subject} ${does}${checks}` : this.after(outcome, 1);
    if (cause?.kind === "ignores") return [`This does not stop the threat: ${clause}.`, does && result];
    if (cause) return [sentence(`${this.state(cause)}, so ${clause}`), does && result];
    return [sentence(before ? clause : `now ${clause}`), result];
  }

  /**
   * @param {Reason} reason
   * @param {boolean} secret Whether to keep the better move back.
   * @returns {string} One or two sentences.
   */
  reason({ allowed, missed, draw, change, pressure, cause, purpose, better }, secret) {
    const fact = draw ?? change;
    const wrong = allowed
      ? this.#allows(allowed, cause)
      : fact
        ? [sentence(this.after(fact, 1))]
        : [pressure ? `This allows ${pressure.line[1].san}, which ${this.does(pressure)}.` : ""];
    const prize = missed?.outcome.kind === "wins" ? "a way to win material" : "a forced mate";
    const right = secret
      ? [wrong[0] ? "" : missed ? `This misses ${prize}.` : "There is a stronger move."]
      : missed
        ? this.offers(missed, "This misses")
        : [better[0] && `Better was ${better[0].san}${purpose ? `, which ${this.does(purpose)}` : ""}.`];
    return [...wrong, ...right].filter(Boolean).slice(0, 2).join(" ");
  }
}
