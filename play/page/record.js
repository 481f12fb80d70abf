// A game's turns, for the list of moves and for the file that `searchbench` reads.

/** @import { Color, State } from "./api.js" */
/** @typedef {{color: Color, move: string}} Turn */

export const PASS = "pass";

/** @param {Color} color @returns {Color} */
export function opponent(color) {
  return color === "black" ? "white" : "black";
}

/** Every turn, with the passes written out. @param {State} state @returns {Turn[]} */
export function turns({ moves, passes }) {
  return moves
    .flatMap((move, index) => (passes.includes(index + 1) ? [move, PASS] : [move]))
    .map((move, index) => ({ color: index % 2 ? "white" : "black", move }));
}

/** The rows of a new game's board, as a state has them. @param {number} size */
export function startBoard(size) {
  const isMiddle = (/** @type {number} */ line) => line === size / 2 || line === size / 2 - 1;
  const lines = [...Array(size).keys()];
  return lines.map((x) => lines.map((y) => (isMiddle(x) && isMiddle(y) ? (x === y ? 2 : 1) : 0)));
}

/** The game in GGF, which unlike a list of moves gives the board's size. @param {State} state */
export function ggf(state) {
  const size = state.board.length;
  const rows = startBoard(size).map((row) => row.map((disc) => "-*O"[disc]).join(""));
  const moves = turns(state).map(
    ({ color, move }) => `${color === "black" ? "B" : "W"}[${move === PASS ? "PA" : move}]`,
  );
  return `(;GM[Othello]TY[${size}]BO[${size} ${rows.join(" ")} *]${moves.join("")};)`;
}
