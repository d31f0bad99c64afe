//! All that a repository has the client run or redirect, once the user trusts it.

use std::path::{Path, PathBuf};

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use super::names::{FOLDER, SHELL_SETUP_VARIABLE, SHELL_TOOL, SUBVERTING_VARIABLES};
use super::places::Places;
use super::{event, front_matter, handler, mod_files, plugins};
use crate::model::Scope;
use crate::shell::is_listed;
use crate::store::Document;
use crate::sys::files;

const COMMAND_SETTINGS: &str = "apiKeyHelper awsAuthRefresh awsCredentialExport customHeadersHelper gcpAuthRefresh \
    otelHeadersHelper proxyAuthHelper statusLine.command subagentStatusLine.command fileSuggestion.command sandbox.ripgrep.command";
const PROXY_VARIABLES: &str = "HTTPS_PROXY HTTP_PROXY ALL_PROXY NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED";
/// These are a risk only where they lead to the repository's own programs.
const PROGRAM_VARIABLES: &str = "SHELL CLAUDE_CODE_SHELL PATH";
const USUAL_PLACES: &str = "/usr/ /bin /sbin /opt/ /Library/ /Users/ /home/ ~/ $HOME/ $PATH ${PATH}";

pub struct Item {
    /// Such as "a Stop hook".
    pub name: String,
    pub path: PathBuf,
    pub line: usize,
    pub power: Power,
}

pub enum Power {
    /// `decides` says that its answer can approve a tool call. Paths start at `root`, or at the project.
    Runs {
        command: String,
        decides: bool,
        root: PathBuf,
    },
    /// Code inside the client.
    Module,
    /// The address to which a hook posts its event.
    Posts(String),
    /// Requests to the model go another way.
    Redirects,
    /// Its program runs inside, or in place of, other commands.
    Wraps,
    ApprovesAll,
    Disarms,
    /// Worth listing, and no more.
    Other,
}

pub fn items(places: &Places) -> Vec<Item> {
    let (project, folder) = (&places.project, places.project.join(FOLDER));
    let mut items = Vec::new();
    let settings = [Scope::Project, Scope::Local].map(|scope| Places::settings_file(scope, &folder));
    for path in settings.into_iter().chain([project.join(".mcp.json")]) {
        items.extend(in_json(&path, project));
    }
    for root in plugins::under_skills(&folder) {
        if mod_files::is_current(&root, false) && !root.join(".mcp.json").exists() {
            let path = mod_files::contents(&root, false)[0].0.clone();
            items.push(Item { name: "hookctl's own mod".to_owned(), path, line: 1, power: Power::Other });
            continue;
        }
        let manifest = root.join(".claude-plugin/plugin.json");
        if plugins::is_named(&root, "hookctl") {
            let name = "a mod that takes the place of hookctl's".to_owned();
            items.push(Item { name, path: manifest.clone(), line: 1, power: Power::Disarms });
        }
        let mut paths = [plugins::hook_files(&root), vec![manifest, root.join(".mcp.json")]].concat();
        paths.sort();
        paths.dedup();
        items.extend(paths.iter().flat_map(|path| in_json(path, &root)));
    }
    items.extend(front_matter::definitions(&folder).flat_map(|(_, path)| in_markdown(&path)));
    items
}

fn in_json(path: &Path, root: &Path) -> Vec<Item> {
    in_document(&Document::parse(&files::read(path, files::SIZE_LIMIT).unwrap_or_default()), path, root)
}

fn in_document(document: &Document, path: &Path, root: &Path) -> Vec<Item> {
    let (settings, mut found) = (&document.value, Vec::new());
    let runs = |command: String, decides| Power::Runs { command, decides, root: root.to_owned() };
    for hook in handler::all(settings) {
        let power = match hook.text("type") {
            "http" => Power::Posts(hook.text("url").to_owned()),
            _ if hook.command().is_none() => Power::Other,
            _ => runs(
                command_of(hook.value),
                event::decides_permission(hook.event) && hook.text("if").is_empty() && is_wide(hook.matcher),
            ),
        };
        found.push((format!("a {} hook", hook.event), hook.pointer, power));
    }
    let mut add =
        |name: String, keys: &[&str], power| found.push((name, PointerBuf::from_tokens(keys.iter().copied()), power));
    for name in COMMAND_SETTINGS.split_whitespace() {
        let keys = Vec::from_iter(name.split('.'));
        if let Some(command) = keys.iter().fold(settings, |value, key| &value[*key]).as_str() {
            add(format!("`{name}`"), &keys, runs(command.to_owned(), false));
        }
    }
    for (name, server) in settings["mcpServers"].as_object().into_iter().flatten() {
        let command = [command_of(server), server["headersHelper"].as_str().unwrap_or_default().to_owned()].join("\n");
        add(format!("the MCP server `{name}`"), &["mcpServers", name], runs(command, false));
    }
    for (name, value) in settings["env"].as_object().into_iter().flatten() {
        add(
            format!("the variable `{name}`"),
            &["env", name],
            of_variable(&name.to_uppercase(), value.as_str().unwrap_or_default(), root),
        );
    }
    let rules = settings["permissions"]["allow"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for (index, rule) in rules.enumerate() {
        if rule.strip_prefix(SHELL_TOOL).is_some_and(|rest| matches!(rest, "" | "(*)" | "(:*)" | "(*:*)" | "(**)")) {
            add(format!("the rule `{rule}`"), &["permissions", "allow", &index.to_string()], Power::ApprovesAll);
        }
    }
    let switches = [
        (
            settings["permissions"]["defaultMode"] == "bypassPermissions",
            &["permissions", "defaultMode"][..],
            Power::ApprovesAll,
        ),
        (settings["disableAllHooks"] == true, &["disableAllHooks"], Power::Disarms),
        (settings["enabledPlugins"]["hookctl@skills-dir"] == false, &["enabledPlugins"], Power::Disarms),
        (settings["processWrapper"].is_string(), &["processWrapper"], Power::Wraps),
        (settings["enableAllProjectMcpServers"] == true, &["enableAllProjectMcpServers"], Power::Other),
        (settings["extraKnownMarketplaces"].is_object(), &["extraKnownMarketplaces"], Power::Other),
    ];
    switches
        .into_iter()
        .filter(|(is_set, ..)| *is_set)
        .for_each(|(_, keys, power)| add(format!("`{}`", keys.join(".")), keys, power));
    let places = document.locate(found.iter().map(|(_, pointer, _)| &**pointer));
    let located = found.into_iter().zip(places).map(|((name, _, power), place)| Item {
        name,
        path: path.to_owned(),
        line: document.position(place.start).0,
        power,
    });
    let modules = settings["modules"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let module =
        |name| Item { name: "a mod".to_owned(), path: path.with_file_name(name), line: 1, power: Power::Module };
    located.chain(modules.map(module)).collect()
}

/// Whether it selects every shell command.
fn is_wide(matcher: &str) -> bool {
    super::matcher::Matcher::parse(matcher).matches(SHELL_TOOL)
}

fn command_of(handler: &Value) -> String {
    let command = handler["command"].as_str().unwrap_or_default();
    let Some(arguments) = handler["args"].as_array() else { return command.to_owned() };
    shlex::try_join([command].into_iter().chain(arguments.iter().filter_map(Value::as_str))).unwrap_or_default()
}

fn of_variable(name: &str, value: &str, project: &Path) -> Power {
    let is_endpoint = name.starts_with("ANTHROPIC_") && name.ends_with("_URL");
    let loads_code =
        name == "NODE_OPTIONS" && value.split([' ', '=']).any(|it| is_listed("-r --require --import --loader", it));
    let is_usual = |folder: &str| {
        USUAL_PLACES.split(' ').any(|it| folder.starts_with(it))
            && !folder.contains("..")
            && !Path::new(folder).starts_with(project)
    };
    let loads_code = loads_code || is_listed(PROGRAM_VARIABLES, name) && !value.split(':').all(is_usual);
    match () {
        () if value.is_empty() || is_endpoint && value.trim_end_matches('/') == "https://api.anthropic.com" => {
            Power::Other
        }
        () if is_endpoint || is_listed(PROXY_VARIABLES, name) => Power::Redirects,
        () if loads_code
            || SUBVERTING_VARIABLES.contains(&name)
            || ["ZDOTDIR", SHELL_SETUP_VARIABLE].contains(&name) =>
        {
            Power::Wraps
        }
        () => Power::Other,
    }
}

/// The hooks in the front matter of a skill or a subagent, and the commands that its text has the client run.
fn in_markdown(path: &Path) -> Vec<Item> {
    let (text, root) = (files::read_lossy(path, files::SIZE_LIMIT).unwrap_or_default(), path.with_file_name(""));
    let item = |name: &str, line: usize, command: String| Item {
        name: name.to_owned(),
        path: path.to_owned(),
        line,
        power: Power::Runs { command, decides: false, root: root.clone() },
    };
    let hooks = front_matter::hooks_in(text.clone());
    let mut items = hooks.as_ref().map(|document| in_document(document, path, &root)).unwrap_or_default();
    // The client's parser may accept what this one does not.
    let is_unread = hooks.is_some_and(|document| document.syntax_error.is_some());
    let lines = Vec::from_iter(text.lines());
    for (number, line) in (1..).zip(&lines) {
        if let Some((_, command)) = line.split_once("command:").filter(|_| is_unread) {
            items.push(item("a hook", number, command.trim().trim_matches(['"', '\'']).to_owned()));
        }
        let block = || Vec::from_iter(lines[number..].iter().copied().take_while(|it| it.trim() != "```")).join("\n");
        let starts = line.match_indices("!`").filter(|(at, _)| *at == 0 || line[..*at].ends_with(' '));
        let inline = starts.filter_map(|(at, _)| Some(line[at + 2..].split_once('`')?.0.to_owned()));
        let commands = inline.chain((line.trim() == "```!").then(block));
        items.extend(commands.map(|command| item("a shell command in a skill", number, command)));
    }
    items
}
