//! A rung with the values of its parameters.

use searchbench_kit::cpu::{Backend, PORTABLE};
use searchbench_kit::{Parameter, Parameters, Refusal};

use super::rung::Rung;

const COLD: Parameter = Parameter::new("cold", "off", "take no clique from a local search");
const EAGER: Parameter = Parameter::new(
    "eager",
    "off",
    "look for structure even before a short search",
);

/// Tests use the two switches to reach every bound on a small graph. Without `is_cold`, a local search
/// would find the largest clique there, and so hide a bound that is too low.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub rung: Rung,
    pub backend: Backend,
    pub is_cold: bool,
    pub is_eager: bool,
}

impl Settings {
    pub(super) fn parameters(rung: Rung) -> impl Iterator<Item = Parameter> {
        let all = [
            (PORTABLE, Rung::Simd),
            (COLD, Rung::Propagation),
            (EAGER, Rung::Partition),
        ];
        all.into_iter()
            .filter(move |it| rung >= it.1)
            .map(|it| it.0)
    }

    pub(super) fn new(rung: Rung, parameters: &Parameters) -> Result<Self, Refusal> {
        Ok(Self {
            rung,
            backend: Backend::choose(rung < Rung::Simd || parameters.switch(PORTABLE.name)?),
            is_cold: parameters.switch(COLD.name)?,
            is_eager: rung >= Rung::Partition && parameters.switch(EAGER.name)?,
        })
    }
}
