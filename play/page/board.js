// Draws the board, and turns clicks and keys into squares.

import { element, textElement } from "./dom.js";
import { startBoard } from "./record.js";

/** @import { Color, State } from "./api.js" */

const DISCS = [undefined, "black", "white"];

/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {number} x The row. @param {number} y The column. */
export function squareName(x, y) {
  return `${"abcdefghijkl"[y]}${x + 1}`;
}

export class Board {
  #grid = element("board");
  /** @type {HTMLElement[]} */
  #cells = [];
  #size = 0;
  #cursor = 0;
  /** Told the row and column of a legal square that was chosen. @type {(x: number, y: number) => void} */
  onPlay = () => {};

  constructor() {
    addEventListener("keydown", (event) => this.#press(event));
    // The cursor shows only to those who use it.
    addEventListener("keydown", () => this.#grid.classList.add("keyboard"));
    addEventListener("pointerdown", () => this.#grid.classList.remove("keyboard"));
  }

  /** Shows how a game of this size would begin. @param {number} size */
  preview(size) {
    this.show({ board: startBoard(size), valid_moves: [], last_move: null }, null);
    this.#grid.inert = true;
  }

  /**
   * @param {Pick<State, "board" | "valid_moves" | "last_move">} state
   * @param {Color | null} mover The colour that may be played here now.
   */
  show({ board, valid_moves, last_move }, mover) {
    if (board.length !== this.#size) this.#build(board.length);
    const legal = new Set(mover ? valid_moves.map(([x, y]) => squareName(x, y)) : []);
    const last = last_move && squareName(...last_move);
    this.#grid.dataset.color = mover ?? "";
    board.flat().forEach((value, index) => {
      const cell = this.#cells[index];
      paint(cell, DISCS[value], legal.has(cell.id), cell.id === last);
    });
  }

  /** Lets the keys work at once. */
  focus() {
    this.#cells[this.#cursor].focus({ preventScroll: true });
  }

  /** @param {number} size */
  #build(size) {
    const lines = [...Array(size).keys()];
    const rows = lines.map((x) => {
      const row = textElement("div", "");
      row.setAttribute("role", "row");
      row.append(...lines.map((y) => this.#cell(x, y)));
      return row;
    });
    this.#grid.replaceChildren(...rows);
    this.#cells = [...this.#grid.querySelectorAll("span")];
    this.#size = size;
    this.#cursor = (size / 2 - 1) * (size + 1);
    this.#cells[this.#cursor].tabIndex = 0;
    element("letters").replaceChildren(...lines.map((y) => textElement("div", squareName(0, y)[0])));
    element("numbers").replaceChildren(...lines.map((x) => textElement("div", `${x + 1}`)));
  }

  /** @param {number} x @param {number} y */
  #cell(x, y) {
    const cell = textElement("span", "");
    Object.assign(cell, { id: squareName(x, y), className: "cell", tabIndex: -1 });
    cell.setAttribute("role", "gridcell");
    cell.addEventListener("animationend", () => cell.classList.remove("turned"));
    cell.addEventListener("click", () => {
      this.#moveCursor(x * this.#size + y);
      if (!cell.classList.contains("legal")) return;
      for (const other of this.#cells) other.classList.remove("legal");
      cell.classList.add("sent");
      this.onPlay(x, y);
    });
    return cell;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (this.#grid.inert || this.#cells.length === 0) return;
    // N works wherever the focus is, except in a field that is typed into. Other keys have other uses there.
    const target = /** @type {HTMLElement} */ (event.target);
    const isNext = event.key.toLowerCase() === "n" && !target.matches(":read-write");
    if (!isNext && !this.#grid.contains(target)) return;
    const step = STEPS[event.key];
    if (step) this.#step(...step);
    else if (event.key === "Enter" || event.key === " ") this.#cells[this.#cursor].click();
    else if (isNext) this.#toNextLegal();
    else return;
    event.preventDefault();
  }

  /** @param {number} down @param {number} right */
  #step(down, right) {
    const size = this.#size;
    const x = (Math.floor(this.#cursor / size) + down + size) % size;
    const y = (this.#cursor + right + size) % size;
    this.#moveCursor(x * size + y);
  }

  #toNextLegal() {
    const legal = [...this.#cells.keys()].filter((index) => this.#cells[index].matches(".legal"));
    this.#moveCursor(legal.find((index) => index > this.#cursor) ?? legal[0] ?? this.#cursor);
  }

  /** @param {number} index */
  #moveCursor(index) {
    this.#cells[this.#cursor].tabIndex = -1;
    this.#cursor = index;
    this.#cells[index].tabIndex = 0;
    this.#cells[index].focus();
  }
}

/** @param {HTMLElement} cell @param {string | undefined} disc @param {boolean} legal @param {boolean} last */
function paint(cell, disc, legal, last) {
  if (disc && cell.dataset.disc && disc !== cell.dataset.disc) cell.classList.add("turned");
  if (disc) cell.dataset.disc = disc;
  else delete cell.dataset.disc;
  cell.classList.toggle("legal", legal);
  cell.classList.toggle("last", last);
  cell.classList.remove("sent");
  const words = [cell.id, disc ?? "empty", legal && "legal move", last && "last move"];
  cell.setAttribute("aria-label", words.filter(Boolean).join(", "));
}
