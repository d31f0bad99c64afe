//! The body of a custom command or a skill, which the client sends in place of its name.

use std::path::PathBuf;

use anyhow::Result;

use super::file_scan::{self, Leak};
use super::{Guard, mentions, shell_output};
use crate::files::SIZE_LIMIT;
use crate::protocol::Payload;
use crate::settings::{Origin, Places, plugins};

/// What `guard` finds in the command `name` and in the files that it mentions.
pub fn leaks(guard: &Guard, name: &str, arguments: &str, payload: &Payload) -> Result<Vec<Leak>> {
    let places = &guard.setup.places;
    let mut leaks = Vec::new();
    for (path, root) in definitions(name.trim_start_matches('/'), places) {
        let Some(body) = file_scan::read(&path, SIZE_LIMIT) else { continue };
        leaks.extend(guard.leaks(&path, &body, |finding, _| (guard.kind.is_grave)(finding)));
        if body.contains("!`") || body.contains("```!") {
            shell_output::screen_every_command(payload)?;
        }
        let folders =
            [("PROJECT_DIR", &*places.project), ("SKILL_DIR", path.parent().unwrap_or(&path)), ("PLUGIN_ROOT", &root)];
        let body = folders
            .iter()
            .fold(body, |body, (name, folder)| body.replace(&format!("${{CLAUDE_{name}}}"), &folder.to_string_lossy()));
        // Clients differ on whether `$0` or `$1` is the first argument.
        let readings = [0, 1].map(|first| with_arguments(&body, arguments, first));
        leaks.extend(mentions::leaks(guard, &readings.join("\n"), &payload.cwd)?);
    }
    Ok(leaks)
}

/// Where the command may be defined, each file with the folder of its kind: `.claude`, or a plugin's root.
fn definitions(name: &str, places: &Places) -> Vec<(PathBuf, PathBuf)> {
    let own = [places.config.clone(), Places::managed().join(".claude")].into_iter();
    let own =
        own.chain(places.project.ancestors().map(|folder| folder.join(".claude")).filter(|it| *it != places.config));
    let mut roots: Vec<(PathBuf, &str)> = own.map(|root| (root, name)).collect();
    if let Some((plugin, rest)) = name.split_once(':') {
        for origin in plugins::installed(places, |id| id.split('@').next() == Some(plugin)) {
            if let Origin::Plugin { root, .. } = origin {
                roots.push((root, rest));
            }
        }
    }
    let files = |(root, name): (PathBuf, &str)| {
        let name = name.replace(':', "/");
        [format!("commands/{name}.md"), format!("skills/{name}/SKILL.md")].map(|file| (root.join(file), root.clone()))
    };
    roots.into_iter().flat_map(files).collect()
}

fn with_arguments(body: &str, arguments: &str, first: usize) -> String {
    let words = shlex::split(arguments).unwrap_or_else(|| arguments.split_whitespace().map(str::to_owned).collect());
    let mut body = body.to_owned();
    for (index, word) in words.iter().enumerate().take(9) {
        body = body.replace(&format!("$ARGUMENTS[{index}]"), word).replace(&format!("${}", index + first), word);
    }
    body.replace("$ARGUMENTS", arguments)
}
