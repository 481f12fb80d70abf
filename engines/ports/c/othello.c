/* Othello on an array: the rules, the classic evaluation, perft, alpha-beta and self-play. */
#include "search.h"

#include <string.h>

enum { FINISHED = 1000, UNBOUNDED = 1000000 };

typedef struct {
    int row;
    int column;
} Square;

typedef struct {
    int value;
    Square square;
} Choice;

static const Square DIRECTIONS[8] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1},
                                     {0, 1},   {1, -1}, {1, 0},  {1, 1}};

bool parse_position(const char *text, Position *position) {
    size_t squares = strspn(text, "XO-");
    int size = 4;
    while (size < MAX_SIZE && (size_t)size * size < squares) {
        size += 2;
    }
    const char *side = text + squares;
    if ((size_t)size * size != squares || (strcmp(side, " X") != 0 && strcmp(side, " O") != 0)) {
        return false;
    }
    *position = (Position){.size = size, .side = side[1] == 'X' ? BLACK : WHITE};
    for (int i = 0; i < size * size; i++) {
        position->cells[i / size][i % size] = (int8_t)((text[i] == 'X') - (text[i] == 'O'));
    }
    return true;
}

/* How many discs a disc of `color` on `from` would flip in one direction. */
static int outflanked(const Position *position, Square from, Square step, int color) {
    for (int run = 0;; run++) {
        from.row += step.row;
        from.column += step.column;
        if (from.row < 0 || from.row >= position->size || from.column < 0 ||
            from.column >= position->size) {
            return 0;
        }
        if (position->cells[from.row][from.column] != -color) {
            return position->cells[from.row][from.column] == color ? run : 0;
        }
    }
}

static bool is_legal(const Position *position, Square square, int color) {
    if (position->cells[square.row][square.column] != 0) {
        return false;
    }
    for (int i = 0; i < 8; i++) {
        if (outflanked(position, square, DIRECTIONS[i], color) > 0) {
            return true;
        }
    }
    return false;
}

/* Lists the squares that `color` may play, from a1 row by row, and returns how many. */
static int legal_squares(const Position *position, int color, Square squares[]) {
    int count = 0;
    for (int row = 0; row < position->size; row++) {
        for (int column = 0; column < position->size; column++) {
            if (is_legal(position, (Square){row, column}, color)) {
                squares[count++] = (Square){row, column};
            }
        }
    }
    return count;
}

static int mobility(const Position *position, int color) {
    Square squares[MAX_SIZE * MAX_SIZE];
    return legal_squares(position, color, squares);
}

static Position after_passing(const Position *position) {
    Position next = *position;
    next.side = -position->side;
    return next;
}

static Position after_placing(const Position *position, Square square) {
    Position next = after_passing(position);
    int8_t color = (int8_t)position->side;
    next.cells[square.row][square.column] = color;
    for (int i = 0; i < 8; i++) {
        Square step = DIRECTIONS[i];
        for (int k = outflanked(position, square, step, color); k > 0; k--) {
            next.cells[square.row + k * step.row][square.column + k * step.column] = color;
        }
    }
    return next;
}

static int discs(const Position *position, int color) {
    int count = 0;
    for (int row = 0; row < position->size; row++) {
        for (int column = 0; column < position->size; column++) {
            count += position->cells[row][column] == color;
        }
    }
    return count;
}

/* The empty squares go to the winner. */
static int final_score(const Position *position) {
    int lead = discs(position, position->side) - discs(position, -position->side);
    return lead + ((lead > 0) - (lead < 0)) * discs(position, 0);
}

/* The discs of `color` in an unbroken run from a corner, along one edge. */
static int edge_run(const Position *position, Square from, Square step, int color) {
    int run = 0;
    while (run < position->size &&
           position->cells[from.row + run * step.row][from.column + run * step.column] == color) {
        run++;
    }
    return run;
}

/* 20 a corner, 10 a stable edge disc and 1 a disc. */
static int material(const Position *position, int color) {
    int last = position->size - 1;
    int total = discs(position, color);
    for (int row = 0; row <= last; row += last) {
        for (int column = 0; column <= last; column += last) {
            if (position->cells[row][column] != color) {
                continue;
            }
            Square corner = {row, column};
            int across = edge_run(position, corner, (Square){0, column ? -1 : 1}, color);
            int down = edge_run(position, corner, (Square){row ? -1 : 1, 0}, color);
            /* A full edge is seen from both its corners, so each counts its own half. */
            across = across > last ? across / 2 : across;
            down = down > last ? down / 2 : down;
            total += 20 + 10 * (across + down - 1);
        }
    }
    return total;
}

static int evaluate(const Position *position) {
    int side = position->side;
    int own = mobility(position, side);
    int other = mobility(position, -side);
    if (own == 0 && other == 0) {
        return FINISHED * final_score(position);
    }
    return material(position, side) + own - material(position, -side) - other;
}

static int64_t leaves(const Position *position, int depth, int64_t *nodes) {
    ++*nodes;
    if (depth == 0) {
        return 1;
    }
    Square squares[MAX_SIZE * MAX_SIZE];
    int count = legal_squares(position, position->side, squares);
    if (count == 0) {
        Position passed = after_passing(position);
        return mobility(&passed, passed.side) > 0 ? leaves(&passed, depth - 1, nodes) : 1;
    }
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        Position next = after_placing(position, squares[i]);
        total += leaves(&next, depth - 1, nodes);
    }
    return total;
}

/* Fail-soft negamax. A pass costs no depth. */
static Choice alpha_beta(const Position *position, int depth, int alpha, int beta, int64_t *nodes) {
    ++*nodes;
    if (depth == 0) {
        return (Choice){.value = evaluate(position)};
    }
    Square squares[MAX_SIZE * MAX_SIZE];
    int count = legal_squares(position, position->side, squares);
    if (count == 0) {
        Position passed = after_passing(position);
        if (mobility(&passed, passed.side) == 0) {
            return (Choice){.value = FINISHED * final_score(position)};
        }
        return (Choice){.value = -alpha_beta(&passed, depth, -beta, -alpha, nodes).value};
    }
    Choice best = {.value = -UNBOUNDED};
    for (int i = 0; i < count && best.value < beta; i++) {
        Position next = after_placing(position, squares[i]);
        int value = -alpha_beta(&next, depth - 1, -beta, -alpha, nodes).value;
        if (value > best.value) {
            best = (Choice){value, squares[i]};
            alpha = value > alpha ? value : alpha;
        }
    }
    return best;
}

Outcome perft(const Position *position, int depth) {
    Outcome outcome = {0};
    outcome.answer = leaves(position, depth, &outcome.nodes);
    return outcome;
}

Outcome search(const Position *position, int depth) {
    Outcome outcome = {0};
    outcome.answer = alpha_beta(position, depth, -UNBOUNDED, UNBOUNDED, &outcome.nodes).value;
    return outcome;
}

Outcome game(const Position *position, int depth) {
    Outcome outcome = {0};
    Position now = *position;
    while (mobility(&now, BLACK) > 0 || mobility(&now, WHITE) > 0) {
        if (mobility(&now, now.side) == 0) {
            now = after_passing(&now);
        }
        Choice best = alpha_beta(&now, depth, -UNBOUNDED, UNBOUNDED, &outcome.nodes);
        now = after_placing(&now, best.square);
    }
    outcome.answer = now.side == position->side ? final_score(&now) : -final_score(&now);
    return outcome;
}
