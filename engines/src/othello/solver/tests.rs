use super::techniques::SWITCHES;
use crate::othello::testing::{either, played, run};
use crate::othello::{Goal, Position, Solve, SolveInstance};
use crate::{Cancel, Cancelled, Context};

/// Holds `engines` to `iterative`. The witness check plays each line out to the score.
fn check(position: Position, engines: &[(&str, &Context)]) {
    let ladder = Solve::ladder();
    let exact = SolveInstance::new(position, Goal::Score);
    let score = run(&ladder, "iterative", &exact, engines[0].1).answer;
    for &(engine, context) in engines {
        let found = run(&ladder, engine, &exact, context);
        assert_eq!(found.answer, score, "{engine} on {position}");
        let end = found
            .witness
            .pv
            .iter()
            .fold(position, |at, &played| at.play(played).unwrap());
        assert!(end.is_over(), "{engine} on {position}");
    }
    let (engine, context) = engines[score.unsigned_abs() as usize / 2 % engines.len()];
    let found = run(
        &ladder,
        engine,
        &SolveInstance::new(position, Goal::WinDrawLoss),
        context,
    );
    assert_eq!(found.answer, score.signum(), "{engine} on {position}");
    if let Some(best) = found.witness.best {
        let next = SolveInstance::new(position.play(best).unwrap(), Goal::WinDrawLoss);
        assert_eq!(
            run(&ladder, "iterative", &next, context).answer,
            -found.answer
        );
    }
}

#[test]
fn a_thousand_positions_agree_with_iterative_on_any_threads_and_with_a_tiny_table() {
    let [one, two, eight] = [1, 2, 8].map(|threads| Context::new(threads).unwrap());
    let engines = [
        ("solver", &one),
        ("solver", &two),
        ("solver", &eight),
        ("solver:table=0", &two),
    ];
    for seed in 0..1000 {
        check(either(8, seed as u32 % 17, seed), &engines);
    }
}

#[test]
fn selective_passes_never_leak_into_the_score() {
    let [one, three] = [1, 3].map(|threads| Context::new(threads).unwrap());
    for seed in 0..6 {
        check(
            either(8, 18, seed),
            &[
                ("solver", &three),
                ("solver", &one),
                ("solver:table=0", &three),
            ],
        );
    }
}

#[test]
fn small_boards_and_the_portable_twin_agree_too() {
    let context = Context::new(2).unwrap();
    for seed in 0..150 {
        let size = [4, 6, 8][seed as usize % 3];
        let empties = seed as u32 % if size == 4 { 13 } else { 16 };
        check(
            either(size, empties, seed),
            &[("solver", &context), ("solver:portable=on", &context)],
        );
    }
}

#[test]
fn each_switch_changes_the_search_and_not_the_score() {
    let (ladder, context) = (Solve::ladder(), Context::new(1).unwrap());
    let instances = [2, 3].map(|seed| SolveInstance::new(played(8, 17, seed), Goal::Score));
    let solve = |engine: &str| instances.map(|instance| run(&ladder, engine, &instance, &context));
    let all_on = solve("solver");
    for switch in SWITCHES.map(|switch| switch.name) {
        let found = solve(&format!("solver:{switch}=off"));
        assert!(
            found
                .iter()
                .zip(&all_on)
                .all(|(off, on)| off.answer == on.answer),
            "{switch}"
        );
        let same_nodes = found
            .iter()
            .zip(&all_on)
            .all(|(off, on)| off.nodes == on.nodes);
        assert_eq!(
            same_nodes,
            ["split", "cancel"].contains(&switch),
            "{switch}"
        );
    }
    check(
        played(8, 17, 4),
        &[("solver:cancel=off", &Context::new(4).unwrap())],
    );
}

#[test]
fn a_long_solve_can_be_cancelled() {
    let context = Context::new(3).unwrap().with_cancel(Cancel::default());
    let instance = SolveInstance::new(played(8, 36, 1), Goal::Score);
    let mut job = Solve::ladder()
        .select("solver:table=1")
        .unwrap()
        .prepare(&instance, &context)
        .unwrap();
    std::thread::scope(|scope| {
        let solve = scope.spawn(|| job.solve(&context));
        std::thread::sleep(std::time::Duration::from_millis(50));
        context.cancel().raise();
        assert_eq!(solve.join().unwrap().err(), Some(Cancelled));
    });
}
