//! Mounts that only one test's thread, and what it starts, can see.

use std::path::Path;
use std::process::Command;

use super::Sandbox;

pub const MANAGED: &str = "/etc/claude-code";

/// False where that takes a privilege that the test lacks.
fn leave_the_mounts() -> bool {
    #[cfg(target_os = "linux")]
    // SAFETY: only the mounts are unshared, not the table of open files.
    if unsafe { rustix::thread::unshare_unsafe(rustix::thread::UnshareFlags::NEWNS) }.is_ok() {
        mount(&["--make-rprivate", "/"]);
        return true;
    }
    false
}

fn mount(arguments: &[&str]) {
    assert!(Command::new("mount").args(arguments).status().unwrap().success(), "mount {arguments:?}");
}

/// Puts an empty folder over the machine's managed settings, if it has any.
pub fn hide_managed_settings() {
    if Path::new(MANAGED).exists() && leave_the_mounts() {
        mount(&["-t", "tmpfs", "none", MANAGED]);
    }
}

impl Sandbox {
    /// Runs `mount`. False if the test is skipped instead.
    pub fn mount(&self, arguments: &[&str]) -> bool {
        let is_private = leave_the_mounts();
        if is_private {
            mount(arguments)
        } else {
            super::skip("mounting takes root on Linux")
        }
        is_private
    }

    /// Gives the client and hookctl an empty folder of managed settings to write in. It may hide the network's
    /// settings, so start the client first.
    pub fn mount_managed(&self) -> bool {
        let stub = self.root.join("etc");
        std::fs::create_dir_all(stub.join("claude-code")).unwrap();
        let layers = format!("lowerdir={}:/etc", stub.display());
        self.mount(&["-t", "overlay", "none", "-o", &layers, "/etc"]) && self.mount(&["-t", "tmpfs", "none", MANAGED])
    }
}
