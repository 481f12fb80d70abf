//! Cuts the lines of an edge list into cells.

use searchbench_tables::{DELIMITERS, Splitter};

use crate::names;

/// A line's number, and its cells.
pub(super) type Row = (u64, Vec<String>);

/// Whether the line begins with a comment's mark.
pub(super) fn is_marked(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("```")
}

/// Whether the text could be a name that begins with `#`, as well as a comment.
pub(super) fn is_hashtag(text: &str) -> bool {
    (text.strip_prefix('#')).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// The number in a cell. Spreadsheets and statistics programs also write `7.0` and `1e+05`.
pub(super) fn whole_number(cell: &str) -> Option<u64> {
    names::number(cell).or_else(|| {
        let is_real = cell.contains(['+', '.']) && cell.starts_with(|it: char| it.is_ascii_digit());
        let real: f64 = cell.parse().ok().filter(|_| is_real)?;
        (real.fract() == 0.0 && real < 1e15).then_some(real as u64)
    })
}

/// The cells of a row, without the empty ones at its end.
pub(super) fn cells(splitter: &mut Splitter, row: &str, delimiter: Option<char>) -> Vec<String> {
    // People write edges as `(1, 2),` too.
    let bare = row.trim().trim_end_matches([',', ';']);
    let inner = bare
        .strip_prefix(['(', '['])
        .and_then(|it| it.strip_suffix([')', ']']));
    let row = inner.filter(|it| !it.contains(['(', '['])).unwrap_or(row);
    let row = row.split_once(" #").map_or(row, |(before, after)| {
        let is_comment = after.starts_with(' ') && !before.contains('"')
            || before.ends_with(|it: char| it.is_ascii_digit());
        if is_comment { before } else { row }
    });
    let mut cells = match delimiter {
        Some(delimiter) => splitter.cells(row, delimiter).to_vec(),
        None => {
            // networkx writes an edge's attributes as a dictionary.
            let (row, attributes) = row.split_at(row.find(" {").unwrap_or(row.len()));
            let mut words = match row.contains('"') {
                true => splitter.cells(&row.replace('\t', " "), ' ').to_vec(),
                false => row.split_whitespace().map(str::to_owned).collect(),
            };
            words.push(attributes.trim().to_owned());
            words.retain(|word| !matches!(&**word, "" | "-" | "--" | "->" | "<->"));
            words
        }
    };
    let last = cells.iter().rposition(|it| !matches!(&**it, "" | "{}"));
    cells.truncate(last.map_or(0, |last| last + 1));
    cells
}

/// The first of the delimiters that most lines have between two words. There is none if most lines
/// begin with two numbers and a space between them, as `1 2 0,5` does.
pub(super) fn delimiter(lines: &[(u64, &str)]) -> Option<char> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let most = |test: &dyn Fn(&str) -> bool| {
        let last = lines.iter().rev().take(200);
        2 * last.clone().filter(|(_, line)| test(line)).count() > last.count()
    };
    let parts = |line: &str, mark: char| {
        let line = line.split(" {").next().unwrap_or_default();
        line.trim_matches([mark, ' ']).contains(mark)
    };
    let is_spaced = |line: &str| {
        let mut words = line.split(' ').filter(|word| !word.is_empty());
        words.next().is_some_and(is_number) && words.next().is_some_and(is_number)
    };
    let found = DELIMITERS
        .into_iter()
        .find(|&mark| most(&|line| parts(line, mark)));
    found.filter(|_| !most(&is_spaced))
}
