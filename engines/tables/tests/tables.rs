//! Tables and lines, however they were saved.

use std::io::Read;

use searchbench_tables::{Fault, Lines, Table};

const CLEAN: &str = "instance,answer\nZoë,21\n\"a, \"\"b\"\"\nc\",7\n";

fn rows(bytes: &[u8]) -> Result<Vec<[String; 2]>, Fault> {
    let mut table = Table::open(bytes, &["instance", "answer"], &["proven"])?;
    let mut rows = Vec::new();
    while let Some(row) = table.next_row()? {
        rows.push(["instance", "answer"].map(|column| row.cell(column).to_owned()));
    }
    Ok(rows)
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let texts = [
        CLEAN.trim_end(),
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        "\u{FEFF}A \"title\n;;\nNote;Answer ;INSTANCE\n;21;Zoë;;\n;;\n;7;  \"a, \"\"b\"\"\nc\"\n\x1A",
        "instance,answer\n \"Zoë\",21\n  \"a, \"\"b\"\"\nc\",7\n",
        "|instance|answer|\n|---|--:|\n|Zoë|21|\n|Instance|Answer|\n|\"a, \"\"b\"\"\nc\"|7|\n",
    ];
    let marked = format!("\u{FEFF}{CLEAN}");
    let others = [
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain(others) {
        let expected = [["Zoë", "21"], ["a, \"b\"\nc", "7"]];
        assert_eq!(rows(&bytes).unwrap(), expected, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, fault) in [
        ("instance,best\n", "it needs a header that has `answer`"),
        ("PK\x03\x04", "it is a workbook"),
        ("\ninstance,answer,proven,Proven\n", "line 2: two columns"),
        ("instance,answer\r\ra,1,5\r", "line 3: the row has 3 cells"),
        ("instance,answer\n\"a,1\nb,2\n", "line 2: a quote is never"),
    ] {
        let error = rows(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}

#[test]
fn lines_are_the_same_wherever_the_input_pauses() {
    let text = b"one\r\n\r\nmuch too long\r\ntwo\rthree\n\nend";
    for pause in 0..text.len() {
        let mut lines = Lines::with_limit(text[..pause].chain(&text[pause..]), 5);
        let mut seen = Vec::new();
        while let Some(line) = lines.next_line().transpose() {
            let shown = line.map(|it| format!("{} {} {}", it.number, it.text(), it.is_ended));
            seen.push(shown.unwrap_or_else(|fault| fault.to_string()[..6].to_owned()));
        }
        let expected = "1 one true/2  true/line 3/4 two true/5 three true/6  true/7 end false";
        assert_eq!(seen.join("/"), expected, "{pause}");
    }
}
