//! The descriptions of a ladder's engines, and how a name picks one of them.

use crate::{Description, Goal, Parameters, Refusal, unknown_word};

/// From the plainest engine up.
pub(crate) struct Descriptions {
    problem: &'static str,
    engines: Vec<Description>,
}

/// What becomes of an engine that is added.
pub(crate) enum Admission {
    OnTop,
    /// It goes on top, and the engine at this place is removed.
    Displacing(usize),
    /// It gives way to another of its name.
    Declined,
}

/// An engine's description, with its parameters set.
pub(crate) struct Choice {
    pub place: usize,
    /// The name and parameters as they were written.
    pub text: String,
    pub description: Description,
    pub parameters: Parameters,
}

impl Choice {
    /// Puts the engine's name before its `refusal`.
    pub(crate) fn sign(&self, refusal: Refusal) -> Refusal {
        signed(self.description.name, &refusal)
    }
}

impl Descriptions {
    pub(crate) fn of(problem: &'static str) -> Self {
        let engines = Vec::new();
        Self { problem, engines }
    }

    pub(crate) fn add(&mut self, engine: Description) -> Admission {
        let (problem, name) = (self.problem, engine.name);
        let admission = match self.engines.iter().position(|it| it.name == name) {
            None => Admission::OnTop,
            Some(_) if engine.is_extra => return Admission::Declined,
            Some(place) if self.engines[place].is_extra => {
                self.engines.remove(place);
                Admission::Displacing(place)
            }
            Some(_) => panic!("{problem} already has an engine named `{name}`"),
        };
        self.engines.push(engine);
        admission
    }

    pub(crate) fn replace(&mut self, place: usize, engine: Description) {
        self.engines[place] = engine;
    }

    /// Each engine, as a variant of the first of all that share its search.
    pub(crate) fn all(&self) -> Vec<Description> {
        let mut engines: Vec<Description> = Vec::new();
        for mut engine in self.engines.iter().cloned() {
            let shares_search = |earlier: &&Description| {
                engine.variant_of == Some(earlier.name)
                    || (engine.tree.is_some() && engine.tree == earlier.tree)
            };
            if let Some(earlier) = engines.iter().find(shares_search) {
                engine.variant_of = earlier.variant_of.or(Some(earlier.name));
            }
            engines.push(engine);
        }
        engines
    }

    pub(crate) fn goal(&self) -> Option<Goal> {
        self.engines.iter().find_map(|engine| engine.goal)
    }

    /// Picks an engine by `NAME[:key=value,...]`.
    pub(crate) fn choose(&self, text: &str) -> Result<Choice, Refusal> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        let Some(place) = self.engines.iter().position(|engine| engine.name == name) else {
            let names = Vec::from_iter(self.engines.iter().map(|engine| engine.name));
            let kind = format!("{} engine", self.problem);
            return Err(Refusal::new(unknown_word(&kind, name, &names)));
        };
        let description = self.all().swap_remove(place);
        let parameters = Parameters::parse(settings, &description.parameters)
            .map_err(|refusal| signed(name, &refusal))?;
        Ok(Choice {
            place,
            text: text.trim().to_owned(),
            description,
            parameters,
        })
    }

    /// The problem's `preferred` engine, or else the top exact one. A ladder of the user's own may
    /// lack the former.
    pub(crate) fn default_engine(&self, preferred: Option<&str>) -> Result<&'static str, Refusal> {
        let suitable = self.engines.iter().filter(|it| it.exact && !it.is_extra);
        let mut names = suitable.map(|engine| engine.name);
        let preferred = names.clone().find(|&name| Some(name) == preferred);
        preferred.or_else(|| names.next_back()).ok_or_else(|| {
            let problem = self.problem;
            Refusal::new(format!(
                "{problem} has no exact engine; name one with --engine"
            ))
        })
    }
}

fn signed(engine: &str, refusal: &Refusal) -> Refusal {
    Refusal::new(format!("{engine}: {refusal}"))
}
