//! Just enough HTTP for our own server, so that the load takes little of the machine from it.

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

pub(crate) struct Connection {
    stream: BufReader<TcpStream>,
    line: String,
    body: Vec<u8>,
}

impl Connection {
    pub(crate) async fn open(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream: BufReader::with_capacity(2048, stream),
            line: String::new(),
            body: Vec::new(),
        })
    }

    pub(crate) async fn get(&mut self, path: &str) -> Result<&[u8]> {
        let length = self.send("GET", path, "", "").await?;
        self.read_body(length).await
    }

    pub(crate) async fn post(&mut self, path: &str, token: &str, body: &str) -> Result<&[u8]> {
        let length = self.send("POST", path, token, body).await?;
        self.read_body(length).await
    }

    /// Opens an event stream. The future that this gives counts its states until it ends.
    pub(crate) async fn follow(
        mut self,
        path: &str,
    ) -> Result<impl Future<Output = Result<usize>> + use<>> {
        self.send("GET", path, "", "").await?;
        Ok(async move {
            let mut states = 0;
            loop {
                match usize::from_str_radix(self.read_line().await?, 16)? {
                    0 => return Ok(states),
                    length => {
                        let chunk = self.read_body(length + "\r\n".len()).await?;
                        states += usize::from(chunk.starts_with(b"data:"));
                    }
                }
            }
        })
    }

    /// Sends a request, reads the head of a good reply, and returns the length that it states.
    async fn send(&mut self, method: &str, path: &str, token: &str, body: &str) -> Result<usize> {
        let request = format!(
            "{method} {path} HTTP/1.1\r\nauthorization: Bearer {token}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        self.stream.write_all(request.as_bytes()).await?;
        let status = self.read_line().await?;
        ensure!(status.starts_with("HTTP/1.1 20"), "got {status}");
        let mut length = 0;
        loop {
            match self.read_line().await?.split_once(": ") {
                Some(("content-length", value)) => length = value.parse()?,
                Some(_) => {}
                None => return Ok(length),
            }
        }
    }

    async fn read_line(&mut self) -> Result<&str> {
        self.line.clear();
        self.stream.read_line(&mut self.line).await?;
        self.line.strip_suffix("\r\n").context("the server hung up")
    }

    async fn read_body(&mut self, length: usize) -> Result<&[u8]> {
        self.body.resize(length, 0);
        self.stream.read_exact(&mut self.body).await?;
        Ok(&self.body)
    }
}
