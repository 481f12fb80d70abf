// Keeps seats in the browser, and carries one to another address in a link.
//
// A browser keeps storage apart for each host name and port, and may refuse it altogether. So a
// tab also keeps its own seat in its history entry, which survives a reload.

import { Refusal } from "./api.js";

/** @import { Color, Server, Ticket } from "./api.js" */
/**
 * The key is stored before the seat is asked for, so that it gets the same seat after a reload.
 * @typedef {{format: number, key: string, ticket?: Ticket, made?: number}} Claim
 */

const FORMAT = 1;
const SEAT_LINK = /\/games\/(\w+)\/?#seat=(black|white)\.(\w+)/;

/** The address that gives whoever opens it this seat. @param {Ticket} ticket */
export function seatPath({ id, color, token }) {
  return `/games/${id}#seat=${color}.${token}`;
}

/** @param {string} link @returns {Ticket | null} */
export function ticketIn(link) {
  const found = SEAT_LINK.exec(link);
  return found && { id: found[1], color: /** @type {Color} */ (found[2]), token: found[3] };
}

/** Remembers the seat in a new game, and returns the address to play it at. @param {Ticket} ticket */
export function keep(ticket) {
  return store(ticket.id, { ...freshClaim(), ticket }) ? `/games/${ticket.id}` : seatPath(ticket);
}

/** A ticket for each game that this browser has a seat in, the newest first. */
export function tickets() {
  const all = storedClaims("seat/").flatMap((claim) => claim.ticket ?? []);
  return [...new Map(all.reverse().map((ticket) => [ticket.id, ticket])).values()];
}

/** This tab's place in one game. */
export class Seat {
  #server;
  #id;
  /** A watcher has none. @type {Claim | undefined} */
  #claim;
  /** Whether the browser lets the seat outlive this tab. */
  isStored = true;

  /** @param {Server} server @param {string} id */
  constructor(server, id) {
    this.#server = server;
    this.#id = id;
  }

  get ticket() {
    return this.#claim?.ticket ?? null;
  }

  /** Takes this tab's seat, or else one that this browser has, or else the open one. */
  async sit() {
    const claims = [history.state?.claim, ...this.#stored()].filter(isClaim);
    for (const claim of claims.length ? claims : [freshClaim()]) {
      if (await this.#take(claim)) return;
    }
  }

  /** Takes the seat of a link, if the server honours it. @param {Ticket} ticket */
  async bring(ticket) {
    history.replaceState(history.state, "", location.pathname);
    if (!(await this.#server.honours(ticket))) return false;
    const known = this.#stored().find((claim) => claim.ticket?.token === ticket.token);
    return this.#take(known ?? { ...freshClaim(), ticket });
  }

  /** Asks for the seat again, of a server that has lost the record of giving it. */
  async retake() {
    if (this.#claim) await this.#take({ ...this.#claim, ticket: undefined });
  }

  /** The claim to the opposite seat, if this browser has that too. */
  opposite() {
    return this.#stored().find(({ ticket }) => ticket && ticket.color !== this.ticket?.color);
  }

  /** Makes this tab the other player's, for two people at one computer. */
  switchSides() {
    history.replaceState({ claim: this.opposite() ?? freshClaim() }, "");
    location.reload();
  }

  #stored() {
    return storedClaims(`seat/${this.#id}/`);
  }

  /** @param {Claim} claim */
  async #take(claim) {
    this.#claim = undefined;
    this.#remember(claim);
    try {
      claim.ticket ??= await this.#server.join(this.#id, claim.key);
    } catch (error) {
      history.replaceState(null, "");
      withStorage((storage) => storage.removeItem(`seat/${this.#id}/${claim.key}`));
      if (error instanceof Refusal && error.status === 409) return false;
      throw error;
    }
    this.#remember(claim);
    this.#claim = claim;
    return true;
  }

  /** @param {Claim} claim */
  #remember(claim) {
    history.replaceState({ claim }, "");
    this.isStored = store(this.#id, claim);
  }
}

/** @returns {Claim} */
function freshClaim() {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return { format: FORMAT, key, made: Date.now() };
}

/** @param {any} value @returns {value is Claim} */
function isClaim(value) {
  return value?.format === FORMAT;
}

/** The claims whose names begin with `prefix`, the oldest first. @param {string} prefix */
function storedClaims(prefix) {
  const names = withStorage((storage) => Object.keys(storage)) ?? [];
  return names
    .filter((name) => name.startsWith(prefix))
    .map((name) => withStorage((storage) => JSON.parse(storage[name])))
    .filter(isClaim)
    .sort((a, b) => (a.made ?? 0) - (b.made ?? 0));
}

/** Says whether the claim could be stored. @param {string} id @param {Claim} claim */
function store(id, claim) {
  const stored = withStorage((storage) => {
    storage.setItem(`seat/${id}/${claim.key}`, JSON.stringify(claim));
    return true;
  });
  return stored ?? false;
}

/**
 * Gives nothing if the storage is blocked, full or damaged.
 * @template T @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
