//! Putting text on the clipboard, with whichever program the desktop has.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::messages::message;
use crate::sys::files::Encoding;
use crate::sys::process;

const DEADLINE: Duration = Duration::from_secs(1);

/// A program, its arguments, the variable that says its desktop is there, and how it reads text.
const PROGRAMS: [(&str, &[&str], Option<&str>, Encoding); 5] = [
    ("pbcopy", &[], None, Encoding::Utf8),
    ("clip.exe", &[], None, Encoding::Utf16Le),
    ("wl-copy", &[], Some("WAYLAND_DISPLAY"), Encoding::Utf8),
    ("xclip", &["-selection", "clipboard"], Some("DISPLAY"), Encoding::Utf8),
    ("xsel", &["--clipboard", "--input"], Some("DISPLAY"), Encoding::Utf8),
];

/// `text` is called only where there is a clipboard.
pub fn copy(text: impl FnOnce() -> Result<String>) -> Result<()> {
    let usable = PROGRAMS
        .iter()
        .filter(|(_, _, desktop, _)| desktop.is_none_or(|name| env::var_os(name).is_some_and(|it| !it.is_empty())));
    let found: Vec<_> = usable
        .filter_map(|(name, arguments, _, encoding)| Some((process::find_program(name)?, arguments, encoding)))
        .collect();
    ensure!(!found.is_empty(), message!("clipboard-missing"));
    let text = text()?;
    for (program, arguments, encoding) in found {
        let mut command = Command::new(program);
        // pbcopy takes the encoding from the locale.
        command.args(*arguments).env("LC_ALL", "en_US.UTF-8");
        if process::feed(&mut command, &encoding.encode(&text), DEADLINE)
            .is_ok_and(|status| status.is_some_and(|it| it.success()))
        {
            return Ok(());
        }
    }
    bail!(message!("clipboard-failed"))
}
