//! Finds the header that names the two columns of an edge list.

use searchbench_tables::column_name;

use super::cells::{Row, is_hashtag};
use crate::formats::head::Head;
use crate::graph::Graph;

/// The usual headers of an edge's two columns. Others that differ only in a last `1` and `2`, or
/// `_a` and `_b`, count too.
const COLUMN_WORDS: [(&str, &str); 8] = [
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("from", "to"),
    ("start", "end"),
    ("head", "tail"),
];

/// Which of the first rows is the header, and the places of the two vertices in it. A row whose words
/// come again as vertices is an edge, and so is one that stands under other edges.
pub(super) fn find(rows: &[Row], delimiter: Option<char>) -> Option<(usize, [usize; 2])> {
    let is_unique = |name: &String| {
        rows.iter()
            .flat_map(|row| &row.1)
            .filter(|it| *it == name)
            .count()
            == 1
    };
    rows.iter()
        .take(20)
        .enumerate()
        .find_map(|(index, (_, cells))| {
            let columns = named_columns(cells)?;
            let is_repeated = rows[index + 1..].iter().any(|row| row.1 == *cells);
            let is_header = is_repeated
                || columns.iter().all(|&place| is_unique(&cells[place]))
                || cells[0].is_empty();
            let is_top = rows[..index].iter().all(|row| {
                row.1.len() != cells.len() || cells.len() == 2 && delimiter.is_none() && index < 3
            });
            (is_header && is_top).then_some((index, columns))
        })
}

/// The places of the two vertices, if these cells are a header that names them.
fn named_columns(cells: &[String]) -> Option<[usize; 2]> {
    let names = Vec::from_iter(
        cells
            .iter()
            .map(|cell| column_name(cell.trim_start_matches('%'))),
    );
    let partner = |name: &str| {
        let by_word = COLUMN_WORDS.iter().filter_map(|(first, second)| {
            let rest = name.strip_prefix(first)?;
            let is_word = rest.is_empty()
                || rest.starts_with('_')
                || rest.starts_with("node")
                || rest == "id";
            is_word.then(|| format!("{second}{rest}"))
        });
        let mut partners = Vec::from_iter(by_word);
        // Vertices may be named `node1` and `node2`, but then the names come again.
        for (first, second) in [("1", "2"), ("_a", "_b")] {
            partners.extend(
                name.strip_suffix(first)
                    .filter(|stem| stem.len() > 1 && stem.contains(char::is_alphabetic))
                    .map(|stem| format!("{stem}{second}")),
            );
        }
        names.iter().position(|other| partners.contains(other))
    };
    let by_name =
        (names.iter().enumerate()).find_map(|(place, name)| Some([place, partner(name)?]));
    // pandas writes its index under an empty header.
    by_name.or(
        (names.len() > 2 && names[0].is_empty() && !cells[0].starts_with('#')).then_some([1, 2]),
    )
}

/// For a list of these `names` without a header, a remark if its edges may not begin at `first_line`.
pub(super) fn remark(
    graph: &Graph,
    names: &[Box<str>],
    head: &Head,
    first_line: u64,
) -> Option<String> {
    let mut above = (1..first_line).zip(&head.lines);
    if let Some((line, _)) = above.find(|(_, text)| is_hashtag(text.trim_start_matches('"')))
        && names.iter().any(|name| is_hashtag(name))
    {
        return Some(format!(
            "line {line} is read as a comment; if it is an edge, put the header `source` and `target` above it"
        ));
    }
    let is_alone = |vertex| graph.degree(vertex) == 1;
    (names.len() > 2 && graph.are_adjacent(0, 1) && is_alone(0) && is_alone(1)).then(|| {
        format!("line {first_line} is read as an edge; if it is a header, name its columns `source` and `target`")
    })
}
