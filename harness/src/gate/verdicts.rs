//! A check's findings, written for a terminal, as Markdown and as JUnit XML.

use super::finding::{Finding, Gate, Verdict};
use crate::escape::{markdown, plain, xml};

/// A cell wider than this, such as an error message, does not widen its column.
const WIDEST_COLUMN: usize = 48;

/// Everything that one check found.
#[derive(Debug)]
pub(crate) struct Verdicts {
    pub(crate) suite: String,
    pub(crate) findings: Vec<Finding>,
    /// What the reader should know or try, a sentence each.
    pub(crate) notes: Vec<String>,
    pub(crate) inconclusive_fails: bool,
}

impl Verdicts {
    /// `Fail` if any finding is, else `Inconclusive` if any is, else `Pass`.
    pub(crate) fn overall(&self) -> Verdict {
        let gravest = self.findings.iter().map(|finding| finding.verdict).max();
        let gravest = gravest.filter(|verdict| verdict.is_judged());
        gravest.unwrap_or(Verdict::Pass)
    }

    pub(crate) fn to_text(&self) -> String {
        let mut text = String::new();
        for (gate, findings) in self.by_gate() {
            let rows = findings
                .iter()
                .map(|finding| cells(finding).map(|cell| plain(&cell)));
            let rows: Vec<_> = [HEADER.map(String::from)].into_iter().chain(rows).collect();
            let [first, second, third] = [0, 1, 2].map(|column| {
                let widths = rows.iter().map(|row| row[column].chars().count());
                widths
                    .filter(|&width| width <= WIDEST_COLUMN)
                    .max()
                    .unwrap_or(0)
            });
            text += &format!("{}\n", gate.title());
            for [case, figure, limit, verdict] in rows {
                text += &format!("  {case:first$}  {figure:second$}  {limit:third$}  {verdict}\n");
            }
            text += "\n";
        }
        for note in &self.notes {
            text += &format!("note: {}\n", plain(note));
        }
        text + &plain(&self.headline()) + "\n"
    }

    pub(crate) fn to_markdown(&self) -> String {
        let mut text = format!("## {}\n", markdown(&self.headline()));
        for note in &self.notes {
            text += &format!("\n{}\n", markdown(note));
        }
        for (gate, mut findings) in self.by_gate() {
            findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
            let header = HEADER.join(" | ");
            text += &format!(
                "\n### {}\n\n| {header} |\n|---|---|---|---|\n",
                gate.title()
            );
            for finding in findings {
                let [case, figure, limit, verdict] = cells(finding).map(|cell| markdown(&cell));
                let bold = if finding.verdict >= Verdict::Inconclusive {
                    "**"
                } else {
                    ""
                };
                text += &format!("| {case} | {figure} | {limit} | {bold}{verdict}{bold} |\n");
            }
        }
        text
    }

    pub(crate) fn to_junit(&self) -> String {
        let suite = xml(&self.suite);
        let counts = self.junit_counts(&self.findings.iter().collect::<Vec<_>>());
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        text += &format!("<testsuites name=\"{suite}\" {counts}>\n");
        for (gate, findings) in self.by_gate() {
            let name = format!("{suite}.{}", gate.name());
            let counts = self.junit_counts(&findings);
            text += &format!("  <testsuite name=\"{name}\" {counts}>\n");
            text.extend(
                findings
                    .iter()
                    .map(|finding| self.junit_case(&name, finding)),
            );
            text += "  </testsuite>\n";
        }
        text + "</testsuites>\n"
    }

    fn junit_case(&self, class: &str, finding: &Finding) -> String {
        let [case, figure, limit, verdict] = cells(finding).map(|cell| xml(&cell));
        // CI systems follow a test by its name, and one case can have several targets.
        let name = match finding.gate {
            Gate::Targets => format!("{case}: {limit}"),
            _ => case,
        };
        let message = format!("{verdict}: {figure}; limit: {limit}");
        let body = match self.junit_element(finding) {
            Some(element) => format!("<{element} message=\"{message}\"/>"),
            None => format!("<system-out>{message}</system-out>"),
        };
        format!("    <testcase classname=\"{class}\" name=\"{name}\">{body}</testcase>\n")
    }

    fn junit_element(&self, finding: &Finding) -> Option<&'static str> {
        match finding.verdict {
            Verdict::Pass => None,
            Verdict::Fail => Some("failure"),
            Verdict::Inconclusive if self.inconclusive_fails => Some("failure"),
            _ => Some("skipped"),
        }
    }

    fn junit_counts(&self, findings: &[&Finding]) -> String {
        let [failures, skipped] = ["failure", "skipped"].map(|element| {
            let elements = findings.iter().map(|finding| self.junit_element(finding));
            elements.filter(|&own| own == Some(element)).count()
        });
        let tests = findings.len();
        format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#)
    }

    fn by_gate(&self) -> impl Iterator<Item = (Gate, Vec<&Finding>)> {
        let of = |gate| {
            self.findings
                .iter()
                .filter(move |finding| finding.gate == gate)
        };
        let gates = Gate::ALL
            .into_iter()
            .map(move |gate| (gate, of(gate).collect::<Vec<_>>()));
        gates.filter(|(_, findings)| !findings.is_empty())
    }

    /// As in `Check of targets failed: 1 failed, 30 passed`.
    fn headline(&self) -> String {
        let words = [
            (Verdict::Fail, "failed"),
            (Verdict::Inconclusive, "inconclusive"),
            (Verdict::Pass, "passed"),
            (Verdict::Skipped, "skipped"),
            (Verdict::Added, "added"),
            (Verdict::Removed, "removed"),
        ];
        let counts = words.into_iter().filter_map(|(verdict, word)| {
            let count = self
                .findings
                .iter()
                .filter(|own| own.verdict == verdict)
                .count();
            (count > 0).then(|| format!("{count} {word}"))
        });
        let outcome = match self.overall() {
            Verdict::Fail => "failed",
            Verdict::Inconclusive => "was inconclusive",
            _ => "passed",
        };
        let counts = counts.collect::<Vec<_>>().join(", ");
        format!("Check of {} {outcome}: {counts}", self.suite)
    }
}

const HEADER: [&str; 4] = ["Case", "Figure", "Limit", "Verdict"];

fn cells(finding: &Finding) -> [String; 4] {
    [
        finding.subject.clone(),
        finding.figure.clone(),
        finding.limit.clone(),
        finding.verdict.to_string(),
    ]
}
