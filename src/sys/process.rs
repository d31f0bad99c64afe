//! Child processes: always with a deadline, and never found through the working directory.

use std::env;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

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

/// `line` in the shell that the client uses for hooks.
pub fn shell(line: &str) -> Command {
    let git_bash = || Some(find_program("git")?.parent()?.parent()?.join("bin/bash.exe")).filter(|path| path.exists());
    let program = if cfg!(windows) { git_bash().unwrap_or_else(|| "pwsh".into()) } else { "/bin/sh".into() };
    let mut command = Command::new(program);
    command.arg("-c").arg(line);
    command
}

/// Runs `command` with `input` and collects its output. `None` means that it was killed at the deadline.
pub fn run(command: &mut Command, input: &[u8], deadline: Duration) -> io::Result<Option<Output>> {
    let mut child = start(command.stdout(Stdio::piped()).stderr(Stdio::piped()), input)?;
    let stdout = child.stdout.take().map(read_in_background);
    let stderr = child.stderr.take().map(read_in_background);
    let Some(status) = wait(&mut child, deadline)? else { return Ok(None) };
    let until = Instant::now() + PIPE_GRACE;
    let collect = |chunks: Receiver<Vec<u8>>| {
        let next = || chunks.recv_timeout(until.saturating_duration_since(Instant::now())).ok();
        std::iter::from_fn(next).collect::<Vec<_>>().concat()
    };
    Ok(Some(Output {
        status,
        stdout: stdout.map(collect).unwrap_or_default(),
        stderr: stderr.map(collect).unwrap_or_default(),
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

fn start(command: &mut Command, input: &[u8]) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.stdin(Stdio::piped()).spawn()?;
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
        #[cfg(unix)]
        let _ =
            rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
        let _ = child.kill();
        let _ = child.wait();
    }
    Ok(status)
}
