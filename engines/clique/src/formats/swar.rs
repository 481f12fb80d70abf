//! Looks at eight bytes at once in a word ("SIMD within a register"). A loop over single bytes would end
//! at a time that the CPU cannot predict.

/// A one in each byte.
const ONES: u64 = u64::MAX / 255;

/// The first eight bytes with the first one lowest, and zeros for those that are missing.
#[inline(always)]
pub(super) fn first_eight(bytes: &[u8]) -> u64 {
    let four = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    if let Some(&eight) = bytes.first_chunk() {
        u64::from_le_bytes(eight)
    } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        four(first) | four(last) << (8 * (bytes.len() - 4))
    } else {
        let byte = |place: usize| {
            bytes
                .get(place)
                .map_or(0, |&it| u64::from(it) << (8 * place))
        };
        byte(0) | byte(bytes.len() / 2) | byte(bytes.len().saturating_sub(1))
    }
}

/// The high bit of each byte of `word` that is from `least` to `most`, which are ASCII.
#[inline(always)]
fn between(word: u64, least: u8, most: u8) -> u64 {
    let from = |least: u8| (word & (127 * ONES)) + u64::from(128 - least) * ONES;
    from(least) & !from(most + 1) & !word & (128 * ONES)
}

/// How many bytes from the lowest have their high bits set.
#[inline(always)]
fn run(bits: u64) -> usize {
    (!bits & (128 * ONES)).trailing_zeros() as usize / 8
}

/// How many bytes at the start are those that most names are made of: `-` to `z` in ASCII, but for `;`.
#[inline(always)]
pub(super) fn common_run(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let word = first_eight(&bytes[length..]);
        match run(between(word, b'-', b':') | between(word, b'<', b'z')) {
            8 => length += 8,
            rest => return length + rest,
        }
    }
}

/// How many digits `bytes` begin with, and their value, which is right for up to 19 of them.
#[inline(always)]
pub(super) fn digits(bytes: &[u8]) -> (usize, u64) {
    let word = first_eight(bytes);
    let mut count = run(between(word, b'0', b'9'));
    // The digits move to the high end. Then neighbours are joined into pairs, fours and the whole.
    let mut value = (word & (15 * ONES)).unbounded_shl(64 - 8 * count as u32);
    value = (value.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    value = (value.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    value = value.wrapping_mul(10_000 << 32 | 1) >> 32;
    while count >= 8
        && let Some(digit @ b'0'..=b'9') = bytes.get(count)
    {
        value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        count += 1;
    }
    (count, value)
}

#[cfg(test)]
mod tests {
    use super::digits;

    #[test]
    fn a_number_of_any_length_ends_at_any_other_byte() {
        for length in 0..=19 {
            let number = &"9081726354998877665"[..length];
            let expected = (length, number.parse().unwrap_or(0));
            assert_eq!(digits(number.as_bytes()), expected);
            for byte in (0..=255).filter(|byte: &u8| !byte.is_ascii_digit()) {
                assert_eq!(
                    digits(&[number.as_bytes(), &[byte, b'7']].concat()),
                    expected
                );
            }
        }
    }
}
