//! `othello play`, piped and in a real terminal.

use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

const TWO_ON_4X4: [&str; 4] = ["play", "--two-players", "--size", "4"];

#[test]
fn the_board_shows_coordinates_legal_moves_the_last_move_and_the_score() {
    let board = "\
Black plays b1.
    a  b  c  d
 1  * (●) *  □
 2  □  ●  ●  □
 3  *  ●  ○  □
 4  □  □  □  □
● Black 4   ○ White 1
White to move: a1 c1 a3
";
    assert_has(&run(&TWO_ON_4X4, "b1").out, board);
}

#[test]
fn a_piped_game_is_the_same_however_it_was_typed_or_saved() {
    let lines = GAME_WITH_PASS.replace(' ', "\n");
    let clean = run(&TWO_ON_4X4, &lines);
    assert_eq!(clean.code, 0);
    assert_has(&clean.out, "Black has no move and passes.");
    assert_has(
        &clean.out,
        &format!("Transcript: {}\n", GAME_WITH_PASS.replace(' ', "")),
    );
    let windows = format!(
        "\u{feff}{}",
        lines.to_uppercase().replace('\n', " \r\n\r\n")
    );
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        utf16,
        windows.into_bytes(),
        lines.replace('\n', "").into_bytes(),
    ] {
        assert_eq!(run(&TWO_ON_4X4, input).out, clean.out);
    }
}

#[test]
fn mistakes_are_explained_and_the_game_goes_on() {
    let played = run(&["play", "-2"], "a1\nz\x1b9\npass\nundo\nf5\n");
    assert_has(&played.out, "a1 is illegal; Black can play d3 c4 f5 e6");
    assert_has(&played.out, r"`z\u{1b}9` is not a move");
    assert_has(&played.out, "pass is illegal");
    assert_has(&played.out, "no move of yours to take back");
    assert_has(&played.out, "Transcript: f5\n");
}

#[test]
fn undo_takes_back_the_computers_answer_too() {
    let played = run(&["play", "--level", "2"], "f5\nundo\nd3\nquit\n");
    assert_has(&played.out, "Took back f5 ");
    assert_has(&played.out, "Transcript: d3");
}

#[test]
fn a_person_who_follows_the_hints_beats_level_1_with_either_colour() {
    for color in ["Black", "White"] {
        let options = [
            "play", "--level", "1", "--size", "6", "--seed", "1", "--color", color,
        ];
        let mut game = Process::spawn(Command::new(OTHELLO).args(options));
        loop {
            match game.expect("") {
                line if line.starts_with("Game over") => break assert_has(&line, color),
                line if line.contains("to move") => game.type_line("hint"),
                line if line.starts_with("Hint: ") => {
                    game.expect("to move");
                    game.type_line(&line["Hint: ".len()..]);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn the_computer_opens_on_every_board() {
    for size in ["4", "6", "8", "10", "12"] {
        let played = run(
            &["play", "--size", size, "--color", "white", "--time", "20ms"],
            "",
        );
        assert_has(&played.out, "Black plays");
    }
}

/// A terminal of its own, with a shell in it.
struct Tmux(TempDir);

impl Tmux {
    fn running(command: &str) -> Self {
        let tmux = Self(TempDir::new().unwrap());
        let script = format!("'{OTHELLO}' {command}; echo \"exit $?\"; stty -a; read -r _");
        tmux.call(&[
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            "40",
            "sh",
            "-c",
            &script,
        ]);
        tmux
    }

    fn call(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command
            .args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.0.path().join("socket"));
        String::from_utf8(command.args(arguments).output().unwrap().stdout).unwrap()
    }

    fn expect(&self, wanted: &str) {
        eventually(wanted, || {
            self.call(&["capture-pane", "-p"]).contains(wanted)
        });
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.call(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn keys_play_on_the_full_screen_and_ctrl_c_restores_it() {
    let tmux = Tmux::running("play --two-players");
    tmux.expect("[*]");
    tmux.call(&["send-keys", "Down", "Left", "Enter"]);
    tmux.expect("Black plays c4.");
    tmux.call(&["send-keys", "e3", "Enter"]);
    tmux.expect("White plays e3.");
    tmux.call(&["send-keys", "u", "?"]);
    tmux.expect("Took back e3.");
    tmux.expect("Hint: ");
    tmux.call(&["send-keys", "C-c"]);
    for restored in ["Transcript: c4\n", "exit 130", " icanon", " echo "] {
        tmux.expect(restored);
    }
    let modes = tmux.call(&[
        "display",
        "-p",
        "#{alternate_on} #{cursor_flag} #{wrap_flag}",
    ]);
    assert_eq!(modes, "0 1 1\n");
}
