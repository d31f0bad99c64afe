//! Files that are open, running or read-only, and whether a process runs.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use hookctl::sys::system::System;
use hookctl::sys::{files, paths, process};

use crate::{USER, sandbox};

#[test]
fn read_only_settings_are_replaced_and_stay_so() {
    let sandbox = sandbox();
    let path = sandbox.write(USER, "{}\n");
    paths::set_mode(&path, 0o444).unwrap();
    sandbox.add("prompt-log");
    assert!(sandbox.read(USER).contains("prompt-log") && path.metadata().unwrap().permissions().readonly());
    sandbox.hookctl("undo --yes").exits(0);
    assert_eq!(sandbox.read(USER), "{}\n");
}

#[test]
fn the_copy_that_entries_run_is_renewed_while_it_runs() {
    let mut sandbox = sandbox();
    let name = sandbox.program.file_name().unwrap().to_owned();
    let copy = sandbox.path("~/.local/lib/hookctl").join(&name);
    sandbox.program = sandbox.root.join("target/release").join(&name);
    sandbox.place_program(&sandbox.program);
    sandbox.add("prompt-log").says("copy of hookctl");
    // With another time, the copy counts as an older build.
    let is_windows = System::HERE == System::Windows;
    File::options().read(true).write(is_windows).open(&copy).unwrap().set_modified(UNIX_EPOCH).unwrap();
    let mut running = sandbox.command(&copy).arg("scan").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    sandbox.add("prompt-log").says("copy of hookctl");
    assert_eq!(files::modified(&copy), files::modified(&sandbox.program));

    assert!(process::may_be_running(running.id()));
    running.wait().unwrap();
    assert!(!process::may_be_running(running.id()));
    sandbox.hookctl("uninstall --yes").exits(0);
    assert!(!copy.parent().unwrap().exists());
}

#[test]
fn a_full_log_is_rotated_while_it_is_open() {
    let sandbox = sandbox();
    sandbox.add("prompt-log --set file=~/記録.jsonl --set max_mb=1");
    let log = sandbox.write("~/記録.jsonl", "{\"time\":1}\n".repeat(100_000));
    paths::set_mode(&log, 0o600).unwrap();
    let _viewer = File::open(&log).unwrap();
    let payload = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "hello"}"#;
    assert_eq!(sandbox.hookctl_with("run prompt-log --scope user", payload).exits(0).text(), "");
    assert_eq!([&log, &files::rotated(&log)].map(|path| sandbox.read(path).lines().count()), [1, 100_000]);
}

#[test]
fn a_second_writer_is_locked_out() {
    let sandbox = sandbox();
    let path = sandbox.path("lock");
    let [first, second] = [(); 2].map(|()| files::open_lock(&path).unwrap());
    first.lock().unwrap();
    assert!(matches!(second.try_lock(), Err(fs::TryLockError::WouldBlock)));
}

#[test]
fn the_parent_process_is_known() {
    // Under Wine the test's own parent is no process of Windows, so it runs once more as a child.
    if let Ok(parent) = std::env::var("PARENT_OF_TEST") {
        return assert_eq!(process::parent().to_string(), parent);
    }
    let sandbox = sandbox();
    let mut again = sandbox.command(std::env::current_exe().unwrap());
    again.arg("the_parent_process_is_known").env("PARENT_OF_TEST", std::process::id().to_string());
    sandbox.finish(&mut again, "").exits(0).says("1 passed");
}
