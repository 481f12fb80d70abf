//! A suite that is embedded in the binary.

/// A suite that the command line knows by name.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinSuite {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
    pub(crate) baseline: Option<&'static str>,
}

impl BuiltinSuite {
    /// `text` is TOML, and its first line is a comment that says what the suite is for.
    pub const fn new(name: &'static str, text: &'static str) -> Self {
        Self {
            name,
            text,
            baseline: None,
        }
    }

    /// Adds the JSON of the node counts that `check` holds the suite to.
    pub const fn with_baseline(mut self, baseline: &'static str) -> Self {
        self.baseline = Some(baseline);
        self
    }

    pub(crate) fn purpose(&self) -> &'static str {
        let first_line = self.text.lines().next().unwrap_or_default();
        first_line.trim_start_matches(['#', ' '])
    }
}
