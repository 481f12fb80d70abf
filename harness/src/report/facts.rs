//! What is known of the machine and the build behind a run.

use crate::record::RunInfo;
use crate::summary::Run;

impl Run {
    /// A sentence if the `other` run came from another machine, and one if from another build.
    pub(super) fn differences(&self, other: &Self) -> Vec<String> {
        let differing = |facts: fn(&RunInfo) -> Vec<(&str, String)>| {
            let pairs = facts(&self.summary.run)
                .into_iter()
                .zip(facts(&other.summary.run));
            let changes =
                pairs
                    .filter(|(own, other)| own != other)
                    .map(|((name, own), (_, other))| {
                        let [own, other] = [own, other].map(|fact| {
                            if fact.is_empty() {
                                "unknown".to_owned()
                            } else {
                                fact
                            }
                        });
                        format!("{name}: {own} against {other}")
                    });
            Some(changes.collect::<Vec<_>>().join("; ")).filter(|changes| !changes.is_empty())
        };
        let both = format!("{} and {}", self.label, other.label);
        let machines = differing(machine_facts).map(|changes| {
            format!("The runs {both} came from different machines ({changes}), so their times say little about the code. Node counts still compare.")
        });
        let builds = differing(build_facts)
            .map(|changes| format!("The runs {both} came from different builds ({changes})."));
        machines.into_iter().chain(builds).collect()
    }
}

/// What is known of a run's machine, by name. What is unknown is empty.
pub(super) fn machine_facts(run: &RunInfo) -> Vec<(&str, String)> {
    let machine = &run.machine;
    let count = |count: usize| {
        if count == 0 {
            String::new()
        } else {
            count.to_string()
        }
    };
    vec![
        ("CPU", machine.cpu.clone()),
        ("Architecture", machine.arch.clone()),
        ("Instruction set", machine.instruction_sets()),
        ("Physical cores", count(machine.physical_cores.unwrap_or(0))),
        ("Logical CPUs", count(machine.logical_cpus)),
        ("Usable CPUs", count(machine.usable_cpus)),
        ("System", machine.os.clone()),
    ]
}

/// What is known of a run's build, by name. What is unknown is empty.
pub(super) fn build_facts(run: &RunInfo) -> Vec<(&str, String)> {
    let build = &run.build;
    vec![
        (
            "Commit",
            run.commit.as_ref().map(|it| it.short()).unwrap_or_default(),
        ),
        ("Version", build.version.clone()),
        ("Revision", build.revision.clone().unwrap_or_default()),
        ("Profile", build.profile.clone()),
        ("Compiler", build.compiler.clone()),
        ("Target", build.target.clone()),
        ("Binary", build.fingerprint.clone()),
    ]
}
