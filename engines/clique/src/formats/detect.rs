//! Tells a file's format from its first lines.

use searchbench_tables::Fault;

use super::dimacs::text::KINDS;
use super::format::Format;
use super::head::Head;
use super::{edges, foreign, metis};

const READABLE: &str = "give an edge list, or a DIMACS, PACE, Matrix Market or METIS file";

/// The format that the content shows. Where that leaves two readings, the file's name may have
/// `suggested` one.
pub(super) fn format(head: &Head, suggested: Option<Format>) -> Result<Format, Fault> {
    let is_banner = |line: &String| line.to_lowercase().contains("%matrixmarket");
    if head.lines.iter().take(8).any(is_banner) {
        return Ok(Format::Mtx);
    }
    if has_p_line(head) {
        return Ok(Format::Dimacs);
    }
    if head.is_whole && head.rows().next().is_none() {
        return Err(Fault::Line(
            1,
            format!("there is no graph in the file; {READABLE}"),
        ));
    }
    if let Some((index, other)) = foreign::name(head) {
        let cause = format!("this is {other}, which is not read; {READABLE}");
        return Err(Fault::Line(index as u64 + 1, cause));
    }
    let as_edges = edges::Layout::new(head, false);
    let is_numeric = as_edges.as_ref().is_ok_and(|layout| layout.is_numeric);
    if !is_numeric && (suggested == Some(Format::Dimacs) || has_only_dimacs_lines(head)) {
        return Ok(Format::Dimacs);
    }
    // METIS and an edge list under its counts both begin with `N M`.
    let is_counted = as_edges
        .as_ref()
        .is_ok_and(|layout| layout.counts_fit(head));
    let is_uniform = as_edges.as_ref().is_ok_and(|layout| layout.is_uniform);
    match (metis::fit(head), suggested) {
        (metis::Fit::Not, Some(Format::Metis)) if !is_counted && metis::may_be(head) => {
            Ok(Format::Metis)
        }
        (metis::Fit::Not, _) => Ok(Format::Edges),
        (metis::Fit::Well, Some(Format::Metis)) => Ok(Format::Metis),
        _ if !is_uniform => Ok(Format::Metis),
        (metis::Fit::Partly, Some(Format::Metis)) if !is_counted => Ok(Format::Metis),
        (metis::Fit::Partly, _) | (_, Some(Format::Edges)) => Ok(Format::Edges),
        (metis::Fit::Well, _) => Err(Fault::File(
            "it could be METIS or an edge list; choose with `format = \"metis\"` or `format = \"edges\"`".into(),
        )),
    }
}

/// Whether there is a `p` line of DIMACS. An edge of a vertex that is named `p` is none.
fn has_p_line(head: &Head) -> bool {
    head.rows()
        .any(|(_, words)| match &Vec::from_iter(words)[..] {
            [p, ..] if !p.is_one_of(&["p"]) => false,
            [_, kind, ..] if kind.is_one_of(&KINDS[..3]) => true,
            [_, kind, n, _, ..] => {
                kind.bytes.len() > 1
                    && kind.value.is_none()
                    && n.value.is_some()
                    && has_only_comments_above(head)
                    || kind.is_one_of(&KINDS)
            }
            _ => false,
        })
}

fn has_only_comments_above(head: &Head) -> bool {
    let mut first_words = head.rows().filter_map(|(_, mut words)| words.next());
    first_words
        .find(|word| !word.is_one_of(&["c"]))
        .is_some_and(|word| word.is_one_of(&["p"]))
}

/// Whether all lines could be DIMACS, as they are in a file whose `p` line is missing or far down.
fn has_only_dimacs_lines(head: &Head) -> bool {
    head.rows()
        .all(|(_, words)| match &Vec::from_iter(words)[..] {
            [kind, rest @ ..] if kind.is_one_of(&["c"]) => {
                rest.len() != 1 || !head.is_whole || has_only_comments_above(head)
            }
            [kind, u, v, ..] if kind.is_one_of(&["e", "p", "n"]) => u.value.and(v.value).is_some(),
            _ => false,
        })
}
