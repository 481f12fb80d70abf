use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::cpu::{Backend, dispatch};
use crate::othello::{Color, Move};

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
        for portable in [false, true] {
            dispatch!(Backend::choose(portable), |kernel| check(
                kernel,
                &position.unwrap()
            ));
        }
    }
}
