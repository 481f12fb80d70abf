// Reads the task from the arguments, times it, and prints one line of JSON.

import process from "node:process";
import { game, perft, search } from "./othello.js";
import { Position } from "./position.js";
import { queens } from "./queens.js";

/** @typedef {() => { answer: number, nodes: number }} Task */

/** Untimed work first, so that the timed work runs compiled. */
const WARM_UP_SECONDS = 0.5;
/** Shorter work is repeated, so that the clock's resolution does not matter. */
const LEAST_SECONDS = 0.02;

/** @type {(text: string, least: number, most: number) => number} */
function parseNumber(text, least, most) {
  const number = Number(text);
  if (!/^\d+$/.test(text) || number < least || number > most) throw new RangeError(text);
  return number;
}

/** @type {(args: string[]) => Task} */
function parseTask([problem, ...rest]) {
  if (problem === "queens" && rest.length === 1) {
    const size = parseNumber(rest[0], 0, 32);
    return () => queens(size);
  }
  const classic = rest.length === 3 && rest[2] === "classic";
  let run;
  if (problem === "othello-perft" && rest.length === 2) run = perft;
  else if (problem === "othello-search" && classic) run = search;
  else if (problem === "othello-game" && classic) run = game;
  else throw new RangeError(problem);
  const position = Position.parse(rest[0]);
  const depth = parseNumber(rest[1], run === game ? 1 : 0, 255);
  return () => run(position, depth);
}

/**
 * @param {Task} task
 * @param {number} leastSeconds
 */
function repeat(task, leastSeconds) {
  const start = performance.now();
  for (let iterations = 1; ; iterations++) {
    const outcome = task();
    const seconds = (performance.now() - start) / 1000;
    if (seconds >= leastSeconds) return { ...outcome, seconds: seconds / iterations, iterations };
  }
}

let task;
try {
  task = parseTask(process.argv.slice(2));
} catch {
  console.error(
    "usage: queens N | othello-perft POSITION DEPTH | othello-{search,game} POSITION DEPTH classic",
  );
  process.exit(2);
}
repeat(task, WARM_UP_SECONDS);
console.log(JSON.stringify(repeat(task, LEAST_SECONDS)));
