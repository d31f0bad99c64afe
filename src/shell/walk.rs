//! Follows the syntax tree in the order that a shell would. Each step gives what its part prints.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand, IoFileRedirectKind, IoRedirect};

use super::budget::Budget;
use super::scope::Scope;
use super::syntax::{self, Script};
use super::wrappers::{self, Runs};
use super::{Args, Command, Context, Dialect, Error, Redirect, RedirectKind, UNKNOWN, Word, is_listed, normalize};

/// A `while read` loop over more lines than this is followed once, with an unknown line.
const MAX_LINES_READ: usize = 50;

pub type Source = Rc<Script>;
pub type Printed = Result<String, Error>;

pub struct Walker<'a> {
    pub context: &'a Context,
    pub budget: Budget,
    /// What earlier commands in the line wrote, so that a script written and then run is followed.
    pub files: BTreeMap<PathBuf, Rc<str>>,
    functions: BTreeMap<String, Rc<(ast::Command, Source)>>,
    commands: Vec<Command>,
    /// The `trap` commands not followed yet, each with the state that it was set in.
    traps: Vec<(usize, Scope)>,
}

pub fn commands(text: &str, context: &Context) -> Result<Vec<Command>, Error> {
    let (budget, files, functions, commands, traps) = Default::default();
    let mut walker = Walker { context, budget, files, functions, commands, traps };
    walker.script(text, context.dialect, &mut Scope::new(context))?;
    Ok(walker.commands)
}

impl Walker<'_> {
    fn script(&mut self, text: &str, dialect: Dialect, scope: &mut Scope) -> Printed {
        self.budget.bytes(text.len())?;
        let source = Rc::new(syntax::parse(text, dialect, &mut self.budget)?);
        let outer_traps = self.traps.len();
        let printed = self.program(&source.program, &source, scope)?;
        // A trap runs at the end, and so sees the variables and functions that come after it.
        for (index, mut then) in self.traps.split_off(outer_traps) {
            then.merge_variables(scope);
            self.budget.enter()?;
            self.follow(index, &mut then)?;
            self.budget.leave();
        }
        Ok(printed)
    }

    pub fn program(&mut self, program: &ast::Program, source: &Source, scope: &mut Scope) -> Printed {
        program.complete_commands.iter().map(|list| self.list(list, source, scope)).collect()
    }

    fn list(&mut self, list: &ast::CompoundList, source: &Source, scope: &mut Scope) -> Printed {
        self.budget.enter()?;
        let mut printed = String::new();
        for ast::CompoundListItem(chain, separator) in &list.0 {
            let mut background = matches!(separator, ast::SeparatorOperator::Async).then(|| scope.clone());
            let scope = background.as_mut().unwrap_or(scope);
            printed += &self.chain(chain, source, scope)?;
        }
        self.budget.leave();
        self.budget.bytes(printed.len())?;
        Ok(printed)
    }

    fn chain(&mut self, chain: &ast::AndOrList, source: &Source, scope: &mut Scope) -> Printed {
        let folder_before = scope.cwd.clone();
        let mut printed = self.pipeline(&chain.first, source, scope)?;
        // The state if the rest is skipped, or a fallback runs.
        let mut otherwise = scope.clone();
        let mut has_fallback = false;
        for link in &chain.additional {
            match link {
                ast::AndOr::And(next) => printed += &self.pipeline(next, source, scope)?,
                ast::AndOr::Or(next) => {
                    has_fallback = true;
                    let mut fallback = scope.clone();
                    self.pipeline(next, source, &mut fallback)?;
                    otherwise.merge_variables(&fallback);
                    if fallback.cwd != scope.cwd {
                        scope.cwd_if_cd_failed = Some(fallback.cwd);
                    }
                }
            }
        }
        scope.merge_variables(&otherwise);
        if scope.cwd != folder_before && !has_fallback && !scope.stops_on_error {
            scope.cwd_if_cd_failed = Some(folder_before);
        }
        Ok(printed)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, source: &Source, scope: &mut Scope) -> Printed {
        if let [only] = &pipeline.seq[..] {
            return self.command(only, source, scope);
        }
        let mut printed = String::new();
        for (index, command) in pipeline.seq.iter().enumerate() {
            let mut stage = scope.clone();
            if index > 0 {
                stage.input = Some(printed.into());
                stage.piped_from = self.commands.len().checked_sub(1);
            }
            printed = self.command(command, source, &mut stage)?;
        }
        Ok(printed)
    }

    fn command(&mut self, command: &ast::Command, source: &Source, scope: &mut Scope) -> Printed {
        self.budget.steps(1)?;
        match command {
            ast::Command::Simple(simple) => self.simple(simple, source, scope),
            ast::Command::Compound(compound, None) => self.compound(compound, source, scope),
            ast::Command::Compound(compound, Some(redirects)) => {
                let mut holder = Command::default();
                for redirect in &redirects.0 {
                    self.redirect(redirect, &mut holder, source, scope)?;
                }
                let index = self.record(holder, scope)?;
                let outer_input = std::mem::replace(&mut scope.input, self.commands[index].input.clone());
                let printed = self.compound(compound, source, scope)?;
                scope.input = outer_input;
                self.deliver(index, printed)
            }
            ast::Command::Function(ast::FunctionDefinition { fname, body }) => {
                let body = ast::Command::Compound(body.0.clone(), body.1.clone());
                self.budget.steps(source.size() / 16)?;
                self.functions.insert(source.word(&fname.value)?.raw.to_string(), Rc::new((body, source.clone())));
                Ok(String::new())
            }
            // The tokens spell `[[ ]]` as a simple command.
            ast::Command::ExtendedTest(..) => Ok(String::new()),
        }
    }

    fn compound(&mut self, compound: &CompoundCommand, source: &Source, scope: &mut Scope) -> Printed {
        match compound {
            CompoundCommand::BraceGroup(group) => self.list(&group.list, source, scope),
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list, source, &mut scope.clone()),
            CompoundCommand::ForClause(clause) => self.for_loop(clause, source, scope),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.while_loop(clause, source, scope)
            }
            CompoundCommand::IfClause(clause) => {
                self.list(&clause.condition, source, scope)?;
                let elses = clause.elses.iter().flatten();
                let others = elses.map(|other| other.condition.iter().chain([&other.body]).collect());
                self.branches([vec![&clause.then]].into_iter().chain(others), source, scope)
            }
            CompoundCommand::CaseClause(clause) => {
                for word in [&clause.value].into_iter().chain(clause.cases.iter().flat_map(|case| &case.patterns)) {
                    self.word(source.word(&word.value)?, source, scope)?;
                }
                self.branches(clause.cases.iter().map(|case| case.cmd.iter().collect()), source, scope)
            }
            // The tokens never spell these.
            CompoundCommand::Arithmetic(_)
            | CompoundCommand::ArithmeticForClause(_)
            | CompoundCommand::Coprocess(_) => Ok(String::new()),
        }
    }

    fn branches<'t>(
        &mut self,
        branches: impl Iterator<Item = Vec<&'t ast::CompoundList>>,
        source: &Source,
        scope: &mut Scope,
    ) -> Printed {
        let before = scope.clone();
        for lists in branches {
            let mut branch = before.clone();
            for list in lists {
                self.list(list, source, &mut branch)?;
            }
            scope.merge(&branch);
        }
        Ok(UNKNOWN.to_string())
    }

    fn for_loop(&mut self, clause: &ast::ForClauseCommand, source: &Source, scope: &mut Scope) -> Printed {
        let variable = self.word(source.word(&clause.variable_name)?, source, scope)?.text;
        let mut values = Vec::new();
        for value in clause.values.iter().flatten() {
            values.extend(self.words(source.word(&value.value)?, source, scope)?.into_iter().map(|word| word.text));
        }
        if values.is_empty() {
            values.push(UNKNOWN.to_string());
        }
        let mut printed = String::new();
        for value in values {
            scope.set(&variable, [value].into());
            printed += &self.list(&clause.body.list, source, scope)?;
        }
        Ok(printed)
    }

    fn while_loop(&mut self, clause: &ast::WhileOrUntilClauseCommand, source: &Source, scope: &mut Scope) -> Printed {
        let input = scope.input.take();
        let text = input.as_deref().unwrap_or_default();
        self.budget.bytes(text.len())?;
        let mut lines: Vec<Option<Rc<str>>> = text.lines().take(MAX_LINES_READ + 1).map(|l| Some(l.into())).collect();
        if lines.is_empty() || lines.len() > MAX_LINES_READ {
            lines = vec![None];
        }
        for line in lines {
            scope.input = line;
            self.list(&clause.0, source, scope)?;
            scope.input = None;
            self.list(&clause.1.list, source, scope)?;
        }
        scope.input = input;
        Ok(UNKNOWN.to_string())
    }

    fn simple(&mut self, simple: &ast::SimpleCommand, source: &Source, scope: &mut Scope) -> Printed {
        let name = simple.word_or_name.clone().map(Item::Word);
        let prefix = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        let suffix = simple.suffix.iter().flat_map(|suffix| &suffix.0);
        let mut command = Command::default();
        // Assignments before a program reach that program only, not its own arguments.
        let mut assigned: Option<Scope> = None;
        for item in prefix.chain(&name).chain(suffix) {
            let written = match item {
                Item::Word(word) => source.word(&word.value)?,
                Item::IoRedirect(redirect) => {
                    self.redirect(redirect, &mut command, source, scope)?;
                    continue;
                }
                // The tokens spell both as plain words.
                Item::AssignmentWord(..) | Item::ProcessSubstitution(..) => continue,
            };
            if command.line == 0 {
                command.line = written.line;
            }
            match written.assigned_name() {
                Some(name) if command.words.is_empty() => {
                    let mut word = self.assign(written, source, assigned.get_or_insert_with(|| scope.clone()))?;
                    word.text.drain(..word.text.find('=').map_or(0, |equals| equals + 1));
                    command.assignments.push((name.to_owned(), word));
                }
                Some(_) if is_listed("export local declare typeset readonly", &command.words[0].text) => {
                    command.words.push(self.assign(written, source, scope)?);
                }
                _ => command.words.extend(self.words(written, source, scope)?),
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

    fn redirect(
        &mut self,
        redirect: &IoRedirect,
        command: &mut Command,
        source: &Source,
        scope: &Scope,
    ) -> Result<(), Error> {
        use ast::IoFileRedirectTarget::{Duplicate, Filename};
        let (descriptor, mut kind, reference) = match redirect {
            IoRedirect::HereString(descriptor, word) => (descriptor.unwrap_or(0), RedirectKind::Here, word),
            IoRedirect::OutputAndError(word, false) => (1, RedirectKind::Write, word),
            IoRedirect::OutputAndError(word, true) => (1, RedirectKind::Append, word),
            IoRedirect::File(descriptor, kind, Filename(word) | Duplicate(word)) => {
                let (usual, kind) = match kind {
                    IoFileRedirectKind::Read => (0, RedirectKind::Read),
                    IoFileRedirectKind::ReadAndWrite => (0, RedirectKind::Append),
                    IoFileRedirectKind::DuplicateInput => (0, RedirectKind::Duplicate),
                    IoFileRedirectKind::Write | IoFileRedirectKind::Clobber => (1, RedirectKind::Write),
                    IoFileRedirectKind::Append => (1, RedirectKind::Append),
                    IoFileRedirectKind::DuplicateOutput => (1, RedirectKind::Duplicate),
                };
                (descriptor.unwrap_or(usual), kind, word)
            }
            IoRedirect::File(..) | IoRedirect::HereDocument(..) => return Ok(()),
        };
        let written = source.word(&reference.value)?;
        let target = self.word(written, source, scope)?;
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

    /// What the line has written to a file so far; otherwise unknown.
    pub fn file(&self, name: &str, scope: &Scope) -> Rc<str> {
        let known = self.files.get(&normalize(&super::join(&scope.cwd, name)));
        known.cloned().unwrap_or_else(|| UNKNOWN.to_string().into())
    }

    fn record(&mut self, mut command: Command, scope: &Scope) -> Result<usize, Error> {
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
            ..command
        });
        Ok(self.commands.len() - 1)
    }

    fn run(&mut self, command: Command, scope: &mut Scope) -> Printed {
        let index = self.record(command, scope)?;
        if self.commands[index].program() == "trap" {
            self.traps.push((index, scope.clone()));
            return Ok(String::new());
        }
        self.budget.enter()?;
        let printed = self.follow(index, scope)?;
        self.budget.leave();
        self.deliver(index, printed)
    }

    /// Follows a recorded command into whatever it runs.
    fn follow(&mut self, index: usize, scope: &mut Scope) -> Printed {
        let command = &self.commands[index];
        let mut inner = scope.clone();
        (inner.parent, inner.input) = (Some(index), command.input.clone());
        // A function is taken out while it runs, so that recursion is followed once.
        if let Some((name, function)) = command.words.first().and_then(|word| self.functions.remove_entry(&word.text)) {
            inner.set("@", command.arguments().iter().map(|word| word.text.clone()).collect());
            let printed = self.command(&function.0, &function.1, &mut inner);
            self.functions.insert(name, function);
            scope.adopt(inner);
            return printed;
        }
        let line = command.line;
        let handovers = wrappers::handovers(command, &|name| self.file(name, scope))?;
        if handovers.is_empty() {
            super::builtins::apply(command, scope, &mut self.budget)?;
            let printed = self.output(command, scope)?;
            self.budget.bytes(printed.len())?;
            return Ok(printed);
        }
        let mut printed = String::new();
        for handover in handovers {
            let mut inner = inner.clone();
            handover.prepare(&mut inner);
            printed += &match handover.runs {
                Runs::Words(words) => {
                    self.budget.bytes(words.iter().map(|word: &Word| word.text.len()).sum())?;
                    self.run(Command { words, line, ..Command::default() }, &mut inner)?
                }
                Runs::Script(text) => {
                    inner.fixed_line = Some(line);
                    self.script(&text, Dialect::Bash, &mut inner).map_err(|error| match error {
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
