// The four searches.
#pragma once

#include "position.hpp"

#include <cstdint>

struct Outcome {
    std::int64_t answer = 0;
    std::int64_t nodes = 0;
};

Outcome queens(int size);
Outcome perft(const Position& position, int depth);
Outcome search(const Position& position, int depth);
Outcome game(const Position& position, int depth);
