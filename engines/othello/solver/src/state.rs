//! One thread's share of the solver. The other modules each add a layer of the search to it.

use searchbench_kit::cpu::{Portable, Site, has_fast_pext};
use searchbench_kit::parallel::ybwc::Worker;

use super::entry::{Effort, Entry};
use super::history::History;
use super::listing::{Listing, Node};
use super::local_table::LocalTable;
use super::techniques::{Technique, Techniques};
use crate::pattern::{Patterns, Weights};
use searchbench_kit::table::Table;
use searchbench_othello_rules::bitboard::lanes::{Lanes, Vectors};
use searchbench_othello_rules::bitboard::rules::Rules;
use searchbench_othello_rules::bitboard::{Bits, Borders, board_mask};

/// The most empty squares that the solver takes, and so the most moves. No position of a real game
/// has more than 33 moves, and none at all more than 34.
pub const MAX_EMPTIES: u32 = 36;

/// More than the depth of any node near the leaves.
const LISTINGS: usize = 16;

/// All that the solver asks of an instruction set.
pub(super) trait Machine: Vectors + Patterns {
    /// Runs the body of a function of the search, compiled for this instruction set.
    #[inline(always)]
    fn run<R>(self, site: impl Site, work: impl FnOnce() -> R) -> R {
        self.enter_at(site, work)
    }
}

impl Machine for Portable {
    /// Nothing else would stop the compiler from copying each layer into every caller.
    #[inline(never)]
    fn run<R>(self, _: impl Site, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
impl Machine for searchbench_kit::cpu::Avx2 {}
#[cfg(target_arch = "x86_64")]
impl Machine for searchbench_kit::cpu::Avx512 {}
#[cfg(target_arch = "x86_64")]
impl Machine for searchbench_kit::cpu::Avx512Vbmi {}

/// A move, ready to search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub(super) bits: Bits,
    pub(super) effort: Effort,
    pub(super) square: u8,
    /// Cheaper moves are tried first.
    pub(super) cost: i32,
    /// What ordering expects the move to be worth to the parent.
    pub(super) guess: i32,
}

/// What the threads have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table<[u64; 2], Entry>,
    pub(super) weights: &'a Weights,
    pub(super) size: usize,
    /// How many empty squares a solve has that takes as long as the whole search.
    pub(super) work_size: u32,
    /// What a disc of a finished game is worth.
    pub(super) finished_disc: i32,
    /// The least depth of a node that is offered to other threads.
    pub(super) split_depth: u32,
}

pub(super) struct Solver<'a, K, T> {
    pub(super) kernel: K,
    techniques: T,
    pub(super) table: &'a Table<[u64; 2], Entry>,
    pub(super) weights: &'a Weights,
    pub(super) local: LocalTable,
    pub(super) worker: Worker<Child, u8>,
    pub(super) nodes: u64,
    pub(super) split_depth: u32,
    pub(super) history: History,
    /// Whether the kernel's tables for the last squares pay on this CPU.
    pub(super) has_fast_pext: bool,
    finished_disc: i32,
    /// One for each depth near the leaves. Kept here, they need no clearing.
    listings: [Listing; LISTINGS],
    squares: u64,
    borders: Borders,
}

impl<'a, K: Machine, T: Techniques> Solver<'a, K, T> {
    pub(super) fn new(
        kernel: K,
        techniques: T,
        shared: Shared<'a>,
        worker: Worker<Child, u8>,
    ) -> Self {
        Self {
            kernel,
            techniques,
            table: shared.table,
            weights: shared.weights,
            local: LocalTable::new(shared.work_size),
            worker,
            nodes: 0,
            split_depth: shared.split_depth,
            history: History::new(),
            has_fast_pext: has_fast_pext(),
            finished_disc: shared.finished_disc,
            listings: [Listing::EMPTY; LISTINGS],
            squares: board_mask(shared.size),
            borders: Borders::new(shared.size),
        }
    }

    #[inline(always)]
    pub(super) fn uses(&self, technique: Technique) -> bool {
        self.techniques.has(technique)
    }

    /// The squares that exist. Smaller boards always take the switchable instantiation, so for the
    /// default path this is a constant.
    #[inline(always)]
    pub(super) fn squares(&self) -> u64 {
        if T::FULL_BOARD {
            u64::MAX
        } else {
            self.squares
        }
    }

    #[inline(always)]
    pub(super) fn area(&self) -> i32 {
        self.squares().count_ones() as i32
    }

    #[inline(always)]
    pub(super) fn empty(&self, bits: Bits) -> u64 {
        self.squares() ^ bits.occupied()
    }

    #[inline(always)]
    pub(super) fn empties(&self, bits: Bits) -> u32 {
        self.empty(bits).count_ones()
    }

    /// The value of a game that is over.
    #[inline(always)]
    pub(super) fn finished_value(&self, bits: Bits) -> i32 {
        self.finished_disc * bits.final_score(self.empties(bits))
    }

    /// Whether every line of a search with `effort` ends in a final score.
    #[inline(always)]
    pub(super) fn reaches_the_end(&self, bits: Bits, effort: Effort) -> bool {
        effort.depth == self.empties(bits)
    }

    #[inline(always)]
    pub(super) fn moves(&self, bits: Bits) -> u64 {
        self.kernel.moves(bits) & self.squares()
    }

    /// The player's moves, and the opponent's.
    #[inline(always)]
    pub(super) fn both_moves(&self, bits: Bits) -> [u64; 2] {
        let [own, others] = self.kernel.both_moves(bits);
        [own & self.squares(), others & self.squares()]
    }

    #[inline(always)]
    pub(super) fn after(&self, bits: Bits, square: u32) -> Bits {
        bits.after(square, self.kernel.flips(bits, square))
    }

    #[inline(always)]
    pub(super) fn rules(&self) -> Rules<K> {
        Rules {
            isa: self.kernel,
            board: self.squares(),
        }
    }

    #[inline(always)]
    pub(super) fn borders(&self) -> Borders {
        if T::FULL_BOARD {
            Borders::new(8)
        } else {
            self.borders
        }
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> u64 {
        self.borders().corners()
    }

    /// The children of the node near the leaves that is being searched at `depth`.
    #[inline(always)]
    pub(super) fn listing(&self, depth: u32) -> &Listing {
        &self.listings[depth as usize % LISTINGS]
    }

    #[inline(always)]
    pub(super) fn listing_mut(&mut self, depth: u32) -> &mut Listing {
        &mut self.listings[depth as usize % LISTINGS]
    }

    #[inline(always)]
    pub(super) fn bits_of(&self, node: Node) -> Bits {
        self.listing(node.empties() + 1).bits(node.index())
    }

    #[inline(always)]
    pub(super) fn moves_of(&self, node: Node) -> u64 {
        self.listing(node.empties() + 1).moves(node.index())
    }

    /// Discs of either side that are known to be stable.
    #[inline(always)]
    pub(super) fn stable_of(&self, node: Node) -> u64 {
        self.listing(node.empties() + 1).stable[node.index()]
    }

    /// How many stable discs beat the alpha of `node`.
    #[inline(always)]
    pub(super) fn needed(&self, node: Node) -> i32 {
        ((self.area() + node.alpha()) >> 1) + 1
    }

    /// A bound of at most `alpha` discs on the score, if the opponent's stable discs prove one.
    #[inline(always)]
    pub(super) fn stability_cutoff(&self, bits: Bits, alpha: i32, empties: u32) -> Option<i32> {
        let area = self.area();
        let needed = (area - alpha + 1) / 2;
        // Each empty square unsettles a disc or so, and it takes that margin to be worth a look;
        // less where a corner and its neighbours would do.
        let margin = (empties as i32).min(needed / 2);
        if !self.uses(Technique::Stability) || (bits.opponent.count_ones() as i32) < needed + margin
        {
            return None;
        }
        let isa = self.kernel.narrow();
        let (discs, empty) = (isa.splat(bits.opponent), isa.splat(self.empty(bits)));
        let stable = self.borders().stable(isa, discs, empty, isa.splat(0));
        let stable = stable.spill()[0].count_ones() as i32;
        (stable >= needed).then_some(area - 2 * stable)
    }
}
