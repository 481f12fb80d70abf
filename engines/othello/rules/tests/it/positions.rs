use std::io::{self, BufReader, Read};

use searchbench_othello_rules::Position;
use searchbench_othello_rules::formats::{Diagram, MAX_RECORD_BYTES, Obf, Reader, Record};

use super::{AFTER_F5, START, after, check};

/// The rows of `AFTER_F5`.
fn rows() -> Vec<&'static str> {
    (0..8).map(|row| &AFTER_F5[8 * row..][..8]).collect()
}

fn diagram(position: &str) -> String {
    Diagram(&position.parse().unwrap()).to_string()
}

#[test]
fn every_spelling_gives_the_same_position() {
    let letters = |black, white, empty| {
        AFTER_F5
            .replace('X', black)
            .replace('O', white)
            .replace('-', empty)
    };
    for text in [
        letters("x", "o", "."),
        letters("*", "O", "-"),
        letters("b", "w", "."),
        letters("B", "W", "-"),
        letters("●", "○", "□"),
        letters("X ", "O ", "- "),
        AFTER_F5.replace(' ', ""),
        AFTER_F5.replace(' ', "\t"),
        AFTER_F5.replace(' ', "\u{a0}"),
        AFTER_F5.replace(' ', "\n"),
        AFTER_F5.replace(" O", " White"),
        AFTER_F5.replace(" O", " O to move"),
        format!("\"{AFTER_F5}\""),
        format!("{AFTER_F5}; % after f5"),
        format!("17. {AFTER_F5}"),
        rows().join(" ") + " O",
        rows().join(" ") + "O",
        rows().join("/") + " w",
        rows().join("\n") + "O",
        rows().join("\n") + " O",
        rows().join("\r\n\r\n") + "\r\nO\r\n",
        rows().join("\n") + "\nTo move: white",
        diagram(AFTER_F5),
        diagram(AFTER_F5).to_uppercase(),
    ] {
        check(&text, &[AFTER_F5]);
        assert_eq!(text.parse::<Position>().unwrap().to_string(), AFTER_F5);
    }
}

#[test]
fn a_diagram_may_name_the_side_in_its_margin_or_above_it() {
    let margins = "  A B C D\n1 - - - - 1\n2 - O * . 2 O to move\n3 - * * * 3\n4 - - - - 4 *: discs = 4\n  A B C D\n";
    check(margins.repeat(2), &["-----OX--XXX---- O"; 2]);
    let framed = "White to move\n+----+\n|....|\n|.ox.|\n|.xxx|\n|....|\n+----+\n";
    check(framed, &["-----OX--XXX---- O"]);
    check(format!("{framed}Black to move"), &["both White and Black"]);
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let clean = format!("{START}\n{}\n", diagram(AFTER_F5));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let files: [Vec<u8>; 9] = [
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{a0}").into(),
        format!("Book of 2 positions\n-------------------\n\n# one\n// two\n{clean}\n;;\n\x1a")
            .into(),
        format!("Black to move and win\n{clean}").into(),
        [
            b"% d\xe9but\n",
            START.as_bytes(),
            b"\n",
            AFTER_F5.as_bytes(),
        ]
        .concat(),
    ];
    files
        .iter()
        .for_each(|file| check(file, &[START, AFTER_F5]));
    check(utf16(&clean, u16::to_le_bytes), &["save text as UTF-8"]);
    check([START.as_bytes(), b"\xa0"].concat(), &[START]);
}

#[test]
fn a_bad_position_is_named_and_the_next_is_read() {
    let ragged = rows().join("\n").replacen("---OX---", "---OX--", 1) + "\nO";
    for (bad, message) in [
        (&START[..64], "line 1: no side to move"),
        (&START[1..], "line 1: the board has 63 squares"),
        (&format!("-{START}"), "line 1: the board has 65 squares"),
        (&START.replace('O', "0"), "line 1: the digit 0 is ambiguous"),
        (
            &START.replace(" X", " 0"),
            "line 1: the digit 0 is ambiguous",
        ),
        (&START.replace('O', "Q"), "line 1: `Q` is not a square"),
        (&format!("first {START}"), "line 1: `f` is not a square"),
        (&ragged, "line 4: row 4 has 7 squares"),
        (&rows().join("\n"), "line 1: no side to move"),
        (
            &(rows()[3..5].join("\n") + " X"),
            "line 1: the board is cut off",
        ),
        (
            "4 ----\n3 -XO-\n2 -OX-\n1 ----\nX",
            "line 1: row 4 stands where row 1 belongs",
        ),
        (
            &format!("{START}; A1:+2;"),
            "line 1: the scored move a1 is illegal",
        ),
        (&format!("{START}; F5:+66;"), "line 1: f5 cannot score 66"),
        (
            &format!("{START}; F5:+2; F5:+4"),
            "line 1: f5 has two scores",
        ),
        (
            &format!("{START}; +66;"),
            "line 1: the position cannot score 66",
        ),
        (&format!("{START};f5a1"), "line 1: move 2: a1 is illegal"),
        (&START.replace(" X", " -6"), "line 1: no side to move"),
        (&format!("{START}; F5:"), "line 1: `F5:` is not a score"),
    ] {
        check(format!("{bad}\n{AFTER_F5}"), &[message, AFTER_F5]);
    }
}

#[test]
fn prose_is_a_title_only_above_the_first_record() {
    check(
        format!("{START}\nhello there\n{START}"),
        &[START, "line 2: `hello there` is not a position", START],
    );
    check("hello there", &["line 1: `hello there` is not a position"]);
    check("\n% nothing\n", &["there is no position or game"]);
    check("", &["there is no position or game"]);
    check(
        b"PK\x03\x04\x14\0\0\0\x08\0\x21\x43\x65\x87\x11\x22",
        &["neither text nor a WTHOR file"],
    );
}

#[test]
fn scores_are_read_in_any_order_and_written_back() {
    for scores in ["; D3:-2; F5:+0; E6:+0; --:-127;", " d3 : −2 f5:0\te6:+0"] {
        let record: Record = format!("{START}{scores}").parse().unwrap();
        assert_eq!(record.score(), Some(0));
        let written = Obf::new(record.position(), record.scores()).to_string();
        assert_eq!(written, format!("{START}; D3:-2; F5:+0; E6:+0;"));
    }
    let must_pass: Record = "OX-------------- X; PA:-16".parse().unwrap();
    assert_eq!(must_pass.score(), Some(-16));
}

#[test]
fn a_position_may_be_followed_by_a_score_alone_or_by_moves() {
    for rest in ["; -10;", " -10", ";−10"] {
        let record: Record = format!("{START}{rest}").parse().unwrap();
        let written = Obf::new(record.position(), record.scores()).with_value(record.score());
        assert_eq!(written.to_string(), format!("{START}; -10;"));
    }
    for moves in [";d6c3", "; D6 C3;", " d6c3"] {
        check(
            format!("{AFTER_F5}{moves}\n{START}"),
            &[&after("f5 d6 c3"), START],
        );
    }
    check(AFTER_F5.replace(' ', "") + ";d6", &[&after("f5 d6")]);
    check(format!("[8 {} O]", rows().join(" ")), &[AFTER_F5]);
}

#[test]
fn an_endless_line_is_refused_at_once() {
    let mut endless = Reader::new(BufReader::new(io::repeat(b'X')));
    assert!(
        endless
            .next()
            .unwrap()
            .unwrap_err()
            .to_string()
            .starts_with("line 1: the line is longer")
    );

    let long = "X".repeat(3 * MAX_RECORD_BYTES);
    check(
        format!("{long}\r\n{START}\r\n?"),
        &["line 1: the line is longer", START, "line 3: `?`"],
    );
}

#[test]
fn a_record_comes_before_the_rest_of_the_file_is_read() {
    struct Unreadable;
    impl Read for Unreadable {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let line = format!("{START}\n");
    let mut reader = Reader::new(BufReader::new(line.as_bytes().chain(Unreadable)));
    assert!(reader.next().unwrap().is_ok());
    assert_eq!(
        reader.next().unwrap().unwrap_err().to_string(),
        "the disk is gone"
    );
    assert!(reader.next().is_none());
}
