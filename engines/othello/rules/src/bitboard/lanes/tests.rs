//! Compares every vector with plain words, lane by lane.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Lanes, MAX_WIDTH, Vectors};
use crate::bitboard::rules::Rules;
use crate::bitboard::{Bits, Ones, board_mask};
use crate::testing::{either, on_every_isa};

fn check_operations<V: Vectors>(isa: V, random: &mut ChaCha8Rng) {
    // Shifts of any size give zero bytes, small numbers and zero words.
    let mut word = |_| (random.random::<u64>()).unbounded_shr(random.random_range(0..70));
    let (a, b): ([u64; MAX_WIDTH], _) = (std::array::from_fn(&mut word), std::array::from_fn(word));
    let mut table: [u8; 16] = random.random();
    table[0] = 0;
    let check = |vector: &dyn Fn(V::Lanes, V::Lanes) -> V::Lanes,
                 plain: &dyn Fn(u64, u64) -> u64| {
        let found = vector(isa.load_first(a), isa.load_first(b)).spill();
        for lane in 0..V::WIDTH {
            assert_eq!(found[lane], plain(a[lane], b[lane]), "{a:x?} {b:x?}");
        }
    };
    let byte = isa.splat(0xff);
    check(&|a, b| (a + b) ^ (a - b), &|a, b| {
        a.wrapping_add(b) ^ a.wrapping_sub(b)
    });
    check(&|a, b| a << 9 | (b >> 7).without(a), &|a, b| {
        a << 9 | b >> 7 & !a
    });
    check(&|a, b| a.shift_by(b & byte), &|a, b| {
        a.unbounded_shl(b as u8 as u32)
    });
    check(&|a, _| a.upside_down(), &|a, _| a.swap_bytes());
    check(&|a, _| a.count_ones(), &|a, _| a.count_ones().into());
    check(&|a, b| a.equals(a | b), &|a, b| {
        if a == a | b { u64::MAX } else { 0 }
    });
    check(&|a, _| a.zero_bytes(), &|a, _| {
        u64::from_le_bytes(a.to_le_bytes().map(|byte| if byte == 0 { 0xff } else { 0 }))
    });
    check(&|a, b| (a & byte).excess_over(b & byte), &|a, b| {
        (a as u8).saturating_sub(b as u8).into()
    });
    check(&|a, _| (a & isa.splat(15)).look_up(table), &|a, _| {
        table[a as usize % 16].into()
    });

    let (lanes, words) = (isa.load_first(a), &a[..V::WIDTH]);
    let nonzero = words
        .iter()
        .rev()
        .fold(0, |set, &word| 2 * set + usize::from(word != 0));
    assert_eq!(lanes.nonzero_lanes(), nonzero);
    let quarters: &[u16] = bytemuck::cast_slice(words);
    let floor = random.random_range(0..=*quarters.iter().max().unwrap());
    let lowest = quarters.iter().filter(|&&quarter| quarter >= floor).min();
    assert_eq!(Some(&lanes.lowest_quarter(floor)), lowest);

    let (mut left, mut squares) = (a[0], Ones(a[0]).map(|index| 1 << index));
    for &taken in &isa.take_squares(&mut left).spill()[..V::WIDTH] {
        assert_eq!(taken, squares.next().unwrap_or(0));
    }
    assert_eq!(left, squares.sum::<u64>());
}

#[test]
fn every_operation_does_to_each_lane_what_it_does_to_a_word() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..2000 {
        on_every_isa!(|isa| check_operations(isa, &mut random));
    }
}

fn check_children<V: Vectors>(isa: V, bits: Bits, board: u64) {
    let (rules, moves) = (Rules { isa, board }, isa.moves(bits) & board);
    let (mut squares, mut unlisted) = (Ones(moves), moves);
    while unlisted != 0 {
        let (taken, children) = rules.children(bits, &mut unlisted);
        let in_lanes = rules.after(rules.splat(bits), taken);
        assert_eq!(children.player.spill(), in_lanes.player.spill());
        assert_eq!(children.opponent.spill(), in_lanes.opponent.spill());
        for (lane, square) in (0..V::WIDTH).zip(&mut squares) {
            let child = bits.after(square, isa.flips(bits, square));
            let found = [children.player, children.opponent, rules.moves(children)]
                .map(|words| words.spill()[lane]);
            assert_eq!(
                found,
                [child.player, child.opponent, isa.moves(child) & board]
            );
        }
    }
    assert_eq!(squares.next(), None);
}

#[test]
fn children_made_side_by_side_equal_those_made_one_by_one() {
    for seed in 0..900 {
        let size = [8, 8, 6][seed as usize % 3];
        let bits = Bits::of(&either(size, seed as u32 % (size * size - 4) as u32, seed));
        on_every_isa!(|isa| check_children(isa, bits, board_mask(size)));
    }
}
