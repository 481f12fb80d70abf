// At / the page sets a game up; at /games/ID it plays or watches one.

import { Refusal, Server, sentence } from "./api.js";
import { Board } from "./board.js";
import { element, hasOpenSeat, notify, offerLink, showPanel, squareName } from "./panel.js";
import { keep, sit } from "./seat.js";

/** @import { State, Ticket } from "./api.js" */

const LEVEL_NAMES = ["beginner", "casual", "practised", "strong", "full strength"];
/** The least time between moves on the screen, so that each can be seen to happen. */
const BEAT_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;

const server = new Server(notify);
const board = new Board();

function setUp() {
  const form = /** @type {HTMLFormElement} */ (element("setup"));
  const choice = (/** @type {string} */ name) =>
    /** @type {RadioNodeList} */ (form.elements.namedItem(name)).value;
  const refresh = () => {
    element("levels").toggleAttribute("disabled", choice("opponent") === "friend");
    element("level-name").textContent = `· ${LEVEL_NAMES[Number(choice("level")) - 1]}`;
    element("start").removeAttribute("disabled");
    board.preview(Number(choice("size")));
  };
  form.addEventListener("change", refresh);
  addEventListener("pageshow", refresh);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    element("start").setAttribute("disabled", "");
    const level = choice("opponent") === "computer" ? Number(choice("level")) : undefined;
    const wish = { size: Number(choice("size")), color: choice("color"), level };
    server.create(wish).then(enter).catch(report);
  });
  form.hidden = false;
  refresh();
}

/** @param {Ticket} ticket */
function enter(ticket) {
  keep(ticket);
  location.assign(`/games/${ticket.id}`);
}

/** Shows states in order, a beat apart, and sends the moves that answer them. */
class Game {
  #ticket;
  #newest = -1;
  /** @type {State | undefined} */
  #shown;
  #shownAt = 0;
  #queue = Promise.resolve();

  /** @param {Ticket | null} ticket */
  constructor(ticket) {
    this.#ticket = ticket;
  }

  /** Replies and pushes overtake each other, so an older state is dropped. @param {State} state */
  receive(state) {
    if (state.version < this.#newest) return;
    this.#newest = state.version;
    this.#queue = this.#queue.then(() => this.#show(state));
  }

  /** @param {number} x @param {number} y */
  async play(x, y) {
    if (!this.#ticket || !this.#shown) return;
    const { version } = this.#shown;
    this.#shownAt = 0;
    notify("");
    const state = await server.play(this.#ticket, { x, y, version }).catch((error) => {
      if (error instanceof Refusal && error.state) return error.state;
      throw error;
    });
    // A conflict may be with an earlier copy of this very move, and then all is well.
    if (state.moves[version] !== squareName(x, y)) notify("Another move came first.");
    // Only a server that lost its last moves with its machine's power goes back.
    if (state.version < version) this.#newest = state.version;
    this.receive(state);
  }

  /** @param {State} state */
  async #show(state) {
    const first = !this.#shown;
    if (state.version !== this.#shown?.version) {
      const wait = first ? 0 : this.#shownAt + BEAT_MS - Date.now();
      if (wait > 0 && !document.hidden) await new Promise((resolve) => setTimeout(resolve, wait));
      this.#shownAt = Date.now();
    }
    this.#shown = state;
    const mine = this.#ticket?.color ?? null;
    board.show(state, state.current_player === mine && !hasOpenSeat(state) ? mine : null);
    showPanel(state, mine);
    if (first) board.focus();
  }
}

/** @param {string} id */
async function attend(id) {
  element("new-game").hidden = false;
  offerLink();
  const game = new Game(await sit(server, id));
  board.onPlay = (x, y) => game.play(x, y).catch(report);
  await server.follow(id, (state) => game.receive(state));
}

/** @param {Error} error */
function report(error) {
  notify(sentence(error.message));
  if (!element("board").hasChildNodes()) board.preview(8);
}

const id = location.pathname.split("/")[2];
if (id) attend(id).catch(report);
else setUp();
