/* The four searches. */
#ifndef SEARCH_H
#define SEARCH_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_QUEENS = 32, MAX_SIZE = 12 };

typedef struct {
    int64_t answer;
    int64_t nodes;
} Outcome;

/* A cell is 0 if empty. Negating a colour gives its opponent. */
enum { BLACK = 1, WHITE = -1 };

typedef struct {
    int8_t cells[MAX_SIZE][MAX_SIZE];
    int size;
    int side;
} Position;

Outcome queens(int size);

/* Reads the squares in X, O and -, a space, and the side to move. */
bool parse_position(const char *text, Position *position);
Outcome perft(const Position *position, int depth);
Outcome search(const Position *position, int depth);
Outcome game(const Position *position, int depth);

#endif
