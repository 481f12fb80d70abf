//! One entry of a suite's `instances`.

use serde::Deserialize;

use super::{Eval, Goal};
use crate::othello::Position;
use crate::{Answer, BadInstance, Case, Files, Spec};

pub(super) enum Key {
    Depth,
    Empties,
    Eval,
    Goal,
}

pub(super) struct Root {
    pub(super) label: String,
    pub(super) position: Position,
    pub(super) score: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    position: Option<Position>,
    size: Option<usize>,
    depth: u32,
    eval: Eval,
    goal: Goal,
}

impl Entry {
    pub(super) fn read(spec: &Spec, _bare: Key, _own: &[Key]) -> Result<Self, BadInstance> {
        match spec.as_integer() {
            Some(_) => Ok(Self {
                depth: spec.parse()?,
                ..Self::default()
            }),
            None => spec.parse(),
        }
    }
    pub(super) fn eval(&self) -> Eval {
        self.eval
    }
    pub(super) fn goal(&self) -> Goal {
        self.goal
    }
    pub(super) fn roots(&self, _: &dyn Files) -> Result<Vec<Root>, BadInstance> {
        let start = Position::start(self.size.unwrap_or(8)).map_err(BadInstance::new)?;
        Ok(vec![Root {
            label: "start".into(),
            position: self.position.unwrap_or(start),
            score: None,
        }])
    }
    pub(super) fn at_each_depth<I>(
        &self,
        files: &dyn Files,
        make: impl Fn(Position, u32) -> (I, Option<Answer>),
    ) -> Result<Vec<Case<I>>, BadInstance> {
        let case = |root: Root| {
            let (instance, known) = make(root.position, self.depth);
            Case::new(format!("{}-d{}", root.label, self.depth), instance).known(known)
        };
        Ok(self.roots(files)?.into_iter().map(case).collect())
    }
}
