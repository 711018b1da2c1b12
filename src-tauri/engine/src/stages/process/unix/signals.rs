//! Turns signals into bytes on a socket, so that a guardian can wait for them and for its orders at once.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;

static SENDER: OnceLock<UnixStream> = OnceLock::new();

pub(super) struct Signals(UnixStream);

impl Signals {
    /// Once in a process.
    pub fn catch() -> io::Result<Self> {
        let (receiver, sender) = UnixStream::pair()?;
        receiver.set_nonblocking(true)?;
        sender.set_nonblocking(true)?;
        SENDER.get_or_init(|| sender);
        for signal in [libc::SIGCHLD, libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT] {
            handle(signal, forward);
        }
        Ok(Self(receiver))
    }

    /// Takes what has arrived, and tells whether any of it asks this process to end.
    pub fn asked_to_end(&self) -> bool {
        let mut arrived = [0; 64];
        let count = (&self.0).read(&mut arrived).unwrap_or_default();
        arrived[..count].iter().any(|signal| i32::from(*signal) != libc::SIGCHLD)
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Unlike an ignored signal, a handled one is back to its default in any program that is started.
pub(super) fn handle(signal: libc::c_int, handler: extern "C" fn(libc::c_int)) {
    // SAFETY: both handlers make plain system calls only; they neither allocate nor lock.
    unsafe { libc::signal(signal, handler as libc::sighandler_t) };
}

extern "C" fn forward(signal: libc::c_int) {
    if let Some(sender) = SENDER.get() {
        let _ = rustix::io::write(sender, &[signal as u8]);
    }
}
