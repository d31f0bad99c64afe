//! What the standard library cannot do with processes on Windows.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle};

use windows_sys::Win32::Foundation::{
    ERROR_INVALID_PARAMETER, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject};

/// A child would otherwise hold the client's pipes beside its own, and the client would wait for it to end.
pub fn keep_streams_from_children() {
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: this changes only a flag, and fails for a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn parent() -> Option<u32> {
    // SAFETY: the call returns a new handle or the invalid one.
    let snapshot = unsafe { HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)) };
    let snapshot = OwnedHandle::try_from(snapshot).ok()?;
    let mut process = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    // SAFETY: the snapshot is open, and `process` states its size.
    unsafe {
        let mut is_found = Process32FirstW(snapshot.as_raw_handle(), &mut process) != 0;
        while is_found && process.th32ProcessID != std::process::id() {
            is_found = Process32NextW(snapshot.as_raw_handle(), &mut process) != 0;
        }
        is_found.then_some(process.th32ParentProcessID)
    }
}

pub fn has_ended(id: u32) -> bool {
    // SAFETY: the call returns a new handle or null.
    match OwnedHandle::try_from(unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_SYNCHRONIZE, 0, id)) }) {
        // SAFETY: the handle is open.
        Ok(process) => unsafe { WaitForSingleObject(process.as_raw_handle(), 0) == WAIT_OBJECT_0 },
        Err(_) => io::Error::last_os_error().raw_os_error() == Some(ERROR_INVALID_PARAMETER.cast_signed()),
    }
}
