//! Compares the join, at every key width, with a plain double loop.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_kit::Cancel;
use searchbench_kit::cpu::Backend;

use super::diagonals::{Layout, flip};
use super::join::Join;
use super::kernel::with_kernel;
use super::key::{Key, Packer, key_bits};
use super::micro::backends;
use super::plan::tasks;
use super::quarters::Quarters;
use super::worker::Worker;
use crate::instance::LARGEST_JOINED;

/// A key with a few of `bits` set.
fn random_key<K: Key>(bits: usize, random: &mut ChaCha8Rng) -> K {
    K::narrow((0..6).fold(0, |key, _| key | 1 << random.random_range(0..bits)))
}

fn check_join<K: Key, const BITS: usize>() {
    let mut random = ChaCha8Rng::seed_from_u64(BITS as u64);
    let mut join = Join::<K, BITS>::new();
    for (stored, queries) in [
        (0, 5),
        (5, 0),
        (1, 1),
        (256, 31),
        (257, 32),
        (513, 403),
        (3000, 1700),
    ] {
        let mut keys =
            |len| -> Vec<K> { (0..len).map(|_| random_key(BITS, &mut random)).collect() };
        let (stored, queries) = (keys(stored), keys(queries));
        let (first, second) = queries.split_at(queries.len() * 3 / 4);
        let disjoint =
            |&query: &K| stored.iter().filter(|key| key.is_disjoint(query)).count() as u64;
        let expected = [first, second].map(|list| list.iter().map(disjoint).sum::<u64>());
        for (name, backend) in backends() {
            let counts = with_kernel!(backend, |isa| {
                join.count(isa, &stored, [first, second], &Cancel::default())
            });
            assert_eq!(counts, Ok(expected), "{BITS} bits, {name}");
        }
    }
}

#[test]
fn the_join_counts_the_disjoint_pairs() {
    check_join::<u32, 28>();
    check_join::<u32, 32>();
    check_join::<u64, 36>();
    check_join::<u64, 44>();
}

#[test]
fn a_join_of_keys_that_cannot_be_divided_ends() {
    let counts = with_kernel!(Backend::choose(false), |isa| {
        Join::<u32, 28>::new().count(isa, &[4; 1000], [&[4; 300], &[0]], &Cancel::default())
    });
    assert_eq!(counts, Ok([0, 1000]));
}

#[test]
fn keys_clash_exactly_when_a_west_and_an_east_queen_share_a_diagonal() {
    for n in 2..=LARGEST_JOINED {
        let layout = Layout::new(n);
        let lines = || 0..n / 2;
        // Twice the distance from the centre, which is a whole number on either kind of board.
        let out = |line: u32| (2 * line + 1 + n % 2) as i32;
        let mut west = Vec::new();
        for (row, column) in lines().flat_map(|row| lines().map(move |column| (row, column))) {
            let queen = layout.quarter_queen(row, column);
            west.push((out(row), out(column), queen));
            west.push((-out(row), out(column), flip(queen)));
        }
        let (edge, outermost) = (out(n / 2 - 1), 1 << (n / 2 - 1));
        for [upright, flipped] in [[0, 0], [outermost, 0], [0, outermost], [outermost; 2]] {
            let packer = Packer::between_halves(layout, upright, flipped);
            assert!(packer.pack::<u64>(!0) < 1 << key_bits(n), "N={n}");
            let key = |diagonals| packer.pack::<u64>(diagonals);
            let owner = |y| {
                (y == edge)
                    .then_some(upright)
                    .or((y == -edge).then_some(flipped))
            };
            for &(y, x, queen) in west.iter().filter(|queen| owner(queen.0) != Some(0)) {
                let east = west
                    .iter()
                    .filter(|queen| owner(queen.0) != Some(outermost));
                for &(other_y, other_x, other) in east {
                    let clash = !key(queen).is_disjoint(key(layout.mirror(other)));
                    assert_eq!(clash, (y - other_y).abs() == x + other_x, "N={n}");
                }
            }
        }
    }
}

#[test]
fn two_queens_of_a_quarter_share_a_bit_exactly_when_they_share_a_diagonal() {
    for n in 2..=LARGEST_JOINED {
        let layout = Layout::new(n);
        let squares = || (0..n / 2).flat_map(|row| (0..n / 2).map(move |column| (row, column)));
        for (row, column) in squares() {
            for (y, x) in squares() {
                let shared = layout.quarter_queen(row, column) & layout.quarter_queen(y, x);
                assert_eq!(shared != 0, row.abs_diff(y) == column.abs_diff(x), "N={n}");
            }
        }
    }
}

/// Saved counts go by task, so each task must keep its number and its count at every width of key.
#[test]
fn tasks_keep_the_counts_of_the_first_release() {
    fn check<K: Key, const BITS: usize>(n: u32, task: usize, expected: (i128, u64)) {
        let quarters = Quarters::new(n);
        let task = tasks(n, quarters.sets())[task];
        for (name, backend) in backends() {
            let tally = with_kernel!(backend, |isa| {
                Worker::<K, BITS>::new().run(isa, &quarters, task, &Cancel::default())
            });
            let found = tally.map(|tally| (tally.count, tally.nodes));
            assert_eq!(found, Ok(expected), "N={n}, {name}");
        }
    }
    check::<u32, 28>(16, 2000, (2412, 1918));
    check::<u32, 28>(17, 30000, (2328, 1314));
    check::<u32, 32>(18, 9000, (156008, 12470));
    check::<u32, 32>(19, 100000, (28824, 6349));
    check::<u64, 36>(20, 30000, (1897352, 72844));
    check::<u64, 36>(21, 500000, (45824, 17445));
    check::<u64, 44>(22, 20000, (1550840, 173350));
    check::<u64, 44>(23, 200000, (258040, 256944));
}
