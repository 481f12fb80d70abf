//! A move ordering of your own inside the `iterative` search, with all else equal.
//!
//!     cargo run --release --example move_ordering -- verify fewest-discs

use searchbench::Registry;
use searchbench::othello::{Board, Iterative, MoveOrdering, Search, Solve, Square};

/// Tries first the moves that leave the mover with the fewest discs.
#[derive(Clone, Copy)]
struct FewestDiscs;

impl MoveOrdering for FewestDiscs {
    fn priority<B: Board>(&self, _square: Square, child: &B) -> i32 {
        child.lead()
    }
}

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    let engine = Iterative::new("fewest-discs", "quiet moves first").ordering(FewestDiscs);
    let registry = Registry::builtin()
        .with::<Search>(engine.clone())
        .with::<Solve>(engine);
    searchbench::main(registry)
}
