//! Our computer as a GTP engine.

use std::io;

use anyhow::{Context, Result, anyhow, bail, ensure};
use searchbench_engines::Cancel;
use searchbench_engines::othello::formats::Diagram;
use searchbench_engines::othello::{Color, Move, Position};

use crate::computer::Computer;
use crate::game::black_score;
use crate::lines;
use crate::output::{printable, say};

type Handler = fn(&mut Engine, &[&str]) -> Result<String>;

const COMMANDS: [(&str, Handler); 17] = [
    ("protocol_version", |_, _| Ok("2".to_owned())),
    ("name", |_, _| Ok("searchbench".to_owned())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").to_owned())),
    ("known_command", |_, words| {
        Ok(handler(first(words)?).is_some().to_string())
    }),
    ("list_commands", |_, _| {
        Ok(COMMANDS.map(|(name, _)| name).join("\n"))
    }),
    ("quit", |_, _| Ok(String::new())),
    ("list_games", |_, _| Ok("Othello".to_owned())),
    ("set_game", |_, words| set_game(words)),
    ("boardsize", Engine::boardsize),
    ("clear_board", |engine, _| {
        engine.restart(engine.position.size())
    }),
    ("komi", |_, words| komi(words)),
    ("play", Engine::play),
    ("genmove", Engine::genmove),
    ("reg_genmove", |engine, words| {
        Ok(engine.choose(words)?.1.to_string())
    }),
    ("undo", Engine::undo),
    ("showboard", |engine, _| Ok(engine.diagram())),
    ("final_score", |engine, _| Ok(engine.final_score())),
];

/// Answers commands on standard input until `quit` or its end.
pub(crate) fn serve(computer: Computer) -> Result<()> {
    let mut engine = Engine {
        computer,
        position: Position::default(),
        history: Vec::new(),
    };
    for line in lines::spawn(io::stdin()) {
        let line = printable(&line?).to_lowercase();
        let uncommented = line.split('#').next().unwrap_or_default();
        let words: Vec<&str> = uncommented.split_whitespace().collect();
        let (id, words) = match &words[..] {
            [] => continue,
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            words => ("", words),
        };
        match engine.answer(words) {
            Ok(reply) => say!("={id} {reply}\n")?,
            Err(error) => say!("?{id} {error}\n")?,
        }
        if words.first() == Some(&"quit") {
            break;
        }
    }
    Ok(())
}

struct Engine {
    computer: Computer,
    position: Position,
    /// The position before each command that played, for `undo`.
    history: Vec<Position>,
}

impl Engine {
    fn answer(&mut self, words: &[&str]) -> Result<String> {
        let (name, arguments) = words.split_first().context("unknown command")?;
        handler(name).context("unknown command")?(self, arguments)
    }

    fn boardsize(&mut self, words: &[&str]) -> Result<String> {
        let size = first(words)?.parse().context("syntax error")?;
        ensure!(
            words.iter().all(|word| *word == words[0]),
            "unacceptable size"
        );
        self.restart(size).context("unacceptable size")
    }

    fn restart(&mut self, size: usize) -> Result<String> {
        let start = Position::start(size)?;
        self.computer.check(&start)?;
        self.position = start;
        self.history.clear();
        Ok(String::new())
    }

    fn play(&mut self, words: &[&str]) -> Result<String> {
        let [color, played] = words else {
            bail!("syntax error");
        };
        let played = played.parse().context("syntax error")?;
        self.apply(parse_color(color)?, played)?;
        Ok(String::new())
    }

    fn genmove(&mut self, words: &[&str]) -> Result<String> {
        let (color, chosen) = self.choose(words)?;
        self.apply(color, chosen)?;
        Ok(chosen.to_string())
    }

    fn choose(&mut self, words: &[&str]) -> Result<(Color, Move)> {
        let color = parse_color(first(words)?)?;
        let position = self.turn_of(color)?;
        if position.legal_squares().next().is_none() {
            return Ok((color, Move::Pass));
        }
        let square = self.computer.choose(&position, &Cancel::default())?;
        Ok((color, Move::Place(square)))
    }

    fn apply(&mut self, color: Color, played: Move) -> Result<()> {
        let position = self.turn_of(color).context("illegal move")?;
        let next = match played {
            // Controllers that come from Go end a game with two passes.
            Move::Pass if position.is_over() => position,
            _ => position.play(played).context("illegal move")?,
        };
        self.history
            .push(std::mem::replace(&mut self.position, next));
        Ok(())
    }

    /// The position with `color` to move, after the other side's pass if that was left out.
    fn turn_of(&self, color: Color) -> Result<Position> {
        let side = self.position.side();
        if side == color || self.position.is_over() {
            return Ok(self.position);
        }
        (self.position.play(Move::Pass)).map_err(|_| anyhow!("it is {side}'s turn"))
    }

    fn undo(&mut self, _: &[&str]) -> Result<String> {
        self.position = self.history.pop().context("cannot undo")?;
        Ok(String::new())
    }

    /// An empty line would end the reply, so the diagram has none.
    fn diagram(&self) -> String {
        let diagram = Diagram(&self.position).to_string();
        let lines = diagram.lines().filter(|line| !line.trim().is_empty());
        lines.flat_map(|line| ["\n", line]).collect()
    }

    fn final_score(&self) -> String {
        match black_score(&self.position) {
            0 => "0".to_owned(),
            lead @ 1.. => format!("B+{lead}"),
            lead => format!("W+{}", -lead),
        }
    }
}

fn handler(name: &str) -> Option<Handler> {
    let command = COMMANDS.iter().find(|(known, _)| *known == name);
    command.map(|&(_, handler)| handler)
}

fn first<'a>(words: &[&'a str]) -> Result<&'a str> {
    words.first().copied().context("syntax error")
}

fn set_game(words: &[&str]) -> Result<String> {
    ensure!(matches!(words, ["othello" | "reversi"]), "unsupported game");
    Ok(String::new())
}

/// GTP requires every engine to accept `komi`, though Othello has none.
fn komi(words: &[&str]) -> Result<String> {
    first(words)?.parse::<f64>().context("syntax error")?;
    Ok(String::new())
}

fn parse_color(word: &str) -> Result<Color> {
    match word {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => bail!("syntax error"),
    }
}
