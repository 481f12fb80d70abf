//! Accepts connections up to a limit, and drops those that stall.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;

use super::Limits;

const MAX_HEAD_BYTES: usize = 16 << 10;
/// How many connections may wait to be accepted.
const BACKLOG: u32 = 4096;
/// How many connections past the limit are sent their 503 at a time.
const MAX_REFUSALS: usize = 64;
const LINGER: Duration = Duration::from_secs(1);

pub(super) async fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    let mut addresses = tokio::net::lookup_host((host, port)).await?;
    let address = addresses.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // A restarted server must get its port back at once. On Windows the option means port sharing.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(super) async fn accept(listener: TcpListener, router: Router, limits: Limits) {
    let limit = raise_file_limit(limits.connections);
    let places = Arc::new(Semaphore::new(limit));
    let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(Duration::from_millis(10)).await;
            continue;
        };
        if let Ok(place) = Arc::clone(&places).try_acquire_owned() {
            let router = router.clone();
            tokio::spawn(async move {
                serve_connection(stream, router, limits.timeout).await;
                drop(place);
            });
        } else if let Ok(place) = Arc::clone(&refusals).acquire_owned().await {
            tokio::spawn(async move {
                turn_away(stream, limit).await;
                drop(place);
            });
        }
    }
}

async fn serve_connection(mut stream: TcpStream, router: Router, time_limit: Duration) {
    stream.set_nodelay(true).ok();
    let mut timed = TimeoutStream::new(&mut stream);
    timed.set_write_timeout(Some(time_limit));
    // An error means that the client left, or sent a bad request that hyper has already answered.
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(time_limit)
        .max_buf_size(MAX_HEAD_BYTES)
        .writev(false)
        .serve_connection(TokioIo::new(pin!(timed)), TowerToHyperService::new(router))
        .await
        .ok();
    linger(stream).await;
}

async fn turn_away(mut stream: TcpStream, limit: usize) {
    let body = format!(
        r#"{{"error":"the server is at its limit of {limit} connections; try again soon"}}"#
    );
    let reply = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nretry-after: 1\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    if stream.write_all(reply.as_bytes()).await.is_ok() {
        linger(stream).await;
    }
}

/// Closing with input unread would reset the connection, and could destroy a refusal on its way.
async fn linger(mut stream: TcpStream) {
    stream.shutdown().await.ok();
    let mut sink = tokio::io::sink();
    let drained = tokio::io::copy(&mut stream, &mut sink);
    timeout(LINGER, drained).await.ok();
}

/// Raises the limit on open files to fit `wanted` connections, and returns how many do fit.
#[cfg(unix)]
fn raise_file_limit(wanted: usize) -> usize {
    use rustix::process::{Resource, getrlimit, setrlimit};

    const SPARE: u64 = MAX_REFUSALS as u64 + 32;
    let needed = wanted as u64 + SPARE;
    let mut files = getrlimit(Resource::Nofile);
    if files.current.is_some_and(|current| current < needed) {
        files.current = Some(needed.min(files.maximum.unwrap_or(needed)));
        setrlimit(Resource::Nofile, files).ok();
    }
    let allowed = getrlimit(Resource::Nofile).current.unwrap_or(needed);
    let fitting = allowed.min(needed).saturating_sub(SPARE).max(1) as usize;
    if fitting < wanted {
        crate::output::warn(format_args!(
            "only {fitting} connections fit the limit on open files; raise it with ulimit -n"
        ));
    }
    fitting
}

#[cfg(not(unix))]
fn raise_file_limit(wanted: usize) -> usize {
    wanted
}
