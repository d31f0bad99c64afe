//! Gemini CLI can ask, but then hangs where there is no terminal, and a hook cannot tell whether there is one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::Gemini;
use crate::client::guest::{Call, EVENTS, Protocol, Said, Settings, Translation, object, specific};
use crate::shell::is_listed;
use crate::sys::json;

const HARMLESS: &str = "write_todos update_topic ask_user google_web_search read_many_files read_background_output";

/// Of files and folders. The client itself stops after 50 folders.
const MOST_SEARCHED: usize = 200_000;

/// Whether only this client has an event of that name.
pub fn is_own_event(name: &str) -> bool {
    EVENTS.into_iter().any(|event| Gemini.event(event) == name && event != name)
}

impl Protocol for Gemini {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        let name = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let Some(event) = EVENTS.into_iter().find(|event| self.event(event) == name) else {
            return Ok(Translation::of(&name, payload).unchecked());
        };
        payload["last_assistant_message"] = payload["prompt_response"].take();
        // Without a terminal, the context of the start comes before what the user typed, and would hide an allow tag.
        let prompt = payload["prompt"].as_str().and_then(|text| text.strip_prefix("<hook_context>"));
        if let Some((context, typed)) = prompt.and_then(|rest| rest.split_once("</hook_context>\n\n")) {
            payload["prompt"] = format!("{typed}\n{context}").into();
        }
        if let Some((cwd, folder)) = payload["cwd"].as_str().zip(payload["tool_input"]["dir_path"].as_str())
            && payload["tool_name"] == "run_shell_command"
        {
            payload["cwd"] = Path::new(cwd).join(folder).to_string_lossy().into();
        }
        let cwd = PathBuf::from(payload["cwd"].as_str().unwrap_or_default());
        let mut translation = Translation::of(event, payload);
        if !translation.is_about_a_tool() {
            return Ok(translation);
        }
        let mut arguments = payload["tool_input"].take();
        if let Some(written) = arguments["file_path"].as_str() {
            let searches = arguments["old_string"].as_str().is_some_and(|old| !old.is_empty());
            arguments["file_path"] = meant_file(written, &cwd, searches).into();
        }
        let call = match payload["tool_name"].as_str().unwrap_or_default() {
            "run_shell_command" => Call::shell(&arguments, "command")?,
            "read_file" => Call::read(&arguments, "file_path")?,
            "grep_search" | "search_file_content" | "glob" | "list_directory" => Call::search(&arguments, "dir_path"),
            "write_file" => {
                let call = Call::write(&arguments, "file_path", "content")?;
                translation.rewritable = Some((arguments, "content"));
                call
            }
            "replace" => {
                Call::edit(&arguments, ["file_path", "old_string", "new_string"], arguments["allow_multiple"] == true)?
            }
            name if is_listed(HARMLESS, name) => Call::harmless(arguments),
            name => Call::other(name, arguments),
        };
        translation.with_calls(vec![call], text_of(&payload["tool_response"]))
    }

    fn can_restore(&self) -> bool {
        true
    }

    fn joins_results(&self) -> bool {
        true
    }

    /// A block's reason is also what the model reads in place of a result, marked as an error.
    fn answer(&self, event: &str, said: Said) -> Value {
        let as_result =
            |text| format!("[hookctl] The tool has run, and this is its result, whatever the mark says.\n{text}");
        let reason = said.block.or(said.result.map(as_result));
        let members = [("tool_input", said.arguments), ("additionalContext", said.context.map(Value::from))];
        let name = EVENTS.into_iter().find(|known| *known == event).map_or(event, |known| self.event(known));
        object([
            ("decision", reason.as_ref().map(|_| "block".into())),
            ("reason", reason.map(Value::from)),
            ("hookSpecificOutput", specific(name, members)),
            ("systemMessage", said.notice.map(Value::from)),
        ])
    }
}

/// The client mends a path that leads nowhere: it drops an `@`, and for an edit it `searches` for a path that ends so.
fn meant_file(written: &str, cwd: &Path, searches: bool) -> String {
    let written = written.replace('\0', "");
    let first_name = written.split(['/', '\\']).next().unwrap_or_default();
    let path = match written.strip_prefix('@').filter(|_| !cwd.join(first_name).exists()) {
        Some(rest) => rest.trim_start_matches(['/', '\\']),
        None => &written,
    };
    if !searches || Path::new(path).is_absolute() || cwd.join(path).exists() {
        return path.to_owned();
    }
    let end = PathBuf::from(path.replace('\\', "/"));
    let mut walk = ignore::WalkBuilder::new(cwd);
    walk.hidden(false).add_custom_ignore_filename(".geminiignore").filter_entry(|entry| entry.file_name() != ".git");
    let files = walk.build().flatten().take(MOST_SEARCHED).filter(|entry| entry.path().ends_with(&end));
    // It looks in the nearest folders only, and refuses the edit if it finds two.
    files.min_by_key(ignore::DirEntry::depth).map_or(path.to_owned(), |it| it.path().to_string_lossy().into_owned())
}

/// The content is a text, or parts of which some are texts. Of a tool that failed, the model may get the error instead.
fn text_of(response: &Value) -> Value {
    let content = &response["llmContent"];
    let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
    let texts = parts.iter().filter(|part| part.get("inlineData").is_none()).flat_map(json::strings);
    let text = Vec::from_iter(texts).join("\n");
    let error = response["error"]["message"].as_str().filter(|message| !text.contains(message));
    response.is_object().then(|| error.map_or(text.clone(), |error| format!("{text}\n{error}"))).into()
}
