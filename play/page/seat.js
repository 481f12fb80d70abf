// Keeps a seat across reloads, and gives a second tab a seat of its own.

import { Refusal } from "./api.js";

/** @import { Server, Ticket } from "./api.js" */
/** @typedef {{format: number, key: string, ticket?: Ticket}} Claim */

const FORMAT = 1;
const ROLL_CALL_MS = 250;

/** Remembers the seat in a game that this tab has just created. @param {Ticket} ticket */
export function keep(ticket) {
  save(ticket.id, { ...freshClaim(), ticket });
}

/**
 * This tab's seat, or one that a closed tab left, or the open one. A watcher gets null.
 * @param {Server} server @param {string} id
 * @returns {Promise<Ticket | null>}
 */
export async function sit(server, id) {
  const tabs = new BroadcastChannel(id);
  const claim = claims("sessionStorage", id)[0] ?? (await vacated(tabs, id)) ?? freshClaim();
  tabs.addEventListener("message", ({ data }) => data === "who" && tabs.postMessage(claim.key));
  // Saved before asking, so that the key gets the same seat even after a reload.
  save(id, claim);
  try {
    claim.ticket ??= await server.join(id, claim.key);
    save(id, claim);
    return claim.ticket;
  } catch (error) {
    forget(id, claim);
    if (error instanceof Refusal && error.status === 409) return null;
    throw error;
  }
}

/** A stored claim that no open tab answers for. @param {BroadcastChannel} tabs @param {string} id */
async function vacated(tabs, id) {
  const stored = claims("localStorage", id);
  if (stored.length === 0) return undefined;
  const held = new Set();
  tabs.addEventListener("message", ({ data }) => held.add(data));
  tabs.postMessage("who");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  return stored.find((claim) => !held.has(claim.key));
}

/** @returns {Claim} */
function freshClaim() {
  return { format: FORMAT, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

/** @param {"sessionStorage" | "localStorage"} place @param {string} id @returns {Claim[]} */
function claims(place, id) {
  return Object.entries(window[place])
    .filter(([name]) => name.startsWith(`seat/${id}/`))
    .map(([, json]) => JSON.parse(json))
    .filter((claim) => claim.format === FORMAT);
}

/** @param {string} id @param {Claim} claim */
function save(id, claim) {
  for (const storage of [sessionStorage, localStorage]) {
    storage.setItem(`seat/${id}/${claim.key}`, JSON.stringify(claim));
  }
}

/** @param {string} id @param {Claim} claim */
function forget(id, claim) {
  for (const storage of [sessionStorage, localStorage]) {
    storage.removeItem(`seat/${id}/${claim.key}`);
  }
}
