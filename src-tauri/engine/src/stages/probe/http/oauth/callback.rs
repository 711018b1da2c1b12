//! The loopback port that the browser returns to. It is open only while a sign-in waits.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use url::{Host, Url};

use crate::model::LoginFault;
use crate::stages::probe::http::reach::Zone;

const ANY_PORT: &str = "http://127.0.0.1:0/callback";
const REQUEST_BYTES: u64 = 64 * 1024;
const REQUEST_WAIT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 64;

pub(super) struct Callback {
    listener: TcpListener,
    /// As written, since an authorization server compares it letter by letter.
    pub uri: String,
    /// Tells the browser's answer from any other request.
    pub state: String,
}

/// The query of the address that the browser was sent to.
pub(super) type Answer = HashMap<String, String>;

pub(super) struct Browser(TcpStream);

impl Callback {
    pub async fn open(wanted: Option<&str>, state: String) -> Result<Self, LoginFault> {
        let written = wanted.unwrap_or(ANY_PORT);
        let is_loopback = |url: &Url| url.scheme() == "http" && Zone::named_by(url) == Some(Zone::Loopback);
        let url = written.parse().ok().filter(is_loopback).ok_or_else(|| LoginFault::BadRedirect(written.into()))?;
        let address = match url.host() {
            Some(Host::Ipv6(address)) if address.is_loopback() => IpAddr::from(address),
            _ => Ipv4Addr::LOCALHOST.into(),
        };
        let port = url.port_or_known_default().unwrap_or_default();
        let failed = |fault| LoginFault::CannotListen(format!("{address}:{port}: {fault}"));
        let listener = TcpListener::bind((address, port)).await.map_err(failed)?;
        let uri = match port {
            0 => written.replacen(":0", &format!(":{}", listener.local_addr().map_err(failed)?.port()), 1),
            _ => written.to_owned(),
        };
        Ok(Self { listener, uri, state })
    }

    /// `None` if `address`, whole or from its path on, is no answer to this sign-in.
    pub fn answer_in(&self, address: &str) -> Option<Answer> {
        let url = Url::parse(&self.uri).ok()?.join(address.trim()).ok()?;
        let answer: Answer = url.query_pairs().into_owned().collect();
        (answer.get("state") == Some(&self.state)).then_some(answer)
    }

    /// Browsers open spare connections and ask for icons, so connections are served side by side.
    pub async fn wait(&self) -> Result<(Answer, Browser), LoginFault> {
        let mut connections = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept(), if connections.len() < MOST_CONNECTIONS => {
                    let (stream, _) = accepted.map_err(|fault| LoginFault::CannotListen(fault.to_string()))?;
                    connections.push(tokio::time::timeout(REQUEST_WAIT, self.serve(stream)));
                }
                Some(served) = connections.next() => if let Ok(Some(answered)) = served {
                    return Ok(answered);
                },
            }
        }
    }

    async fn serve(&self, mut stream: TcpStream) -> Option<(Answer, Browser)> {
        let mut lines = BufReader::new((&mut stream).take(REQUEST_BYTES)).lines();
        let request = lines.next_line().await.ok()??;
        // Closing with headers unread would reset the connection, and lose the reply.
        while lines.next_line().await.is_ok_and(|line| line.is_some_and(|header| !header.is_empty())) {}
        let answer = request.strip_prefix("GET ").and_then(|rest| self.answer_in(rest.split(' ').next()?));
        if answer.is_none() {
            Browser(stream).reply("404 Not Found", "").await;
            return None;
        }
        Some((answer?, Browser(stream)))
    }
}

impl Browser {
    pub async fn show(self, text: &str) {
        self.reply("200 OK", text).await;
    }

    async fn reply(mut self, status: &str, text: &str) {
        let headers = [
            "Content-Type: text/plain; charset=utf-8",
            "Cache-Control: no-store",
            "Connection: close",
            &format!("Content-Length: {}", text.len()),
        ];
        let reply = format!("HTTP/1.1 {status}\r\n{}\r\n\r\n{text}", headers.join("\r\n"));
        if let Err(fault) = self.0.write_all(reply.as_bytes()).await {
            tracing::debug!(%fault, "the browser did not wait for its page");
        }
    }
}
