/** The classic evaluation, perft, alpha-beta and self-play. */
final class Othello {
    private static final int FINISHED = 1000;
    private static final int UNBOUNDED = 1_000_000;
    private static final int NO_SQUARE = -1;

    private record Choice(int value, int square) {}

    private long nodes;

    private Othello() {}

    static Outcome perft(Position position, int depth) {
        var othello = new Othello();
        return new Outcome(othello.leaves(position, depth), othello.nodes);
    }

    static Outcome search(Position position, int depth) {
        var othello = new Othello();
        Choice best = othello.alphaBeta(position, depth, -UNBOUNDED, UNBOUNDED);
        return new Outcome(best.value, othello.nodes);
    }

    static Outcome game(Position start, int depth) {
        var othello = new Othello();
        Position now = start;
        while (now.mobility(1) > 0 || now.mobility(-1) > 0) {
            if (now.mobility(now.side()) == 0) {
                now = now.afterPassing();
            }
            now = now.afterPlacing(othello.alphaBeta(now, depth, -UNBOUNDED, UNBOUNDED).square);
        }
        return new Outcome(start.side() * now.side() * now.finalScore(), othello.nodes);
    }

    private long leaves(Position position, int depth) {
        nodes++;
        if (depth == 0) {
            return 1;
        }
        int[] squares = position.legalSquares(position.side());
        if (squares.length == 0) {
            boolean over = position.mobility(-position.side()) == 0;
            return over ? 1 : leaves(position.afterPassing(), depth - 1);
        }
        long total = 0;
        for (int square : squares) {
            total += leaves(position.afterPlacing(square), depth - 1);
        }
        return total;
    }

    /** Fail-soft negamax. A pass costs no depth. */
    private Choice alphaBeta(Position position, int depth, int alpha, int beta) {
        nodes++;
        if (depth == 0) {
            return new Choice(evaluate(position), NO_SQUARE);
        }
        int[] squares = position.legalSquares(position.side());
        if (squares.length == 0) {
            if (position.mobility(-position.side()) == 0) {
                return new Choice(FINISHED * position.finalScore(), NO_SQUARE);
            }
            Choice reply = alphaBeta(position.afterPassing(), depth, -beta, -alpha);
            return new Choice(-reply.value, NO_SQUARE);
        }
        var best = new Choice(-UNBOUNDED, NO_SQUARE);
        for (int square : squares) {
            int value = -alphaBeta(position.afterPlacing(square), depth - 1, -beta, -alpha).value;
            if (value > best.value) {
                best = new Choice(value, square);
                alpha = Math.max(alpha, value);
            }
            if (best.value >= beta) {
                break;
            }
        }
        return best;
    }

    private static int evaluate(Position position) {
        int side = position.side();
        int own = position.mobility(side);
        int other = position.mobility(-side);
        if (own == 0 && other == 0) {
            return FINISHED * position.finalScore();
        }
        return material(position, side) + own - material(position, -side) - other;
    }

    /** 20 a corner, 10 a stable edge disc and 1 a disc. */
    private static int material(Position position, int color) {
        int last = position.size() - 1;
        int total = position.count(color);
        for (int row = 0; row <= last; row += last) {
            for (int column = 0; column <= last; column += last) {
                if (position.at(row, column) == color) {
                    int across = edgeRun(position, row, column, 0, column == 0 ? 1 : -1);
                    int down = edgeRun(position, row, column, row == 0 ? 1 : -1, 0);
                    total += 20 + 10 * (across + down - 1);
                }
            }
        }
        return total;
    }

    /**
     * The discs in an unbroken run from a corner. A full edge is seen from both its corners, so each
     * counts its own half.
     */
    private static int edgeRun(Position position, int row, int column, int down, int right) {
        for (int run = 1; run < position.size(); run++) {
            if (position.at(row + run * down, column + run * right) != position.at(row, column)) {
                return run;
            }
        }
        return position.size() / 2;
    }
}
