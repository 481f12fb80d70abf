//! Requests to the server, each on a connection of its own and under a time limit.

use std::io;
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{Method, Response, StatusCode, header};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;

use super::link::Server;
use crate::api::{ErrorBody, HEARTBEAT, IDEMPOTENCY_KEY, MoveRequest, State, Ticket};
use crate::output::printable;

/// Many times the largest state.
const MAX_REPLY_BYTES: usize = 64 << 10;

/// Why a request got no answer. It may or may not have been carried out.
#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("cannot connect: {0}")]
    Unreachable(io::Error),
    #[error("the request timed out after {}", humantime::format_duration(*.0))]
    TimedOut(Duration),
    #[error("the connection was lost")]
    Dropped,
    #[error("{0}")]
    Unavailable(String),
}

/// The server's reply to a request: what was asked for, or a refusal that no retry would change.
pub(super) type Answer<T> = Result<T, Refused>;

#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub(super) struct Refused {
    pub(super) status: StatusCode,
    pub(super) reason: String,
    pub(super) state: Option<Box<State>>,
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) path: String,
    /// JSON, which makes the request a POST.
    pub(super) body: Option<String>,
    pub(super) header: Option<(&'static str, String)>,
}

impl Request {
    /// Asks for the open seat. Every copy with the same key gets the same seat.
    pub(super) fn join(game: &str, key: &str) -> Self {
        Self {
            path: format!("/games/{game}/join"),
            body: Some("{}".to_owned()),
            header: Some((IDEMPOTENCY_KEY, key.to_owned())),
        }
    }

    /// A move names the version that it answers, so only one of its copies can be played.
    pub(super) fn play(ticket: &Ticket, played: MoveRequest) -> Self {
        Self {
            path: format!("/games/{}/moves", ticket.id),
            body: serde_json::to_string(&played).ok(),
            header: Some(("authorization", format!("Bearer {}", ticket.token))),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Http {
    pub(super) server: Server,
    pub(super) timeout: Duration,
}

impl Http {
    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        request: &Request,
    ) -> Result<Answer<T>, Trouble> {
        within(self.timeout, async {
            read(self.send(request).await?).await
        })
        .await
    }

    /// Opens a game's event stream.
    pub(super) async fn follow(&self, game: &str) -> Result<Answer<Events>, Trouble> {
        let request = Request {
            path: format!("/games/{game}/events"),
            body: None,
            header: None,
        };
        within(self.timeout, async {
            let response = self.send(&request).await?;
            if !response.status().is_success() {
                return refusal(response).await.map(Err);
            }
            Ok(Ok(Events {
                body: response.into_body(),
                unread: Vec::new(),
                silence_limit: self.timeout.max(2 * HEARTBEAT),
            }))
        })
        .await
    }

    async fn send(&self, request: &Request) -> Result<Response<Incoming>, Trouble> {
        let stream = TcpStream::connect(self.server.host_and_port()).await;
        let stream = TokioIo::new(stream.map_err(Trouble::Unreachable)?);
        let handshake = hyper::client::conn::http1::handshake(stream).await;
        let (mut sender, connection) = handshake.map_err(|_| Trouble::Dropped)?;
        tokio::spawn(connection);
        let mut message = hyper::Request::get(&request.path);
        message = message.header(header::HOST, self.server.authority());
        if request.body.is_some() {
            message = message.method(Method::POST);
            message = message.header(header::CONTENT_TYPE, "application/json");
        }
        if let Some((name, value)) = &request.header {
            message = message.header(*name, value);
        }
        let message = message
            .body(request.body.clone().unwrap_or_default())
            .map_err(|error| Trouble::Unavailable(error.to_string()))?;
        let response = sender.send_request(message).await;
        response.map_err(|_| Trouble::Dropped)
    }
}

/// The states that the server pushes.
pub(super) struct Events {
    body: Incoming,
    unread: Vec<u8>,
    silence_limit: Duration,
}

impl Events {
    pub(super) async fn next(&mut self) -> Result<State, Trouble> {
        loop {
            while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                if let Some(json) = line.strip_prefix(b"data:") {
                    return serde_json::from_slice(json).map_err(|_| Trouble::Dropped);
                }
            }
            match within(self.silence_limit, async { Ok(self.body.frame().await) }).await? {
                Some(Ok(frame)) if self.unread.len() < MAX_REPLY_BYTES => {
                    self.unread.extend(frame.into_data().unwrap_or_default());
                }
                _ => return Err(Trouble::Dropped),
            }
        }
    }
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Trouble>>,
) -> Result<T, Trouble> {
    let timed = tokio::time::timeout(limit, work).await;
    timed.map_err(|_| Trouble::TimedOut(limit))?
}

async fn read<T: DeserializeOwned>(response: Response<Incoming>) -> Result<Answer<T>, Trouble> {
    let status = response.status();
    if !status.is_success() {
        return refusal(response).await.map(Err);
    }
    Ok(json(response).await?.ok_or_else(|| foreign_reply(status)))
}

async fn refusal(response: Response<Incoming>) -> Result<Refused, Trouble> {
    let status = response.status();
    let refused = match json(response).await? {
        Some(ErrorBody { error, state }) => Refused {
            status,
            reason: printable(&error),
            state,
        },
        None => foreign_reply(status),
    };
    if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
        return Err(Trouble::Unavailable(refused.reason));
    }
    Ok(refused)
}

async fn json<T: DeserializeOwned>(response: Response<Incoming>) -> Result<Option<T>, Trouble> {
    match Limited::new(response.into_body(), MAX_REPLY_BYTES)
        .collect()
        .await
    {
        Ok(body) => Ok(serde_json::from_slice(&body.to_bytes()).ok()),
        Err(error) if error.is::<http_body_util::LengthLimitError>() => Ok(None),
        Err(_) => Err(Trouble::Dropped),
    }
}

fn foreign_reply(status: StatusCode) -> Refused {
    Refused {
        status,
        reason: format!("the reply ({status}) is not from `othello serve`; check the address"),
        state: None,
    }
}
