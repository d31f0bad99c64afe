//! Templates of the user's own: a folder with a manifest and an executable.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::hook::Setup;
use crate::client::reply::Reply;
use crate::client::{event, hook_shell};
use crate::model::manifest::FILE_NAME;
use crate::model::{Manifest, Verdict, options};
use crate::sys::files::{self, from_toml};
use crate::sys::{process, suggest};

pub fn manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(FILE_NAME);
    from_toml(&files::read_text(&path)?).and_then(validated).with_context(|| format!("bad manifest {}", path.display()))
}

fn validated(manifest: Manifest) -> Result<Manifest> {
    ensure!(manifest.run.is_some(), "`run` must name the executable");
    ensure!(manifest.timeout > 0, "`timeout` must be at least 1");
    ensure!(!manifest.entries.is_empty(), "`entries` must name at least one event");
    for entry in &manifest.entries {
        let name = &entry.event;
        ensure!(event::is_known(name), "there is no event `{name}`; {}", suggest::hint(name, event::names()));
        entry
            .when
            .keys()
            .chain(&entry.when_set)
            .chain(&entry.unless_set)
            .try_for_each(|key| options::spec(&manifest, key).map(drop))?;
    }
    Ok(manifest)
}

/// The executable speaks the client's protocol. A block never echoes the prompt, plain output is context wherever
/// the event takes any, and what the client would silently take for consent is an error.
pub fn run(executable: &Path, manifest: &Manifest, setup: &Setup, event: &str, input: &[u8]) -> Result<Verdict> {
    let mut command = hook_shell::usual().start(executable)?;
    command.env("HOOKCTL_OPTIONS", serde_json::to_string(setup.options.all())?);
    command.env("HOOKCTL", std::env::current_exe()?);
    for (key, value) in setup.options.all() {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => Vec::from_iter(items.iter().filter_map(Value::as_str)).join("\n"),
            other => other.to_string(),
        };
        command.env(format!("HOOKCTL_OPTION_{}", key.to_uppercase().replace('-', "_")), text);
    }
    let name = executable.display();
    let output = process::run(&mut command, input, manifest.deadline().mul_f32(0.95));
    let output =
        output.with_context(|| format!("cannot start {name}"))?.with_context(|| format!("{name} took too long"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| files::decode_lossy(bytes).trim().to_owned());
    let answer = Reply::read(event, output.status.code(), &stdout, &stderr);
    ensure!(!answer.has_buried_json, "{name} printed other text around its JSON; print that to standard error");
    let verbatim = |text| Verdict { verbatim: Some(text), ..Verdict::pass() };
    Ok(match answer {
        Reply { failure: Some(failure), .. } => bail!("{name} {failure}"),
        Reply { block: Some(reason), .. } if event::guards_input(event) || event::is_prompt(event) => {
            Verdict::block(reason)
        }
        Reply { block: Some(reason), is_plain_text: true, .. } => {
            verbatim(json!({"decision": "block", "reason": reason}).to_string())
        }
        Reply { is_plain_text: false, .. } => verbatim(stdout),
        _ if stdout.is_empty() || !event::takes_context(event) => Verdict::pass(),
        _ => Verdict { context: Some(stdout), ..Verdict::pass() },
    })
}
