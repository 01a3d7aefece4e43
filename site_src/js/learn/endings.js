// The standard endings. Each is given for White to play, and is set mirrored or with the colours changed, so no idea names a square.

/**
 * @typedef {object} Ending
 * @property {string} id
 * @property {string} name
 * @property {"win" | "hold"} goal
 * @property {number} rating From about which it is worth knowing, on Lichess's scale.
 * @property {string} pieces The first field of a FEN.
 * @property {string} idea
 */

/** @type {readonly Ending[]} Easiest first. */
export const ENDINGS = /** @type {const} */ ([
  [
    "two-rooks",
    "Mate with two rooks",
    "win",
    400,
    "8/8/8/4k3/8/8/8/R3K2R",
    "One rook fences the king in, and the other checks it a line further back. Move a rook far away when the king comes near it.",
  ],
  [
    "queen",
    "Mate with the queen",
    "win",
    400,
    "8/8/8/4k3/8/8/8/3QK3",
    "Keep the queen a knight's move from the king until it is on the edge. Leave it two squares, and bring your own king up.",
  ],
  [
    "rook",
    "Mate with the rook",
    "win",
    700,
    "8/8/8/4k3/8/8/8/R3K3",
    "Shrink the king's box with the rook, and guard the rook with your king. Check only when the kings face each other.",
  ],
  [
    "king-on-sixth",
    "The king in front of its pawn",
    "win",
    800,
    "4k3/8/4K3/4P3/8/8/8/8",
    "Step aside with the king, then lead the pawn home. A pawn that reaches the seventh rank with check only draws.",
  ],
  [
    "rook-pawn",
    "Against a rook's pawn",
    "hold",
    800,
    "8/8/8/8/6k1/7p/8/4K3",
    "Get your king to the corner in front of the pawn. Nothing can drive it out.",
  ],
  [
    "opposition",
    "The opposition",
    "hold",
    1000,
    "8/8/8/4k3/4p3/8/4K3/8",
    "Stay in front of the pawn. When you must give way, go straight back, so that you can face their king when it steps up.",
  ],
  [
    "key-squares",
    "Key squares",
    "win",
    1100,
    "4k3/8/8/8/8/8/4P3/4K3",
    "The king goes first. Get it two ranks ahead of the pawn, and save the pawn's moves for gaining the opposition.",
  ],
  [
    "outside-pawn",
    "The outside passed pawn",
    "win",
    1200,
    "8/5p2/k5p1/7p/PK5P/6P1/5P2/8",
    "The passed pawn is a decoy. While their king deals with it, yours crosses over and takes the other pawns.",
  ],
  [
    "breakthrough",
    "The breakthrough",
    "win",
    1200,
    "6k1/ppp5/8/PPP5/8/8/8/6K1",
    "Give up two pawns to clear the way for the third. Begin in the middle.",
  ],
  [
    "wrong-bishop",
    "The wrong bishop",
    "hold",
    1300,
    "8/8/8/4b3/6kp/8/8/4K3",
    "The bishop cannot attack the square on which the pawn queens. Reach that corner and stay there.",
  ],
  [
    "queen-against-pawn",
    "Queen against a pawn on the seventh",
    "win",
    1400,
    "8/K7/8/Q7/8/8/3pk3/8",
    "Check and pin until their king has to stand in front of its pawn. Each time that it does, bring your king a step closer.",
  ],
  [
    "rook-against-pawn",
    "Rook against a pawn",
    "win",
    1400,
    "8/8/8/8/2kp4/8/5K2/R7",
    "Bring your king in front of the pawn, and attack it with the rook from behind.",
  ],
  [
    "philidor",
    "Philidor's position",
    "hold",
    1500,
    "8/8/8/8/3kp3/R7/7r/4K3",
    "Keep the rook on your third rank, to bar their king. Once the pawn steps onto it, go to the far end and check from behind.",
  ],
  [
    "lucena",
    "Lucena's position",
    "win",
    1600,
    "1K1k4/1P6/8/8/8/8/r7/2R5",
    "Check their king one file further off, and lift the rook to your fourth rank. There it can block the checks when your king walks out.",
  ],
  [
    "reti",
    "Réti's king",
    "hold",
    1700,
    "7K/8/k1P5/7p/8/8/8/8",
    "Walk along the diagonal, so that each step nears both pawns. Then either catch theirs or help yours.",
  ],
  [
    "triangulation",
    "Triangulation",
    "win",
    1800,
    "2k5/8/p1P5/P2K4/8/8/8/8",
    "With them to move, you would win at once. Take three steps to come back to the same square, which their king cannot copy.",
  ],
  [
    "two-bishops",
    "Mate with two bishops",
    "win",
    1800,
    "8/8/8/4k3/8/8/8/2B1KB2",
    "Side by side, the bishops make a wall. Push the king to an edge and then into a corner, with your own king close.",
  ],
  [
    "vancura",
    "Vančura's position",
    "hold",
    2000,
    "8/8/8/1k6/8/p4R2/6K1/r7",
    "Attack the pawn from the side, and keep your king near your corner. Check their king whenever it guards the pawn.",
  ],
  [
    "bishop-and-knight",
    "Mate with bishop and knight",
    "win",
    2200,
    "7k/8/5K2/4N3/8/3B4/8/8",
    "Mate can be forced only in a corner of the bishop's colour. Drive the king there along the edge, while the knight takes the squares of the other colour.",
  ],
  [
    "queen-against-rook",
    "Queen against rook",
    "win",
    2300,
    "8/8/8/3rk3/8/8/8/2Q1K3",
    "Press them to the edge until the rook has to leave its king. Then check until you can fork the two.",
  ],
]).map(([id, name, goal, rating, pieces, idea]) => ({ id, name, goal, rating, pieces, idea }));

/** How many ways there are to set each. */
export const SYMMETRIES = 4;

/** @type {(ending: Ending, symmetry: number) => string} Its first bit mirrors the board, and its second changes the colours. */
export function fenOf({ pieces }, symmetry) {
  const ranks = pieces.split("/").map((rank) => (symmetry & 1 ? [...rank].reverse().join("") : rank));
  if (!(symmetry & 2)) return `${ranks.join("/")} w - - 0 1`;
  const swap = (/** @type {string} */ piece) => (piece < "a" ? piece.toLowerCase() : piece.toUpperCase());
  return `${ranks.reverse().join("/").replace(/[a-z]/gi, swap)} b - - 0 1`;
}
