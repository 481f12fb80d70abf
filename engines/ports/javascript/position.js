// The rules of Othello, on an array. A square is `row * size + column`. A cell is 1 for Black,
// -1 for White and 0 if empty.

/** @typedef {{ down: number, right: number }} Step */

/** @type {Step[]} */
const DIRECTIONS = [-1, 0, 1]
  .flatMap((down) => [-1, 0, 1].map((right) => ({ down, right })))
  .filter(({ down, right }) => down !== 0 || right !== 0);

export class Position {
  /**
   * @param {number[]} cells
   * @param {number} size
   * @param {number} side
   */
  constructor(cells, size, side) {
    this.cells = cells;
    this.size = size;
    this.side = side;
  }

  /**
   * Reads the squares in X, O and -, a space, and the side to move.
   * @param {string} text
   */
  static parse(text) {
    const size = [4, 6, 8, 10, 12].find((size) => size * size === text.length - 2);
    if (size === undefined || !/^[-XO]+ [XO]$/.test(text)) throw new RangeError(text);
    const cells = Array.from(text.slice(0, -2), (letter) => "O-X".indexOf(letter) - 1);
    return new Position(cells, size, text.endsWith("X") ? 1 : -1);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  at(row, column) {
    return this.cells[row * this.size + column];
  }

  /**
   * The squares that `color` may play, from a1 row by row.
   * @param {number} color
   */
  legalSquares(color) {
    const squares = [];
    for (let row = 0; row < this.size; row++) {
      for (let column = 0; column < this.size; column++) {
        if (this.#isLegal(row, column, color)) squares.push(row * this.size + column);
      }
    }
    return squares;
  }

  /** @param {number} color */
  mobility(color) {
    return this.legalSquares(color).length;
  }

  /** @param {number} color */
  count(color) {
    return this.cells.reduce((total, cell) => total + (cell === color ? 1 : 0), 0);
  }

  /** The empty squares go to the winner. */
  finalScore() {
    const lead = this.count(this.side) - this.count(-this.side);
    return lead + Math.sign(lead) * this.count(0);
  }

  afterPassing() {
    return new Position(this.cells, this.size, -this.side);
  }

  /** @param {number} square */
  afterPlacing(square) {
    const { size, side } = this;
    const next = this.cells.slice();
    next[square] = side;
    for (const step of DIRECTIONS) {
      const run = this.#outflanked(Math.floor(square / size), square % size, step, side);
      for (let k = 1; k <= run; k++) next[square + k * (step.down * size + step.right)] = side;
    }
    return new Position(next, size, -side);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {number} color
   */
  #isLegal(row, column, color) {
    if (this.at(row, column) !== 0) return false;
    return DIRECTIONS.some((step) => this.#outflanked(row, column, step, color) > 0);
  }

  /**
   * How many discs a disc of `color` on a square would flip in one direction.
   * @param {number} row
   * @param {number} column
   * @param {Step} step
   * @param {number} color
   */
  #outflanked(row, column, step, color) {
    for (let run = 0; ; run++) {
      row += step.down;
      column += step.right;
      if (row < 0 || row >= this.size || column < 0 || column >= this.size) return 0;
      const cell = this.at(row, column);
      if (cell !== -color) return cell === color ? run : 0;
    }
  }
}
