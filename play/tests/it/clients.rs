//! `othello join`: real processes, over links good and bad.

use tempfile::TempDir;

use crate::proxy::{Fault, Proxy};
use crate::support::*;

const QUICK_TIMEOUT: [&str; 2] = ["--timeout", "400ms"];

/// Starts a 4x4 game, and returns Black's client and the link.
fn host(home: &TempDir, url: &str) -> (Process, String) {
    let mut black = join(home, url, &["--size", "4"]);
    let link = black.expect("You play Black in ");
    (black, link)
}

/// Types one side's moves, all at once, from move number `from` on.
fn type_moves(client: &mut Process, side: &str, from: usize) {
    for (mover, square) in turns(4, GAME_WITH_PASS).into_iter().skip(from) {
        if mover == side {
            client.type_line(&square);
        }
    }
}

#[track_caller]
fn assert_finishes(client: &mut Process) {
    assert_eq!(
        client.expect("Transcript: "),
        GAME_WITH_PASS.replace(' ', "")
    );
    assert_has(&client.seen, "Black has no move and passes.");
    assert_has(&client.seen, "Game over: White wins");
    assert!(!client.seen.contains("Another move"), "{}", client.seen);
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn two_clients_finish_a_game_with_a_pass_while_a_third_watches() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let (mut black, link) = host(&home, &server.url(""));
    let mut white = join(&home, &link, &[]);
    white.expect("You play White");
    let mut watcher = join(&home, &link, &[]);
    watcher.expect("You are watching");
    type_moves(&mut black, "black", 0);
    type_moves(&mut white, "white", 0);
    [black, white, watcher].iter_mut().for_each(assert_finishes);
    assert_eq!(
        home.path().read_dir().unwrap().count(),
        0,
        "seats are left over"
    );
}

#[test]
fn delayed_and_dropped_replies_cost_no_seat_and_repeat_no_move() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let (mut black, link) = host(&home, &server.url(""));
    let proxy = Proxy::to(&server.address);
    let joining = [Fault::DropReply, Fault::StallReply, Fault::None];
    let moving = [
        Fault::StallRequest,
        Fault::DropReply,
        Fault::StallReply,
        Fault::None,
    ];
    proxy.schedule(
        &[
            &joining[..],
            &moving,
            &[Fault::DropReply, Fault::None, Fault::DropReply],
        ]
        .concat(),
    );
    let mut white = join(
        &home,
        &link.replace(&server.url(""), &proxy.url),
        &QUICK_TIMEOUT,
    );
    type_moves(&mut black, "black", 0);
    type_moves(&mut white, "white", 0);
    assert_finishes(&mut black);
    assert_finishes(&mut white);
    assert_eq!(proxy.faults_left(), 0);
    assert_has(&white.seen, "timed out after 400ms. Retrying");
    assert_has(&white.seen, "the connection was lost. Retrying");
}

#[test]
fn a_request_times_out_after_five_seconds() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let proxy = Proxy::to(&server.address);
    proxy.schedule(&[Fault::StallRequest]);
    let mut client = join(&home, &proxy.url, &[]);
    client.expect("timed out after 5s");
    client.expect("You play Black");
}

#[test]
fn a_game_survives_killing_the_server_and_then_both_clients() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let moves = turns(4, GAME_WITH_PASS);
    let proxy = Proxy::to(&server.address);
    let (mut black, link) = host(&home, &proxy.url);
    let mut white = join(&home, &link, &[]);
    black.type_line(&moves[0].1);
    white.expect("White to move");

    let server = server.restart();
    white.type_line(&moves[1].1);
    white.expect("Retrying");
    black.expect("Reconnecting");
    proxy.redirect(&server.address);
    black.expect(&format!("White plays {}", moves[1].1));

    drop((black, white));
    let mut white = join(&home, &link, &["--color", "white"]);
    white.expect("You play White");
    let mut black = join(&home, &link, &[]);
    type_moves(&mut black, "black", 2);
    type_moves(&mut white, "white", 2);
    assert_finishes(&mut black);
    assert_finishes(&mut white);
}

#[test]
fn a_client_killed_before_it_heard_of_its_seat_gets_it_back() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let (path, _) = server.create(serde_json::json!({}));
    let proxy = Proxy::to(&server.address);
    proxy.schedule(&[Fault::StallReply]);
    let link = format!("{}{path}", proxy.url);
    let first = join(&home, &link, &["--timeout", "1h"]);
    eventually("the join", || {
        server.get(&path).1["seats"]["white"] == "person"
    });
    drop(first);
    join(&home, &link, &[]).expect("You play White");
}

#[test]
fn the_loser_of_a_race_refreshes_by_itself() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let (path, black) = server.create(serde_json::json!({}));
    server.send(&path, &black, at("f5", 0));
    let proxy = Proxy::to(&server.address);
    proxy.mute_events();
    let mut white = join(&home, &format!("{}{path}", proxy.url), &[]);
    white.expect("White to move");

    let seat = home
        .path()
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let seat: serde_json::Value = serde_json::from_slice(&std::fs::read(seat).unwrap()).unwrap();
    assert_eq!(
        server
            .send(&path, &text(&seat["ticket"]["token"]), at("d6", 1))
            .0,
        200
    );
    white.type_line("f6");
    white.expect("Another move came before f6");
    white.expect("White plays d6");
}

#[test]
fn an_unknown_game_is_one_line_and_leaves_nothing_behind() {
    let (server, home) = (Server::start(&[]), TempDir::new().unwrap());
    let folder = home.path().to_str().unwrap();
    let refused = run(&["join", &server.url("/games/abc"), "--data", folder], "");
    assert_eq!((refused.code, refused.err.lines().count()), (2, 1));
    assert_has(&refused.err, "no such game");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}
