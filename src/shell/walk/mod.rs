//! Follows the syntax tree in the order that a shell would. Each step gives what its part prints.

mod control;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::args::{Args, is_listed};
use super::budget::Budget;
use super::command::{Command, Redirect, RedirectKind};
use super::error::Error;
use super::expand::{self, Shell};
use super::host::Host;
use super::output::{Printed, output};
use super::path::normalize;
use super::scope::{Context, Scope};
use super::syntax::tree::{Chain, Item, List, Node, Pipeline, Redirection, Written};
use super::syntax::{self, Dialect};
use super::word::UNKNOWN;
use super::wrappers::{self, Language, Runs};
use super::{builtins, powershell, windows};
use crate::sys::system::System;

struct Walker<'a> {
    context: &'a Context,
    budget: Budget,
    /// What earlier commands in the line wrote, so that a script written and then run is followed.
    files: BTreeMap<PathBuf, Rc<str>>,
    functions: BTreeMap<String, Rc<Node>>,
    commands: Vec<Command>,
    /// The `trap` commands not followed yet, each with the state that it was set in.
    traps: Vec<(usize, Scope)>,
}

/// The simple commands that `text` may run, in order.
///
/// Every branch counts as taken, and a function's body counts where it is called. A wrapper such as `sudo` or `sh -c`
/// is listed, and then what it runs.
pub fn analyze(text: &str, context: &Context) -> Result<Vec<Command>, Error> {
    analyze_on(System::HERE, text, context)
}

/// The same, by the rules of `system`.
pub fn analyze_on(system: System, text: &str, context: &Context) -> Result<Vec<Command>, Error> {
    let (budget, files, functions, commands, traps) = Default::default();
    let mut walker = Walker { context, budget, files, functions, commands, traps };
    let mut scope = Scope::new(context, system);
    // Git Bash has Windows' variables too.
    for (name, _) in windows::paths::FOLDER_VARIABLES.iter().filter(|_| system == System::Windows) {
        scope.set(name, [windows::paths::variable(name, &scope)].into());
    }
    walker.script(text, Language::Shell(context.dialect), &mut scope)?;
    Ok(walker.commands)
}

impl Shell for Walker<'_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn output_of(&mut self, commands: &List, scope: &Scope) -> Printed {
        self.list(commands, &mut scope.clone())
    }

    fn pipe_from(&mut self, commands: &List, scope: &Scope) -> Result<String, Error> {
        let printed = self.output_of(commands, scope)?;
        let path = format!("/dev/fd/{}", 10 + self.files.len());
        self.files.insert(path.clone().into(), printed.into());
        Ok(path)
    }
}

impl Host for Walker<'_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn file(&self, name: &str, scope: &Scope) -> Rc<str> {
        let known = self.files.get(&normalize(&scope.path(name)));
        known.cloned().unwrap_or_else(|| UNKNOWN.to_string().into())
    }

    fn record(&mut self, mut command: Command, scope: &Scope) -> Result<usize, Error> {
        windows::programs::restate(&mut command, scope);
        // `psql -f FILE` reads the file as it would read standard input.
        if command.program() == "psql"
            && let Some(name) = Args::parse(command.arguments(), "-f --file").value("-f --file").filter(|it| *it != "-")
        {
            command.input = Some(self.file(name, scope));
        }
        if command.input.is_none() {
            command.input.clone_from(&scope.input);
            command.piped_from = scope.piped_from;
        }
        // Whoever judges the command reads its input, and joins each of its words to the folder.
        let parts = 1 + command.words.len() + command.redirects.len();
        self.budget.steps(parts)?;
        self.budget.bytes(parts * scope.cwd.as_os_str().len() + command.input.as_ref().map_or(0, |text| text.len()))?;
        command.line = scope.fixed_line.unwrap_or(command.line);
        self.commands.push(Command {
            cwd: scope.cwd.clone(),
            cwd_if_cd_failed: scope.cwd_if_cd_failed.clone(),
            is_remote: scope.is_remote,
            parent: scope.parent,
            system: scope.system,
            ..command
        });
        Ok(self.commands.len() - 1)
    }

    fn carry_out(&mut self, index: usize, scope: &mut Scope) -> Printed {
        if self.commands[index].program() == "trap" {
            self.traps.push((index, scope.clone()));
            return Ok(String::new());
        }
        self.budget.enter()?;
        let printed = self.follow(index, scope)?;
        self.budget.leave();
        self.deliver(index, printed)
    }
}

impl Walker<'_> {
    fn script(&mut self, text: &str, language: Language, scope: &mut Scope) -> Printed {
        self.budget.bytes(text.len())?;
        let list = match language {
            Language::Cmd => return windows::cmd::read(text, self, scope),
            Language::Shell(Dialect::PowerShell) => return powershell::read(text, self, scope),
            Language::Shell(dialect) => syntax::parse(text, dialect, &mut self.budget)?,
        };
        let outer_traps = self.traps.len();
        let printed = self.list(&list, scope)?;
        // A trap runs at the end, and so sees the variables and functions that come after it.
        for (index, mut then) in self.traps.split_off(outer_traps) {
            then.merge_variables(scope);
            self.budget.enter()?;
            self.follow(index, &mut then)?;
            self.budget.leave();
        }
        Ok(printed)
    }

    fn list(&mut self, list: &List, scope: &mut Scope) -> Printed {
        self.budget.enter()?;
        let mut printed = String::new();
        for chain in list {
            let mut background = chain.is_background.then(|| scope.clone());
            let scope = background.as_mut().unwrap_or(scope);
            printed += &self.chain(chain, scope)?;
        }
        self.budget.leave();
        self.budget.bytes(printed.len())?;
        Ok(printed)
    }

    fn chain(&mut self, chain: &Chain, scope: &mut Scope) -> Printed {
        let folder_before = scope.cwd.clone();
        let mut printed = self.pipeline(&chain.first, scope)?;
        // The state if the rest is skipped, or a fallback runs.
        let mut otherwise = scope.clone();
        for link in &chain.rest {
            if link.is_fallback {
                let (mut fallback, first) = (scope.clone(), self.commands.len());
                self.pipeline(&link.pipeline, &mut fallback)?;
                let shrugs =
                    self.commands[first..].iter().all(|it| matches!(it.program(), "true" | ":" | "echo" | "printf"));
                if shrugs && scope.cwd != folder_before {
                    scope.cwd_if_cd_failed = Some(folder_before.clone());
                }
                otherwise.merge_variables(&fallback);
                if fallback.cwd != scope.cwd {
                    scope.cwd_if_cd_failed = Some(fallback.cwd);
                }
            } else {
                printed += &self.pipeline(&link.pipeline, scope)?;
            }
        }
        scope.merge_variables(&otherwise);
        if scope.cwd != folder_before && !chain.rest.iter().any(|link| link.is_fallback) && !scope.stops_on_error {
            scope.cwd_if_cd_failed = Some(folder_before);
        }
        Ok(printed)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, scope: &mut Scope) -> Printed {
        if let [only] = &pipeline[..] {
            return self.command(only, scope);
        }
        let mut printed = String::new();
        for (index, command) in pipeline.iter().enumerate() {
            let mut stage = scope.clone();
            if index > 0 {
                stage.input = Some(printed.into());
                stage.piped_from = self.commands.len().checked_sub(1);
            }
            printed = self.command(command, &mut stage)?;
        }
        Ok(printed)
    }

    fn command(&mut self, node: &Node, scope: &mut Scope) -> Printed {
        self.budget.steps(1)?;
        match node {
            Node::Simple(items) => self.simple(items, scope),
            Node::Redirected { body, redirections } => self.redirected(body, redirections, scope),
            Node::Function { name, body } => {
                self.functions.insert(name.to_string(), body.clone());
                Ok(String::new())
            }
            Node::Group(list) => self.list(list, scope),
            Node::Subshell(list) => self.output_of(list, scope),
            Node::For { variable, values, body } => self.for_loop(variable, values, body, scope),
            Node::While { condition, body } => self.while_loop(condition, body, scope),
            Node::If { condition, branches } => {
                self.list(condition, scope)?;
                self.branches(branches, scope)
            }
            Node::Case { subject_and_patterns, branches } => {
                for written in subject_and_patterns {
                    expand::word(self, written, scope)?;
                }
                self.branches(branches, scope)
            }
        }
    }

    fn redirected(&mut self, body: &Node, redirections: &[Redirection], scope: &mut Scope) -> Printed {
        let mut holder = Command::default();
        for redirection in redirections {
            self.redirect(redirection, &mut holder, scope)?;
        }
        let index = self.record(holder, scope)?;
        let outer_input = std::mem::replace(&mut scope.input, self.commands[index].input.clone());
        let printed = self.command(body, scope)?;
        scope.input = outer_input;
        self.deliver(index, printed)
    }

    fn simple(&mut self, items: &[Item], scope: &mut Scope) -> Printed {
        let mut command = Command::default();
        // Assignments before a program reach that program only, not its own arguments.
        let mut assigned: Option<Scope> = None;
        for item in items {
            let written = match item {
                Item::Word(written) => written,
                Item::Redirection(redirection) => {
                    self.redirect(redirection, &mut command, scope)?;
                    continue;
                }
            };
            if command.line == 0 {
                command.line = written.line;
            }
            match written.assigned_name() {
                Some(name) if command.words.is_empty() => {
                    let mut word = expand::assign(self, written, assigned.get_or_insert_with(|| scope.clone()))?;
                    word.text.drain(..word.text.find('=').map_or(0, |equals| equals + 1));
                    command.assignments.push((name.to_owned(), word));
                }
                Some(_) if is_listed("export local declare typeset readonly", &command.words[0].text) => {
                    command.words.push(expand::assign(self, written, scope)?);
                }
                _ => command.words.extend(expand::words(self, written, scope)?),
            }
        }
        match assigned {
            Some(mut assigned) if !matches!(command.program(), "" | "cd" | "read") => {
                return self.run(command, &mut assigned);
            }
            Some(assigned) => *scope = assigned,
            None => {}
        }
        self.run(command, scope)
    }

    fn redirect(&mut self, redirection: &Redirection, command: &mut Command, scope: &Scope) -> Result<(), Error> {
        let (mut kind, descriptor) = (redirection.kind, redirection.descriptor);
        // The text may end before a heredoc's body begins.
        let written = redirection.target.get_or_init(Written::default);
        let target = expand::word(self, written, scope)?;
        let names_a_descriptor = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '-' || c == UNKNOWN);
        match kind {
            RedirectKind::Duplicate if descriptor == 1 && !names_a_descriptor(&target.text) => {
                kind = RedirectKind::Write
            }
            RedirectKind::Here if descriptor == 0 => command.input = Some(format!("{}\n", target.text).into()),
            RedirectKind::Read if descriptor == 0 => command.input = Some(self.file(&target.text, scope)),
            _ => {}
        }
        if command.line == 0 {
            command.line = written.line;
        }
        command.redirects.push(Redirect { kind, descriptor, target });
        Ok(())
    }

    fn run(&mut self, command: Command, scope: &mut Scope) -> Printed {
        let index = self.record(command, scope)?;
        self.carry_out(index, scope)
    }

    /// Follows a recorded command into whatever it runs.
    fn follow(&mut self, index: usize, scope: &mut Scope) -> Printed {
        let command = &self.commands[index];
        let mut inner = scope.clone();
        (inner.parent, inner.input) = (Some(index), command.input.clone());
        // A function is taken out while it runs, so that recursion is followed once.
        if let Some((name, function)) = command.words.first().and_then(|word| self.functions.remove_entry(&word.text)) {
            inner.set("@", command.arguments().iter().map(|word| word.text.clone()).collect());
            let printed = self.command(&function, &mut inner);
            self.functions.insert(name, function);
            scope.adopt(inner);
            return printed;
        }
        let line = command.line;
        let handovers = wrappers::handovers(command, &|name| self.file(name, scope))?;
        if handovers.is_empty() {
            builtins::apply(command, scope, &mut self.budget)?;
            let printed = output(command, &|name| self.file(name, scope), self.context.repository.as_deref())?;
            self.budget.bytes(printed.len())?;
            return Ok(printed);
        }
        let mut printed = String::new();
        for handover in handovers {
            let mut inner = inner.clone();
            handover.prepare(&mut inner);
            printed += &match handover.runs {
                Runs::Words(words) => {
                    self.budget.bytes(words.iter().map(|word| word.text.len()).sum())?;
                    self.run(Command { words, line, ..Command::default() }, &mut inner)?
                }
                Runs::Script(text, language) => {
                    inner.fixed_line = Some(line);
                    self.script(&text, language, &mut inner).map_err(|error| match error {
                        Error::Syntax { message, .. } => Error::Syntax { message, line },
                        other => other,
                    })?
                }
            };
            if handover.shares_shell {
                scope.adopt(inner);
            }
        }
        Ok(printed)
    }

    /// Sends what a command prints to the file that it is redirected to, or passes it on.
    fn deliver(&mut self, index: usize, printed: String) -> Printed {
        let command = &self.commands[index];
        let Some(redirect) = command.redirects.iter().rfind(|redirect| redirect.descriptor == 1) else {
            return Ok(printed);
        };
        let path = normalize(&command.path(&redirect.target.text));
        let earlier = self.files.get(&path).filter(|_| redirect.kind == RedirectKind::Append);
        let text = [earlier.map_or("", |earlier| earlier), &printed].concat();
        self.budget.bytes(text.len())?;
        if !path.ends_with("dev/null") {
            self.files.insert(path, text.into());
        }
        Ok(String::new())
    }
}
