//! Flips on a board that is nearly full, by table.
//!
//! Where no other square is empty, a line is known from the player's discs alone. Gathered into a
//! byte, they index a table for that line and square. Another empty square hides the discs behind
//! it, so those are left out.

use super::rays::RAYS;

/// The discs that flip. By where on the line the square lies, then by the player's discs.
static FLIPPED: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut step = 0;
    while step < 8 * 256 {
        let (at, discs) = (step / 256, step % 256);
        table[at][discs] = flipped(discs, at);
        step += 1;
    }
    table
};

/// How many discs flip: the player's in the low byte and the opponent's in the high one, so that
/// lines add at once. By the line's length less one, then as [`FLIPPED`].
static COUNTS: [[[u16; 256]; 8]; 8] = {
    let mut table = [[[0; 256]; 8]; 8];
    let mut step = 0;
    while step < 8 * 8 * 256 {
        let (last, at, discs) = (step / 2048, step / 256 % 8, step % 256);
        let others = !discs & ((2 << last) - 1);
        let (won, lost) = (FLIPPED[at][discs], FLIPPED[at][others]);
        table[last][at][discs] = (won.count_ones() | lost.count_ones() << 8) as u16;
        step += 1;
    }
    table
};

/// The squares between `at` and the nearest of the `discs` on either side.
const fn flipped(discs: usize, at: usize) -> u8 {
    let (above, below) = (discs >> (at + 1), discs & ((1 << at) - 1));
    let mut squares = 0;
    if above != 0 {
        squares |= ((1 << above.trailing_zeros()) - 1) << (at + 1);
    }
    if below != 0 {
        squares |= (1 << at) - (2 << below.ilog2());
    }
    squares
}

/// The four lines through a square of the 8 by 8 board, each with its table.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lines<T: 'static>(pub(super) [(u64, &'static [T; 256]); 4]);

pub(super) static FLIPPED_LINES: [Lines<u8>; 64] = lines(std::slice::from_ref(&FLIPPED));

pub(super) static COUNTED_LINES: [Lines<u16>; 64] = lines(&COUNTS);

/// The `tables` are by the line's length less one, unless a single one serves every length.
const fn lines<T: Copy>(tables: &'static [[[T; 256]; 8]]) -> [Lines<T>; 64] {
    let mut lines = [Lines([(0, &tables[0][0]); 4]); 64];
    let mut step = 0;
    while step < 64 * 4 {
        let (square, line) = (step / 4, step % 4);
        let (rising, falling) = (RAYS[square].rising[line], RAYS[square].falling[line]);
        let last = (rising | falling).count_ones() as usize;
        let table = &tables[last % tables.len()][falling.count_ones() as usize];
        lines[square].0[line] = (rising | falling | 1 << square, table);
        step += 1;
    }
    lines
}

/// For two squares, all but those that lie behind the second as seen from the first.
pub(super) static IN_SIGHT: [[u64; 64]; 64] = {
    let mut table = [[u64::MAX; 64]; 64];
    let mut step = 0;
    while step < 64 * 64 * 4 {
        let (from, to, line) = (step / 256, step / 4 % 64, step % 4);
        if RAYS[from].rising[line] >> to & 1 == 1 {
            table[from][to] = !RAYS[to].rising[line];
        } else if RAYS[from].falling[line] >> to & 1 == 1 {
            table[from][to] = !RAYS[to].falling[line];
        }
        step += 1;
    }
    table
};
