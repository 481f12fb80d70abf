//! `othello gtp`.

use crate::support::*;

/// Sends the commands, and compares each reply.
#[track_caller]
fn check(dialogue: &[(&str, &str)]) {
    let commands: String = dialogue
        .iter()
        .map(|(command, _)| format!("{command}\r\n"))
        .collect();
    let output = run(&["gtp", "--level", "2"], commands);
    let replies: Vec<&str> = output.out.split_terminator("\n\n").collect();
    let wanted: Vec<&str> = dialogue.iter().map(|&(_, reply)| reply).collect();
    assert_eq!((replies, output.code), (wanted, 0));
}

#[test]
fn it_introduces_itself_as_an_othello_engine() {
    check(&[
        ("# hello\n\n1 protocol_version", "=1 2"),
        ("list_games", "= Othello"),
        ("set_game\tOTHELLO # comment", "= "),
        ("set_game Go", "? unsupported game"),
        ("known_command genmove", "= true"),
        ("known_command dance", "= false"),
        ("7 dance", "?7 unknown command"),
        ("boardsize 19", "? unacceptable size"),
        ("quit", "= "),
    ]);
}

#[test]
fn it_keeps_to_the_rules() {
    check(&[
        ("undo", "? cannot undo"),
        ("play white f4", "? illegal move"),
        ("play black pass", "? illegal move"),
        ("play black l12", "? illegal move"),
        ("play red f5", "? syntax error"),
        ("genmove white", "? it is Black's turn"),
        ("PLAY B F5", "= "),
        ("undo", "= "),
        ("final_score", "= 0"),
    ]);
}

#[test]
fn a_forced_pass_may_be_implied_written_or_asked_for() {
    let turns = turns(4, GAME_WITH_PASS);
    let plays: Vec<String> = turns
        .iter()
        .map(|(side, square)| format!("play {side} {square}"))
        .collect();
    let pass_at = 1 + turns
        .windows(2)
        .position(|pair| pair[0].0 == pair[1].0)
        .unwrap();
    for pass in [
        None,
        Some(("play b PASS", "= ")),
        Some(("genmove b", "= pass")),
    ] {
        let mut dialogue: Vec<_> = plays.iter().map(|play| (play.as_str(), "= ")).collect();
        dialogue.splice(pass_at..pass_at, pass);
        dialogue.insert(0, ("boardsize 4", "= "));
        dialogue.extend([("genmove w", "= pass"), ("final_score", "= W+8")]);
        check(&dialogue);
    }
}
