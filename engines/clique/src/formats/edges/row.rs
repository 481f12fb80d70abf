//! The general way to read a row of an edge list. It copies each cell, and so is slow.

use searchbench_tables::{Splitter, quoted, visible};

use super::cells::{cells, is_hashtag, is_marked, whole_number};
use super::layout::Layout;

/// The names of a row's two vertices and whether it has a weight, or `None` if it is no edge.
pub(super) fn edge(
    row: &str,
    layout: &Layout,
    splitter: &mut Splitter,
) -> Result<Option<([String; 2], bool)>, String> {
    let text = visible(row);
    let mut row = cells(splitter, &text, layout.delimiter);
    if row.len() == 1 && layout.is_numeric {
        row = cells(splitter, &text, None);
    }
    let ends = (layout.columns).map(|place| row.get(place).map_or("", String::as_str));
    let is_rule = |cell: &String| cell.chars().all(|letter| "-:".contains(letter));
    let is_total = ends[1].is_empty() && ends[0].eq_ignore_ascii_case("total");
    if row.iter().all(is_rule)
        || row == layout.header
        || is_total
        || is_comment(&text, &row, layout)
    {
        return Ok(None);
    }
    if ends.contains(&"") {
        let text = quoted(&text);
        return Err(format!(
            "the edge {text} lacks a vertex; the file may be cut off"
        ));
    }
    let is_half = |name: &&str| name.matches('(').count() != name.matches(')').count();
    if let Some(name) = ends
        .into_iter()
        .find(is_half)
        .filter(|_| !text.contains('"'))
    {
        let name = quoted(name);
        return Err(format!(
            "{name} is half a name; put quotes round each vertex"
        ));
    }
    let name = |end: &str| whole_number(end).map_or_else(|| end.into(), |it| it.to_string());
    Ok(Some((ends.map(name), layout.has_weight_among(row.len()))))
}

/// A row that begins with `#` is still an edge if that begins a name or a spreadsheet's error. Among
/// numbers, DIMACS's `c` begins a comment too, unless it is a cell beside the two vertices.
fn is_comment(text: &str, cells: &[String], layout: &Layout) -> bool {
    let first = cells[0].as_str();
    let is_name = is_hashtag(first)
        && cells.len() == layout.width
        && (!layout.is_numeric || first == "#N/A" || first.ends_with(['!', '?']));
    is_marked(text) && !is_name || layout.is_numeric && first == "c" && !layout.has_numbers(cells)
}
