//! Refuses lists that only look like edges.

use searchbench_tables::{Fault, quoted};

use super::cells::{Row, whole_number};

/// An edge has two vertices, and perhaps a weight and a time.
const MOST_COLUMNS: usize = 4;

/// Refuses rows that would lose vertices if they were read as edges: those of a matrix or an
/// adjacency list, and those with words after the two `columns` if such words `may_be_names`.
pub(super) fn check(rows: &[Row], columns: [usize; 2], may_be_names: bool) -> Result<(), Fault> {
    const ADVICE: &str = "if its first two columns are edges, say `format = \"edges\"`";
    let is_bit = |cell: &String| whole_number(cell).is_some_and(|value| value <= 1);
    let is_matrix_row = |row: &Row| row.1.len() > 2 && row.1.iter().all(is_bit);
    if rows.len() > 1 && rows.iter().all(is_matrix_row) {
        let cause = format!(
            "this is an adjacency matrix, which is not read; write a line for each edge, or {ADVICE}"
        );
        return Err(Fault::Line(rows[0].0, cause));
    }
    let widths = || {
        rows.iter()
            .map(|row| row.1.len())
            .filter(|&width| width > 1)
    };
    let narrowest = widths().min().unwrap_or(2);
    for (number, cells) in rows {
        let extra = cells.get(columns[1] + 1..).unwrap_or_default();
        let is_text =
            |cell: &String| cell.starts_with(char::is_alphabetic) && cell.parse::<f64>().is_err();
        let is_doubtful = extra.iter().any(is_text) && may_be_names;
        let is_wide = extra.len() + 2 > MOST_COLUMNS || cells.len() > narrowest + 1;
        if is_wide || is_doubtful || cells[0].ends_with(':') {
            let line = quoted(&cells.join(" "));
            let cause = format!(
                "{line} is no edge, and the file is neither whole METIS nor DIMACS; adjacency lists \
                 and matrices are not read, but {ADVICE}"
            );
            return Err(Fault::Line(*number, cause));
        }
    }
    Ok(())
}
