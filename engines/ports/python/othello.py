"""The classic evaluation, perft, alpha-beta and self-play. Searches return an answer and nodes."""

from position import BLACK, WHITE, Position, Square

FINISHED = 1000
UNBOUNDED = 1_000_000
NO_SQUARE = (-1, -1)


def edge_run(edge: list[int]) -> int:
    """Count the discs in an unbroken run from the corner at `edge[0]`.

    A full edge is seen from both its corners, so each counts its own half.
    """
    return next((run for run, cell in enumerate(edge) if cell != edge[0]), len(edge) // 2)


def material(position: Position, color: int) -> int:
    """Give 20 a corner, 10 a stable edge disc and 1 a disc."""
    cells = position.cells
    total = position.discs(color)
    for row, down in (0, 1), (-1, -1):
        for column, right in (0, 1), (-1, -1):
            if cells[row][column] == color:
                across = edge_run(cells[row][::right])
                along = edge_run([line[column] for line in cells[::down]])
                total += 20 + 10 * (across + along - 1)
    return total


def evaluate(position: Position) -> int:
    """Value a leaf for the side to move."""
    side = position.side
    own, other = len(position.legal_squares(side)), len(position.legal_squares(-side))
    if own == other == 0:
        return FINISHED * position.final_score()
    return material(position, side) + own - material(position, -side) - other


class Searcher:
    """Counts the positions that its searches enter."""

    def __init__(self) -> None:
        self.nodes = 0

    def leaves(self, position: Position, depth: int) -> int:
        """Count the lines of `depth` plies. A pass is a ply, and a finished game one leaf."""
        self.nodes += 1
        if depth == 0:
            return 1
        if squares := position.legal_squares(position.side):
            return sum(self.leaves(position.after_placing(s), depth - 1) for s in squares)
        if position.legal_squares(-position.side):
            return self.leaves(position.after_passing(), depth - 1)
        return 1

    def alpha_beta(
        self, position: Position, depth: int, alpha: int = -UNBOUNDED, beta: int = UNBOUNDED
    ) -> tuple[int, Square]:
        """Find the value and the first best square by fail-soft negamax. A pass costs no depth."""
        self.nodes += 1
        if depth == 0:
            return evaluate(position), NO_SQUARE
        squares = position.legal_squares(position.side)
        if not squares:
            if not position.legal_squares(-position.side):
                return FINISHED * position.final_score(), NO_SQUARE
            reply, _ = self.alpha_beta(position.after_passing(), depth, -beta, -alpha)
            return -reply, NO_SQUARE
        best, choice = -UNBOUNDED, NO_SQUARE
        for square in squares:
            reply, _ = self.alpha_beta(position.after_placing(square), depth - 1, -beta, -alpha)
            if -reply > best:
                best, choice = -reply, square
                alpha = max(alpha, best)
            if best >= beta:
                break
        return best, choice


def perft(position: Position, depth: int) -> tuple[int, int]:
    """Count the leaves at `depth`."""
    searcher = Searcher()
    return searcher.leaves(position, depth), searcher.nodes


def search(position: Position, depth: int) -> tuple[int, int]:
    """Find the minimax value at `depth`."""
    searcher = Searcher()
    value, _ = searcher.alpha_beta(position, depth)
    return value, searcher.nodes


def game(start: Position, depth: int) -> tuple[int, int]:
    """Play both sides to the end, and score the game for the side that had the turn."""
    searcher = Searcher()
    now = start
    while now.legal_squares(BLACK) or now.legal_squares(WHITE):
        if not now.legal_squares(now.side):
            now = now.after_passing()
        _, square = searcher.alpha_beta(now, depth)
        now = now.after_placing(square)
    return start.side * now.side * now.final_score(), searcher.nodes
