use super::*;
use crate::cpu::{Backend, Portable, dispatch};
use crate::othello::bitboard::{Kernel, Ones};
use crate::othello::testing::either;
use crate::othello::{Position, Square};

#[test]
fn features_updated_by_a_move_equal_features_made_afresh() {
    for seed in 0..200 {
        let bits = Bits::of(&either(8, seed as u32 % 60, seed));
        for portable in [true, false] {
            dispatch!(Backend::choose(portable), |kernel| {
                let features = Features::of(kernel, bits);
                assert_eq!(
                    features.passed(kernel),
                    Features::of(Portable, bits.passed())
                );
                for square in Ones(Portable.moves(bits)) {
                    let flips = Portable.flips(bits, square);
                    let afresh = Features::of(Portable, bits.after(square, flips));
                    assert_eq!(features.after(kernel, square, flips), afresh);
                }
            });
        }
    }
}

#[test]
fn a_turned_or_mirrored_board_has_the_same_value() {
    let mut values = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let position = either(8, seed as u32 % 60, seed);
        let moved = |from: fn(usize, usize) -> Square| {
            Position::from_fn(8, position.side(), |to| {
                position.disc(from(to.row(), to.column()))
            })
            .unwrap()
        };
        assert_eq!(
            value(&moved(|row, column| Square::at(column, row))),
            value(&position)
        );
        assert_eq!(
            value(&moved(|row, column| Square::at(7 - row, column))),
            value(&position)
        );
        values.insert(value(&position));
    }
    assert!(values.len() > 100, "the weights tell positions apart");
}
