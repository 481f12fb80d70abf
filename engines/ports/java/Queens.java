/** N-Queens by backtracking, a row at a time. */
final class Queens {
    private final int[] columns;
    private long nodes;

    private Queens(int size) {
        columns = new int[size];
    }

    static Outcome count(int size) {
        var queens = new Queens(size);
        return new Outcome(queens.place(0), queens.nodes);
    }

    private long place(int row) {
        nodes++;
        if (row == columns.length) {
            return 1;
        }
        long solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            if (isSafe(row, column)) {
                columns[row] = column;
                solutions += place(row + 1);
            }
        }
        return solutions;
    }

    private boolean isSafe(int row, int column) {
        for (int earlier = 0; earlier < row; earlier++) {
            int other = columns[earlier];
            if (other == column || Math.abs(other - column) == row - earlier) {
                return false;
            }
        }
        return true;
    }
}
