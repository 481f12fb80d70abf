/* N-Queens by backtracking, a row at a time. */
#include "search.h"

#include <stdlib.h>

static bool is_safe(const int columns[], int row, int column) {
    for (int earlier = 0; earlier < row; earlier++) {
        if (columns[earlier] == column || abs(columns[earlier] - column) == row - earlier) {
            return false;
        }
    }
    return true;
}

static void place(int columns[], int size, int row, Outcome *outcome) {
    outcome->nodes++;
    if (row == size) {
        outcome->answer++;
        return;
    }
    for (int column = 0; column < size; column++) {
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            place(columns, size, row + 1, outcome);
        }
    }
}

Outcome queens(int size) {
    int columns[MAX_QUEENS] = {0};
    Outcome outcome = {0};
    place(columns, size, 0, &outcome);
    return outcome;
}
