//! The HTTP API: reads requests, asks the referee, writes replies.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::Poll;

use axum::extract::{FromRequest, FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::LengthLimitError;
use hyper::body::{Body as _, Bytes};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::page;
use super::referee::{Referee, SharedTable};
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::api::{HEARTBEAT, IDEMPOTENCY_KEY, Ticket};

const MAX_BODY_BYTES: usize = 4096;
const MAX_KEY_BYTES: usize = 255;
/// An event that says nothing.
const COMMENT: &[u8] = b":\n\n";

pub(super) fn router(referee: Arc<Referee>) -> Router {
    page::router()
        .route("/games", post(create))
        .route("/games/{id}", get(show))
        .route("/games/{id}/join", post(join))
        .route("/games/{id}/moves", post(play))
        .route("/games/{id}/events", get(follow))
        .method_not_allowed_fallback(async || Refusal::WrongMethod)
        .fallback(async || Refusal::NoSuchRoute)
        .with_state(referee)
}

async fn create(State(referee): State<Arc<Referee>>, body: Body) -> Result<Response, Refusal> {
    let ticket = to_the_end(referee.create(body.json()?)).await?;
    let location = [(header::LOCATION, format!("/games/{}", ticket.id))];
    Ok((StatusCode::CREATED, location, Json(ticket)).into_response())
}

/// One link serves everyone: a browser gets the page, and a program the state.
async fn show(game: Result<Game, Refusal>, headers: HeaderMap) -> impl IntoResponse {
    let browser = text(&headers, header::ACCEPT).is_some_and(|types| types.contains("text/html"));
    let response = match game {
        _ if browser => page::index(),
        Ok(Game(table)) => state_reply(&table.lock().await.snapshot()),
        Err(refusal) => refusal.into_response(),
    };
    ([(header::VARY, "accept")], response)
}

async fn join(
    State(referee): State<Arc<Referee>>,
    Game(table): Game,
    headers: HeaderMap,
    _: Body,
) -> Result<Json<Ticket>, Refusal> {
    let key = headers.get(IDEMPOTENCY_KEY).map(|key| {
        let fitting = key
            .to_str()
            .ok()
            .filter(|key| (1..=MAX_KEY_BYTES).contains(&key.len()));
        fitting.map(str::to_owned).ok_or_else(|| {
            Refusal::Malformed(format!(
                "an Idempotency-Key has 1 to {MAX_KEY_BYTES} ASCII characters"
            ))
        })
    });
    to_the_end(referee.join(table, key.transpose()?))
        .await
        .map(Json)
}

async fn play(
    State(referee): State<Arc<Referee>>,
    Game(table): Game,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let token = bearer_token(&headers).ok_or(Refusal::WrongToken)?;
    let color = table.lock().await.record().holder_of(token)?;
    let snapshot = to_the_end(referee.play(table, color, body.json()?)).await?;
    Ok(state_reply(&snapshot))
}

async fn follow(Game(table): Game) -> impl IntoResponse {
    let mut states = table.lock().await.follow();
    let mut heart = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
    heart.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let events = futures_util::stream::poll_fn(move |context| {
        let event = match states.poll_recv(context) {
            Poll::Ready(state) => Poll::Ready(state.map(Snapshot::into_event)),
            Poll::Pending => heart.poll_tick(context).map(|_| Some(COMMENT.into())),
        };
        event.map(|event| event.map(Ok::<_, Infallible>))
    });
    let headers = [
        (header::CONTENT_TYPE, "text/event-stream"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, axum::body::Body::from_stream(events))
}

/// A handler is dropped when its client hangs up. A change must not be, or the store could hold a
/// move that the table never saw.
async fn to_the_end<T: Send + 'static>(
    change: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::spawn(change).await.map_err(|_| Refusal::NotStored)?
}

fn state_reply(snapshot: &Snapshot) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, snapshot.json()).into_response()
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The game that the path names.
struct Game(SharedTable);

impl FromRequestParts<Arc<Referee>> for Game {
    type Rejection = Refusal;

    async fn from_request_parts(
        parts: &mut Parts,
        referee: &Arc<Referee>,
    ) -> Result<Self, Refusal> {
        let id = Path::<String>::from_request_parts(parts, referee).await;
        referee
            .table(&id.map_err(|_| Refusal::NoSuchGame)?)
            .map(Self)
    }
}

/// A body that came within the limits of size and time.
struct Body(Bytes);

impl Body {
    /// Reads JSON, whatever the content type says. No body at all counts as `{}`.
    fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let bytes = self
            .0
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.0);
        let json = match bytes.trim_ascii() {
            [] => b"{}",
            json => json,
        };
        serde_json::from_slice(json)
            .map_err(|error| Refusal::Malformed(format!("cannot read the JSON body: {error}")))
    }
}

impl FromRequest<Arc<Referee>> for Body {
    type Rejection = Refusal;

    async fn from_request(request: Request, referee: &Arc<Referee>) -> Result<Self, Refusal> {
        let (body, patience) = (request.into_body(), referee.limits.timeout);
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(Refusal::TooLarge(MAX_BODY_BYTES));
        }
        let reading = axum::body::to_bytes(body, MAX_BODY_BYTES);
        match tokio::time::timeout(patience, reading).await {
            Ok(Ok(bytes)) => Ok(Self(bytes)),
            Ok(Err(error)) => Err(match error.into_inner() {
                cause if cause.is::<LengthLimitError>() => Refusal::TooLarge(MAX_BODY_BYTES),
                cause => Refusal::Malformed(format!("cannot read the body: {cause}")),
            }),
            Err(_) => Err(Refusal::TooSlow(patience)),
        }
    }
}
