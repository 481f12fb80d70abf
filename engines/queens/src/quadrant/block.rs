//! Blocks of 256 or 512 keys, stored so that a query meets all of a block at once.
//!
//! Transposed, the keys give for each diagonal a vector with a bit for each key that leaves it
//! free. A query is disjoint from the keys in the AND of its diagonals' vectors. That is tabulated
//! for every value of each field of about six bits, so a query costs one load a field.

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Pod, cast_slice_mut};

/// How many keys a narrow block holds. A wide one holds twice as many.
pub(super) const CAPACITY: usize = 256;

/// Enough for the widest keys.
const ENTRIES: usize = 576;

/// A bit for each key in a narrow block.
pub(super) type Vector = [u64; CAPACITY / 64];

/// The first bit of each field.
type Shifts = [u32; 7];

/// Some neighbouring bits of a key, and where their table starts.
#[derive(Clone, Copy)]
struct Field {
    first_bit: usize,
    bits: usize,
    start: usize,
}

/// The tables of two narrow blocks, or of one wide one, for keys that use `BITS` bits.
#[repr(align(64))]
pub(super) struct Blocks<const BITS: usize>([Vector; 2 * ENTRIES]);

impl<const BITS: usize> Blocks<BITS> {
    /// More fields would cost a query more loads, and fewer would crowd the tables out of the cache.
    const FIELDS: usize = (BITS + 2) / 6;

    pub(super) fn new() -> Self {
        const { assert!(Self::field(Self::FIELDS).start <= ENTRIES) };
        Self([Vector::default(); 2 * ENTRIES])
    }

    /// The fields are as even as they can be, with the longer ones first.
    #[inline(always)]
    const fn field(index: usize) -> Field {
        let (short, long_fields) = (BITS / Self::FIELDS, BITS % Self::FIELDS);
        let long_before = if index < long_fields {
            index
        } else {
            long_fields
        };
        Field {
            first_bit: index * short + long_before,
            bits: short + (index < long_fields) as usize,
            start: (index + long_before) << short,
        }
    }

    /// Replaces the keys of `block` with others, given for each of their bits the keys that
    /// `hold` it. The block is as wide as `all`, which has every bit set.
    #[inline(always)]
    pub(super) fn tabulate<V: Pod>(
        &mut self,
        block: usize,
        hold: &[V],
        all: V,
        without: impl Fn(V, V) -> V,
    ) {
        let tables = &mut cast_slice_mut::<_, V>(&mut self.0)[block * ENTRIES..][..ENTRIES];
        for index in 0..Self::FIELDS {
            let Field {
                first_bit,
                bits,
                start,
            } = Self::field(index);
            // Eight entries stay in registers, and the rest follow from them.
            let (mut low, mut high) = ([all; 8], [all; 16]);
            for (subsets, first_bit) in [
                (&mut low[..], first_bit),
                (&mut high[..1 << (bits - 3)], first_bit + 3),
            ] {
                for subset in 1..subsets.len() {
                    let lowest = hold[first_bit + subset.trailing_zeros() as usize];
                    subsets[subset] = without(subsets[subset & (subset - 1)], lowest);
                }
            }
            let table = tables[start..][..1 << bits].as_chunks_mut::<8>().0;
            for (entries, &high) in table.iter_mut().zip(&high) {
                for (entry, &low) in entries.iter_mut().zip(&low) {
                    *entry = without(low, without(all, high));
                }
            }
        }
    }

    /// Where each field starts. Read from registers, these let a shift leave its operand alone.
    #[inline(always)]
    pub(super) fn shifts() -> Shifts {
        black_box(from_fn(|index| Self::field(index).first_bit as u32))
    }

    /// A bit for each key of `block` that shares no diagonal with `query`.
    #[inline(always)]
    pub(super) fn disjoint_from<const WORDS: usize>(
        &self,
        block: usize,
        query: u64,
        shifts: &Shifts,
    ) -> [u64; WORDS] {
        let (words, mut disjoint) = (query * WORDS as u64, [!0; WORDS]);
        for (index, &shift) in shifts.iter().enumerate().take(Self::FIELDS) {
            let Field { bits, start, .. } = Self::field(index);
            let field = if index == 0 { words } else { words >> shift };
            let table = &self.0.as_flattened()[WORDS * (block * ENTRIES + start)..];
            let entry = &table[field as usize & (WORDS * ((1 << bits) - 1))..];
            disjoint = from_fn(|word| disjoint[word] & entry[word]);
        }
        disjoint
    }
}
