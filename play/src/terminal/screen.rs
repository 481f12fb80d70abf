//! Takes over the terminal for a game, and gives it back however the game ends.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::command::Command;
use super::view::View;
use super::{Ending, narration};
use crate::output::say;
use crate::session::{Phase, Session};

const TICK: Duration = Duration::from_millis(30);
const MARGIN: u16 = 1;

pub(super) fn run(session: &mut dyn Session) -> Result<Ending> {
    let mut view = View::new(session.game());
    let ending = interact(&mut Screen::enter()?, &mut view, session);
    say!("{}\n", view.table(session, false).join("\n"))?;
    if let (Phase::Over, Some(before)) = (session.phase(), session.game().before_last_move()) {
        say!("{}", narration::changes(&before, session.game()).join("\n"))?;
    }
    ending
}

fn interact(screen: &mut Screen, view: &mut View, session: &mut dyn Session) -> Result<Ending> {
    while !screen.signalled.load(Ordering::Relaxed) {
        let news = session.advance(Duration::ZERO)?;
        view.update(session.game(), news);
        if session.phase() == Phase::Over {
            return Ok(Ending::Left);
        }
        screen.draw(view.lines(session, screen.columns()))?;
        let Some(key) = screen.next_key()? else {
            continue;
        };
        let pressed = match (key.modifiers.contains(KeyModifiers::CONTROL), key.code) {
            (true, KeyCode::Char('c')) => break,
            (true, KeyCode::Char('d')) => Ok(Some(Command::Quit)),
            (true, KeyCode::Char('j')) => view.press(KeyCode::Enter),
            (true, _) => Ok(None),
            (false, code) => view.press(code),
        };
        let obeyed = match pressed {
            Ok(Some(Command::Quit)) => return Ok(Ending::Left),
            Ok(Some(command)) => command.obey(session),
            other => other.map(drop),
        };
        obeyed.unwrap_or_else(|error| view.complain(&error));
    }
    Ok(Ending::Interrupted)
}

/// The terminal in raw mode on its alternate screen, until this is dropped.
struct Screen {
    drawn: Vec<String>,
    signalled: Arc<AtomicBool>,
}

impl Screen {
    fn enter() -> io::Result<Self> {
        let screen = Self {
            drawn: Vec::new(),
            signalled: Arc::default(),
        };
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&screen.signalled))?;
        }
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    fn columns(&self) -> usize {
        dimensions().0.saturating_sub(2 * MARGIN).into()
    }

    fn draw(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.drawn {
            return Ok(());
        }
        let mut frame = Vec::new();
        for (row, line) in (0..dimensions().1).zip(&lines) {
            let clear = Clear(ClearType::UntilNewLine);
            queue!(frame, cursor::MoveTo(MARGIN, row), Print(line), clear)?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        self.drawn = lines;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }

    fn next_key(&mut self) -> io::Result<Option<KeyEvent>> {
        if !event::poll(TICK)? {
            return Ok(None);
        }
        let event = event::read()?;
        if let Event::Resize(..) = event {
            self.drawn.clear();
            execute!(io::stdout(), Clear(ClearType::All))?;
        }
        Ok(event.as_key_event().filter(|key| !key.is_release()))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let restored = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        restored.and(terminal::disable_raw_mode()).ok();
    }
}

/// Columns and rows. Serial lines and bare pseudo-terminals report none.
fn dimensions() -> (u16, u16) {
    let known = terminal::size()
        .ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0);
    known.unwrap_or((80, 24))
}
