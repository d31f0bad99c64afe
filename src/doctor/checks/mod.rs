//! One file a check, with its explanation and its fix.

mod absent_field;
mod always_blocks;
mod bashism;
pub mod broken_install;
mod bypassed_guard;
mod crlf_script;
pub mod dead_matcher;
pub mod disarmed_guard;
mod duplicate_hook;
mod duplicate_key;
mod endless_hook;
mod exit_1;
mod exposed_text;
mod flat_handler;
mod fragile_path;
mod hooks_off;
mod ignored_answer;
mod ineffective_field;
mod invalid_field;
mod invalid_json;
mod invalid_setting;
mod logs_prompts;
mod long_timeout;
mod misplaced_hooks;
mod missing_file;
mod missing_interpreter;
mod missing_program;
mod missing_source;
mod module_clash;
mod not_executable;
mod old_client;
pub mod open_guard;
mod other_policy;
pub mod outdated_install;
mod relative_path;
mod shell_syntax;
mod slow_launcher;
mod unknown_event;
mod unknown_field;
mod unquoted_path;
mod unread_file;
mod unregistered_script;
mod unseen_output;
mod unset_variable;
mod wiped_hook;
mod wrong_shell;
mod wrong_structure;

use super::check::Check;
use super::probe;

pub const OF_FILES: &[Check] = &[
    invalid_json::CHECK,
    invalid_setting::CHECK,
    duplicate_key::CHECK,
    misplaced_hooks::CHECK,
    unknown_event::CHECK,
    wrong_structure::CHECK,
    flat_handler::CHECK,
    invalid_field::CHECK,
    unknown_field::CHECK,
    ineffective_field::CHECK,
];

pub const OF_HOOKS: &[Check] = &[
    dead_matcher::CHECK,
    shell_syntax::CHECK,
    bashism::CHECK,
    wrong_shell::CHECK,
    always_blocks::CHECK,
    missing_program::CHECK,
    missing_file::CHECK,
    not_executable::CHECK,
    crlf_script::CHECK,
    missing_interpreter::CHECK,
    unquoted_path::CHECK,
    relative_path::CHECK,
    fragile_path::CHECK,
    logs_prompts::CHECK,
    long_timeout::CHECK,
    slow_launcher::CHECK,
];

pub const OF_ANSWERS: &[Check] = &[
    unset_variable::CHECK,
    module_clash::CHECK,
    missing_source::CHECK,
    absent_field::CHECK,
    exit_1::CHECK,
    ignored_answer::CHECK,
    unseen_output::CHECK,
    endless_hook::CHECK,
];

pub const OF_THE_WHOLE: &[Check] = &[
    duplicate_hook::CHECK,
    unread_file::CHECK,
    unregistered_script::CHECK,
    hooks_off::CHECK,
    other_policy::CHECK,
    disarmed_guard::CHECK,
    bypassed_guard::CHECK,
    open_guard::CHECK,
    wiped_hook::CHECK,
    broken_install::CHECK,
    outdated_install::CHECK,
    old_client::CHECK,
    exposed_text::CHECK,
    probe::CHECK,
];
