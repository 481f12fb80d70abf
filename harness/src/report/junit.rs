//! A check's verdicts as JUnit XML.

use crate::escape::xml;
use crate::gate::{Gate, Judgement, Verdict, Verdicts};

impl Verdicts {
    pub(crate) fn to_junit(&self) -> String {
        let suite = xml(&self.suite);
        let counts = self.junit_counts(&self.judgements.iter().collect::<Vec<_>>());
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        text += &format!("<testsuites name=\"{suite}\" {counts}>\n");
        for (gate, judgements) in self.by_gate() {
            let name = format!("{suite}.{}", gate.name());
            let counts = self.junit_counts(&judgements);
            text += &format!("  <testsuite name=\"{name}\" {counts}>\n");
            text.extend(
                judgements
                    .iter()
                    .map(|judgement| self.junit_case(&name, judgement)),
            );
            text += "  </testsuite>\n";
        }
        text + "</testsuites>\n"
    }

    fn junit_case(&self, class: &str, judgement: &Judgement) -> String {
        let [case, figure, limit] =
            [&judgement.subject, &judgement.figure, &judgement.limit].map(|it| xml(it));
        let memory = judgement
            .memory
            .as_ref()
            .map(|it| format!("; memory: {}", xml(it)));
        let (verdict, memory) = (judgement.verdict, memory.unwrap_or_default());
        // CI systems follow a test by its name, and one case can have several targets.
        let name = match judgement.gate {
            Gate::Targets => format!("{case}: {limit}"),
            _ => case,
        };
        let message = format!("{verdict}: {figure}{memory}; limit: {limit}");
        let body = match self.junit_element(judgement) {
            Some(element) => format!("<{element} message=\"{message}\"/>"),
            None => format!("<system-out>{message}</system-out>"),
        };
        format!("    <testcase classname=\"{class}\" name=\"{name}\">{body}</testcase>\n")
    }

    fn junit_element(&self, judgement: &Judgement) -> Option<&'static str> {
        match judgement.verdict {
            Verdict::Pass => None,
            Verdict::Fail => Some("failure"),
            Verdict::Inconclusive if self.inconclusive_fails => Some("failure"),
            _ => Some("skipped"),
        }
    }

    fn junit_counts(&self, judgements: &[&Judgement]) -> String {
        let [failures, skipped] = ["failure", "skipped"].map(|element| {
            let elements = judgements
                .iter()
                .map(|judgement| self.junit_element(judgement));
            elements.filter(|&own| own == Some(element)).count()
        });
        let tests = judgements.len();
        format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#)
    }
}
