//! A job object. Windows ends its processes when the last handle closes, so also when Trilight is killed.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::path::Path;
use std::time::Instant;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
    ResumeThread, THREAD_SUSPEND_RESUME,
};

use crate::stages::process::activity::Activity;

/// Windows starts one for each console, hidden or not, and ends it itself.
const CONSOLE_HOST: &str = "conhost.exe";

pub struct Job {
    handle: OwnedHandle,
    activity: Activity,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; 512],
}

impl Job {
    pub(super) fn new() -> io::Result<Self> {
        // It keeps a crash from opening a dialog.
        Self::with_limits(JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)
    }

    pub(super) fn with_limits(flags: u32) -> io::Result<Self> {
        // SAFETY: both arguments may be null.
        let handle = owned(unsafe { CreateJobObjectW(ptr::null(), ptr::null()) })?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | flags;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the structure is the one that this class names, with its size.
        check(unsafe { SetInformationJobObject(handle.as_raw_handle(), class, (&raw const limits).cast(), size) })?;
        Ok(Self { handle, activity: Activity::new(Instant::now()) })
    }

    /// Takes in a process that was created suspended, and so has started no other yet, and lets it run.
    pub(super) fn adopt(&self, process: RawHandle, id: u32) -> io::Result<()> {
        // SAFETY: a wrong handle only makes the call fail.
        check(unsafe { AssignProcessToJobObject(self.handle.as_raw_handle(), process) })?;
        // SAFETY: it takes plain numbers.
        let threads = owned(unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0) })?;
        let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        // SAFETY: the entry states its own size.
        check(unsafe { Thread32First(threads.as_raw_handle(), &mut entry) })?;
        while entry.th32OwnerProcessID != id {
            // SAFETY: as above.
            check(unsafe { Thread32Next(threads.as_raw_handle(), &mut entry) })?;
        }
        // SAFETY: it takes plain numbers.
        let thread = owned(unsafe { OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID) })?;
        // SAFETY: the handle is open.
        check((unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX).into())
    }

    pub(super) fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) };
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.members().iter().filter_map(name).filter(|name| !name.eq_ignore_ascii_case(CONSOLE_HOST)).collect()
    }

    pub fn wants_cpu(&self) -> bool {
        self.activity.is_busy(Instant::now(), || self.members().iter().map(cpu_time).sum())
    }

    pub fn memory_bytes(&self) -> Option<u64> {
        Some(self.members().iter().map(resident_bytes).sum()).filter(|total| *total > 0)
    }

    fn members(&self) -> Vec<OwnedHandle> {
        let mut list = ProcessIds { assigned: 0, listed: 0, ids: [0; 512] };
        let (job, class, size) = (self.handle.as_raw_handle(), JobObjectBasicProcessIdList, size_of_val(&list) as u32);
        // SAFETY: the buffer has this class's layout and the stated size. A longer list is cut short.
        unsafe { QueryInformationJobObject(job, class, (&raw mut list).cast(), size, ptr::null_mut()) };
        // SAFETY: it takes plain numbers.
        let open = |id: &usize| owned(unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, *id as u32) }).ok();
        list.ids.iter().take(list.listed as usize).filter_map(open).collect()
    }
}

fn name(process: &OwnedHandle) -> Option<String> {
    let mut path = [0; 1024];
    let mut length = path.len() as u32;
    // SAFETY: `length` is that of the buffer.
    check(unsafe { QueryFullProcessImageNameW(process.as_raw_handle(), 0, path.as_mut_ptr(), &mut length) }).ok()?;
    let path = OsString::from_wide(path.get(..length as usize)?);
    Some(Path::new(&path).file_name()?.to_string_lossy().into_owned())
}

fn cpu_time(process: &OwnedHandle) -> u64 {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: each pointer is to a FILETIME. On failure they stay zero.
    unsafe { GetProcessTimes(process.as_raw_handle(), &mut created, &mut exited, &mut kernel, &mut user) };
    [kernel, user].iter().map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)).sum()
}

fn resident_bytes(process: &OwnedHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the size is that of the structure. On failure it stays zero.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
    counters.WorkingSetSize as u64
}

/// For a handle that a system call has just returned.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
