//! MTD(f): only null-window searches, which close in on the value from the last iteration's.
//!
//!     cargo run --release --example mtdf -- othello search --depth 10 --engine mtdf

use searchbench::othello::kit::{self, Algorithm, Best, Bounds, SearchEngine, Tools, Window};
use searchbench::othello::{Board, FewestReplies, Game, Search, Solve, Square};
use searchbench::{Cancelled, Description, Registry};

type Found = Result<Best<Square>, Cancelled>;

#[derive(Clone, Default)]
struct Mtdf {
    guess: i32,
}

impl Algorithm for Mtdf {
    type Entry = Bounds;

    fn search<B: Board>(
        &mut self,
        tools: &mut Tools<B, Bounds>,
        board: &B,
        depth: u32,
        (mut lower, mut upper): Window,
    ) -> Found {
        let mut proved = None;
        loop {
            let beta = self.guess.clamp(lower + 1, upper);
            let found = test(tools, board, depth, beta)?;
            self.guess = found.value;
            if found.value >= beta {
                (lower, proved) = (found.value, Some(found));
            } else {
                upper = found.value;
            }
            if lower >= upper {
                return Ok(proved.unwrap_or(found));
            }
        }
    }
}

/// Finds out whether the value of `board`, whose mover has a square, reaches `beta`.
fn test<B: Board>(tools: &mut Tools<B, Bounds>, board: &B, depth: u32, beta: i32) -> Found {
    board.enter_at(
        kit::here!(),
        #[inline(always)]
        move || {
            let (table, window) = (tools.table(), (beta - 1, beta));
            let known = table.probe(board.key());
            if let Some(best) = known.and_then(|known| known.decides(depth, window)) {
                return Ok(best);
            }
            let mut best: Option<Best<Square>> = None;
            for square in kit::ordered_moves(board, known.map(Bounds::square), FewestReplies) {
                let child = board.after(square);
                let value = if tools.is_near_leaves(&child, depth - 1) || !child.can_move() {
                    // The textbook search knows about leaves, passes and finished games.
                    -tools.alpha_beta(&child, depth - 1, (-beta, 1 - beta))?
                } else {
                    tools.visit()?;
                    -test(tools, &child, depth - 1, 1 - beta)?.value
                };
                let found = Best::new(value, square);
                best.get_or_insert(found).keep(found);
                if value >= beta {
                    break;
                }
            }
            let best = best.expect("the mover has a square");
            table.store(board.key(), |old| Bounds::merge(old, depth, window, best));
            Ok(best)
        },
    )
}

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    let description = Description::new("mtdf", "null windows alone").builds_on("iterative");
    let engine = SearchEngine::new(description, Mtdf::default());
    let registry = Registry::builtin()
        .with::<Search>(engine.clone())
        .with::<Solve>(engine.clone())
        .with::<Game>(engine);
    searchbench::main(registry)
}
