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
const nameOf = (man) => PIECE_NAMES[man[0].toLowerCase()] ?? "piece";

/** @type {(letters: string) => string} "rpp" is "a rook and two pawns". */
export const material = (letters) =>
  listed(
    [...new Set(letters)].map((letter) => {
      const count = letters.split(letter).length - 1;
      return count === 1 ? `a ${nameOf(letter)}` : `${NUMBERS[count]} ${nameOf(letter)}s`;
    }),
  );

/** @type {(fact: Fact) => boolean} */
const isTaking = ({ kind }) => kind === "hangingPiece" || kind === "capture";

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
    const [first, second, third, fourth] = fact.men.map((man) => this.man(man));
    const piece = fact.men[0] && this.piece(fact.men[0]);
    const others = listed(fact.men.slice(1).map((man) => this.man(man)));
    const mates = count === 1 ? "" : `forces mate in ${NUMBERS[count] ?? count}`;
    const steps = Math.abs(Number(square?.[1]) - (fact.men[0] < "a" ? 8 : 1));
    const pinning = fact.line.at(-1)?.uci.startsWith(fact.men[0]?.slice(1));
    /** @type {Partial<Record<Kind, string>>} */
    const phrases = {
      hangingPiece: `takes ${second?.replace(" ", " unprotected ")}`,
      capture: `takes ${second}`,
      promotion: `makes a new ${nameOf(fact.line.at(-1)?.uci[4] ?? "q")}`,
      fork: `forks ${others}`,
      doubleAttack: `attacks both ${others}`,
      pin: pinning ? `pins ${second} to ${third}` : `attacks ${second} while it is pinned to ${third}`,
      pinnedGuard: `works because ${second} is pinned to its king, and cannot go to ${square}`,
      skewer: `skewers ${second}, with ${third} behind it`,
      discoveredAttack: /^k/i.test(fact.men[1])
        ? `uncovers a check from ${first}`
        : `is a discovered attack, with ${first} aiming at ${second}`,
      doubleCheck: `is a double check, together with ${first}, so the king must move`,
      trappedPiece: `leaves ${second} trapped, with no safe square`,
      capturingDefender: `removes ${first}, the guard of ${square}`,
      deflection: `draws ${first} away from guarding ${square}`,
      mate: mates || `mates ${first}`,
      backRankMate: mates || `mates ${first}, which is shut in on its back rank`,
      smotheredMate: mates || `mates ${first}, which is smothered by its own pieces`,
      chased: `gains time by attacking ${second}`,
      hunts: `starts an attack on the king: ${written(fact.line.slice(count))}`,
      takesWith: `makes the same capture with ${first}`,
      headsFor: /^p/i.test(fact.men[0]) ? `prepares to push on to ${square}` : `sends ${piece} on its way to ${square}`,
      sidesteps: `takes ${piece} away from the check on ${square}`,
      longMate: `begins a forced mate of ${first}`,
      stopsMate: `stops the mate on ${square}`,
      threatensMate: `threatens mate on ${square}`,
      castles: `tucks ${piece} away on ${square}`,
      promotes: `promotes on ${square}`,
      trades:
        fact.men[0]?.[0].toLowerCase() === fact.men[1]?.[0].toLowerCase()
          ? `trades ${nameOf(fact.men[0] ?? "p")}s on ${fact.men[1]?.slice(1)}`
          : `trades ${piece} for ${second}`,
      takes: `takes ${second}`,
      rescues: `gets ${first} out of danger`,
      protects: `protects ${second}`,
      attacks: `threatens ${third ? "both " : ""}${others}`,
      uncovers: `${fourth ? `threatens ${fourth}, and ` : ""}uncovers an attack on ${third} by ${second}`,
      pins: `pins ${second} to ${third}`,
      threatensFork: `threatens to fork ${others} from ${square}`,
      drives: `drives ${second} to ${square}`,
      linesUp: `lines ${piece} up with ${second}`,
      halfOpenFile: `puts ${piece} on a half-open file, facing ${second}`,
      behindPasser: `puts ${piece} behind the passed pawn on ${fact.men[1]?.slice(1)}`,
      denies: `takes ${square} away from ${second}`,
      unpins: `ends the pin on ${second}`,
      develops: `brings ${piece} into play`,
      pushesPasser:
        steps > 2
          ? "pushes a passed pawn"
          : `brings a passed pawn within ${steps === 1 ? "one step" : "two steps"} of queening`,
      blockades: `blocks the passed pawn on ${fact.men[1]?.slice(1)}`,
      opposition: `takes the opposition from ${second}`,
      approaches: `brings ${piece} nearer to ${second}`,
      openFile: `puts ${piece} on the open ${square?.[0]}-file`,
      seventhRank: `puts ${piece} on the seventh rank`,
      outpost: `puts ${piece} on ${square}, where no pawn can chase it`,
      challenges: `challenges ${second}`,
      offersTrade: `offers a trade with ${second}`,
      guards: `guards ${square} against ${second}`,
      aimsAtKing: `aims ${piece} at the squares round ${second}`,
      presses: `adds an attacker against ${second}`,
      frees: `opens a line for ${second}`,
      activates: `gives ${piece} more room, with ${count} squares in reach`,
      supports: `adds a defender to ${second}`,
      makesRoom: `gives ${second} a way off the back rank`,
      centralises: `brings ${piece} towards the centre`,
    };
    return phrases[kind] ?? "";
  }

  /** @param {Fact} fact @returns {string} How things stand after its last move, as a clause. */
  state(fact) {
    const { kind, men, side, square, count = 0, won = "", lost = "", made = "" } = fact;
    const [first, second, third] = men.map((man) => this.man(man, landing(fact, man)));
    const [mover, at] = [men[0] && this.piece(men[0]), men[0] && landing(fact, men[0])];
    const gains = [made && material(made).replace(/^a /, "a new "), won && material(won)].filter(Boolean).join(" and ");
    const owner = this.side(men[0] < "a" ? "w" : "b", "has", "have");
    const verb = made ? "get" : "win";
    const price = lost && ` for ${material(lost)}`;
    /** @type {Partial<Record<Kind, string>>} */
    const clauses = {
      wins: `${this.side(side, `${verb}s`, verb)} ${gains}${price}`,
      brokenPin: `${second} is pinned to ${third}`,
      stalemate: `${first} is not in check and nothing can move: stalemate, a draw`,
      repetition: `the position, with ${first}, has come up for the third time, which is a draw`,
      deadDraw: `too little is left to mate ${first}, which is a draw`,
      fiftyMoves: `fifty moves have passed with no capture or pawn move, and ${first} escapes with a draw`,
      checks: `${first} is still being checked, and the judge finds no more than a draw`,
      unguards: `${mover} no longer guards ${square}`,
      blocks: `${first} cuts ${second} off from ${square}`,
      opens: `moving ${mover} opens a line for ${second}`,
      kingCover: `${first} has lost the cover of the pawn from ${men[1]?.slice(1)}`,
      noCastling: `${first} can no longer castle`,
      passedPawn: `${owner} a passed pawn on ${at}`,
      doubledPawns: `${owner} doubled pawns on the ${at?.[0]}-file`,
      isolatedPawn: `${owner} an isolated pawn on ${at}, which no pawn can protect`,
      shutIn: `${first} is shut in, with ${count ? "only one" : "no"} square in reach`,
      walksInto: `${mover} is not safe on ${square}`,
      twoForRook: `${this.side(side, "has", "have")} two pieces against a rook, and they usually beat even a rook and a pawn`,
      overpays: "this capture costs more than it wins",
      bishopPair: `only ${this.side(side, "has", "have")} both bishops`,
      undeveloped: `${listed(men.map((man) => this.man(man)))} are still on the back rank, and out of play`,
      pawnEnding: `only kings and pawns are left, and that ending suits ${side === this.#you ? "you" : COLOR_NAMES[side ?? "w"]}`,
      queensOff: `the queens are off while ${this.side(side, "is", "are")} behind in material`,
    };
    return clauses[kind] ?? "";
  }

  /** @type {(fact: Fact, from: number) => string} Its state, after those of its moves that have not been told. */
  #after(fact, from) {
    const moves = fact.line.slice(from);
    return `${moves.length > 0 ? `after ${written(moves)},` : "now"} ${this.state(fact)}`;
  }

  /** @type {(fact: Fact, from: number) => string} What a combination comes to. */
  #result(fact, from) {
    const moves = fact.line.slice(from);
    const [mate, last] = [this.does({ ...fact, count: 1 }), moves.at(-1)];
    if (mate && last) return `after ${written(moves.slice(0, -1))}, ${last.san} ${mate}`;
    const proviso = fact.declined ? ", as taking back is no better" : "";
    return `${this.state(fact)}${last ? ` after ${written(moves)}` : ""}${proviso}`;
  }

  /**
   * @param {Combination} combination
   * @returns {{ san: string, before: string, does: string, result: string }} Its key move, those that lead to it, and what follows.
   */
  #parts({ first, key, outcome }) {
    const told = key === outcome ? first + 1 : key.line.length;
    const plain = isTaking(key) && outcome.won === key.men[1][0].toLowerCase() && !outcome.lost && !outcome.declined;
    const queens = key.kind === "promotion" && !outcome.lost;
    const over = told === outcome.line.length && (key === outcome || plain || queens);
    return {
      san: outcome.line[told - 1].san,
      before: written(outcome.line.slice(first, told - 1)),
      does: this.does(key),
      result: over ? "" : sentence(this.#result(outcome, told)),
    };
  }

  /** @param {Combination} combination @returns {string[]} */
  wins(combination) {
    const { san, before, does, result } = this.#parts(combination);
    if (!does) return [sentence(this.#result(combination.outcome, combination.first))];
    return [sentence(`${before && `after ${before}, `}${san} ${does}`), result];
  }

  /** @type {(combination: Combination, opening: string) => string[]} As a move not yet played: "This misses Nc7+, which…" */
  offers(combination, opening) {
    const { first, outcome } = combination;
    const { san, before, does, result } = this.#parts(combination);
    const start = `${opening} ${outcome.line[first].san}`;
    if (!does) return [`${start}, with which ${this.#result(outcome, first + 1)}.`];
    const between = before.replace(/\S+ /, "");
    return [before ? `${start}: after ${between}, ${san} ${does}.` : `${start}, which ${does}.`, result];
  }

  /** @type {(combination: Combination, cause?: Fact, doomed?: boolean) => string[]} */
  #allows(combination, cause, doomed) {
    const { key } = combination;
    const { san, before, does, result } = this.#parts(combination);
    const clause = `${before && `after ${before}, `}${san} ${does}`;
    if (doomed) return [`The game was lost already: ${clause}.`, result];
    const taker = isTaking(key) && !before && this.man(key.men[0]);
    const [move, reply] = key.line;
    const takesBack = move.san.includes("x") && move.uci.slice(2, 4) === reply.uci.slice(2, 4);
    if (!does || (!cause && !taker))
      return takesBack ? this.wins(combination) : this.offers(combination, "This allows");
    const checks = san.endsWith("+") ? " with check" : "";
    const told = taker ? `${taker} ${does}${checks}` : clause;
    const short = taker ? `${taker} takes it${checks}` : clause;
    /** @type {Partial<Record<Kind, string>>} */
    const forms =
      (cause && {
        ignores:
          cause.men[1] && key.kind !== "mate"
            ? `${this.man(cause.men[1])} was already under attack, and now ${short}`
            : `this does not stop the threat: ${told}`,
        walksInto: `${this.state(cause)}: ${short}`,
        overpays: `${this.state(cause)}: ${taker ? `${taker} takes back` : clause}`,
        brokenPin: `${this.state(cause)}, but ${taker ? `it ${does}` : clause} all the same`,
        opens: `${this.state(cause)}, ${taker ? `which ${does}${checks}` : `and ${clause}`}`,
      }) ||
      {};
    return [sentence(cause ? (forms[cause.kind] ?? `${this.state(cause)}, so ${told}`) : `now ${told}`), result];
  }

  /** @param {Fact} fact Of the better move. */
  #because(fact) {
    const does = this.does(fact);
    return does ? `, which ${does}` : `: ${this.#after(fact, 1).replace(/^now/, "then")}`;
  }

  /** @param {Fact} fact Of a move that loses no material. */
  #harms(fact) {
    const does = this.does(fact);
    return does ? `This allows ${fact.line[1].san}, which ${does}.` : sentence(this.#after(fact, 1));
  }

  /**
   * @param {Reason} reason
   * @param {boolean} secret Whether to keep the better move back.
   * @returns {string} One or two sentences.
   */
  reason({ allowed, missed, draw, change, pressure, cause, purpose, better, doomed, slower }, secret) {
    const harm = draw ?? change ?? pressure;
    const wrong = allowed ? this.#allows(allowed, cause, doomed) : harm ? [this.#harms(harm)] : [];
    const prize =
      missed?.outcome.kind === "wins" ? "a way to win material" : slower ? "a quicker mate" : "a forced mate";
    const right = secret
      ? [wrong[0] ? "" : missed ? `This misses ${prize}.` : "There is a stronger move."]
      : missed
        ? this.offers(missed, "This misses")
        : [!doomed && better[0] && `Better was ${better[0].san}${purpose ? this.#because(purpose) : ""}.`];
    return [...wrong, ...right].filter(Boolean).slice(0, 2).join(" ");
  }
}
