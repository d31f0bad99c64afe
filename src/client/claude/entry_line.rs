//! The two forms of an entry's command. The short one is for `sh`:
//!
//! ```text
//! PATH=LINK_FOLDER:$PATH hookctl run ARGUMENTS || FALLBACK
//! ```
//!
//! Without Git Bash the client runs hooks in PowerShell, so the long one is for both, and for PowerShell 5.1 too:
//!
//! ```text
//! ${sh+'} <#'}; PATH=LINK_FOLDER:$PATH hookctl run ARGUMENTS || `#>; THE SAME FOR POWERSHELL;` FALLBACK
//! ```
//!
//! To `sh` its start is an unset variable, and what stands in backquotes is a comment, which it reaches only where
//! hookctl has failed. To PowerShell its start is an unset variable and a comment, which lasts up to `#>`.

use anyhow::{Result, ensure};

use crate::sys::program::LINK_FOLDER;
use crate::sys::shells::powershell_word;

/// Without the space, PowerShell would first try to read on as one word, and trip over the quote.
const START_OF_BOTH: &str = "${sh+'} <#'}; ";
const BEFORE_POWERSHELL: &str = "`#>; ";
const AFTER_POWERSHELL: &str = "; if ($LASTEXITCODE -eq 0) { exit };` ";

/// How an entry spells the variables that it needs.
pub struct Variables {
    path_in_sh: &'static str,
    path: &'static str,
    home: &'static str,
}

pub const PLAIN: Variables = Variables { path_in_sh: "$PATH", path: "$env:PATH", home: "$HOME" };
/// For a client that pastes the environment's values into its settings, where a space in PATH would split the command.
/// It leaves these alone.
pub const BRACED: Variables = Variables { path_in_sh: "${PATH-}", path: "${env:PATH}", home: "${global:HOME}" };

impl Variables {
    pub fn search_path(&self) -> String {
        format!("PATH={LINK_FOLDER}:{}", self.path_in_sh)
    }
}

/// How hookctl is started.
pub struct Call {
    pub variables: Variables,
    /// `None` to look in the link's folder, and then on PATH.
    pub program: Option<String>,
    pub arguments: Vec<String>,
}

impl Call {
    pub fn in_sh(&self) -> Result<String> {
        // shlex would quote the `=` of a flag.
        let is_plain =
            |word: &str| word.starts_with("--") && word.chars().all(|it| it.is_alphanumeric() || "-_=,".contains(it));
        let quoted =
            self.arguments.iter().map(|word| if is_plain(word) { Ok(word.into()) } else { shlex::try_quote(word) });
        let arguments = quoted.collect::<Result<Vec<_>, _>>()?.join(" ");
        Ok(match &self.program {
            Some(program) => format!("{} {arguments}", shlex::try_quote(program)?),
            None => format!("{} hookctl {arguments}", self.variables.search_path()),
        })
    }

    fn in_powershell(&self) -> String {
        let arguments = Vec::from_iter(self.arguments.iter().map(|word| powershell_word(word))).join(" ");
        let (folder, Variables { path, home, .. }) = (LINK_FOLDER.trim_start_matches('~'), &self.variables);
        match &self.program {
            Some(program) => format!("& {} {arguments}", powershell_word(program)),
            None => {
                format!("{path} = {home} + '{folder}' + [IO.Path]::PathSeparator + {path}; hookctl {arguments}")
            }
        }
    }

    /// `fallback` must mean the same in both shells. It may be empty.
    pub fn line(&self, fallback: &str, is_for_both: bool) -> Result<String> {
        let in_sh = self.in_sh()?;
        if !is_for_both {
            return Ok(if fallback.is_empty() { in_sh } else { format!("{in_sh} || {fallback}") });
        }
        // Each would end the comment of one shell, or the quotes of PowerShell 5.1.
        for word in self.program.iter().chain(&self.arguments) {
            ensure!(
                !word.contains(['`', '"', '\n', '\r']) && !word.contains("#>"),
                "{word:?} cannot stand in an entry that PowerShell reads too; rename it without `, \", #> and line breaks"
            );
        }
        let (in_powershell, fallback) = (self.in_powershell(), if fallback.is_empty() { "exit 1" } else { fallback });
        Ok(format!("{START_OF_BOTH}{in_sh} || {BEFORE_POWERSHELL}{in_powershell}{AFTER_POWERSHELL}{fallback}"))
    }
}

/// A command taken apart by its marks alone. Whether PowerShell's part does the same as `sh`'s is not known.
pub struct Parts<'a> {
    pub in_sh: &'a str,
    pub fallback: &'a str,
}

/// `None` unless `command` has the long form.
pub fn parts(command: &str) -> Option<Parts<'_>> {
    let (in_sh, rest) = command.strip_prefix(START_OF_BOTH)?.split_once(BEFORE_POWERSHELL)?;
    Some(Parts { in_sh: in_sh.strip_suffix(" || ")?, fallback: rest.split_once(AFTER_POWERSHELL)?.1 })
}

/// Whether both shells only print one text or exit, so that nothing else can hide in a fallback.
pub fn is_plain_fallback(fallback: &str) -> bool {
    let printed = fallback.strip_prefix("echo ").map(|word| (word, word.trim_matches('\'')));
    printed.map_or(matches!(fallback, "exit 1" | "exit 2"), |(word, text)| powershell_word(text) == word)
}
