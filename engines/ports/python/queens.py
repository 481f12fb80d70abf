"""N-Queens by backtracking, a row at a time."""


def queens(size: int) -> tuple[int, int]:
    """Return the number of solutions, and of nodes."""
    columns = [0] * size
    nodes = 0

    def is_safe(row: int, column: int) -> bool:
        for earlier in range(row):
            other = columns[earlier]
            if other == column or abs(other - column) == row - earlier:
                return False
        return True

    def place(row: int) -> int:
        nonlocal nodes
        nodes += 1
        if row == size:
            return 1
        solutions = 0
        for column in range(size):
            if is_safe(row, column):
                columns[row] = column
                solutions += place(row + 1)
        return solutions

    return place(0), nodes
