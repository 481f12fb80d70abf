use searchbench_kit::Context;
use searchbench_kit::cpu::{Backend, Isa, Portable, dispatch};
use searchbench_kit::parallel::Stop;
use searchbench_kit::parallel::ybwc::{self, Worker};
use searchbench_kit::table::Table;
use searchbench_othello_rules::bitboard::{Bits, Kernel, Ones};
use searchbench_othello_rules::testing::{either, played};

use super::entry::{CERTAIN, Effort};
use super::goal::Goal;
use super::pattern::{DISC, WEIGHTS};
use super::standalone::{shared, table_and_stop};
use super::state::{Shared, Solver};
use super::techniques::All;

/// Whether the score beats `alpha`, by a search that shares nothing with the solver but the rules.
fn beats(bits: Bits, alpha: i32) -> bool {
    let after = |square| bits.after(square, Portable.flips(bits, square));
    let mut children: Vec<Bits> = Ones(Portable.moves(bits)).map(after).collect();
    children.sort_by_cached_key(|&child| Portable.moves(child).count_ones());
    if children.is_empty() {
        if Portable.moves(bits.passed()) == 0 {
            return bits.final_score(bits.occupied().count_zeros()) > alpha;
        }
        children.push(bits.passed());
    }
    children.into_iter().any(|child| !beats(child, !alpha))
}

/// A solve runs all three only from 30 empty squares, where no plainer engine could check it.
#[test]
fn all_three_selective_passes_on_several_workers_leave_the_score_exact() {
    const EMPTIES: u32 = 17;
    let passes = Vec::from_iter((0..=CERTAIN).map(|selectivity| Effort {
        depth: EMPTIES,
        selectivity,
    }));
    for seed in 0..3 {
        let shared = Shared {
            table: &Table::with_slots(1 << 12).unwrap(),
            weights: WEIGHTS,
            size: 8,
            work_size: EMPTIES,
            finished_disc: DISC,
            split_depth: 12,
        };
        let context = Context::simulated(6, Some(seed)).unwrap();
        let bits = Bits::of(&played(8, EMPTIES, seed));
        let (found, work) = ybwc::run(
            &Stop::new(&context),
            true,
            |worker| Solver::new(Portable, All, shared, worker),
            |solver| solver.solve_in_passes(bits, Goal::Score, &passes, context.progress()),
        );
        let score = found.unwrap().0;
        assert!(beats(bits, score - 1) && !beats(bits, score), "seed {seed}");
        assert!(work.counters["steals"] > 0, "seed {seed}");
    }
}

#[test]
fn the_last_squares_give_a_true_bound_on_the_right_side_of_any_alpha() {
    for portable in [false, true] {
        crate::with_last_squares(Backend::choose(portable), |search| {
            for seed in 0..400 {
                let bits = Bits::of(&either(8, seed as u32 / 2 % 9, seed));
                for alpha in (seed as i32 % 7 - 70..70).step_by(7) {
                    let bound = search(bits, alpha);
                    let is_true = match bound > alpha {
                        true => beats(bits, bound - 1),
                        false => !beats(bits, bound),
                    };
                    assert!(is_true, "{bound} for {bits:?} at {alpha}");
                }
            }
        });
    }
}

#[test]
fn a_cpu_with_a_slow_pext_finds_the_same_bounds_in_the_same_nodes() {
    let (table, stop) = table_and_stop();
    let [with_tables, without] = [true, false].map(|has_fast_pext| {
        dispatch!(Backend::choose(false), |kernel| {
            let mut solver =
                Solver::new(kernel, All, shared(&table, WEIGHTS), Worker::alone(&stop));
            solver.has_fast_pext = has_fast_pext;
            Vec::from_iter((0..2000).map(|seed| {
                let bits = Bits::of(&either(8, 4 + seed as u32 / 2 % 5, seed));
                let bound = kernel.enter(|| solver.shallow(bits, seed as i32 % 61 - 30));
                (bound, solver.nodes)
            }))
        })
    });
    assert_eq!(with_tables, without);
}
