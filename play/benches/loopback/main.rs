//! Holds `othello` to its targets on loopback: `cargo bench -p searchbench-play`.

mod games;
mod wire;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::sync::Barrier;
use tokio::task::JoinSet;

use games::{Played, Script, Style};

const SINGLE_GAMES: u64 = 21;
const GAMES_AT_ONCE: u64 = 500;

const FLAT_OUT: Style = Style {
    name: "flat out, both players following",
    followers: 2,
    pause: Duration::ZERO,
};
const UNFOLLOWED: Style = Style {
    name: "flat out, no event streams",
    followers: 0,
    ..FLAT_OUT
};
const PACED: Style = Style {
    name: "200 ms a move, both players following",
    pause: Duration::from_millis(200),
    ..FLAT_OUT
};

fn main() -> Result<()> {
    // Three connections a game are more than many systems allow by default.
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.current.map(|current| current.max(4 * GAMES_AT_ONCE));
        setrlimit(Resource::Nofile, files).context("cannot open enough files")?;
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let data = tempfile::tempdir()?;
    let met = [
        runtime.block_on(one_game_at_a_time(data.path()))?,
        runtime.block_on(many_games_at_once(data.path(), PACED))?,
        runtime.block_on(many_games_at_once(data.path(), UNFOLLOWED))?,
        runtime.block_on(many_games_at_once(data.path(), FLAT_OUT))?,
        !cfg!(target_os = "linux") || terminal_memory(["--depth", "6"])?,
        !cfg!(target_os = "linux") || terminal_memory(["--level", "4"])?,
    ];
    ensure!(!met.contains(&false), "a target was missed");
    Ok(())
}

async fn one_game_at_a_time(data: &Path) -> Result<bool> {
    let (_server, address) = serve(data)?;
    let mut times = Vec::new();
    for seed in 0..SINGLE_GAMES {
        let script = Script::random(seed)?;
        let began = Instant::now();
        games::play(address.clone(), script, FLAT_OUT, Arc::new(Barrier::new(1))).await?;
        times.push(began.elapsed());
    }
    let [median, slowest] = milliseconds(times, [0.5, 1.0]);
    println!("One game, {SINGLE_GAMES} times: median {median:.1} ms");
    Ok(judge("the slowest game", slowest, 500.0, "ms"))
}

async fn many_games_at_once(data: &Path, style: Style) -> Result<bool> {
    let (server, address) = serve(data)?;
    let start = Arc::new(Barrier::new(GAMES_AT_ONCE as usize));
    let mut running = JoinSet::new();
    for seed in 0..GAMES_AT_ONCE {
        running.spawn(games::play(
            address.clone(),
            Script::random(seed)?,
            style,
            Arc::clone(&start),
        ));
    }
    let began = Instant::now();
    let mut played: Vec<Played> = Vec::new();
    while let Some(game) = running.join_next().await {
        played.push(game??);
    }
    let seconds = began.elapsed().as_secs_f64();
    drop(server);
    let (_server, address) = serve(data)?;
    let lost = games::lost_moves(&address, &played).await?;

    let replies: Vec<Duration> = played.into_iter().flat_map(|game| game.replies).collect();
    let moves = replies.len();
    let [median, p99, slowest] = milliseconds(replies, [0.5, 0.99, 1.0]);
    println!(
        "{GAMES_AT_ONCE} games at once, {}: {moves} moves in {seconds:.2} s, \
         median reply {median:.1} ms, slowest {slowest:.1} ms",
        style.name
    );
    println!("  moves lost after a kill: {lost}");
    Ok(judge("99% of replies", p99, 50.0, "ms") && lost == 0)
}

/// Plays the first legal move throughout, and reads the peak after each of the computer's.
fn terminal_memory(strength: [&str; 2]) -> Result<bool> {
    let mut game = Running::start(
        Command::new(OTHELLO)
            .args(["play", "--seed", "1"])
            .args(strength),
    )?;
    let mut input = game.0.stdin.take().context("no input")?;
    let mut peak_kib = 0.0;
    for line in BufReader::new(game.0.stdout.take().context("no output")?).lines() {
        if let Some((_, squares)) = line?.split_once("to move: ") {
            let status = std::fs::read_to_string(format!("/proc/{}/status", game.0.id()))?;
            let (_, peak) = status.split_once("VmHWM:").context("no peak")?;
            peak_kib = first_word(peak).parse()?;
            writeln!(input, "{}", first_word(squares))?;
        }
    }
    ensure!(game.0.wait()?.success(), "the game failed");
    println!("A terminal game with {}:", strength.join(" "));
    Ok(judge(
        "peak resident memory",
        peak_kib * 1024.0 / 1e6,
        10.0,
        "MB",
    ))
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn judge(what: &str, figure: f64, limit: f64, unit: &str) -> bool {
    let verdict = if figure < limit { "met" } else { "MISSED" };
    println!("  {what}: {figure:.1} {unit} (under {limit} {unit}: {verdict})");
    figure < limit
}

fn milliseconds<const N: usize>(mut times: Vec<Duration>, quantiles: [f64; N]) -> [f64; N] {
    times.sort();
    let rank = |quantile: f64| (quantile * times.len() as f64).ceil() as usize;
    quantiles.map(|quantile| times[rank(quantile) - 1].as_secs_f64() * 1e3)
}

const OTHELLO: &str = env!("CARGO_BIN_EXE_othello");

/// A server on `data`, and its address.
fn serve(data: &Path) -> Result<(Running, String)> {
    let mut server = Running::start(
        Command::new(OTHELLO)
            .args(["serve", "--port", "0", "--data"])
            .arg(data),
    )?;
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().context("no output")?).read_line(&mut line)?;
    let (_, address) = line
        .trim()
        .split_once("http://")
        .context("the server did not start")?;
    Ok((server, address.to_owned()))
}

/// A process that is killed outright when this is dropped.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?,
        ))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
