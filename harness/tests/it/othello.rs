use assert_cmd::Command;
use serde_json::{Value, json};

/// Black must pass, and loses every square.
const MUST_PASS: &str = "OX-------------- X";

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    /// One field of each JSON line.
    fn field(&self, name: &str) -> Value {
        assert_eq!(self.code, 0, "{}", self.err);
        let field = |line| serde_json::from_str::<Value>(line).unwrap()[name].take();
        self.out.lines().map(field).collect()
    }
}

/// Runs `searchbench othello ARGUMENTS`, in which `_` stands for a space within an argument.
fn othello(arguments: &str, input: &str) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_searchbench"))
        .arg("othello")
        .args(
            arguments
                .split(' ')
                .map(|argument| argument.replace('_', " ")),
        )
        .write_stdin(input)
        .output()
        .unwrap();
    Run {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn show_draws_a_board_that_reads_back() {
    let drawn = othello("show --size 4 --moves b1", "").out;
    assert_eq!(
        drawn,
        "  a b c d\n1 □ ● □ □\n2 □ ● ● □\n3 □ ● ○ □\n4 □ □ □ □\nWhite to move: a1 c1 a3 (● 4, ○ 1, □ 11)\n"
    );
    assert_eq!(othello("show --obf -", &drawn).out, "-X---XX--XO----- O;\n");
}

#[test]
fn a_pass_and_a_finished_game_work_in_every_command() {
    let file = format!("{MUST_PASS}\n-----XX--XX--X-- O\n");
    assert_eq!(
        othello("show --json -", &file).field("over"),
        json!([false, true])
    );
    assert_eq!(
        othello("perft 5 --json -", &file).field("answer"),
        json!([1, 1])
    );
    for (command, answers) in [
        ("search --depth 3", [-16_000; 2]),
        ("search --time 10s", [-16_000; 2]),
        ("solve", [-16; 2]),
        ("solve --all-moves", [-16; 2]),
        ("solve --wld --table 1MB", [-1; 2]),
    ] {
        let run = othello(&format!("{command} --json -"), &file);
        assert_eq!(run.field("answer"), json!(answers), "{command}");
        assert_eq!(run.field("move"), json!(["pass", null]), "{command}");
    }
}

#[test]
fn a_position_may_start_with_a_hyphen() {
    let run = othello("solve --all-moves --json --position -----OX--XO-----_X", "");
    assert_eq!(
        run.field("scores"),
        json!([{"b1": -10, "a2": -10, "d3": -10, "c4": -10}])
    );
}

#[test]
fn games_that_end_sooner_are_counted() {
    let run = othello("show --json --empties 58 -", "f5d6c3\nf5\n");
    assert_eq!(run.field("black"), json!([3]));
    assert!(run.err.contains("1 game that ended sooner"), "{}", run.err);
}

#[test]
fn a_bad_record_stops_the_command_unless_it_is_to_be_skipped() {
    let file = "f5\nf5a1\nd3\n";
    let stopped = othello("show --obf -", file);
    assert_eq!((stopped.code, stopped.out.lines().count()), (2, 1));
    let skipped = othello("show --obf --skip-bad -", file);
    assert_eq!((skipped.code, skipped.out.lines().count()), (0, 2));
    for run in [stopped, skipped] {
        assert!(
            run.err
                .contains("standard input, line 2: move 2: a1 is illegal"),
            "{}",
            run.err
        );
    }
}

#[test]
fn generated_scores_repeat_and_are_confirmed_by_another_engine() {
    let generate = || othello("generate --count 4 --empties 9 --seed 5 --all-moves", "").out;
    let file = generate();
    assert_eq!(file, generate());
    let run = othello("solve --engine naive --all-moves --json -", &file);
    assert_eq!(run.field("matches"), json!([true, true, true, true]));
}

#[test]
fn a_stored_score_or_best_move_that_is_wrong_fails() {
    let start = "-----OX--XO----- X";
    for (scores, code) in [("B1:-10", 0), ("B1:-8", 1), ("B1:-12; C4:-10", 1)] {
        let run = othello("solve --engine naive -", &format!("{start}; {scores}"));
        assert_eq!(run.code, code, "{scores}: {}", run.err);
    }
}

#[test]
fn bad_input_gets_one_line_and_exit_code_2() {
    for (arguments, cause) in [
        ("show --moves f5f5", "f5 is illegal; White can play"),
        ("show --position ---_X", "3 squares"),
        ("show --size 7", "use 4, 6, 8, 10 or 12"),
        ("show --empties 20", "never has 20 empty squares"),
        ("show f5d6", "put --moves before"),
        ("show missing.obf", "cannot open missing.obf"),
        ("perft -1", "from 0 to 255"),
        ("perft 3 --engine simd --size 10", "`naive`"),
        ("perft 3 --threads 0", "from 1 to"),
        ("search", "--depth"),
        ("search --time 5", "such as 500ms"),
        ("search --depth 2 --eval clasic", "did you mean `classic`"),
        ("solve", "empty squares"),
        ("solve --size 4 --table lots", "such as 64MB"),
        ("generate --empties 50", "--no-scores"),
    ] {
        let run = othello(arguments, "");
        assert_eq!(
            (run.code, run.err.lines().count()),
            (2, 1),
            "{arguments}: {}",
            run.err
        );
        assert!(run.err.contains(cause), "{arguments}: {}", run.err);
    }
}
