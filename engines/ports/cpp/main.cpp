// Reads the task from the arguments, times it, and prints one line of JSON.
#include "search.hpp"

#include <charconv>
#include <chrono>
#include <functional>
#include <iostream>

namespace {

using Task = std::function<Outcome()>;

// Shorter work is repeated, so that the clock's resolution does not matter.
constexpr std::chrono::milliseconds least_time{20};

std::optional<int> parse_number(std::string_view text, int least, int most) {
    int number = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    const bool valid = error == std::errc{} && end == last && least <= number && number <= most;
    return valid ? std::optional{number} : std::nullopt;
}

Task parse_task(const std::vector<std::string_view>& args) {
    if (args.size() == 2 && args[0] == "queens") {
        const auto size = parse_number(args[1], 0, 32);
        return size ? [=] { return queens(*size); } : Task{};
    }
    const bool classic = args.size() == 4 && args[3] == "classic";
    const auto run = args.size() == 3 && args[0] == "othello-perft" ? perft
                     : classic && args[0] == "othello-search"       ? search
                     : classic && args[0] == "othello-game"         ? game
                                                                    : nullptr;
    if (run == nullptr) {
        return {};
    }
    const auto position = Position::parse(args[1]);
    const auto depth = parse_number(args[2], run == game ? 1 : 0, 255);
    return position && depth ? [=] { return run(*position, *depth); } : Task{};
}

} // namespace

int main(int argc, char* argv[]) {
    const Task task = parse_task({argv + 1, argv + argc});
    if (!task) {
        std::cerr << "usage: queens N | othello-perft POSITION DEPTH | "
                     "othello-{search,game} POSITION DEPTH classic\n";
        return 2;
    }
    Outcome outcome;
    int iterations = 0;
    std::chrono::duration<double> elapsed{};
    for (const auto start = std::chrono::steady_clock::now(); elapsed < least_time; ++iterations) {
        outcome = task();
        elapsed = std::chrono::steady_clock::now() - start;
    }
    std::cout << R"({"answer":)" << outcome.answer << R"(,"nodes":)" << outcome.nodes
              << R"(,"seconds":)" << elapsed.count() / iterations << R"(,"iterations":)"
              << iterations << "}\n";
}
