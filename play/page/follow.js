// Follows a game without using up the browser's connections.
//
// A browser opens at most six connections to a server, for all its tabs together, and an event
// stream holds one. So only the tabs that were used last have a stream, and the others poll.

import { sleep } from "./api.js";

/** @import { Listener, Server } from "./api.js" */

const STREAMING_TABS = 3;
const POLL_MS = 700;

/**
 * Passes on the game's states until it is over.
 * @param {Server} server @param {string} id @param {Listener} listener
 */
export async function follow(server, id, listener) {
  const permit = new StreamPermit();
  let isOver = false;
  /** @type {Listener} */
  const pass = (state, askedAt) => {
    isOver = !state.current_player;
    listener(state, askedAt);
  };
  try {
    while (!isOver) {
      if (permit.withdrawn.aborted) await server.poll(id, pass).then(() => sleep(POLL_MS));
      else await server.stream(id, permit.withdrawn, pass);
    }
  } finally {
    permit.close();
  }
}

/** A tab's permit to hold a stream. It lapses once enough other tabs have been used. */
class StreamPermit {
  #name = Math.random();
  #usedSince = new Set();
  #permit = new AbortController();
  #listening = new AbortController();
  /** @type {BroadcastChannel | undefined} */
  #tabs;

  constructor() {
    this.#permit.abort();
    try {
      this.#tabs = new BroadcastChannel("streams");
    } catch {
      // Some browsers block the channel with the storage. A tab that cannot hear the others polls.
      return;
    }
    this.#tabs.addEventListener("message", ({ data }) => {
      if (this.#usedSince.add(data).size >= STREAMING_TABS) this.#permit.abort();
    });
    const { signal } = this.#listening;
    for (const use of ["focus", "pageshow", "pointerdown", "keydown"]) {
      addEventListener(use, () => this.#renew(), { signal });
    }
    addEventListener("pagehide", () => this.#permit.abort(), { signal });
    this.#renew();
  }

  get withdrawn() {
    return this.#permit.signal;
  }

  close() {
    this.#listening.abort();
    this.#tabs?.close();
  }

  #renew() {
    if (this.withdrawn.aborted) this.#permit = new AbortController();
    this.#usedSince.clear();
    this.#tabs?.postMessage(this.#name);
  }
}
