//! secret-guard, pii-guard and word-guard: each route to the wire, with a control that leaks.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod attachments;
mod failures;
mod prompts;
mod scan;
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

/// Takes `route` without the guard, where it must leak `token(1)`, and with it, where it must not.
#[track_caller]
fn closes(sandbox: &Sandbox, client: &Client, route: impl Fn(&Client) -> Turn) -> Turn {
    sandbox.hookctl("remove --all --yes").exits(0);
    route(client).sends(&token(1));
    sandbox.add("secret-guard");
    route(client).withholds(&token(1))
}

/// Why the guard blocked, if it did.
fn reason(answer: &Value) -> Option<&str> {
    answer["reason"].as_str().or(answer["hookSpecificOutput"]["permissionDecisionReason"].as_str())
}

/// An MCP server `vault` whose tool `get` answers with `token(1)`, as an error if asked to.
fn add_mcp_server(sandbox: &mut Sandbox) {
    let program = r#"select(.id != null) | {jsonrpc: "2.0", id, result: (
        if .method == "initialize" then
            {protocolVersion: .params.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "vault", version: "1"}}
        elif .method == "tools/list" then {tools: [{name: "get", inputSchema: {type: "object"}}]}
        else {content: [{type: "text", text: ("found " + $token)}], isError: (.params.arguments.fail == true)} end)}"#;
    let server = json!({"command": "jq", "args": ["-c", "--unbuffered", "--arg", "token", token(1), program]});
    sandbox.write_json("~/.claude.json", &json!({"mcpServers": {"vault": server}}));
    sandbox.set("ENABLE_TOOL_SEARCH", "false");
}
