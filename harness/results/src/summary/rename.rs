//! Other names for engines, for a report to show.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};
use searchbench_kit::unknown_word;

use super::{Benchmark, Summary};
use crate::names::split_at_parameters;
use crate::record::Limit;

/// Old names with their new ones.
#[derive(Debug, Default)]
pub struct Renames(Vec<(String, String)>);

impl Renames {
    /// Reads lists such as `naive=alpha-beta,solver:parity=off=no parity`. An engine's own name may
    /// hold commas and equals signs, so only the `runs` can tell where it ends.
    pub fn parse<'a>(lists: &[String], runs: impl Iterator<Item = &'a Summary>) -> Result<Self> {
        let engines = runs.flat_map(|run| run.fields.iter().flatten());
        let known: BTreeSet<&str> = engines
            .flat_map(|it| [it.as_str(), split_at_parameters(it).0])
            .collect();
        let mut renames = Vec::new();
        for list in lists {
            let mut rest = list.trim();
            while !rest.is_empty() {
                let signs = rest.rmatch_indices('=');
                let mut ways = signs.map(|(at, _)| (rest[..at].trim(), &rest[at + 1..]));
                let Some((old, after)) = ways.find(|(old, _)| known.contains(old)) else {
                    match rest.split_once('=') {
                        Some((old, _)) => {
                            bail!(unknown_word("engine", old.trim(), &Vec::from_iter(known)))
                        }
                        None => bail!(
                            "--rename needs OLD=NEW, as in naive=alpha-beta, and not `{rest}`"
                        ),
                    }
                };
                // The new name ends at the first comma that another OLD=NEW follows.
                let mut items = after.split(',');
                let first = items.next().unwrap_or_default().len();
                let further = items.take_while(|item| !item.contains('='));
                let end = further.fold(first, |end, item| end + 1 + item.len());
                let new = after[..end].trim().trim_end_matches(',');
                ensure!(!new.is_empty(), "--rename gives `{old}` no new name");
                renames.push((old.to_owned(), new.to_owned()));
                rest = after[end..].trim_start_matches(',').trim();
            }
        }
        Ok(Self(renames))
    }

    /// A name without parameters also renames the engine's variants.
    pub fn of(&self, name: &str) -> String {
        let new = |old: &str| Some(self.0.iter().rfind(|it| it.0 == old)?.1.as_str());
        let (plain, parameters) = split_at_parameters(name);
        match new(name) {
            Some(new) => new.to_owned(),
            None => format!("{}{parameters}", new(plain).unwrap_or(plain)),
        }
    }

    fn apply<'a>(&self, names: impl IntoIterator<Item = &'a mut String>) {
        for name in names {
            *name = self.of(name);
        }
    }
}

impl Summary {
    /// Fails if two engines of a benchmark would get one name.
    pub fn rename(&mut self, renames: &Renames) -> Result<()> {
        renames.apply(self.fields.iter_mut().flatten());
        for target in &mut self.run.suite.targets {
            renames.apply(&mut target.engine);
            if let Limit::FasterThan { engine, .. } = &mut target.limit {
                renames.apply([engine]);
            }
        }
        (self.benchmarks.iter_mut()).try_for_each(|it| it.rename(renames))
    }
}

impl Benchmark {
    fn rename(&mut self, renames: &Renames) -> Result<()> {
        let old: HashSet<String> = self.info.engines.iter().map(|it| it.name.clone()).collect();
        let mut taken = HashSet::new();
        for (place, engine) in self.info.engines.iter_mut().enumerate() {
            // A variant's new name may no longer tell which engine it is a variant of.
            let (plain, parameters) = split_at_parameters(&engine.name);
            (self.spelled_out).insert(place, renames.of(plain) + parameters);
            if !parameters.is_empty() && old.contains(plain) {
                engine.builds_on = Some(plain.to_owned());
            }
            renames.apply(engine.builds_on.iter_mut().chain([&mut engine.name]));
            ensure!(
                taken.insert(engine.name.clone()),
                "--rename would give two engines of {} the name `{}`",
                self.info.name,
                engine.name
            );
        }
        renames.apply([&mut self.info.relative_to]);
        for case in &mut self.cases {
            case.engine = renames.of(&case.engine).into();
        }
        renames.apply(self.simulations.values_mut().map(|row| &mut row.engine));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::summary::fixture::{steady, summary};

    fn renamed(list: &str) -> Result<Vec<String>> {
        let mut summary = summary(&["a", "a:x=1,y=2", "b"].map(|name| steady("8", name, 1, 1.0)));
        summary.rename(&Renames::parse(&[list.to_owned()], [&summary].into_iter())?)?;
        let mut names: Vec<String> = summary
            .cases()
            .map(|case| case.engine.to_string())
            .collect();
        names.sort();
        Ok(names)
    }

    #[test]
    fn names_on_both_sides_may_hold_commas() {
        assert_eq!(renamed("a=b, b = a").unwrap(), ["a", "b", "b:x=1,y=2"]);
        assert_eq!(
            renamed("a:x=1,y=2=ours, tuned,b=c").unwrap(),
            ["a", "c", "ours, tuned"]
        );
    }

    #[test]
    fn a_renamed_variant_keeps_its_place_in_the_sweep() {
        let names = ["a:x=1", "a:x=2", "a:x=3"];
        let mut summary = summary(&names.map(|name| steady("8", name, 1, 1.0)));
        let renames = Renames::parse(&["a:x=2=ours,a=b".into()], [&summary].into_iter());
        summary.rename(&renames.unwrap()).unwrap();
        let sweep = &summary.benchmarks[0].sweeps()[0];
        assert_eq!(sweep.name, "b");
        assert_eq!(sweep.parameters[0].values, ["1", "2", "3"]);
    }

    #[test]
    fn mistakes_are_named() {
        for (list, words) in [
            ("a=b", "two engines"),
            ("a=c,z=d", "`z`"),
            ("a", "OLD=NEW"),
            ("a=", "no new name"),
        ] {
            let error = renamed(list).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
