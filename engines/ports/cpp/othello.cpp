// The classic evaluation, perft, alpha-beta and self-play.
#include "search.hpp"

namespace {

constexpr int finished = 1000;
constexpr int unbounded = 1'000'000;

struct Choice {
    int value;
    Square square{};
};

// The discs in an unbroken run from a corner. A full edge is seen from both its corners, so each
// counts its own half.
int edge_run(const Position& position, Square corner, Square step) {
    int run = 0;
    for (Square at = corner; position.has(at) && position[at] == position[corner]; at = at + step) {
        ++run;
    }
    return run == position.size() ? run / 2 : run;
}

// 20 a corner, 10 a stable edge disc and 1 a disc.
int material(const Position& position, Cell color) {
    const int last = position.size() - 1;
    int total = position.count(color);
    for (const Square corner : {Square{0, 0}, {0, last}, {last, 0}, {last, last}}) {
        if (position[corner] == color) {
            const int across = edge_run(position, corner, {0, corner.column == 0 ? 1 : -1});
            const int down = edge_run(position, corner, {corner.row == 0 ? 1 : -1, 0});
            total += 20 + 10 * (across + down - 1);
        }
    }
    return total;
}

int evaluate(const Position& position) {
    const Cell side = position.side();
    const int own = position.mobility(side);
    const int other = position.mobility(opponent(side));
    if (own == 0 && other == 0) {
        return finished * position.final_score();
    }
    return material(position, side) + own - material(position, opponent(side)) - other;
}

std::int64_t leaves(const Position& position, int depth, std::int64_t& nodes) {
    ++nodes;
    if (depth == 0) {
        return 1;
    }
    const auto squares = position.legal_squares();
    if (squares.empty()) {
        const bool over = position.mobility(opponent(position.side())) == 0;
        return over ? 1 : leaves(position.after_passing(), depth - 1, nodes);
    }
    std::int64_t total = 0;
    for (const Square square : squares) {
        total += leaves(position.after_placing(square), depth - 1, nodes);
    }
    return total;
}

// Fail-soft negamax. A pass costs no depth.
Choice alpha_beta(const Position& position, int depth, int alpha, int beta, std::int64_t& nodes) {
    ++nodes;
    if (depth == 0) {
        return {evaluate(position)};
    }
    const auto squares = position.legal_squares();
    if (squares.empty()) {
        if (position.mobility(opponent(position.side())) == 0) {
            return {finished * position.final_score()};
        }
        return {-alpha_beta(position.after_passing(), depth, -beta, -alpha, nodes).value};
    }
    Choice best{-unbounded};
    for (const Square square : squares) {
        const Position next = position.after_placing(square);
        const int value = -alpha_beta(next, depth - 1, -beta, -alpha, nodes).value;
        if (value > best.value) {
            best = {value, square};
            alpha = std::max(alpha, value);
        }
        if (best.value >= beta) {
            break;
        }
    }
    return best;
}

} // namespace

Outcome perft(const Position& position, int depth) {
    Outcome outcome;
    outcome.answer = leaves(position, depth, outcome.nodes);
    return outcome;
}

Outcome search(const Position& position, int depth) {
    Outcome outcome;
    outcome.answer = alpha_beta(position, depth, -unbounded, unbounded, outcome.nodes).value;
    return outcome;
}

Outcome game(const Position& position, int depth) {
    Outcome outcome;
    Position now = position;
    while (now.mobility(Cell::Black) > 0 || now.mobility(Cell::White) > 0) {
        if (now.mobility(now.side()) == 0) {
            now = now.after_passing();
        }
        const Choice best = alpha_beta(now, depth, -unbounded, unbounded, outcome.nodes);
        now = now.after_placing(best.square);
    }
    outcome.answer = now.side() == position.side() ? now.final_score() : -now.final_score();
    return outcome;
}
