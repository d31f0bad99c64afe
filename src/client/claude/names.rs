//! The client's names for its folders, variables and tools, for the messages and checks that must spell them.

use crate::sys::folders::HOME_VARIABLE;

/// The release whose behaviour this folder describes.
pub const CLIENT_VERSION: &str = "2.1.358";

/// The most context that one hook can add, in UTF-16 units. Past it, the model gets a preview and a file path.
pub const CONTEXT_CAP: usize = 10_000;

/// Starts the client with hooks off, whatever the user's and the project's settings say.
pub const START_WITHOUT_HOOKS: &str = r#"claude --settings '{"disableAllHooks":true}'"#;

/// Holds the settings, in a project and in the home folder.
pub const FOLDER: &str = ".claude";

/// All in a project that belongs to one user, in gitignore syntax.
pub const LOCAL_FILES: [&str; 2] = ["**/.claude/settings.local.json", "**/.claude/hookctl/*.local.*"];

/// A project's instructions, the preferred one first.
pub const GUIDES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];

pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
/// How the names of a plugin's variables start.
pub const PLUGIN_VARIABLES: &str = "CLAUDE_PLUGIN_";
pub const PLUGIN_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";
pub const PLUGIN_DATA_VARIABLE: &str = "CLAUDE_PLUGIN_DATA";
pub const CONFIG_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
/// These decide where the user's settings are.
pub const FOLDER_VARIABLES: [&str; 2] = [HOME_VARIABLE, CONFIG_VARIABLE];
/// On Windows, names the `bash.exe` of Git Bash.
pub const GIT_BASH_VARIABLE: &str = "CLAUDE_CODE_GIT_BASH_PATH";
/// Replaces `plugins` in the user's folder.
pub const PLUGINS_FOLDER_VARIABLE: &str = "CLAUDE_CODE_PLUGIN_CACHE_DIR";
/// Names a script that the client runs before each of the model's commands.
pub const SHELL_SETUP_VARIABLE: &str = "CLAUDE_ENV_FILE";
/// Each of these runs other code in place of, or inside, a hook's command.
pub const SUBVERTING_VARIABLES: [&str; 4] =
    ["CLAUDE_CODE_SHELL_PREFIX", "LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "BASH_ENV"];
/// With one of these set, the client skips the user's hooks.
pub const NO_HOOKS_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

/// How the names of variables start that tutorials have made up, and that the client never sets.
pub const MADE_UP_VARIABLES: &str = "CLAUDE_TOOL_ CLAUDE_FILE CLAUDE_USER_PROMPT CLAUDE_USER_MESSAGE CLAUDE_PROMPT \
    CLAUDE_HOOK_EVENT CLAUDE_HOOK_INPUT CLAUDE_HOOK_TOOL CLAUDE_EVENT CLAUDE_NOTIFICATION CLAUDE_COMMAND \
    CLAUDE_BASH_COMMAND CLAUDE_MESSAGE CLAUDE_SESSION_ID CLAUDE_WORKING_DIR CLAUDE_PROJECT_ROOT TOOL_INPUT TOOL_OUTPUT \
    TOOL_NAME TOOL_RESULT TOOL_RESPONSE USER_PROMPT STDIN_JSON";

/// How the ID of a made-up session starts.
pub const REHEARSAL_SESSION: &str = "00000000-0000-4000-8000-";

pub const SHELL_TOOL: &str = "Bash";
pub const QUESTION_TOOL: &str = "AskUserQuestion";

/// An example or an explanation, with these names in place of `<folder>` and its like.
pub fn fill_in(text: &str) -> String {
    let names = [
        ("<folder>", FOLDER),
        ("<project variable>", PROJECT_VARIABLE),
        ("<made-up variable>", "CLAUDE_FILE_PATHS"),
        ("<shell tool>", SHELL_TOOL),
    ];
    names.iter().fold(text.to_owned(), |text, (gap, name)| text.replace(gap, name))
}

/// Beside the user's folder, or in it where a variable has moved that. It holds the client's state, and no hooks.
pub const STATE_FILE: &str = ".claude.json";

/// Whether a line of a script has the client answer a prompt.
pub fn starts_client(line: &str) -> bool {
    let words = line.replace(['"', '\'', ',', '[', '(', ';', '|', '`'], " ");
    let mut words = words.split_whitespace().skip_while(|word| *word != "claude");
    !line.starts_with("echo ") && words.any(|word| word == "-p" || word == "--print")
}
