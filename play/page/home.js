// The page at /: a form that starts a game, and the list of this browser's games.

import { element, textElement } from "./dom.js";
import { status } from "./panel.js";
import { opponent } from "./record.js";
import { keep, tickets } from "./seat.js";

/** @import { Server, State, Ticket } from "./api.js" */
/** @import { Board } from "./board.js" */

const LEVEL_NAMES = ["beginner", "casual", "practised", "strong", "full strength"];
const LISTED_GAMES = 50;

/** @param {Server} server @param {Board} board @param {(error: Error) => void} report */
export function showHome(server, board, report) {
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
  // This event also comes on going back to the page, when the games have moved on.
  addEventListener("pageshow", () => {
    refresh();
    listGames(server);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    element("start").setAttribute("disabled", "");
    const level = choice("opponent") === "computer" ? Number(choice("level")) : undefined;
    const wish = { size: Number(choice("size")), color: choice("color"), level };
    server.create(wish).then((ticket) => location.assign(keep(ticket)), report);
  });
  form.hidden = false;
  refresh();
}

/** Lists the games that the server still has. @param {Server} server */
async function listGames(server) {
  const look = (/** @type {Ticket} */ ticket) =>
    server.look(ticket.id).then((state) => [entry(ticket, state)], () => []);
  const entries = (await Promise.all(tickets().slice(0, LISTED_GAMES).map(look))).flat();
  element("game-list").replaceChildren(...entries);
  element("games").hidden = entries.length === 0;
}

/** @param {Ticket} ticket @param {State} state */
function entry({ id, color }, state) {
  const size = state.board.length;
  const rival = state.seats[opponent(color)] === "computer" ? `level ${state.level}` : "a friend";
  const when = new Date(state.last_update).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = Object.assign(document.createElement("a"), { href: `/games/${id}` });
  link.append(
    textElement("b", status(state, color)),
    textElement("small", `${size}×${size} against ${rival}`),
    textElement("small", when),
  );
  const item = document.createElement("li");
  item.append(link);
  return item;
}
