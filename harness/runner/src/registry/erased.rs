//! The one adapter that hides a problem's types, so that the runner never names one.
//!
//! Each user's crate compiles it again after every edit, so it does nothing but pass calls on.

use std::any::Any;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use searchbench_kit::{
    BadInstance, Case, Description, Files, Goal, Ladder, Problem, Refusal, Spec, Value,
};
use serde::Deserialize;
use serde_json::Value as Json;

use super::trial::{self, Trial};

/// An instance, which only the problem that made it can use.
pub(super) type AnyInstance = Arc<dyn Any + Send + Sync>;

/// A [`Case`] of any problem.
pub(super) struct AnyCase {
    pub label: String,
    pub size: Option<u64>,
    pub known: Option<Value>,
    pub instance: AnyInstance,
}

/// What a [`Problem`] states about itself.
pub(super) struct Facts {
    pub name: &'static str,
    pub about: &'static str,
    pub node: &'static str,
    pub size: &'static str,
    pub goal: Option<Goal>,
    pub tolerance: f64,
}

/// A problem with its engines.
pub(super) trait AnyLadder: Any + Send + Sync {
    fn facts(&self) -> Facts;
    fn descriptions(&self) -> Vec<Description>;
    fn read(&self, spec: &Spec, files: &dyn Files) -> Result<Vec<AnyCase>, BadInstance>;
    fn awkward_cases(&self) -> Vec<AnyCase>;
    fn parse(&self, json: &Json) -> serde_json::Result<AnyInstance>;
    fn to_json(&self, instance: &AnyInstance) -> serde_json::Result<Json>;
    fn write_json(&self, instance: &AnyInstance, out: &mut Out<'_>) -> serde_json::Result<()>;
    fn placeholders(&self, instance: &AnyInstance) -> Result<Vec<(&'static str, String)>, Refusal>;
    fn check_choice(&self, choice: &str) -> Result<(), Refusal>;
    fn default_engine(&self, instance: &AnyInstance) -> Result<&'static str, Refusal>;
    fn trial(&self, choice: &str, instance: AnyInstance) -> Result<Box<dyn Trial>, Refusal>;
}

/// One type for all that JSON is written to, so that an instance's serializer is compiled once.
type Out<'a> = BufWriter<&'a mut dyn Write>;

const FOREIGN: &str = "an instance goes only to the problem that made it";

impl<P: Problem> AnyLadder for Ladder<P> {
    fn facts(&self) -> Facts {
        Facts {
            name: P::NAME,
            about: P::ABOUT,
            node: P::NODE,
            size: P::SIZE,
            goal: self.goal(),
            tolerance: P::TOLERANCE,
        }
    }

    fn descriptions(&self) -> Vec<Description> {
        self.engines().collect()
    }

    fn read(&self, spec: &Spec, files: &dyn Files) -> Result<Vec<AnyCase>, BadInstance> {
        P::read(spec, files).map(erase::<P>)
    }

    fn awkward_cases(&self) -> Vec<AnyCase> {
        erase::<P>(P::awkward_cases())
    }

    fn parse(&self, json: &Json) -> serde_json::Result<AnyInstance> {
        Ok(Arc::new(P::Instance::deserialize(json)?))
    }

    fn to_json(&self, instance: &AnyInstance) -> serde_json::Result<Json> {
        serde_json::to_value(typed::<P>(instance))
    }

    fn write_json(&self, instance: &AnyInstance, out: &mut Out<'_>) -> serde_json::Result<()> {
        serde_json::to_writer(out, typed::<P>(instance))
    }

    fn placeholders(&self, instance: &AnyInstance) -> Result<Vec<(&'static str, String)>, Refusal> {
        let instance = typed::<P>(instance);
        P::suits_outside_programs(instance).map(|()| P::placeholders(instance))
    }

    fn check_choice(&self, choice: &str) -> Result<(), Refusal> {
        self.select(choice).map(drop)
    }

    fn default_engine(&self, instance: &AnyInstance) -> Result<&'static str, Refusal> {
        let selected = self.select_for(None, typed::<P>(instance))?;
        Ok(selected.description().name)
    }

    fn trial(&self, choice: &str, instance: AnyInstance) -> Result<Box<dyn Trial>, Refusal> {
        trial::new(self, choice, instance.downcast().expect(FOREIGN))
    }
}

fn typed<P: Problem>(instance: &AnyInstance) -> &P::Instance {
    instance.downcast_ref().expect(FOREIGN)
}

#[inline(never)]
fn erase<P: Problem>(cases: Vec<Case<P::Instance>>) -> Vec<AnyCase> {
    let mut erased = Vec::with_capacity(cases.len());
    for case in cases {
        erased.push(AnyCase {
            size: P::size(&case.instance),
            known: case.known_value(),
            label: case.label,
            instance: Arc::new(case.instance),
        });
    }
    erased
}
