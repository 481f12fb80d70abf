//! Holds every N-Queens engine to the published counts, and to the others.

use std::ops::Range;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_kit::{
    Answer, Cancel, Cancelled, Context, Ledger, NoFiles, Outcome, Problem, TASK_NUMBERING, Tally,
};
use searchbench_queens::{Board, Boards, Queens, QueensInstance, Square, fundamental};
use serde_json::json;

const SERIAL: [&str; 2] = ["naive", "bitboard"];
const DIVISIBLE: [&str; 8] = [
    "root-split",
    "root-split:depth=3",
    "symmetric",
    "simd",
    "simd:portable=on",
    "quadrant",
    "quadrant:portable=on",
    "quadrant:avx512=off",
];

fn engines() -> impl Iterator<Item = &'static str> {
    SERIAL.into_iter().chain(DIVISIBLE)
}

fn empty(n: u32) -> QueensInstance {
    QueensInstance::new(n).unwrap()
}

fn published(n: u32) -> Answer {
    Queens::case(empty(n)).known.unwrap()
}

fn try_solve(
    engine: &str,
    instance: &QueensInstance,
    context: &Context,
) -> Result<Outcome<()>, Cancelled> {
    let engine = Queens::ladder().select(engine).unwrap();
    engine.prepare(instance, context).unwrap().solve(context)
}

fn solve(engine: &str, instance: &QueensInstance, context: &Context) -> Outcome<()> {
    try_solve(engine, instance, context).unwrap()
}

/// Asks for one of `parts` parts, and keeps what it hears.
#[derive(Debug)]
struct Part {
    part: u64,
    parts: u64,
    finished: Mutex<Vec<(u64, Tally)>>,
}

impl Ledger for Part {
    fn open(&self, tasks: u64) -> Vec<Range<u64>> {
        let bound = |part| tasks * part / self.parts;
        std::iter::once(bound(self.part)..bound(self.part + 1)).collect()
    }

    fn record(&self, task: u64, tally: Tally) {
        self.finished.lock().unwrap().push((task, tally));
    }
}

fn tasks_of_part(engine: &str, n: u32, part: u64, parts: u64, threads: usize) -> Vec<(u64, Tally)> {
    let finished = Mutex::default();
    let ledger = Arc::new(Part {
        part,
        parts,
        finished,
    });
    solve(
        engine,
        &empty(n),
        &Context::new(threads).unwrap().with_ledger(ledger.clone()),
    );
    let mut finished = ledger.finished.lock().unwrap().clone();
    finished.sort_by_key(|&(task, _)| task);
    finished
}

#[test]
fn every_engine_gives_the_published_counts_on_any_number_of_threads() {
    let contexts = [1, 2, 5].map(|threads| Context::new(threads).unwrap());
    for engine in engines() {
        let runs = if SERIAL.contains(&engine) { 1 } else { 3 };
        for n in 0..=12 {
            let first = solve(engine, &empty(n), &contexts[0]);
            assert_eq!(first.answer, published(n), "{engine}, N={n}");
            for context in &contexts[1..runs] {
                assert_eq!(solve(engine, &empty(n), context), first, "{engine}, N={n}");
            }
        }
    }
}

#[test]
fn the_fast_engines_are_right_where_their_batches_and_blocks_fill_up() {
    let context = Context::new(2).unwrap();
    for (engine, sizes) in [("simd", 13..=14), ("quadrant", 13..=16)] {
        for n in sizes {
            assert_eq!(solve(engine, &empty(n), &context).answer, published(n));
        }
    }
}

#[test]
fn the_first_three_engines_search_the_published_tree() {
    let context = Context::new(2).unwrap();
    for engine in engines().take(4) {
        let nodes = [0, 1, 2, 3, 8].map(|n| solve(engine, &empty(n), &context).nodes);
        assert_eq!(nodes, [1, 2, 3, 6, 2057], "{engine}");
    }
}

#[test]
fn every_engine_passes_the_awkward_cases() {
    let context = Context::new(2).unwrap();
    let cases = Queens::awkward_cases();
    assert_eq!(cases.len(), 19);
    for case in cases {
        for engine in engines() {
            let answer = solve(engine, &case.instance, &context).answer;
            assert_eq!(Some(answer), case.known, "{engine} on {}", case.label);
        }
    }
}

fn check_placed(n: u32, boards: &[Board], placed: &[Square], context: &Context) {
    let instance = empty(n).place(placed.iter().copied()).unwrap();
    let holds = |board: &&Board| {
        placed
            .iter()
            .all(|&square| board.queens().any(|q| q == square))
    };
    let expected: Vec<Board> = boards.iter().filter(holds).cloned().collect();
    assert_eq!(Boards::new(&instance).collect::<Vec<_>>(), expected);
    for engine in engines() {
        let answer = solve(engine, &instance, context).answer;
        assert_eq!(answer, expected.len() as Answer, "{engine} on {instance}");
    }
}

#[test]
fn fixed_queens_leave_the_solutions_that_hold_them() {
    let context = Context::new(1).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for n in 1..=9 {
        let boards: Vec<Board> = Boards::new(&empty(n)).collect();
        for column in ('a'..).take(n as usize) {
            for row in 1..=n {
                let square = format!("{column}{row}").parse().unwrap();
                check_placed(n, &boards, &[square], &context);
            }
        }
        for board in boards.choose_multiple(&mut random, 20) {
            let share = random.random();
            let placed: Vec<Square> = board
                .queens()
                .filter(|_| random.random_bool(share))
                .collect();
            check_placed(n, &boards, &placed, &context);
        }
    }
}

#[test]
fn fixed_queens_that_a_rotation_keeps_are_counted_right() {
    let context = Context::new(1).unwrap();
    for (n, squares) in [
        (8, "c1 f8"),
        (9, "b1 e5 h9"),
        (4, "b1 d2 a3 c4"),
        (12, "e1 l5 h12 a8"),
    ] {
        let boards: Vec<Board> = Boards::new(&empty(n)).collect();
        let placed: Vec<Square> = squares.split(' ').map(|s| s.parse().unwrap()).collect();
        check_placed(n, &boards, &placed, &context);
    }
}

#[test]
fn the_engines_agree_on_the_largest_board_when_it_is_nearly_full() {
    // Even columns and then odd ones, which is a solution when N mod 6 is 0 or 4; 32 needs a twist.
    let evens = (2..=32).step_by(2);
    let columns = evens.chain([3, 1]).chain((7..=31).step_by(2)).chain([5]);
    let name = |(row, column): (u8, u8)| match column {
        ..=26 => format!("{}{row}", char::from(b'a' + column - 1)),
        _ => format!("a{}{row}", char::from(b'a' + column - 27)),
    };
    let queens = (1..)
        .zip(columns)
        .filter(|(row, _)| row % 2 == 0 || row % 7 == 0);
    let instance = empty(32).place(queens.map(|queen| name(queen).parse().unwrap()));
    let (instance, context) = (instance.unwrap(), Context::new(2).unwrap());
    let expected = Boards::new(&instance).count() as Answer;
    assert!(expected > 0);
    for engine in engines() {
        assert_eq!(
            solve(engine, &instance, &context).answer,
            expected,
            "{engine}"
        );
    }
}

#[test]
fn boards_come_in_order_and_print_as_rows() {
    let boards: Vec<String> = Boards::new(&empty(4)).map(|b| b.to_string()).collect();
    assert_eq!(
        boards,
        ["*Q**\n***Q\nQ***\n**Q*\n", "**Q*\nQ***\n***Q\n*Q**\n"]
    );
    assert_eq!(Boards::new(&empty(0)).count(), 1);
    assert_eq!(Boards::new(&empty(20)).next().unwrap().queens().count(), 20);
}

#[test]
fn fundamental_solutions_are_counted_and_listed_alike() {
    for (n, expected) in (0..).zip([1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787]) {
        let counted = fundamental(&empty(n), published(n), &Cancel::default());
        let listed = Boards::new(&empty(n)).filter(Board::is_fundamental).count();
        assert_eq!(
            (counted, listed as Answer),
            (Ok(expected), expected),
            "N={n}"
        );
    }
}

#[test]
fn parts_add_up_to_the_whole_whatever_their_threads() {
    let context = Context::new(1).unwrap();
    for engine in DIVISIBLE {
        for n in [3, 9, 10] {
            let parts =
                (0..3).flat_map(|part| tasks_of_part(engine, n, part, 3, part as usize + 1));
            let sum: Tally = parts.map(|(_, tally)| tally).sum();
            assert_eq!(Outcome::from(sum), solve(engine, &empty(n), &context));
        }
    }
}

#[test]
fn task_numbers_change_only_with_their_edition() {
    let signature = |engine, n| {
        let tasks = tasks_of_part(engine, n, 0, 1, 1);
        tasks
            .iter()
            .map(|&(task, tally)| Answer::from(task) * tally.count)
            .sum::<Answer>()
    };
    let signatures =
        ["root-split", "simd", "quadrant"].map(|e| signature(e, 10) + signature(e, 11));
    assert_eq!(
        (TASK_NUMBERING, signatures),
        (1, [19_046, 335_244, 753_388])
    );
}

#[test]
fn a_count_that_would_take_minutes_stops_when_cancelled() {
    for engine in engines() {
        let context = Context::new(2).unwrap();
        let cancel = context.cancel().clone();
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || _ = sender.send(try_solve(engine, &empty(20), &context)));
        std::thread::sleep(Duration::from_millis(30));
        cancel.raise();
        let result = result.recv_timeout(Duration::from_secs(20));
        assert_eq!(result, Ok(Err(Cancelled)), "{engine}");
    }
}

#[test]
fn bad_instances_name_their_cause() {
    for (spec, cause) in [
        (json!(33), "from 0 to 32"),
        (json!(-1), "from 0 to 32"),
        (json!("eight"), "a board size"),
        (json!({"n": 8, "place": ["i1"]}), "from a1 to h8"),
        (json!({"n": 8, "place": ["a0"]}), "not a square"),
        (json!({"n": 8, "place": ["a1", "A1"]}), "twice"),
        (json!({"n": 8, "place": ["a1", "c3"]}), "a1 and c3 attack"),
        (json!({"n": 0, "place": ["a1"]}), "larger N"),
    ] {
        let error = Queens::read(&spec.into(), &NoFiles)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn shared_data_agrees_with_the_counts() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/data/counts/queens.csv"
    );
    let context = Context::new(2).unwrap();
    for line in std::fs::read_to_string(path).unwrap().lines().skip(2) {
        let fields: Vec<Answer> = line
            .split(',')
            .map_while(|field| field.parse().ok())
            .collect();
        let n = fields[0] as u32;
        assert_eq!(published(n), fields[1]);
        if n <= 18 {
            assert_eq!(solve("quadrant", &empty(n), &context).answer, fields[1]);
            let classes = fundamental(&empty(n), fields[1], context.cancel());
            assert_eq!(classes, Ok(fields[2]));
        }
        if n <= 13 {
            let nodes = solve("bitboard", &empty(n), &context).nodes;
            assert_eq!(Answer::from(nodes), fields[3]);
        }
    }
}
