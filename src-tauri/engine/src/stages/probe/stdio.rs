//! The stdio transport. One future serves all three pipes, so a server that floods one cannot block the others.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{sleep_until, timeout};

use super::message::{Message, Reply};
use super::prompt;
use super::record::Recorder;
use super::stdout::Stdout;
use super::transport::{Outgoing, Transport};
use crate::model::{Aftermath, Breakdown, Channel, Exit};
use crate::stages::process::{Pipes, Tree};

const READ_BYTES: usize = 32 * 1024;
const STDERR_READS: usize = 16;
/// After an exit, for output that is still on its way or that a child of the program writes.
const LAST_OUTPUT: Duration = Duration::from_millis(300);
/// After stdout has closed, for the exit status.
const LAST_BREATH: Duration = Duration::from_secs(2);
const FRAMED_ANSWER: Duration = Duration::from_secs(1);

pub(super) struct Stdio {
    tree: Tree,
    io: Io,
    exit: Option<(Exit, Instant)>,
    /// The launch, or the latest result. A prompt from before it has held nothing up.
    last_served: Instant,
}

struct Io {
    pipes: Pipes,
    unsent: Vec<u8>,
    stdout: Stdout,
    stdout_closed: Option<Instant>,
    stderr_open: bool,
    buffer: Vec<u8>,
    record: Recorder,
}

impl Stdio {
    pub fn new(tree: Tree, pipes: Pipes, record: Recorder, strips_bom: bool) -> Self {
        let stdout = Stdout::new(record.clone(), strips_bom);
        let buffer = vec![0; READ_BYTES];
        let io = Io { pipes, unsent: Vec::new(), stdout, stdout_closed: None, stderr_open: true, buffer, record };
        Self { last_served: tree.started, tree, io, exit: None }
    }

    async fn next_message(&mut self) -> Result<Message, Breakdown> {
        loop {
            if let Some(message) = self.io.stdout.next_message()? {
                return Ok(message);
            }
            let end = match (self.exit, self.io.stdout_closed) {
                (Some(_), Some(closed)) if !self.io.stderr_open => Some(closed),
                (Some((_, exited)), _) => Some(exited + LAST_OUTPUT),
                (None, closed) => closed.map(|closed| closed + LAST_BREATH),
            };
            let alarm = end.or(self.io.stdout.patience());
            tokio::select! {
                biased;
                () = poll_fn(|context| self.io.poll(context)) => {}
                exit = self.tree.exited(), if self.exit.is_none() => self.exit = Some((exit, Instant::now())),
                () = sleep_until(alarm.unwrap_or_else(Instant::now).into()), if alarm.is_some() => {
                    if end.is_some() {
                        return Err(self.report_exit());
                    }
                    if let Some((id, cause)) = self.io.stdout.take_spoiled() {
                        return id.map(|id| Message::failure(Some(id), cause.clone())).ok_or(cause);
                    }
                }
            }
        }
    }

    fn report_exit(&mut self) -> Breakdown {
        self.io.stdout.finish();
        let exit = self.exit.map(|(exit, _)| exit).unwrap_or_default();
        let event = match exit {
            Exit { code: Some(code), .. } => format!("exit {code}"),
            Exit { signal: Some(signal), .. } => format!("signal {signal}"),
            _ => "stdout EOF".to_owned(),
        };
        self.io.record.note(Channel::Event, event);
        Breakdown::Exited(exit)
    }

    /// A server that reads headers is still waiting for them, so the same pipe can show it.
    async fn answers_when_framed(&mut self, request: String) -> bool {
        self.io.record.note(Channel::Sent, format!("Content-Length: {}", request.len()));
        // What any other server says to this is no evidence of why it was silent.
        self.io.record = Recorder::new();
        self.io.stdout = Stdout::new(self.io.record.clone(), false);
        self.io.unsent.extend(format!("Content-Length: {}\r\n\r\n{request}", request.len()).bytes());
        let heard = timeout(FRAMED_ANSWER, self.next_message()).await;
        let cause = self.io.stdout.take_spoiled().map(|(_, cause)| cause).or(heard.ok().and_then(Result::err));
        matches!(cause, Some(Breakdown::ContentLengthFraming))
    }
}

impl Io {
    /// Ready when stdout has news, or a pipe has closed.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.write(context);
        let mut news = self.poll_stderr(context);
        if self.stdout_closed.is_none()
            && let Poll::Ready(bytes) = poll_read(&mut self.pipes.stdout, context, &mut self.buffer)
        {
            self.stdout_closed = bytes.is_empty().then(Instant::now);
            self.stdout.push(bytes);
            news = Poll::Ready(());
        }
        news
    }

    fn write(&mut self, context: &mut Context<'_>) {
        while !self.unsent.is_empty() {
            match Pin::new(&mut self.pipes.stdin).poll_write(context, &self.unsent) {
                Poll::Ready(Ok(written @ 1..)) => drop(self.unsent.drain(..written)),
                // The server has gone or closed its stdin; its exit or its silence will say so.
                Poll::Ready(_) => self.unsent.clear(),
                Poll::Pending => return,
            }
        }
    }

    /// Ready when stderr has just closed. It takes a few reads at a time, so that a flood leaves stdout its turn.
    fn poll_stderr(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if !self.stderr_open {
            return Poll::Pending;
        }
        for _ in 0..STDERR_READS {
            let bytes = std::task::ready!(poll_read(&mut self.pipes.stderr, context, &mut self.buffer));
            if bytes.is_empty() {
                self.stderr_open = false;
                return Poll::Ready(());
            }
            self.record.stderr(bytes);
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }

    /// The runtime may not yet know that the pipe is readable, so this asks the system itself.
    #[cfg(unix)]
    fn drain_stderr(&mut self) {
        const LARGEST_PIPE: usize = 1 << 20;
        for _ in 0..LARGEST_PIPE / READ_BYTES {
            let Ok(read @ 1..) = rustix::io::read(&self.pipes.stderr, &mut self.buffer[..]) else { return };
            self.record.stderr(&self.buffer[..read]);
        }
    }
}

/// No bytes mean the end of the stream.
fn poll_read<'a>(
    pipe: &mut (impl AsyncRead + Unpin),
    context: &mut Context<'_>,
    buffer: &'a mut [u8],
) -> Poll<&'a [u8]> {
    let mut space = ReadBuf::new(buffer);
    let read = std::task::ready!(Pin::new(pipe).poll_read(context, &mut space)).map_or(0, |()| space.filled().len());
    Poll::Ready(&buffer[..read])
}

impl Transport for Stdio {
    fn send(&mut self, message: Outgoing) -> BoxFuture<'_, Result<(), Breakdown>> {
        self.io.unsent.extend(format!("{}\n", message.body).into_bytes());
        Box::pin(poll_fn(|context| {
            self.io.write(context);
            Poll::Ready(Ok(()))
        }))
    }

    fn receive(&mut self) -> BoxFuture<'_, Result<Message, Breakdown>> {
        Box::pin(async {
            let (record, since) = (self.io.record.clone(), self.last_served);
            let message = tokio::select! {
                biased;
                message = self.next_message() => message?,
                line = prompt::awaited(&record, since) => return Err(Breakdown::AwaitsBrowser(line)),
            };
            if matches!(message, Message::Reply(Reply { outcome: Ok(_), .. })) {
                self.last_served = Instant::now();
            }
            Ok(message)
        })
    }

    fn settle(&mut self, linger: Duration) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            // On Windows a thread of the runtime reads the pipe, and it needs a moment to hand over.
            let linger = if cfg!(windows) { linger.max(Duration::from_millis(10)) } else { linger };
            if !linger.is_zero() && self.io.stderr_open {
                timeout(linger, poll_fn(|context| self.io.poll_stderr(context))).await.ok();
            }
            #[cfg(unix)]
            self.io.drain_stderr();
        })
    }

    fn explain_silence(&mut self, request: &Value) -> BoxFuture<'_, Option<Breakdown>> {
        let opening = (request["method"] == "initialize").then(|| request.to_string());
        Box::pin(async move {
            let seen = self.io.stdout.take_spoiled().map(|(_, cause)| cause).or(self.io.stdout.finish());
            if seen.is_some() {
                return seen;
            }
            self.answers_when_framed(opening?).await.then_some(Breakdown::ContentLengthFraming)
        })
    }

    fn close(self: Box<Self>, grace: Duration) -> BoxFuture<'static, Aftermath> {
        let Pipes { stdin, mut stdout, mut stderr } = self.io.pipes;
        let ending = self.tree.end(grace);
        drop(stdin);
        Box::pin(async move {
            // A server that logs as it shuts down must find the pipes neither full nor broken.
            let discard = async {
                let (mut one, mut other) = (tokio::io::sink(), tokio::io::sink());
                let _ = tokio::join!(tokio::io::copy(&mut stdout, &mut one), tokio::io::copy(&mut stderr, &mut other));
                std::future::pending().await
            };
            tokio::select! {
                aftermath = ending => aftermath,
                never = discard => never,
            }
        })
    }
}
