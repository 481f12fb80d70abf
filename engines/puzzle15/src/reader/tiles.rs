//! The 16 tiles of one board, or why some words are not that.

use std::str::FromStr;

use searchbench_kit::BadInstance;
use searchbench_tables::visible;

use super::row::{Kind, Word, kinds, not_a_tile};
use crate::board::Board;

/// The tiles, if the words are 16 numbers with each tile once.
pub(super) fn permutation(words: &[Word]) -> Option<[u8; 16]> {
    let tile = |word: &Word| word.number().filter(|&it| it <= 16).map(|it| it as u8 % 16);
    let tiles: [u8; 16] = words
        .iter()
        .map(tile)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()?;
    (tiles.iter().fold(0_u16, |seen, tile| seen | 1 << tile) == u16::MAX).then_some(tiles)
}

/// Why the words are no board.
pub(super) fn fault(words: &[Word]) -> String {
    let spelled = |word: &Word| {
        word.number()
            .map(|it| it.to_string())
            .or(word.text().map(str::to_owned))
    };
    // Where there are numbers enough, the words before them are a label.
    let has_enough = words.iter().filter_map(Word::number).count() >= 16;
    let words = words
        .iter()
        .skip_while(|word| has_enough && word.number().is_none());
    let words = Vec::from_iter(words.filter_map(spelled));
    match tiles(&words.join(" ")).and_then(Board::new) {
        Err(_) if words.len() > 16 && has_enough => {
            format!(
                "no 16 of its {} numbers in a row have each tile once, or more than one board does",
                words.len()
            )
        }
        Err(cause) => cause.to_string(),
        Ok(_) => "an empty cell or a bracket parts its tiles".to_owned(),
    }
}

/// Names the puzzle, if one of at least `least` squares, but not 16, is at the start of the `numbers`
/// or just behind a size or an index.
pub(super) fn other_size(numbers: impl Iterator<Item = u32>, least: usize) -> Option<String> {
    let numbers = Vec::from_iter(numbers.take(102));
    let is_whole = |tiles: &[u32]| {
        let squares = tiles.len() as u32;
        let bit = |seen: u128, &tile: &u32| (tile <= squares).then(|| seen | 1 << (tile % squares));
        tiles.iter().try_fold(0, bit) == Some((1 << squares) - 1)
    };
    let sizes = (3..=10).rev().map(|side| (side, side * side));
    let mut sizes = sizes.filter(|&(_, squares)| squares >= least && squares != 16);
    let (side, squares) =
        sizes.find(|&(_, squares)| numbers.windows(squares).take(3).any(is_whole))?;
    // The first 9 squares of a 15-puzzle may hold its 9 lowest tiles.
    (side > 3 || numbers.iter().take(16).skip(3).all(|&tile| tile <= 9)).then(|| {
        format!(
            "this is the {}-puzzle, of size {side} by {side}, and only the 15-puzzle is solved",
            squares - 1
        )
    })
}

/// Exactly 16 tiles, with `0`, `16` or `_` for the blank.
pub(crate) fn tiles(text: &str) -> Result<[u8; 16], BadInstance> {
    let numbers = kinds(text).map(|kind| match kind {
        Kind::Number(number) => Ok(number),
        Kind::Text(word) => Err(not_a_tile(&word)),
        Kind::Border => unreachable!("only rows have borders"),
    });
    let numbers: Vec<u32> = numbers
        .collect::<Result<_, _>>()
        .map_err(BadInstance::new)?;
    let cause = match (
        <[u32; 16]>::try_from(&numbers[..]),
        numbers.iter().find(|&&it| it > 16),
    ) {
        (Ok(tiles), None) => return Ok(tiles.map(|tile| tile as u8 % 16)),
        (Ok(_), Some(number)) => not_a_tile(&number.to_string()),
        _ => other_size(numbers.iter().copied(), 4).unwrap_or_else(|| {
            let noun = if numbers.len() == 1 {
                "square"
            } else {
                "squares"
            };
            format!(
                "the board has {} {noun}, not 16; write the tiles 1 to 15, and 0 for the blank",
                numbers.len()
            )
        }),
    };
    Err(BadInstance::new(cause))
}

/// Reads one board, with spaces, commas or line ends between its tiles, and `0`, `16` or `_` for
/// the blank.
impl FromStr for Board {
    type Err = BadInstance;

    fn from_str(text: &str) -> Result<Self, BadInstance> {
        Self::new(tiles(&visible(text))?)
    }
}
