// N-Queens by backtracking, a row at a time.
#include "search.hpp"

#include <cstdlib>
#include <vector>

namespace {

bool is_safe(const std::vector<int>& columns, int row, int column) {
    for (int earlier = 0; earlier < row; ++earlier) {
        if (columns[earlier] == column || std::abs(columns[earlier] - column) == row - earlier) {
            return false;
        }
    }
    return true;
}

void place(std::vector<int>& columns, int row, Outcome& outcome) {
    const int size = static_cast<int>(columns.size());
    ++outcome.nodes;
    if (row == size) {
        ++outcome.answer;
        return;
    }
    for (int column = 0; column < size; ++column) {
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            place(columns, row + 1, outcome);
        }
    }
}

} // namespace

Outcome queens(int size) {
    std::vector<int> columns(size);
    Outcome outcome;
    place(columns, 0, outcome);
    return outcome;
}
