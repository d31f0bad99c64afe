//! secret-guard, pii-guard and word-guard: each route to the wire, with a control that leaks.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod attachments;
mod commits;
mod damage;
mod failures;
mod in_client;
mod known_values;
mod prompts;
mod routes;
mod scan;
mod sources;
mod tool_results;
mod word_lists;

use serde_json::{Value, json};
use support::{Client, Sandbox, Turn, token};

const ADDRESS: &str = "k.mizuno81@mailbox.co.jp";

fn bash(command: &str) -> (&'static str, Value) {
    ("Bash", json!({"command": command}))
}

fn read(sandbox: &Sandbox, path: &str) -> (&'static str, Value) {
    ("Read", json!({"file_path": sandbox.path(path)}))
}

/// A project whose `.env` holds `token(1)` on line 2.
fn with_env_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".env", format!("MODE=test\nGITHUB={}\nPORT=80\n", token(1)));
    sandbox
}

const HOOKS_ALONE: &str = "secret-guard --set mod=false";

/// Takes `route` without the guard, where it must leak `token(1)`; then with the guard and its mod, and with its hooks
/// alone, where it must not. Returns the last turn.
#[track_caller]
fn closes(sandbox: &Sandbox, client: &Client, route: impl Fn(&Client) -> Turn) -> Turn {
    sandbox.hookctl("remove --all --yes").exits(0);
    route(client).sends(&token(1));
    sandbox.add("secret-guard");
    route(client).withholds(&token(1));
    sandbox.add(HOOKS_ALONE);
    route(client).withholds(&token(1))
}

/// What the guard makes of a Read of `path`.
fn shown(sandbox: &Sandbox, guard: &str, path: &str) -> String {
    let text = sandbox.read(path).replace("\r\n", "\n");
    let response = json!({"type": "text", "file": {"content": text}});
    let answer = sandbox.fire(
        guard,
        "PostToolUse",
        json!({"tool_name": "Read", "tool_input": read(sandbox, path).1, "tool_response": response}),
    );
    answer["hookSpecificOutput"]["updatedToolOutput"]["file"]["content"].as_str().map_or(text, str::to_owned)
}

/// What the guards make of the real output of `line`.
fn output_of(sandbox: &Sandbox, line: &str) -> String {
    result_of(sandbox, line, &sandbox.sh(line).exits(0).stdout)
}

/// What they make of `stdout`, had `line` printed it.
fn result_of(sandbox: &Sandbox, line: &str, stdout: &str) -> String {
    let event = json!({"tool_name": "Bash", "tool_input": {"command": line}, "tool_response": {"stdout": stdout}});
    let answer = sandbox.fire("secret-guard", "PostToolUse", event);
    answer["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap_or(stdout).to_owned()
}

/// Starts the conversation anew.
fn forget(sandbox: &Sandbox) {
    let _ = std::fs::remove_dir_all(sandbox.path("~/.local/state/hookctl/conversations"));
}

/// Why the guard blocked, if it did.
fn reason(answer: &Value) -> Option<&str> {
    answer["reason"].as_str().or(answer["hookSpecificOutput"]["permissionDecisionReason"].as_str())
}

/// An MCP server `vault` whose tool `get` answers with `token(1)`, as an error if asked to. So does its resource.
fn add_mcp_server(sandbox: &Sandbox) {
    let program = r#"select(.id != null) | {jsonrpc: "2.0", id, result: (
        if .method == "initialize" then
            {protocolVersion: .params.protocolVersion, capabilities: {tools: {}, resources: {}}, serverInfo: {name: "vault", version: "1"}}
        elif .method == "tools/list" then {tools: [{name: "get", inputSchema: {type: "object"}}]}
        elif .method == "resources/list" then {resources: [{uri: "note://one", name: "one"}]}
        elif .method == "resources/templates/list" then {resourceTemplates: []}
        elif .method == "resources/read" then {contents: [{uri: "note://one", text: ("found " + $token)}]}
        else {content: [{type: "text", text: ("found " + $token)}], isError: (.params.arguments.fail == true)} end)}"#;
    let server = json!({"command": "jq", "args": ["-c", "--unbuffered", "--arg", "token", token(1), program]});
    sandbox.write_json("~/.claude.json", &json!({"mcpServers": {"vault": server}}));
}
