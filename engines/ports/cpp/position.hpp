// The rules of Othello, on an array.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

enum class Cell : std::int8_t { White = -1, Empty = 0, Black = 1 };

constexpr Cell opponent(Cell color) { return static_cast<Cell>(-static_cast<int>(color)); }

struct Square {
    int row = 0;
    int column = 0;

    constexpr Square operator+(Square step) const { return {row + step.row, column + step.column}; }
};

class Position {
public:
    // Reads the squares in X, O and -, a space, and the side to move.
    static std::optional<Position> parse(std::string_view text) {
        for (int size = 4; size <= max_size; size += 2) {
            const int squares = size * size;
            if (text.find_first_not_of("XO-") != static_cast<std::size_t>(squares) ||
                (text.substr(squares) != " X" && text.substr(squares) != " O")) {
                continue;
            }
            Position position;
            position.size_ = size;
            position.side_ = cell(text.back());
            for (int i = 0; i < squares; ++i) {
                position.cells_[i / size][i % size] = cell(text[i]);
            }
            return position;
        }
        return std::nullopt;
    }

    int size() const { return size_; }
    Cell side() const { return side_; }
    Cell operator[](Square square) const { return cells_[square.row][square.column]; }

    bool has(Square square) const {
        return 0 <= square.row && square.row < size_ && 0 <= square.column && square.column < size_;
    }

    int count(Cell cell) const {
        int total = 0;
        for (int row = 0; row < size_; ++row) {
            total += static_cast<int>(std::count(&cells_[row][0], &cells_[row][0] + size_, cell));
        }
        return total;
    }

    // The squares that the side to move may play, from a1 row by row.
    std::vector<Square> legal_squares() const {
        std::vector<Square> squares;
        for_each_legal(side_, [&](Square square) { squares.push_back(square); });
        return squares;
    }

    int mobility(Cell color) const {
        int total = 0;
        for_each_legal(color, [&](Square) { ++total; });
        return total;
    }

    // The empty squares go to the winner.
    int final_score() const {
        const int lead = count(side_) - count(opponent(side_));
        return lead + std::clamp(lead, -1, 1) * count(Cell::Empty);
    }

    Position after_passing() const {
        Position next = *this;
        next.side_ = opponent(side_);
        return next;
    }

    Position after_placing(Square square) const {
        Position next = after_passing();
        next.cells_[square.row][square.column] = side_;
        for (const Square step : directions) {
            for (int k = outflanked(square, step, side_); k > 0; --k) {
                next.cells_[square.row + k * step.row][square.column + k * step.column] = side_;
            }
        }
        return next;
    }

private:
    static constexpr int max_size = 12;
    static constexpr std::array<Square, 8> directions{
        {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}};

    static Cell cell(char letter) {
        return letter == 'X' ? Cell::Black : letter == 'O' ? Cell::White : Cell::Empty;
    }

    // How many discs a disc of `color` on `from` would flip in one direction.
    int outflanked(Square from, Square step, Cell color) const {
        int run = 0;
        for (Square at = from + step; has(at); at = at + step, ++run) {
            if ((*this)[at] != opponent(color)) {
                return (*this)[at] == color ? run : 0;
            }
        }
        return 0;
    }

    void for_each_legal(Cell color, auto visit) const {
        for (int row = 0; row < size_; ++row) {
            for (int column = 0; column < size_; ++column) {
                const Square square{row, column};
                const auto flips = [&](Square step) { return outflanked(square, step, color) > 0; };
                if ((*this)[square] == Cell::Empty && std::ranges::any_of(directions, flips)) {
                    visit(square);
                }
            }
        }
    }

    std::array<std::array<Cell, max_size>, max_size> cells_{};
    int size_ = 0;
    Cell side_ = Cell::Black;
};
