/** What a search found, and the positions that it entered. */
record Outcome(long answer, long nodes) {}
