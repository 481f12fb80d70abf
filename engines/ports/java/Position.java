import java.util.Arrays;

/**
 * The rules of Othello, on an array. A square is {@code row * size + column}. A cell is 1 for Black,
 * -1 for White and 0 if empty.
 */
record Position(byte[] cells, int size, int side) {
    private record Step(int down, int right) {}

    private static final Step[] DIRECTIONS = {
        new Step(-1, -1), new Step(-1, 0), new Step(-1, 1), new Step(0, -1),
        new Step(0, 1), new Step(1, -1), new Step(1, 0), new Step(1, 1),
    };

    /** Reads the squares in X, O and -, a space, and the side to move. */
    static Position parse(String text) {
        int size = (int) Math.sqrt(text.length());
        if (size < 4 || size > 12 || size % 2 == 1 || !text.matches("[-XO]{" + size * size + "} [XO]")) {
            throw new IllegalArgumentException(text);
        }
        var cells = new byte[size * size];
        for (int square = 0; square < cells.length; square++) {
            cells[square] = (byte) ("O-X".indexOf(text.charAt(square)) - 1);
        }
        return new Position(cells, size, text.endsWith("X") ? 1 : -1);
    }

    int at(int row, int column) {
        return cells[row * size + column];
    }

    /** The squares that {@code color} may play, from a1 row by row. */
    int[] legalSquares(int color) {
        var squares = new int[cells.length];
        int count = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                if (isLegal(row, column, color)) {
                    squares[count++] = row * size + column;
                }
            }
        }
        return Arrays.copyOf(squares, count);
    }

    int mobility(int color) {
        return legalSquares(color).length;
    }

    int count(int color) {
        int total = 0;
        for (byte cell : cells) {
            total += cell == color ? 1 : 0;
        }
        return total;
    }

    /** The empty squares go to the winner. */
    int finalScore() {
        int lead = count(side) - count(-side);
        return lead + Integer.signum(lead) * count(0);
    }

    Position afterPassing() {
        return new Position(cells, size, -side);
    }

    Position afterPlacing(int square) {
        byte[] next = cells.clone();
        next[square] = (byte) side;
        for (Step step : DIRECTIONS) {
            for (int k = outflanked(square / size, square % size, step, side); k > 0; k--) {
                next[square + k * (step.down * size + step.right)] = (byte) side;
            }
        }
        return new Position(next, size, -side);
    }

    private boolean isLegal(int row, int column, int color) {
        if (at(row, column) != 0) {
            return false;
        }
        for (Step step : DIRECTIONS) {
            if (outflanked(row, column, step, color) > 0) {
                return true;
            }
        }
        return false;
    }

    /** How many discs a disc of {@code color} on a square would flip in one direction. */
    private int outflanked(int row, int column, Step step, int color) {
        for (int run = 0; ; run++) {
            row += step.down;
            column += step.right;
            if (row < 0 || row >= size || column < 0 || column >= size) {
                return 0;
            }
            if (at(row, column) != -color) {
                return at(row, column) == color ? run : 0;
            }
        }
    }
}
