//! Templates of the user's own: a folder with a manifest and an executable.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::{Code, Setup, Template, built_in};
use crate::catalog::manifest::{FILE_NAME, from_toml};
use crate::catalog::{Manifest, entry, options};
use crate::protocol::answer::Answer;
use crate::protocol::{Verdict, event};
use crate::{files, process, suggest};

pub fn load(folder: &Path) -> Result<Template> {
    let path = folder.join(FILE_NAME);
    let text = files::read_text(&path)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    ensure!(entry::is_name(&name), "`{name}` cannot name a hook; rename the folder to letters, digits, - and _");
    ensure!(built_in(&name).is_err(), "`{name}` is the name of a built-in hook; rename the folder");
    let manifest = from_toml(&text).and_then(validated).with_context(|| format!("bad manifest {}", path.display()))?;
    let executable = folder.join(manifest.run.as_deref().unwrap_or_default());
    Ok(Template { name, manifest, code: Code::Own { folder: folder.to_owned(), executable } })
}

fn validated(manifest: Manifest) -> Result<Manifest> {
    ensure!(manifest.run.is_some(), "`run` must name the executable");
    ensure!(manifest.timeout > 0, "`timeout` must be at least 1");
    ensure!(!manifest.entries.is_empty(), "`entries` must name at least one event");
    for entry in &manifest.entries {
        let name = &entry.event;
        ensure!(event::is_known(name), "there is no event `{name}`; {}", suggest::hint(name, event::names()));
        entry.when.keys().try_for_each(|key| options::spec(&manifest, key).map(drop))?;
    }
    Ok(manifest)
}

/// The executable speaks the client's protocol. A block never echoes the prompt, plain output is context wherever
/// the event takes any, and what the client would silently take for consent is an error.
pub fn run(executable: &Path, manifest: &Manifest, setup: &Setup, event: &str, input: &[u8]) -> Result<Verdict> {
    // Through the shell, which on Windows is what understands a `#!` line.
    let mut command: Command = process::shell(r#"exec "$0""#);
    command.arg(executable).env("HOOKCTL_OPTIONS", serde_json::to_string(setup.options.all())?);
    command.env("HOOKCTL", std::env::current_exe()?);
    for (key, value) in setup.options.all() {
        let text = match value {
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Array(_) => setup.options.list(key).join("\n"),
            other => other.to_string(),
        };
        command.env(format!("HOOKCTL_OPTION_{}", key.to_uppercase().replace('-', "_")), text);
    }
    let name = executable.display();
    let output = process::run(&mut command, input, manifest.deadline().mul_f32(0.95));
    let output =
        output.with_context(|| format!("cannot start {name}"))?.with_context(|| format!("{name} took too long"))?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned());
    let answer = Answer::read(event, output.status.code(), &stdout, &stderr);
    ensure!(!answer.has_buried_json, "{name} printed other text around its JSON; print that to standard error");
    Ok(match answer {
        Answer { failure: Some(failure), .. } => bail!("{name} {failure}"),
        Answer { block: Some(reason), .. } if event::guards_input(event) || event::is_prompt(event) => {
            Verdict::Block(reason)
        }
        Answer { block: Some(reason), is_plain_text: true, .. } => {
            Verdict::Verbatim(serde_json::json!({"decision": "block", "reason": reason}).to_string())
        }
        Answer { is_plain_text: false, .. } => Verdict::Verbatim(stdout),
        _ if stdout.is_empty() || !event::takes_context(event) => Verdict::Pass,
        _ => Verdict::Context { text: stdout, notice: None },
    })
}
