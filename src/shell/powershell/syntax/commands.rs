//! Pipelines, and commands with their arguments.

use super::parser::{Parsed, Parser, ends_word, is_dash, is_in_name, is_quote, split_name};
use super::tree::{Argument, Call, Form, Node, Redirection};
use crate::shell::command::RedirectKind;

impl Parser<'_> {
    pub fn chain(&mut self) -> Parsed<Node> {
        let mut pipelines = vec![self.pipeline()?];
        while self.eat("&&") || self.eat("||") {
            self.skip_lines();
            pipelines.push(self.pipeline()?);
        }
        // It runs in the background.
        self.eat("&");
        Ok(Node::Chain(pipelines))
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        let mut stages = vec![if self.at_expression() { self.value_or_assignment()? } else { self.call()? }];
        while self.reach(|rest| rest.starts_with('|') && !rest.starts_with("||")) {
            self.eat("|");
            self.skip_lines();
            stages.push(self.call()?);
        }
        Ok(if stages.len() == 1 { stages.remove(0) } else { Node::Pipeline(stages) })
    }

    fn value_or_assignment(&mut self) -> Parsed<Node> {
        let value = self.expression(true)?;
        if let Some(mark) = self.assignment_operator() {
            let operator = self.take(mark.len()).chars().next().unwrap_or('=');
            let assigned = self.nested(Self::statement_after_lines)?;
            return Ok(Node::Assignment { target: value.into(), operator, value: assigned.into() });
        }
        let mut redirections = Vec::new();
        while self.at_redirection() {
            redirections.push(self.redirection()?);
            self.skip_blanks();
        }
        Ok(if redirections.is_empty() { value } else { Node::Redirected { value: value.into(), redirections } })
    }

    fn call(&mut self) -> Parsed<Node> {
        self.budget.steps(1)?;
        let is_operator =
            |rest: &str| rest.starts_with(|it: char| it.is_whitespace() || is_quote(it) || "${(".contains(it));
        let (line, is_dotted) = (self.line, self.rest.strip_prefix('.').is_some_and(is_operator));
        if is_dotted || self.rest.starts_with('&') {
            self.take(1);
            self.skip_blanks();
        }
        let mut call =
            Call { name: self.word()?.into(), is_dotted, arguments: Vec::new(), redirections: Vec::new(), line };
        loop {
            self.skip_blanks();
            let start = self.rest;
            if self.at_end_of_command() {
                return Ok(Node::Call(call));
            } else if self.at_redirection() {
                call.redirections.push(self.redirection()?);
            } else {
                let form = self.argument()?;
                let raw = start[..start.len() - self.rest.len()].trim_end();
                self.budget.bytes(raw.len())?;
                call.arguments.push(Argument { raw: raw.into(), form });
            }
        }
    }

    fn argument(&mut self) -> Parsed<Form> {
        self.budget.steps(1)?;
        let (name, after) = split_name(self.rest.strip_prefix(is_dash).unwrap_or_default());
        if name.starts_with(char::is_alphabetic) && after.chars().next().is_none_or(|it| it == ':' || ends_word(it)) {
            self.take(self.rest.len() - after.len());
            let value = self.eat(":").then(|| {
                self.skip_blanks();
                self.with_commas(Self::word)
            });
            Ok(Form::Named(name.to_owned(), value.transpose()?))
        } else if self.eat("--% ") {
            Ok(Form::Verbatim(self.take_while(|it| !matches!(it, '\n' | '\r' | '|')).to_owned()))
        } else if self.rest.strip_prefix('@').is_some_and(|rest| rest.starts_with(is_in_name)) {
            self.take(1);
            Ok(Form::Splat(self.take_while(|it| !ends_word(it)).to_lowercase()))
        } else {
            self.with_commas(Self::word).map(Form::Value)
        }
    }

    /// One value where a bare word is text.
    pub fn word(&mut self) -> Parsed<Node> {
        self.budget.steps(1)?;
        if self.at_string() || ["(", "{", "$(", "@(", "@{"].iter().any(|start| self.rest.starts_with(start)) {
            return self.operand();
        } else if self.at_variable() {
            // `$file.Name` is a value, while `$HOME\a` is a word with a variable in it.
            let (before, variable) = ((self.rest, self.line), self.variable());
            if self.at_step() || self.peek().is_none_or(|next| ends_word(next) || next == '>') {
                return self.with_steps(variable);
            }
            (self.rest, self.line) = before;
        }
        self.bare_word()
    }

    pub fn at_redirection(&self) -> bool {
        self.rest.strip_prefix(|it| matches!(it, '1'..='6' | '*')).unwrap_or(self.rest).starts_with('>')
    }

    fn redirection(&mut self) -> Parsed<Redirection> {
        let descriptor = self.take_while(|it| it != '>').parse().unwrap_or(1);
        let kind = match self.take_while(|it| it == '>') {
            _ if self.eat("&") => RedirectKind::Duplicate,
            ">" => RedirectKind::Write,
            _ => RedirectKind::Append,
        };
        self.skip_blanks();
        Ok(Redirection { kind, descriptor, target: self.word()? })
    }
}
