//! The suites that are embedded in the binary.

/// Names and texts. A text's first line is a comment that says what the suite is for.
const SUITES: &[(&str, &str)] = &[
    ("quick", include_str!("../../suites/quick.toml")),
    ("full", include_str!("../../suites/full.toml")),
    ("scaling", include_str!("../../suites/scaling.toml")),
    ("ablation", include_str!("../../suites/ablation.toml")),
    ("targets", include_str!("../../suites/targets.toml")),
];

pub(super) fn text(name: &str) -> Option<&'static str> {
    let suite = SUITES.iter().find(|(own, _)| *own == name);
    suite.map(|&(_, text)| text)
}

pub(super) fn names() -> Vec<&'static str> {
    SUITES.iter().map(|&(name, _)| name).collect()
}

/// Each built-in suite's name and purpose.
pub(crate) fn builtin_suites() -> impl Iterator<Item = (&'static str, &'static str)> {
    SUITES.iter().map(|&(name, text)| {
        let first_line = text.lines().next().unwrap_or_default();
        (name, first_line.trim_start_matches(['#', ' ']))
    })
}
