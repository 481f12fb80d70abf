"""Read the task from the arguments, time it, and print one line of JSON."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial

from othello import game, perft, search
from position import Position
from queens import queens

# Shorter work is repeated, so that the clock's resolution does not matter.
LEAST_SECONDS = 0.02
USAGE = (
    "usage: queens N | othello-perft POSITION DEPTH | othello-{search,game} POSITION DEPTH classic"
)


def parse_number(text: str, least: int, most: int) -> int:
    """Read an integer within bounds."""
    if not least <= int(text) <= most:
        raise ValueError(text)
    return int(text)


def parse_task(args: list[str]) -> Callable[[], tuple[int, int]]:
    """Turn the arguments into the work that they ask for."""
    match args:
        case ["queens", size]:
            return partial(queens, parse_number(size, 0, 32))
        case ["othello-perft", position, depth]:
            return partial(perft, Position.parse(position), parse_number(depth, 0, 255))
        case ["othello-search", position, depth, "classic"]:
            return partial(search, Position.parse(position), parse_number(depth, 0, 255))
        case ["othello-game", position, depth, "classic"]:
            return partial(game, Position.parse(position), parse_number(depth, 1, 255))
    raise ValueError(args)


def main() -> int:
    """Run the task, and return the exit code."""
    try:
        task = parse_task(sys.argv[1:])
    except ValueError:
        print(USAGE, file=sys.stderr)
        return 2
    iterations, seconds = 0, 0.0
    start = time.perf_counter()
    while seconds < LEAST_SECONDS:
        answer, nodes = task()
        iterations += 1
        seconds = time.perf_counter() - start
    timing = {"seconds": seconds / iterations, "iterations": iterations}
    print(json.dumps({"answer": answer, "nodes": nodes, **timing}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
