//! Knows the formats that are not read, so that a refusal can name them.

use searchbench_tables::{Fault, has_byte_order_mark};

use super::head::Head;

/// How files begin that are not read, in lower case.
const OTHERS: [(&str, &str); 16] = [
    (">>graph6<<", "graph6"),
    (">>sparse6<<", "sparse6"),
    (">>digraph6<<", "digraph6"),
    ("<?xml", "XML, such as GraphML"),
    ("<graphml", "GraphML"),
    ("<!doctype", "a web page"),
    ("<html", "a web page"),
    ("creator \"", "GML"),
    ("graph [", "GML"),
    ("graph {", "DOT"),
    ("digraph ", "DOT"),
    ("strict graph", "DOT"),
    ("*vertices", "Pajek"),
    ("*network", "Pajek"),
    ("{", "JSON"),
    ("version https://git-lfs", "a Git LFS pointer"),
];

const ARCHIVES: [&[u8]; 5] = [
    b"PK\x03\x04",
    b"BZh9",
    b"\xFD7zXZ",
    b"\x28\xB5\x2F\xFD",
    b"7z\xBC",
];

/// Refuses a file whose `start` is not text.
pub(super) fn check_is_text(start: &[u8]) -> Result<(), Fault> {
    let is_tar = start.get(257..262) == Some(b"ustar");
    if is_tar || ARCHIVES.iter().any(|magic| start.starts_with(magic)) {
        let cause = "the file is a workbook, an archive, or compressed other than by gzip; \
                         unpack it, or save it as CSV";
        return Err(Fault::Line(1, cause.into()));
    }
    if start.iter().take(4).any(|&byte| byte == 0) && !has_byte_order_mark(start) {
        let cause =
            "the file is binary and may be cut off, or it is UTF-16 without its byte order mark";
        return Err(Fault::Line(1, cause.into()));
    }
    Ok(())
}

/// The name of the file's format if that is not read, with the index of the line that shows it.
pub(super) fn name(head: &Head) -> Option<(usize, &'static str)> {
    let (index, _) = head.rows().next()?;
    let first = head.lines[index].trim();
    let lower = first.to_lowercase();
    let named = OTHERS.iter().find(|(start, _)| lower.starts_with(start));
    let is_six_bits = |text: &str| text.bytes().all(|byte| (63..=126).contains(&byte));
    let is_packed = |line: &String| is_six_bits(line.trim().trim_start_matches([':', '&']));
    let name = match named {
        Some((_, name)) => name,
        None if lower == "graph" && head.lines.get(index + 1)?.trim() == "[" => "GML",
        None if lower.starts_with("graph ") && lower.ends_with('{') => "DOT",
        None if first.len() > 1 && head.lines.iter().all(is_packed) => "graph6 or sparse6",
        None if is_lad(head) => "LAD",
        None => return None,
    };
    Some((index, name))
}

/// LAD has the number of vertices, and then for each its degree and its neighbours.
fn is_lad(head: &Head) -> bool {
    let rows: Option<Vec<_>> = head.rows().map(|(_, words)| words.numbers()).collect();
    let is_list = |row: &Vec<u64>| row[0] == row.len() as u64 - 1;
    // An edge list of a star round vertex 1 has the same shape.
    let is_edge = |row: &Vec<u64>| row.len() == 2;
    matches!(rows.as_deref(), Some([size, lists @ ..])
        if size.len() == 1 && lists.iter().all(is_list) && !lists.iter().all(is_edge))
}
