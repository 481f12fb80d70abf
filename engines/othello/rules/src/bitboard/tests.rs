use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use searchbench_kit::cpu::{Backend, Portable, dispatch};

use super::lanes::{Lanes, Vectors};
use super::*;
use crate::testing::{either, on_every_isa};
use crate::{Color, Move};

fn check(kernel: impl Kernel, position: &Position) {
    let bits = Bits::of(position);
    let board = board_mask(position.size());
    let legal: Vec<_> = Ones(kernel.moves(bits) & board).map(square_at).collect();
    assert_eq!(
        legal,
        position.legal_squares().collect::<Vec<_>>(),
        "{position}"
    );
    for index in Ones(board & !bits.occupied()) {
        let flips = kernel.flips(bits, index);
        match position.play(Move::Place(square_at(index))) {
            Ok(next) => assert_eq!(bits.after(index, flips), Bits::of(&next), "{position}"),
            Err(_) => assert_eq!(flips, 0, "{position}"),
        }
    }
    assert_eq!(
        kernel.both_moves(bits),
        [bits, bits.passed()].map(|side| kernel.moves(side))
    );
    assert_eq!(bits.final_score(position.empties()), position.final_score());
}

#[test]
fn every_kernel_agrees_with_the_array_board_on_arbitrary_discs() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..6000 {
        // Lopsided odds give the long runs that reach from edge to edge.
        let (filled, black) = (random.random(), random.random());
        let position = Position::from_fn([8, 8, 6, 4][round % 4], Color::Black, |_| {
            let color = if random.random_bool(black) {
                Color::Black
            } else {
                Color::White
            };
            random.random_bool(filled).then_some(color)
        });
        on_every_isa!(|kernel| check(kernel, &position.unwrap()));
    }
}

#[test]
fn the_start_has_one_distinct_move_and_the_next_position_three() {
    for size in [4, 6, 8] {
        let distinct = |bits| {
            symmetry::distinct_moves(bits, Portable.moves(bits) & board_mask(size), size as u8)
        };
        let start = Bits::of(&Position::start(size).unwrap());
        let square = distinct(start).trailing_zeros();
        assert_eq!(distinct(start).count_ones(), 1);
        assert_eq!(
            distinct(start.after(square, Portable.flips(start, square))).count_ones(),
            3
        );
    }
}

#[test]
fn the_last_square_is_counted_as_the_portable_twin_counts_it() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for round in 0..20_000 {
        let [a, b, c]: [u64; 3] = random.random();
        let square = round % 64;
        let player = [a, a & b & c, a | b | c][round as usize % 3] & !(1 << square);
        let counts = dispatch!(Backend::choose(false), |kernel| kernel
            .last_flips(player, square));
        assert_eq!(counts, Portable.last_flips(player, square));
    }
}

#[test]
fn flips_by_table_are_those_of_the_portable_twin() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..60_000 {
        let board = board_mask([8, 8, 6, 4][round % 4]);
        let mut squares: Vec<_> = Ones(board).collect();
        let (empty, _) = squares.partial_shuffle(&mut random, 1 + round / 4 % 4);
        let discs = empty.iter().fold(board, |left, square| left ^ 1 << square);
        let [a, b, c]: [u64; 3] = random.random();
        let player = [a, a & b & c, a | b | c][round % 3] & discs;
        let opponent = discs ^ player;
        let bits = Bits { player, opponent };
        on_every_isa!(|kernel| assert_eq!(
            kernel.late_flips(bits, empty[0], &empty[1..]),
            Portable.flips(bits, empty[0])
        ));
    }
}

fn stable_discs(isa: impl Vectors, size: usize, bits: Bits) -> u64 {
    let (discs, empty) = (
        isa.splat(bits.player),
        isa.splat(board_mask(size) & !bits.occupied()),
    );
    Borders::new(size)
        .stable(isa, discs, empty, isa.splat(0))
        .spill()[0]
}

#[test]
fn a_disc_is_stable_once_all_its_lines_are_full() {
    for disc in Ones(0x007e_7e7e_7e7e_7e00) {
        let rays = &rays::RAYS[disc as usize];
        let lines = rays
            .rising
            .iter()
            .chain(&rays.falling)
            .fold(0, |all, ray| all | ray);
        let stable = |opponent| {
            stable_discs(
                Portable,
                8,
                Bits {
                    player: 1 << disc,
                    opponent,
                },
            )
        };
        assert_eq!(stable(lines), 1 << disc);
        assert!(Ones(lines).all(|hole| stable(lines ^ 1 << hole) == 0));
    }
}

#[test]
fn stable_discs_outlast_any_game() {
    let mut found = 0;
    for seed in 0..600 {
        let size = [8, 6, 4][seed as usize % 3];
        let mut position = either(size, seed as u32 % 11, seed);
        let (bits, side) = (Bits::of(&position), position.side());
        let stable = stable_discs(Portable, size, bits);
        on_every_isa!(|isa| assert_eq!(stable_discs(isa, size, bits), stable));
        found += stable.count_ones();
        while let Some(&played) = position.legal_moves().last() {
            position = position.play(played).unwrap();
            assert!(Ones(stable).all(|index| position.disc(square_at(index)) == Some(side)));
        }
    }
    assert!(found > 2000);
}

/// The discs that Black flips from `square`, on every kernel and on the array board.
fn flipped(position: &str, square: &str) -> u32 {
    let position: Position = position.parse().unwrap();
    on_every_isa!(|kernel| check(kernel, &position));
    Portable
        .flips(Bits::of(&position), bit_index(square.parse().unwrap()))
        .count_ones()
}

#[test]
fn a_corner_flips_whole_edges_and_a_centre_square_flips_eight_ways() {
    let corner = "-OOOOOOX OO------ O-O----- O--O---- O---O--- O----O-- O-----O- X------X X";
    assert_eq!(flipped(corner, "a1"), 18);
    let star = "-------- -X-X-X-- --OOO--- -XO-OX-- --OOO--- -X-X-X-- -------- -------- X";
    assert_eq!(flipped(star, "d4"), 8);
}

#[test]
fn a_run_does_not_wrap_round_the_edge() {
    let wrapped = "------OO X------- -------- -------X OO------ -------- -------- -------- X";
    assert_eq!((flipped(wrapped, "f1"), flipped(wrapped, "c5")), (0, 0));
}
