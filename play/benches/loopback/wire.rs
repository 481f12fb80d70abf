//! A light HTTP client, so that the load takes little of the machine from the server.

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

pub(crate) struct Connection(SendRequest<String>);

impl Connection {
    pub(crate) async fn open(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    pub(crate) async fn get(&mut self, path: &str) -> Result<Incoming> {
        let response = self.send(Request::get(path).body(String::new())?).await?;
        Ok(response.into_body())
    }

    pub(crate) async fn post(&mut self, path: &str, token: &str, body: String) -> Result<Bytes> {
        let request = Request::post(path).header("authorization", format!("Bearer {token}"));
        let response = self.send(request.body(body)?).await?;
        Ok(response.into_body().collect().await?.to_bytes())
    }

    async fn send(&mut self, request: Request<String>) -> Result<Response<Incoming>> {
        self.0.ready().await?;
        let response = self.0.send_request(request).await?;
        ensure!(response.status().is_success(), "got {}", response.status());
        Ok(response)
    }
}

/// Counts the states in an event stream, until it ends.
pub(crate) async fn count_events(mut stream: Incoming) -> Result<usize> {
    let mut states = 0;
    while let Some(frame) = stream.frame().await {
        let data = frame?.into_data().unwrap_or_default();
        let lines = data.split_inclusive(|&byte| byte == b'\n');
        states += lines.filter(|line| line.starts_with(b"data:")).count();
    }
    Ok(states)
}
