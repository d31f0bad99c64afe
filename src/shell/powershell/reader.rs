//! The state of one PowerShell, and the way from it to the list of commands.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::parameters::Given;
use super::restate::Restated;
use super::syntax::tree::Block;
use super::value::{Value, Values, as_lines, is_true, joined, one, unknown};
use crate::shell::command::{Command, Redirect};
use crate::shell::error::Error;
use crate::shell::host::Host;
use crate::shell::scope::Scope;
use crate::shell::windows::paths::variable;
use crate::shell::word::Word;

pub type Evaluated = Result<Values, Error>;
pub type Variables = BTreeMap<Rc<str>, Rc<[Value]>>;

/// What a copy of the variables costs for each, in the budget's bytes.
const COST_OF_VARIABLE: usize = 64;

pub struct Reader<'a> {
    pub host: &'a mut dyn Host,
    pub scope: &'a mut Scope,
    /// .NET takes a relative path from here, whatever `cd` has done.
    pub first_folder: PathBuf,
    pub variables: Variables,
    /// The variables that were set with `script:` or `global:`, which outlast a function.
    pub outer_names: BTreeSet<Rc<str>>,
    /// The variables that hold an array, which their values do not tell while there is only one.
    pub arrays: BTreeSet<String>,
    pub functions: BTreeMap<String, Block>,
    pub aliases: BTreeMap<String, String>,
    /// Those of the block that is running, for its `param`.
    pub arguments: Vec<Given>,
    pub line: usize,
}

/// What one stage of a pipeline hands to the next.
#[derive(Default)]
pub struct Piped {
    pub values: Values,
    /// The index of its command.
    pub from: Option<usize>,
}

/// What surrounds a command.
#[derive(Default)]
pub struct Plumbing {
    pub piped: Option<Piped>,
    pub redirects: Vec<Redirect>,
}

impl Plumbing {
    pub fn input(&self) -> Option<&[Value]> {
        self.piped.as_ref().map(|piped| &piped.values[..])
    }
}

impl Reader<'_> {
    pub fn get(&self, name: &str) -> Values {
        match (name, self.variables.get(name)) {
            ("null", _) => Vec::new(),
            ("true" | "false", _) => vec![Value::Flag(name == "true")],
            ("pwd", _) => vec![Value::Item(self.scope.text("PWD").into())],
            // It cannot be set, so `$home = 'x'` fails and leaves the home folder in it.
            ("home", _) => one(self.scope.text("HOME")),
            (_, Some(values)) => values.to_vec(),
            ("profile", _) => one(self.scope.text("HOME") + "/Documents/PowerShell/profile.ps1"),
            _ => name.strip_prefix("env:").map_or_else(unknown, |name| one(variable(name, self.scope))),
        }
    }

    pub fn set(&mut self, name: &str, values: Values) {
        if name == "erroractionpreference" {
            self.scope.stops_on_error = joined(&values, "").eq_ignore_ascii_case("stop");
        }
        match name.strip_prefix("env:") {
            Some(name) => self.scope.set(&name.to_uppercase(), [joined(&values, " ")].into()),
            None => drop(self.variables.insert(name.into(), values.into())),
        }
    }

    pub fn only_rehearses(&self) -> bool {
        is_true(&self.get("whatifpreference"))
    }

    pub fn copy_of_variables(&mut self) -> Result<Variables, Error> {
        self.host.budget().bytes(self.variables.len() * COST_OF_VARIABLE)?;
        Ok(self.variables.clone())
    }

    /// Pays for values that are made or handed on.
    pub fn paid(&mut self, values: Values) -> Evaluated {
        self.host.budget().steps(values.len())?;
        self.host.budget().bytes(values.iter().map(|value| value.text().len()).sum())?;
        Ok(values)
    }

    /// Pays for one level of nesting.
    pub fn nested(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        self.host.budget().enter()?;
        let values = evaluate(self)?;
        self.host.budget().leave();
        Ok(values)
    }

    /// Lists a command, and gives its index.
    pub fn record(&mut self, words: Vec<Word>, written: Vec<Word>, plumbing: &Plumbing) -> Result<usize, Error> {
        let command = Command {
            words,
            written: Some(written.into()),
            redirects: plumbing.redirects.clone(),
            input: plumbing.input().map(|values| as_lines(values).into()),
            // A command that gets files by the pipe has them among its words.
            piped_from: plumbing
                .piped
                .as_ref()
                .filter(|it| !matches!(it.values[..], [Value::Item(_), ..]))
                .and_then(|it| it.from),
            line: self.line,
            ..Command::default()
        };
        self.host.record(command, self.scope)
    }

    /// Lists a command, follows it into whatever it runs, and gives the lines that it prints.
    pub fn run(&mut self, words: Vec<Word>, written: Vec<Word>, plumbing: &Plumbing) -> Result<Piped, Error> {
        let index = self.record(words, written, plumbing)?;
        let printed = self.host.carry_out(index, self.scope)?;
        Ok(Piped { values: self.paid(printed.lines().map(Value::of).collect())?, from: Some(index) })
    }

    pub fn run_restated(
        &mut self,
        restated: Restated,
        written: Vec<Word>,
        mut plumbing: Plumbing,
    ) -> Result<Piped, Error> {
        let mut words = Vec::from_iter(restated.words.iter().map(|text| Word::literal(text)));
        if words.is_empty() {
            words = written.clone();
            words.iter_mut().take(1).for_each(|name| name.text.make_ascii_lowercase());
        }
        let writes = restated.writes.iter();
        plumbing.redirects.extend(writes.map(|(kind, path)| Redirect {
            kind: *kind,
            descriptor: 1,
            target: Word::literal(path),
        }));
        if let Some(text) = restated.input {
            plumbing.piped = Some(Piped { values: text.lines().map(Value::of).collect(), from: None });
        }
        let printed = self.run(words, written, &plumbing)?;
        Ok(Piped { values: self.paid(restated.output.unwrap_or(printed.values))?, ..printed })
    }
}
