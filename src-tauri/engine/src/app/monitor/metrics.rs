//! The statuses, the lights and the handshake times in Prometheus's text format, and the small server that offers them.

use std::fmt::Write;
use std::time::Duration;

use strum::VariantArray;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::Monitor;
use crate::engine::{Attention, Status, blocking};
use crate::model::{Layer, State};

const LONGEST_REQUEST: u64 = 16 * 1024;
const LONGEST_EXCHANGE: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 16;

type Gauge = (&'static str, &'static str, fn(&Status) -> Option<f64>);

const GAUGES: &[Gauge] = &[
    ("trilight_handshake_seconds", "From the launch to the handshake's reply, at the last probe.", |status| {
        Some(f64::from(status.verdict.as_ref()?.handshake_ms?) / 1000.0)
    }),
    ("trilight_handshake_limit_seconds", "The client's start-up limit.", |status| {
        Some(f64::from(status.server.plan.limit.ms?) / 1000.0)
    }),
    ("trilight_last_probe_timestamp_seconds", "When the last probe began.", |status| {
        Some(status.verdict.as_ref()?.at.timestamp() as f64)
    }),
];

fn render(statuses: &[Status]) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    let heading = |text: &mut String, name, help| writeln!(text, "# HELP {name} {help}\n# TYPE {name} gauge");
    heading(&mut text, "trilight_status", "1 for the status that the server has, 0 for the others.")?;
    for status in statuses {
        let (labels, present) = (labels(status), status.attention());
        for &attention in Attention::VARIANTS {
            let value = u8::from(attention == present);
            writeln!(text, r#"trilight_status{{{labels},status="{attention}"}} {value}"#)?;
        }
    }
    heading(&mut text, "trilight_layer_state", "1 for the state that the layer is in, 0 for the others.")?;
    for status in statuses {
        let (labels, layers) = (labels(status), status.layers());
        for layer in Layer::ALL {
            for state in [State::Pass, State::Warn, State::Fail, State::Unproven, State::Skipped] {
                let value = u8::from(layers.get(layer).state == state);
                writeln!(text, r#"trilight_layer_state{{{labels},layer="{layer}",state="{state}"}} {value}"#)?;
            }
        }
    }
    for (name, help, value_of) in GAUGES {
        heading(&mut text, name, help)?;
        for (status, value) in statuses.iter().filter_map(|status| Some((status, value_of(status)?))) {
            writeln!(text, "{name}{{{}}} {value}", labels(status))?;
        }
    }
    Ok(text)
}

fn labels(Status { server, .. }: &Status) -> String {
    let escaped = |text: &str| text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
    format!(r#"id="{}",server="{}",client="{}""#, escaped(&server.id), escaped(server.name()), server.plan.client)
}

/// Answers `GET /metrics` for ever.
pub async fn serve(listener: TcpListener, monitor: Monitor) {
    let mut exchanges = JoinSet::new();
    loop {
        while exchanges.try_join_next().is_some() {}
        if exchanges.len() >= MOST_CONNECTIONS {
            exchanges.join_next().await;
        }
        match listener.accept().await {
            Ok((stream, _)) => {
                drop(exchanges.spawn(tokio::time::timeout(LONGEST_EXCHANGE, answer(stream, monitor.clone()))))
            }
            Err(_) => tokio::time::sleep(Duration::from_secs(1)).await,
        }
    }
}

async fn answer(mut stream: TcpStream, monitor: Monitor) -> std::io::Result<()> {
    let mut lines = BufReader::new((&mut stream).take(LONGEST_REQUEST)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    let (status, body) = if request.split([' ', '?']).take(2).eq(["GET", "/metrics"]) {
        let statuses =
            move || monitor.survey().servers.iter().map(|server| monitor.engine().status(server)).collect::<Vec<_>>();
        ("200 OK", render(&blocking(statuses).await).unwrap_or_default())
    } else {
        ("404 Not Found", "The metrics are at /metrics\n".to_owned())
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all((head + &body).as_bytes()).await
}
