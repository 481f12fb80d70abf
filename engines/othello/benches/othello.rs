//! The kernels of the Othello searches, each on a thousand positions: `cargo bench --bench othello`.
#![allow(missing_docs, reason = "criterion's macros declare public items")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use searchbench_kit::cpu::{Backend, dispatch};
use searchbench_othello::kit::{Best, Bounds, FastBoard, Table};
use searchbench_othello::{Board, Eval, Evaluation, Generator, Position};
use searchbench_othello_rules::bitboard::lanes::{Lanes, Vectors};
use searchbench_othello_rules::bitboard::rules::Rules;
use searchbench_othello_rules::bitboard::{Bits, Borders};
use searchbench_othello_solver::with_last_squares;

/// Enough that the branch predictor cannot learn them by heart.
const POSITIONS: usize = 1000;

const BACKENDS: [(&str, bool); 2] = [("portable", true), ("fastest", false)];

fn positions(empties: u32) -> Vec<Position> {
    let generator = Generator::new(8, empties, 1).expect("a game has that many empty squares");
    generator.take(POSITIONS).collect()
}

/// Times `$kernel` on each of `$inputs`, compiled for the instruction set of `$scope`.
macro_rules! time {
    ($criterion:expr, $name:expr, $scope:expr, $inputs:expr, |$input:pat_param| $kernel:expr) => {
        $criterion.bench_function(&$name, |bencher| {
            bencher.iter(|| {
                $scope.enter(
                    #[inline(always)]
                    || {
                        for $input in $inputs {
                            black_box($kernel);
                        }
                    },
                )
            });
        });
    };
}

fn on_boards<B: Board>(criterion: &mut Criterion, name: &str, boards: &[B]) {
    let moves: Vec<_> = boards
        .iter()
        .filter_map(|board| Some((board, board.moves().last()?)))
        .collect();
    time!(
        criterion,
        format!("moves/{name}"),
        boards[0],
        boards,
        |board| board.mobility()
    );
    time!(
        criterion,
        format!("flips/{name}"),
        boards[0],
        &moves,
        |&(board, square)| board.after(square)
    );
    for eval in Eval::ALL {
        time!(
            criterion,
            format!("{eval}/{name}"),
            boards[0],
            boards,
            |board| eval.value(board)
        );
    }
}

fn boards(criterion: &mut Criterion) {
    let positions = positions(30);
    on_boards(criterion, "array", &positions);
    for (name, portable) in BACKENDS {
        dispatch!(Backend::choose(portable), |isa| {
            let boards = positions
                .iter()
                .filter_map(|position| FastBoard::new(isa, position));
            on_boards(criterion, name, &boards.collect::<Vec<_>>());
        });
    }
}

fn in_lanes(criterion: &mut Criterion, name: &str, isa: impl Vectors, boards: &[Bits]) {
    let (rules, borders) = (
        Rules {
            isa,
            board: u64::MAX,
        },
        Borders::new(8),
    );
    let parents: Vec<_> = boards.iter().map(|&bits| (bits, isa.moves(bits))).collect();
    time!(
        criterion,
        format!("children/{name}"),
        isa,
        &parents,
        |&(bits, mut moves)| rules.moves(rules.children(bits, &mut moves).1).spill()
    );
    time!(
        criterion,
        format!("stability/{name}"),
        isa,
        boards,
        |bits| {
            let (discs, empty) = (
                isa.splat(black_box(bits).player),
                isa.splat(!bits.occupied()),
            );
            borders
                .stable(isa, black_box(discs), black_box(empty), isa.splat(0))
                .spill()
        }
    );
}

fn endgames(criterion: &mut Criterion) {
    // With five empty squares the search stores nothing, so each repetition does the same work.
    let [eight, five] =
        [8, 5].map(|empties| Vec::from_iter(positions(empties).iter().map(Bits::of)));
    for (name, portable) in BACKENDS {
        let backend = Backend::choose(portable);
        dispatch!(backend, |isa| in_lanes(criterion, name, isa, &eight));
        with_last_squares(backend, |search| {
            criterion.bench_function(&format!("last-squares/{name}"), |bencher| {
                bencher.iter(|| five.iter().map(|&bits| search(bits, 0)).sum::<i32>());
            });
        });
    }
}

/// Half of the probes hit, in a table that is larger than a core's own caches.
fn table(criterion: &mut Criterion) {
    const SLOTS: u64 = 1 << 18;
    let table = Table::with_slots(SLOTS as usize).expect("eight megabytes are free");
    let best = Best::new(0, "f5".parse().expect("a square"));
    for key in 0..SLOTS {
        table.store([key, !key], |old| Bounds::merge(old, 1, (-1, 1), best));
    }
    let mut keys = (0..2 * SLOTS).map(|step| step * 7919 % (2 * SLOTS)).cycle();
    criterion.bench_function("table-probe", |bencher| {
        bencher.iter(|| {
            let keys = keys.by_ref().take(POSITIONS);
            keys.filter(|&key| black_box(table.probe([key, !key])).is_some())
                .count()
        });
    });
}

criterion_group!(benches, boards, endgames, table);
criterion_main!(benches);
