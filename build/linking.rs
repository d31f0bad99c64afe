//! With glibc, loading libraries and relocating the program take longer than a hook's own work.
//!
//! `+crt-static` would mend that, but a package cannot ask for it, and it breaks procedural macros unless the user
//! also passes `--target`. So the program alone is linked through stand-ins that lead to the static libraries.

use std::env;
use std::path::Path;
use std::process::Command;

pub fn configure() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_glibc = variable("CARGO_CFG_TARGET_OS") == "linux" && variable("CARGO_CFG_TARGET_ENV") == "gnu";
    if !is_glibc || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return;
    }
    println!("cargo::rerun-if-env-changed=HOOKCTL_DYNAMIC");
    println!("cargo::rustc-link-arg-bins=-no-pie");
    let is_usual_build = variable("HOST") == variable("TARGET") && variable("RUSTC_LINKER").is_empty();
    if !is_usual_build
        || !variable("HOOKCTL_DYNAMIC").is_empty()
        || !["libc.a", "libgcc_eh.a"].into_iter().all(is_installed)
    {
        return;
    }
    // The linker takes a text file in place of a library.
    super::write("libc.so", "GROUP(libc.a libgcc_eh.a libgcc.a)");
    super::write("libgcc_s.so", "INPUT(libgcc_eh.a)");
    for name in ["m", "util", "rt", "pthread", "dl"] {
        super::write(&format!("lib{name}.so"), &format!("INPUT(lib{name}.a)"));
    }
    // Without these two, which it refers to only weakly, the standard library starts children by the slower fork.
    let spawning = "-Wl,-u,gnu_get_libc_version,-u,posix_spawn_file_actions_addchdir_np";
    for argument in ["-static", spawning, &format!("-L{}", variable("OUT_DIR"))] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn is_installed(library: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={library}")).output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
