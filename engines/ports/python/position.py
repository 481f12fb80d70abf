"""The rules of Othello, on an array."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

# Negating a colour gives its opponent.
BLACK, EMPTY, WHITE = 1, 0, -1
DIRECTIONS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))

Square = tuple[int, int]


class Position(NamedTuple):
    """The discs, row by row, and the side to move."""

    cells: list[list[int]]
    side: int

    @classmethod
    def parse(cls, text: str) -> Position:
        """Read the squares in X, O and -, a space, and the side to move."""
        size = math.isqrt(len(text))
        if size not in range(4, 13, 2) or not re.fullmatch(f"[-XO]{{{size * size}}} [XO]", text):
            raise ValueError(text)
        color = {"X": BLACK, "-": EMPTY, "O": WHITE}
        rows = (text[row * size : (row + 1) * size] for row in range(size))
        return cls([[color[letter] for letter in row] for row in rows], color[text[-1]])

    def legal_squares(self, color: int) -> list[Square]:
        """List the squares that `color` may play, from a1 row by row."""
        return [
            (row, column)
            for row, cells in enumerate(self.cells)
            for column, cell in enumerate(cells)
            if cell == EMPTY and self._flips_any(row, column, color)
        ]

    def discs(self, color: int) -> int:
        """Count the cells that hold `color`."""
        return sum(row.count(color) for row in self.cells)

    def final_score(self) -> int:
        """Score the game for the side to move. The empty squares go to the winner."""
        lead = self.discs(self.side) - self.discs(-self.side)
        return lead + ((lead > 0) - (lead < 0)) * self.discs(EMPTY)

    def after_passing(self) -> Position:
        """Give the turn to the opponent."""
        return Position(self.cells, -self.side)

    def after_placing(self, square: Square) -> Position:
        """Play a legal square."""
        row, column = square
        cells = [line.copy() for line in self.cells]
        cells[row][column] = self.side
        for down, right in DIRECTIONS:
            for k in range(1, self._outflanked(row, column, down, right, self.side) + 1):
                cells[row + k * down][column + k * right] = self.side
        return Position(cells, -self.side)

    def _flips_any(self, row: int, column: int, color: int) -> bool:
        for down, right in DIRECTIONS:
            if self._outflanked(row, column, down, right, color):
                return True
        return False

    def _outflanked(self, row: int, column: int, down: int, right: int, color: int) -> int:
        """Count the discs that a disc of `color` on a square would flip in one direction."""
        cells = self.cells
        size = len(cells)
        run = 0
        while 0 <= (row := row + down) < size and 0 <= (column := column + right) < size:
            if cells[row][column] != -color:
                return run if cells[row][column] == color else 0
            run += 1
        return 0
