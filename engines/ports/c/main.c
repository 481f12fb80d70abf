/* Reads the task from the arguments, times it, and prints one line of JSON. */
#define _POSIX_C_SOURCE 200809L

#include "search.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Shorter work is repeated, so that the clock's resolution does not matter. */
static const double LEAST_SECONDS = 0.02;

typedef struct {
    Outcome (*othello)(const Position *, int); /* NULL for N-Queens */
    Position position;
    int number;
} Task;

static bool parse_number(const char *text, int least, int most, int *number) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && *end == '\0' && least <= value && value <= most;
}

static bool parse_task(int argc, char *argv[], Task *task) {
    if (argc == 3 && strcmp(argv[1], "queens") == 0) {
        return parse_number(argv[2], 0, MAX_QUEENS, &task->number);
    }
    if (argc == 4 && strcmp(argv[1], "othello-perft") == 0) {
        task->othello = perft;
    } else if (argc == 5 && strcmp(argv[4], "classic") == 0) {
        if (strcmp(argv[1], "othello-search") == 0) {
            task->othello = search;
        } else if (strcmp(argv[1], "othello-game") == 0) {
            task->othello = game;
        }
    }
    return task->othello != NULL && parse_position(argv[2], &task->position) &&
           parse_number(argv[3], task->othello == game, 255, &task->number);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int argc, char *argv[]) {
    Task task = {0};
    if (!parse_task(argc, argv, &task)) {
        fputs("usage: queens N | othello-perft POSITION DEPTH | "
              "othello-{search,game} POSITION DEPTH classic\n",
              stderr);
        return 2;
    }
    Outcome outcome;
    int iterations = 0;
    double start = now();
    double seconds = 0;
    do {
        outcome = task.othello ? task.othello(&task.position, task.number) : queens(task.number);
        iterations++;
        seconds = now() - start;
    } while (seconds < LEAST_SECONDS);
    printf("{\"answer\":%" PRId64 ",\"nodes\":%" PRId64 ",\"seconds\":%.9g,\"iterations\":%d}\n",
           outcome.answer, outcome.nodes, seconds / iterations, iterations);
    return 0;
}
