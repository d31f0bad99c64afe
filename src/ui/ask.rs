//! Questions at the terminal.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};
use dialoguer::{Confirm, Input, MultiSelect, Select};

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

const CANCELLED: &str = "cancelled; nothing was written";

pub fn confirm(question: &str, default: bool) -> Result<bool> {
    Confirm::new().with_prompt(question).default(default).interact_opt()?.context(CANCELLED)
}

pub fn one_of(question: &str, choices: &[String], default: usize) -> Result<usize> {
    Select::new().with_prompt(question).items(choices).default(default).interact_opt()?.context(CANCELLED)
}

pub fn some_of(question: &str, choices: &[String], checked: &[bool]) -> Result<Vec<usize>> {
    let question = format!("{question} (Space picks, Enter goes on)");
    MultiSelect::new()
        .with_prompt(question)
        .items(choices)
        .defaults(checked)
        .report(false)
        .interact_opt()?
        .context(CANCELLED)
}

/// `None` for an empty answer.
pub fn text(question: &str) -> Result<Option<String>> {
    let answer: String = Input::new().with_prompt(question).allow_empty(true).interact_text()?;
    Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
}
