//! The process that guardians are forked from. Trilight has threads and cannot fork safely, and starting the program
//! afresh for every launch would cost more than a small server does. It lives only while some tree does.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::{fs, process, thread};

use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use rustix::process::{Signal, WaitOptions, kill_process_group};

use super::wire::PIPE_COUNT;
use super::{guardian, signals};
use crate::stages::process::helper;

/// Not `trilight`, so that ending Trilight by name leaves the guardians to clean up.
const NAME: &std::ffi::CStr = c"trilight-guard";

/// Trilight's end. Dropping it lets the fork server exit.
pub(super) struct ForkServer(UnixStream);

impl ForkServer {
    pub fn start(program: &Path) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = helper::command(program);
        let mut child = command.arg0(&*NAME.to_string_lossy()).stdin(OwnedFd::from(theirs)).spawn()?;
        thread::Builder::new().stack_size(64 * 1024).spawn(move || child.wait())?;
        Ok(Self(ours))
    }

    pub fn request_guardian(&self, pipes: [BorrowedFd<'_>; PIPE_COUNT]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(PIPE_COUNT))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&pipes));
        retry_on_intr(|| rustix::net::sendmsg(&self.0, &[IoSlice::new(b"+")], &mut attached, SendFlags::empty()))?;
        Ok(())
    }
}

pub fn serve_as_guardian() -> ! {
    // Out of reach of whatever is aimed at Trilight's terminal or process group.
    let _ = rustix::process::setsid();
    let _ = std::env::set_current_dir("/");
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a C string that outlives the call.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, NAME.as_ptr());
    }
    close_inherited_descriptors();
    signals::handle(libc::SIGCHLD, on_guardian_exit);
    while let Some(pipes) = next_request() {
        // With too few, for want of descriptors, dropping them tells Trilight that there is no guardian.
        let Ok(pipes) = <[OwnedFd; PIPE_COUNT]>::try_from(pipes) else { continue };
        // SAFETY: this process has one thread, so the copy inherits no lock that another holds.
        if unsafe { libc::fork() } == 0 {
            let _ = fs::File::open("/dev/null").map(rustix::stdio::dup2_stdin);
            guardian::guard(pipes);
            // SAFETY: always safe. It skips exit handlers, which belong to the fork server.
            unsafe { libc::_exit(0) }
        }
    }
    reap_guardians(WaitOptions::empty());
    process::exit(0)
}

fn next_request() -> Option<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(PIPE_COUNT))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let socket = rustix::stdio::stdin();
    let receive = || rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::empty());
    retry_on_intr(receive).ok().filter(|received| received.bytes > 0)?;
    let mut pipes = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            pipes.extend(received.filter(|pipe| fcntl_setfd(pipe.as_fd(), FdFlags::CLOEXEC).is_ok()));
        }
    }
    Some(pipes)
}

/// Whatever was leaked to Trilight must not reach a server, which could hold it open for good.
fn close_inherited_descriptors() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet. The listing's own is closed already, which is harmless.
        unsafe { libc::close(descriptor) };
    }
}

extern "C" fn on_guardian_exit(_signal: libc::c_int) {
    reap_guardians(WaitOptions::NOHANG);
}

fn reap_guardians(options: WaitOptions) {
    loop {
        match rustix::process::wait(options) {
            // A guardian that was killed leaves its server's process group, which bears its id.
            Ok(Some((guardian, status))) if status.signaled() => drop(kill_process_group(guardian, Signal::KILL)),
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) | Err(_) => return,
        }
    }
}
