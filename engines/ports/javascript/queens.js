// N-Queens by backtracking, a row at a time.

/** @param {number} size */
export function queens(size) {
  const columns = new Int32Array(size);
  const outcome = { answer: 0, nodes: 0 };
  place(columns, 0, outcome);
  return outcome;
}

/**
 * @param {Int32Array} columns
 * @param {number} row
 * @param {{ answer: number, nodes: number }} outcome
 */
function place(columns, row, outcome) {
  outcome.nodes++;
  if (row === columns.length) {
    outcome.answer++;
    return;
  }
  for (let column = 0; column < columns.length; column++) {
    if (isSafe(columns, row, column)) {
      columns[row] = column;
      place(columns, row + 1, outcome);
    }
  }
}

/**
 * @param {Int32Array} columns
 * @param {number} row
 * @param {number} column
 */
function isSafe(columns, row, column) {
  for (let earlier = 0; earlier < row; earlier++) {
    const other = columns[earlier];
    if (other === column || Math.abs(other - column) === row - earlier) return false;
  }
  return true;
}
