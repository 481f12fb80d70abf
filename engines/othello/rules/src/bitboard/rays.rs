//! The squares that lie in each direction from each square.

/// How far the bit index moves along a row, a column and the two diagonals.
pub(super) const STEPS: [u32; 4] = [1, 8, 9, 7];

/// All but columns a and h. A run of discs within them cannot wrap round to another row.
pub(super) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// For each of [`STEPS`], where the discs of an outflanked run may lie.
pub(super) const FLIPPABLE: [u64; 4] = [INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS];

/// The rays from one square, in the order of [`STEPS`]. They fill one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rays {
    /// Toward higher bits.
    pub(super) rising: [u64; 4],
    /// Toward lower bits.
    pub(super) falling: [u64; 4],
}

/// The last entry is for no square, and has no rays.
pub(super) static RAYS: [Rays; 65] = {
    let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
    let mut table = [Rays {
        rising: [0; 4],
        falling: [0; 4],
    }; 65];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, line) = (index / 4, index % 4);
        let (down, right) = directions[line];
        table[square].rising[line] = ray(square, down, right);
        table[square].falling[line] = ray(square, -down, -right);
        index += 1;
    }
    table
};

const fn ray(square: usize, down: i32, right: i32) -> u64 {
    let (mut row, mut column) = (square as i32 / 8 + down, square as i32 % 8 + right);
    let mut squares = 0;
    while 0 <= row && row < 8 && 0 <= column && column < 8 {
        squares |= 1 << (8 * row + column);
        row += down;
        column += right;
    }
    squares
}
