//! Cuts a file into rows, at the delimiter that most of its lines with tiles have.

use searchbench_tables::{DELIMITERS, Fault, Lines, Splitter, visible};

use super::row::{Kind, Row, count_tiles, is_packed_board};

pub(super) fn rows(bytes: &[u8]) -> Result<Vec<Row>, Fault> {
    let (mut lines, mut counts) = (Lines::with_limit(bytes, usize::MAX), [0_i64; 4]);
    while let Some(line) = lines.next_line()?.filter(|line| line.number < 1000) {
        let text = line.text();
        if count_tiles(&text) >= 4 || is_packed_board(&text) {
            for (count, mark) in counts.iter_mut().zip(DELIMITERS) {
                *count += if text.contains(mark) { 1 } else { -1 };
            }
        }
    }
    let delimiter =
        (DELIMITERS.into_iter().zip(counts)).find_map(|(mark, count)| (count > 0).then_some(mark));
    let (mut lines, mut splitter, mut rows) = (
        Lines::with_limit(bytes, usize::MAX),
        Splitter::default(),
        Vec::new(),
    );
    while let Some(line) = lines.next_row(&mut splitter, delimiter)? {
        let row = Row::new(
            line.number,
            &visible(&line.text()),
            delimiter,
            &mut splitter,
        );
        if !row.comment.is_empty() || row.words.iter().any(|word| word.kind != Kind::Border) {
            rows.push(row);
        }
    }
    // A file with a tile or two on each line is one long row.
    if rows.iter().all(|row| row.numbers().count() <= 2)
        && let Some(first) = rows.iter().position(|row| {
            row.words.iter().all(|word| word.text().is_none()) && row.count_tiles() > 0
        })
    {
        let words = rows.drain(first + 1..).flat_map(|row| row.words);
        let words = Vec::from_iter(words);
        rows[first].words.extend(words);
        rows[first].words.retain(|word| word.kind != Kind::Border);
    }
    Ok(rows)
}
