//! Child processes: always with a deadline, and never found through the working directory.

use std::env;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::system::System;

/// Where every Unix has its shell.
pub const SH: &str = "/bin/sh";

/// Output past this many bytes is dropped.
const OUTPUT_LIMIT: u64 = 64 * 1024 * 1024;

/// How long to wait for a pipe that something the child left running still holds open.
const PIPE_GRACE: Duration = Duration::from_millis(200);

/// Looks `name` up on PATH. Relative entries are skipped: they would run a repository's files.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let absolute = env::join_paths(env::split_paths(&folders).filter(|folder| folder.is_absolute())).ok()?;
    which::which_in_global(name, Some(absolute)).ok()?.next()
}

/// Runs `command` with `input` and collects its output. `None` means that it was killed at the deadline.
pub fn run(command: &mut Command, input: &[u8], deadline: Duration) -> io::Result<Option<Output>> {
    collect(start(command.stdout(Stdio::piped()).stderr(Stdio::piped()), input)?, deadline)
}

/// Like [`run`], for a command that may take minutes: it also ends if hookctl is killed, as when the user interrupts.
pub fn run_attended(command: &mut Command, deadline: Duration) -> io::Result<Option<Output>> {
    let child = start(command.stdout(Stdio::piped()).stderr(Stdio::piped()), b"")?;
    // The watcher's input ends without a line only if this process dies.
    let mut watcher = Command::new(SH);
    watcher.args(["-c", r#"read -r line || kill -s KILL -- "-$0""#]);
    watcher.arg(child.id().to_string()).stdout(Stdio::null()).stderr(Stdio::null());
    let watcher = (System::HERE != System::Windows).then(|| spawn_in_own_group(&mut watcher).ok()).flatten();
    let output = collect(child, deadline);
    if let Some(mut watcher) = watcher {
        let _ = watcher.stdin.take().map(|mut input| input.write_all(b"\n"));
        let _ = watcher.wait();
    }
    output
}

fn collect(mut child: Child, deadline: Duration) -> io::Result<Option<Output>> {
    let stdout = child.stdout.take().map(read_in_background);
    let stderr = child.stderr.take().map(read_in_background);
    let Some(status) = wait(&mut child, deadline)? else { return Ok(None) };
    let until = Instant::now() + PIPE_GRACE;
    let join = |chunks: Receiver<Vec<u8>>| {
        let next = || chunks.recv_timeout(until.saturating_duration_since(Instant::now())).ok();
        std::iter::from_fn(next).collect::<Vec<_>>().concat()
    };
    Ok(Some(Output {
        status,
        stdout: stdout.map(join).unwrap_or_default(),
        stderr: stderr.map(join).unwrap_or_default(),
    }))
}

fn read_in_background(pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut pipe = pipe.take(OUTPUT_LIMIT);
        let mut buffer = [0; 16 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            if sender.send(buffer[..count].to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Like [`run`], for a program that stays behind in the background, as clipboard programs do.
pub fn feed(command: &mut Command, input: &[u8], deadline: Duration) -> io::Result<Option<ExitStatus>> {
    wait(&mut start(command.stdout(Stdio::null()).stderr(Stdio::null()), input)?, deadline)
}

/// With a pipe for its input. A signal to hookctl's process group does not reach it.
pub fn spawn_in_own_group(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    super::windows::keep_streams_from_children();
    command.stdin(Stdio::piped()).spawn()
}

fn start(command: &mut Command, input: &[u8]) -> io::Result<Child> {
    let mut child = spawn_in_own_group(command)?;
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        let input = input.to_vec();
        // A child may exit without reading its input.
        thread::spawn(move || stdin.write_all(&input));
    }
    Ok(child)
}

/// At the deadline, ends the child and whatever it started. It may have just exited, so errors in that mean nothing.
fn wait(child: &mut Child, deadline: Duration) -> io::Result<Option<ExitStatus>> {
    let status = child.wait_timeout(deadline)?;
    if status.is_none() {
        end_descendants(child);
        let _ = child.kill();
        let _ = child.wait();
    }
    Ok(status)
}

/// Some test runners give each test a process group of its own, so the groups of all descendants are ended.
#[cfg(unix)]
fn end_descendants(child: &Child) {
    use rustix::process::{Pid, Signal, getpgrp, kill_process_group};
    let list = |ps| Command::new(ps).args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]).output().ok();
    let table = find_program("ps").and_then(list).map(|output| output.stdout).unwrap_or_default();
    let row = |line: &str| Vec::from_iter(line.split_whitespace().filter_map(|it| it.parse().ok())).try_into().ok();
    let mut rows: Vec<[i32; 3]> = String::from_utf8_lossy(&table).lines().filter_map(row).collect();
    let first = child.id().cast_signed();
    let mut pending = vec![(first, first)];
    while let Some((id, group)) = pending.pop() {
        pending.extend(rows.extract_if(.., |[_, parent, _]| *parent == id).map(|[id, _, group]| (id, group)));
        // To the system, group 1 means every process.
        if let Some(group) = Pid::from_raw(group).filter(|it| *it != getpgrp() && *it != Pid::INIT) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

#[cfg(not(unix))]
fn end_descendants(child: &Child) {
    let end = |taskkill| Command::new(taskkill).args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    let _ = find_program("taskkill").map(end);
}

/// The ID of the process that started this one; 0 where the system does not tell.
pub fn parent() -> u32 {
    #[cfg(unix)]
    return std::os::unix::process::parent_id();
    #[cfg(windows)]
    return super::windows::parent().unwrap_or(0);
}

/// False only where the process is known to have ended.
pub fn may_be_running(id: u32) -> bool {
    #[cfg(unix)]
    return rustix::process::Pid::from_raw(id.cast_signed().max(0))
        .is_none_or(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH));
    #[cfg(windows)]
    return id == 0 || !super::windows::has_ended(id);
}
