//! An N-Queens engine of your own, with the whole command line around it.
//!
//!     cargo run --release --example queens_mirror -- verify mirror

use searchbench::queens::{Queens, QueensInstance};
use searchbench::{
    Cancelled, Context, Description, Engine, Outcome, Parameters, Refusal, Registry,
};

struct Mirror;

impl Engine<Queens> for Mirror {
    type Prepared = u32;

    fn describe(&self) -> Description {
        Description::new("mirror", "half of the first row, counted twice").builds_on("bitboard")
    }

    fn prepare(&self, board: &QueensInstance, _: &Parameters, _: &Context) -> Result<u32, Refusal> {
        match board.placed() {
            [] if board.n() > 0 => Ok(board.n()),
            _ => Err(Refusal::new("takes empty boards of size 1 and up")),
        }
    }

    fn solve(&self, &mut n: &mut u32, context: &Context) -> Result<Outcome<()>, Cancelled> {
        let (mut solutions, mut nodes) = (0, 1);
        for column in 0..n.div_ceil(2) {
            context.cancel().check()?;
            let (free, queen) = ((1 << n) - 1, 1 << column);
            let copies = if 2 * column + 1 == n { 1 } else { 2 };
            solutions += copies * count(free ^ queen, queen << 1, queen >> 1, &mut nodes);
        }
        Ok(Outcome::new(solutions, nodes, ()))
    }
}

/// The ways to fill the `free` columns, with the two kinds of diagonal under attack.
fn count(free: u64, left: u64, right: u64, nodes: &mut u64) -> u64 {
    *nodes += 1;
    let (mut solutions, mut open) = (u64::from(free == 0), free & !(left | right));
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        solutions += count(
            free ^ queen,
            (left | queen) << 1,
            (right | queen) >> 1,
            nodes,
        );
    }
    solutions
}

#[global_allocator]
static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;

fn main() -> std::process::ExitCode {
    searchbench::main(Registry::builtin().with(Mirror))
}
