// The words around the board: the score, whose turn it is, the invitation and the moves.

/** @import { Color, State } from "./api.js" */

/** @type {Color[]} */
const COLORS = ["black", "white"];
const NAMES = { black: "Black", white: "White" };

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} tag @param {string} text */
export function textElement(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {number} x The row. @param {number} y The column. */
export function squareName(x, y) {
  return `${"abcdefghijkl"[y]}${x + 1}`;
}

/** @param {State} state */
export function hasOpenSeat(state) {
  return Object.values(state.seats).includes("open");
}

/** @param {string} text What went wrong, or "" when all is well again. */
export function notify(text) {
  element("notice").textContent = text;
}

/** @param {State} state @param {Color | null} mine */
export function showPanel(state, mine) {
  for (const color of COLORS) {
    element(color).classList.toggle("active", color === (state.current_player ?? state.winner));
    element(`${color}-name`).textContent = occupant(state, color, mine);
    element(`${color}-count`).textContent = `${state.score[color]}`;
  }
  const headline = status(state, mine);
  element("status").textContent = headline;
  element("detail").textContent = detail(state, mine);
  document.title = `${headline} · Othello`;
  element("standing").hidden = false;
  element("invite").hidden = !hasOpenSeat(state);
  element("history").hidden = hasOpenSeat(state);
  const moves = element("moves");
  moves.replaceChildren(...state.moves.map((move) => textElement("li", move)));
  moves.scrollTop = moves.scrollHeight;
}

export function offerLink() {
  const link = /** @type {HTMLInputElement} */ (element("link"));
  link.value = location.origin + location.pathname;
  element("loopback").hidden = !["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  link.addEventListener("focus", () => link.select());
  element("copy").addEventListener("click", async () => {
    link.select();
    // The clipboard API is withheld from plain HTTP on another machine.
    await (navigator.clipboard?.writeText(link.value) ?? document.execCommand("copy"));
    element("copy").textContent = "Copied";
  });
}

/** @param {State} state @param {Color} color @param {Color | null} mine */
function occupant(state, color, mine) {
  if (color === mine) return "You";
  const person = mine ? "Friend" : "Player";
  return { open: "Open seat", computer: `Level ${state.level}`, person }[state.seats[color]];
}

/** @param {State} state @param {Color | null} mine */
function status(state, mine) {
  const { current_player: turn, winner, score } = state;
  if (!turn) {
    const result = `${Math.max(score.black, score.white)}–${Math.min(score.black, score.white)}`;
    if (!winner) return `A draw, ${result}`;
    return winner === mine ? `You win ${result}` : `${NAMES[winner]} wins ${result}`;
  }
  if (hasOpenSeat(state)) return "Waiting for a friend";
  if (turn === mine) return "Your move";
  return state.seats[turn] === "computer" ? "The computer is thinking…" : `${NAMES[turn]} to move`;
}

/** @param {State} state @param {Color | null} mine */
function detail(state, mine) {
  if (hasOpenSeat(state)) return "The game begins when they open the link.";
  const parts = mine ? [] : ["You are watching."];
  if (state.last_move) {
    const [x, y] = state.last_move;
    parts.push(`${NAMES[COLORS[state.board[x][y] - 1]]} played ${squareName(x, y)}.`);
  }
  if (state.passed) parts.push(`${NAMES[state.passed]} has no move and passes.`);
  if (!state.current_player) parts.push("The game is over.");
  return parts.join(" ") || "Black moves first.";
}
