//! Questions at the terminal.

use std::io::{self, IsTerminal};

use anyhow::Result;
use dialoguer::{Confirm, Input, MultiSelect, Select};

use super::menu::Menu;
use crate::messages::{Message, message};

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn answered<T>(answer: Option<T>) -> Result<T> {
    Ok(answer.ok_or(message!("cancelled"))?)
}

pub fn confirm(question: impl Into<Message>, default: bool) -> Result<bool> {
    answered(Confirm::new().with_prompt(question.into().for_user()).default(default).interact_opt()?)
}

pub fn one_of(question: Message, choices: &[String], default: usize) -> Result<usize> {
    let menu = Menu(choices);
    let select = Select::with_theme(&menu).with_prompt(question.for_user()).items(menu.stand_ins(""));
    answered(select.default(default).interact_opt()?)
}

pub fn some_of(question: Message, choices: &[String], checked: &[bool]) -> Result<Vec<usize>> {
    let (menu, question) = (Menu(choices), message!("ask-several", question).for_user());
    let select = MultiSelect::with_theme(&menu).with_prompt(question).items(menu.stand_ins("[x] "));
    answered(select.defaults(checked).report(false).interact_opt()?)
}

/// `None` for an empty answer.
pub fn text(question: &Message) -> Result<Option<String>> {
    let answer: String = Input::new().with_prompt(question.for_user()).allow_empty(true).interact_text()?;
    Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
}
