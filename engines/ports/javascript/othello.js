// The classic evaluation, perft, alpha-beta and self-play.

/** @import { Position } from "./position.js" */
/** @typedef {{ answer: number, nodes: number }} Outcome */

const FINISHED = 1000;
const UNBOUNDED = 1_000_000;
const NO_SQUARE = -1;

/** @type {(position: Position, depth: number) => Outcome} */
export function perft(position, depth) {
  const outcome = { answer: 0, nodes: 0 };
  outcome.answer = leaves(position, depth, outcome);
  return outcome;
}

/** @type {(position: Position, depth: number) => Outcome} */
export function search(position, depth) {
  const outcome = { answer: 0, nodes: 0 };
  outcome.answer = alphaBeta(position, depth, -UNBOUNDED, UNBOUNDED, outcome).value;
  return outcome;
}

/** @type {(start: Position, depth: number) => Outcome} */
export function game(start, depth) {
  const outcome = { answer: 0, nodes: 0 };
  let now = start;
  while (now.mobility(1) > 0 || now.mobility(-1) > 0) {
    if (now.mobility(now.side) === 0) now = now.afterPassing();
    now = now.afterPlacing(alphaBeta(now, depth, -UNBOUNDED, UNBOUNDED, outcome).square);
  }
  outcome.answer = start.side * now.side * now.finalScore();
  return outcome;
}

/** @type {(position: Position, depth: number, outcome: Outcome) => number} */
function leaves(position, depth, outcome) {
  outcome.nodes++;
  if (depth === 0) return 1;
  const squares = position.legalSquares(position.side);
  if (squares.length === 0) {
    if (position.mobility(-position.side) === 0) return 1;
    return leaves(position.afterPassing(), depth - 1, outcome);
  }
  let total = 0;
  for (const square of squares) total += leaves(position.afterPlacing(square), depth - 1, outcome);
  return total;
}

/**
 * Fail-soft negamax. A pass costs no depth.
 * @param {Position} position
 * @param {number} depth
 * @param {number} alpha
 * @param {number} beta
 * @param {Outcome} outcome
 * @returns {{ value: number, square: number }}
 */
function alphaBeta(position, depth, alpha, beta, outcome) {
  outcome.nodes++;
  if (depth === 0) return { value: evaluate(position), square: NO_SQUARE };
  const squares = position.legalSquares(position.side);
  if (squares.length === 0) {
    const value =
      position.mobility(-position.side) === 0
        ? FINISHED * position.finalScore()
        : -alphaBeta(position.afterPassing(), depth, -beta, -alpha, outcome).value;
    return { value, square: NO_SQUARE };
  }
  let best = { value: -UNBOUNDED, square: NO_SQUARE };
  for (const square of squares) {
    const value = -alphaBeta(position.afterPlacing(square), depth - 1, -beta, -alpha, outcome).value;
    if (value > best.value) best = { value, square };
    if (value >= beta) break;
    alpha = Math.max(alpha, value);
  }
  return best;
}

/** @param {Position} position */
function evaluate(position) {
  const { side } = position;
  const own = position.mobility(side);
  const other = position.mobility(-side);
  if (own === 0 && other === 0) return FINISHED * position.finalScore();
  return material(position, side) + own - material(position, -side) - other;
}

/**
 * 20 a corner, 10 a stable edge disc and 1 a disc.
 * @type {(position: Position, color: number) => number}
 */
function material(position, color) {
  const last = position.size - 1;
  let total = position.count(color);
  for (let row = 0; row <= last; row += last) {
    for (let column = 0; column <= last; column += last) {
      if (position.at(row, column) !== color) continue;
      const across = edgeRun(position, row, column, 0, column === 0 ? 1 : -1);
      const down = edgeRun(position, row, column, row === 0 ? 1 : -1, 0);
      total += 20 + 10 * (across + down - 1);
    }
  }
  return total;
}

/**
 * The discs in an unbroken run from a corner. A full edge is seen from both its corners, so each
 * counts its own half.
 * @type {(position: Position, row: number, column: number, down: number, right: number) => number}
 */
function edgeRun(position, row, column, down, right) {
  for (let run = 1; run < position.size; run++) {
    if (position.at(row + run * down, column + run * right) !== position.at(row, column)) return run;
  }
  return position.size / 2;
}
