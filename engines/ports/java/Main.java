import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;

/** Reads the task from the arguments, times it, and prints one line of JSON. */
final class Main {
    /** Untimed work first, so that the timed work runs compiled. */
    private static final Duration WARM_UP = Duration.ofMillis(500);

    /** Shorter work is repeated, so that the clock's resolution does not matter. */
    private static final Duration LEAST_TIME = Duration.ofMillis(20);

    private record Timing(Outcome outcome, double seconds, int iterations) {}

    private Main() {}

    public static void main(String[] args) {
        Supplier<Outcome> task;
        try {
            task = parseTask(args);
        } catch (IllegalArgumentException badArgument) {
            System.err.println("usage: queens N | othello-perft POSITION DEPTH | "
                    + "othello-{search,game} POSITION DEPTH classic");
            System.exit(2);
            return;
        }
        repeat(task, WARM_UP);
        Timing timing = repeat(task, LEAST_TIME);
        System.out.printf(Locale.ROOT, "{\"answer\":%d,\"nodes\":%d,\"seconds\":%s,\"iterations\":%d}%n",
                timing.outcome.answer(), timing.outcome.nodes(), timing.seconds, timing.iterations);
    }

    private static Timing repeat(Supplier<Outcome> task, Duration least) {
        long start = System.nanoTime();
        for (int iterations = 1; ; iterations++) {
            Outcome outcome = task.get();
            long elapsed = System.nanoTime() - start;
            if (elapsed >= least.toNanos()) {
                return new Timing(outcome, elapsed * 1e-9 / iterations, iterations);
            }
        }
    }

    private static Supplier<Outcome> parseTask(String[] args) {
        if (args.length == 2 && args[0].equals("queens")) {
            int size = parseNumber(args[1], 0, 32);
            return () -> Queens.count(size);
        }
        boolean isPerft = args.length == 3 && args[0].equals("othello-perft");
        if (!isPerft && !(args.length == 4 && args[3].equals("classic"))) {
            throw new IllegalArgumentException();
        }
        Position position = Position.parse(args[1]);
        int depth = parseNumber(args[2], args[0].equals("othello-game") ? 1 : 0, 255);
        if (isPerft) {
            return () -> Othello.perft(position, depth);
        }
        return switch (args[0]) {
            case "othello-search" -> () -> Othello.search(position, depth);
            case "othello-game" -> () -> Othello.game(position, depth);
            default -> throw new IllegalArgumentException(args[0]);
        };
    }

    private static int parseNumber(String text, int least, int most) {
        int number = Integer.parseInt(text);
        if (number < least || number > most) {
            throw new IllegalArgumentException(text);
        }
        return number;
    }
}
