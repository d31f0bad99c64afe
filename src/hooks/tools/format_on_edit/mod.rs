//! format-on-edit: formats the one edited file, with the formatter that its project has chosen and installed.

mod editorconfig;
mod exclusions;
mod formatter;
mod line_endings;
mod once;

use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;

use super::{edited, neighbours};
use crate::client::Places;
use crate::hooks::context::user_command;
use crate::hooks::hook::{Hook, Setup};
use crate::messages::Message;
use crate::model::{Input, Verdict};
use crate::shell::{self, Dialect};
use formatter::Formatter;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct FormatOnEdit {
    formatters: IndexMap<String, String>,
}

impl Hook for FormatOnEdit {
    const NAME: &str = "format-on-edit";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        self.format(setup, input, Self::NAME).map(|()| Verdict::pass())
    }

    fn check(&self, _: &Setup) -> Result<Vec<Message>> {
        for (extension, line) in &self.formatters {
            shell::check_syntax(line, Dialect::Posix)
                .with_context(|| format!("`formatters.{extension}` is not a command"))?;
        }
        Ok(Vec::new())
    }
}

/// Returns once every installed format-on-edit is through with this edit, whichever entry started first.
pub fn before_check(places: &Places, input: &Input) {
    for setup in neighbours::active(FormatOnEdit::NAME, &input.name, places) {
        // Its own entry tells the user of a failure.
        let _ = setup.options.typed::<FormatOnEdit>().and_then(|it| it.format(&setup, input, neighbours::CHECK));
    }
}

impl FormatOnEdit {
    /// `caller` is the hook whose entry is running.
    fn format(&self, setup: &Setup, input: &Input, caller: &str) -> Result<()> {
        let Some(file) = edited::file(input) else { return Ok(()) };
        let top = edited::top_of_project(setup);
        if !file.starts_with(&top) {
            return Ok(());
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_for = |extension: &str| {
            format!(".{name}").ends_with(&format!(".{}", extension.trim_start_matches('.').to_lowercase()))
        };
        let once = |format: &dyn Fn() -> Result<()>| once::for_edit(&file, setup.scope, input, caller, format);
        match self.formatters.iter().filter(|(extension, _)| is_for(extension)).max_by_key(|(it, _)| it.len()) {
            Some((_, line)) if line.trim().is_empty() => Ok(()),
            Some((_, line)) => once(&|| {
                let mut command =
                    user_command::in_sh("formatters", &format!(r#"{} "$HOOKCTL_FILE""#, line.trim_end()))?;
                formatter::finish(command.env("HOOKCTL_FILE", &file).current_dir(setup.project()), &[], line).map(drop)
            }),
            None => {
                let folders: Vec<&Path> = file.ancestors().skip(1).take_while(|it| it.starts_with(&top)).collect();
                let Some((formatter, folder)) = Formatter::chosen(is_for, &folders)? else { return Ok(()) };
                once(&|| formatter.format(&file, folder, &folders))
            }
        }
    }
}
