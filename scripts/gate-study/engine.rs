//! The subject of the gate study: a program with one engine, which runs a real N-Queens search
//! several times over. `run.sh` builds it as it stands, and with two changes.

use std::hint::black_box;
use std::process::ExitCode;

use searchbench::queens::{Queens, QueensInstance};
use searchbench::{Cancelled, Context, Description, Engine, Outcome};
use searchbench::{Parameters, Refusal, Registry};

/// The slowdown makes this 11.
const SEARCHES: usize = 10;
/// For the small board whose instructions are counted. The slowdown makes this 51.
const COUNTED_SEARCHES: usize = 50;

/// Never runs. The harmless change makes it longer, which moves the code that does run.
#[inline(never)]
fn unused() {
    black_box([black_box(1_u64)]);
}

type Search = Box<dyn FnMut(&Context) -> Result<Outcome<()>, Cancelled> + Send>;

struct Repeated;

impl Engine<Queens> for Repeated {
    type Prepared = Vec<Search>;

    fn describe(&self) -> Description {
        Description::new("repeated", "the same search, over and over").parallel()
    }

    fn prepare(
        &self,
        instance: &QueensInstance,
        _: &Parameters,
        context: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        let engine = Queens::ladder().select("root-split:depth=2")?;
        let search = |_| {
            let mut job = engine.prepare(instance, context)?;
            Ok(Box::new(move |context: &Context| job.solve(context)) as Search)
        };
        let searches = match instance.n() {
            ..10 => COUNTED_SEARCHES,
            _ => SEARCHES,
        };
        (0..searches).map(search).collect()
    }

    fn solve(
        &self,
        searches: &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<()>, Cancelled> {
        for search in &mut searches[1..] {
            search(context)?;
        }
        searches[0](context)
    }
}

fn main() -> ExitCode {
    if black_box(false) {
        unused();
    }
    searchbench::main(Registry::builtin().with(Repeated))
}
