//! The formats that are read, and the extensions that suggest them.

use serde::Deserialize;

/// The formats that an instance's `format` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    /// With PACE's, which differs only in its `p` line and in the missing `e`.
    #[serde(alias = "pace")]
    Dimacs,
    Edges,
    Mtx,
    Metis,
}

/// The extensions of graph files, each with the format that it stands for.
const EXTENSIONS: [(&str, Option<Format>); 17] = [
    ("clq", Some(Format::Dimacs)),
    ("col", Some(Format::Dimacs)),
    ("dimacs", Some(Format::Dimacs)),
    ("b", Some(Format::Dimacs)),
    ("gr", Some(Format::Dimacs)),
    ("edges", Some(Format::Edges)),
    ("edgelist", Some(Format::Edges)),
    ("el", Some(Format::Edges)),
    ("csv", Some(Format::Edges)),
    ("tsv", Some(Format::Edges)),
    ("mtx", Some(Format::Mtx)),
    ("graph", Some(Format::Metis)),
    ("metis", Some(Format::Metis)),
    ("g6", None),
    ("lad", None),
    ("txt", None),
    ("gz", None),
];

/// A file's name without the extensions of graph files, and the format that they suggest. So
/// `C125.9.clq.b` gives `C125.9`.
pub(crate) fn split_name(mut name: &str) -> (&str, Option<Format>) {
    let mut suggested = None;
    while let Some((stem, extension)) = name.rsplit_once('.').filter(|it| !it.0.is_empty())
        && let Some((_, format)) =
            (EXTENSIONS.iter()).find(|it| it.0.eq_ignore_ascii_case(extension))
    {
        (name, suggested) = (stem, suggested.or(*format));
    }
    (name, suggested)
}
