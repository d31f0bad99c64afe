//! A command: a block, a function, a cmdlet or a program.

use super::cmdlets::{Cmdlet, is_unix_program};
use super::items;
use super::parameters::{Given, Signature};
use super::reader::{Evaluated, Piped, Plumbing, Reader};
use super::restate::{Restated, Use};
use super::syntax::tree::{Argument, Block, Call, Form, Redirection};
use super::value::{Value, Values, is_false, joined, one, texts};
use crate::shell::args::is_listed;
use crate::shell::command::{Redirect, RedirectKind};
use crate::shell::error::Error;
use crate::shell::windows::{cmd, paths, programs};
use crate::shell::word::{UNKNOWN, Word};

impl Reader<'_> {
    pub fn call(&mut self, call: &Call, piped: Option<Piped>) -> Result<Piped, Error> {
        let callee = self.evaluate(&call.name)?;
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            arguments.extend(self.given(argument)?);
        }
        let plumbing = Plumbing { piped, redirects: self.redirects(&call.redirections)? };
        let is_redirected = plumbing.redirects.iter().any(|it| it.descriptor == 1);
        self.line = call.line;
        let typed = joined(&callee, " ");
        let typed = self.aliases.get(&typed.to_lowercase()).cloned().unwrap_or(typed);
        let name = typed.to_lowercase();
        let result = if let [Value::Block(block)] = &callee[..] {
            self.call_block("&", block, call.is_dotted, arguments, &plumbing)?
        } else if let Some(function) = self.functions.remove(&name) {
            // It is taken out while it runs, so that recursion is followed once.
            let result = self.call_block(&name, &function, call.is_dotted, arguments, &plumbing)?;
            self.functions.insert(name, function);
            result
        } else {
            self.call_by_name(&typed, &name, &arguments, plumbing)?
        };
        Ok(if is_redirected { Piped { values: Vec::new(), ..result } } else { result })
    }

    fn given(&mut self, Argument { raw, form }: &Argument) -> Result<Vec<Given>, Error> {
        let given = |name: Option<&String>, values| Given { name: name.cloned(), values, raw: raw.clone() };
        Ok(match form {
            Form::Value(node) => vec![given(None, Some(self.evaluate(node)?))],
            Form::Named(name, node) => vec![given(Some(name), node.as_ref().map(|it| self.evaluate(it)).transpose()?)],
            Form::Splat(name) => match &self.paid(self.get(name))?[..] {
                [Value::Table(entries)] => {
                    let entry =
                        |(key, values): &(String, Values)| Ok(given(Some(key), Some(self.paid(values.clone())?)));
                    entries.iter().map(entry).collect::<Result<_, Error>>()?
                }
                // `@args` hands on the names of parameters too.
                values => Vec::from_iter(values.iter().map(|value| match value.text().strip_prefix('-') {
                    Some(flag) if name == "args" => given(Some(&flag.to_owned()), None),
                    _ => given(None, Some(vec![value.clone()])),
                })),
            },
            Form::Verbatim(text) => {
                let text = cmd::expanded(text, self.host, self.scope)?;
                cmd::words(&text, self.host)?.iter().map(|word| Given::positional(one(word))).collect()
            }
        })
    }

    pub fn redirects(&mut self, redirections: &[Redirection]) -> Result<Vec<Redirect>, Error> {
        let mut redirects = Vec::new();
        for Redirection { kind, descriptor, target } in
            redirections.iter().filter(|it| it.kind != RedirectKind::Duplicate)
        {
            let path = items::paths(&self.evaluate(target)?, self.scope).pop();
            let target = Word::literal(path.as_deref().unwrap_or("/dev/null"));
            redirects.push(Redirect { kind: *kind, descriptor: *descriptor, target });
        }
        Ok(redirects)
    }

    fn call_block(
        &mut self,
        name: &str,
        block: &Block,
        is_dotted: bool,
        arguments: Vec<Given>,
        plumbing: &Plumbing,
    ) -> Result<Piped, Error> {
        let index = self.record(vec![Word::literal(name)], vec![Word::literal(name)], plumbing)?;
        let invoke = if is_dotted { Self::invoke } else { Self::invoke_apart };
        let values = self.under(index, |reader| invoke(reader, block, arguments, plumbing.input()))?;
        Ok(Piped { values, from: Some(index) })
    }

    /// The commands that `evaluate` finds are run by the one at `parent`.
    pub fn under(&mut self, parent: usize, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let outer = self.scope.parent.replace(parent);
        let values = evaluate(self)?;
        self.scope.parent = outer;
        Ok(values)
    }

    fn call_by_name(
        &mut self,
        typed: &str,
        name: &str,
        arguments: &[Given],
        plumbing: Plumbing,
    ) -> Result<Piped, Error> {
        if let Some(folder) = paths::folder_in_command(name) {
            let restated = Restated::command("cd --", [paths::path(folder, self.scope)]);
            return self.run_restated(restated, vec![Word::literal(typed)], plumbing);
        }
        // PowerShell would refuse `rd /s /q a`, but cmd's command is what is meant.
        if is_listed("rd rmdir del erase", name) && arguments.iter().any(|it| is_listed("/s /q /f /S /Q /F", &it.raw)) {
            let words = [Word::literal("/c"), Word::literal(name)].into_iter().chain(self.program_words(arguments));
            return self.run_program("cmd", words.collect(), &plumbing);
        }
        // In the old PowerShell these two are aliases.
        let has_own_parameter =
            |it: &Given| it.name.as_ref().is_some_and(|name| is_listed("outfile uri method", &name.to_lowercase()));
        let is_request = is_listed("curl wget", name) && arguments.iter().any(has_own_parameter);
        let Some(cmdlet) = Cmdlet::named(if is_request { "Invoke-WebRequest" } else { name }) else {
            // The block of an unknown command, such as `Measure-Command`, most likely runs.
            for block in arguments.iter().flat_map(|it| it.values.iter().flatten()).filter_map(Value::block) {
                self.invoke_apart(block, Vec::new(), None)?;
            }
            let program = if name == "md" { "mkdir" } else { typed };
            return self.run_program(program, self.program_words(arguments), &plumbing);
        };
        let signature = cmdlet.signature();
        let bound = signature.bind(arguments);
        let has_unix_flag = arguments.iter().any(|it| match &it.name {
            Some(flag) => flag.len() == 1 && !flag.eq_ignore_ascii_case("r"),
            None => it.raw.starts_with('-'),
        });
        if is_unix_program(name) && (bound.has_strays || has_unix_flag) && !bound.is_given("WhatIf") {
            let mut words = self.program_words(arguments);
            words.iter_mut().for_each(|word| word.text = paths::path(&word.text, self.scope));
            // To a Unix program `-Recurse` would be a cluster of flags.
            words
                .iter_mut()
                .filter(|it| it.text.to_lowercase().starts_with("-rec"))
                .for_each(|it| it.text = "-r".into());
            return self.run_program(name, words, &plumbing);
        }
        let written = self.cmdlet_words(cmdlet.name, &signature, arguments, plumbing.input());
        if bound.is_on("WhatIf") {
            return self.run_restated(Restated::default(), written, plumbing);
        }
        if let Some(result) = self.run_own_cmdlet(cmdlet.name, &bound, &written, &plumbing)? {
            return Ok(result);
        }
        let mut restated =
            Use { name: cmdlet.name, bound: &bound, piped: plumbing.input(), scope: self.scope }.restated()?;
        let heeds_preference = ["-Item", "-Content", "-File"].iter().any(|it| cmdlet.name.ends_with(it))
            && !cmdlet.name.starts_with("Get-");
        if self.only_rehearses() && heeds_preference && !bound.is_given("WhatIf") {
            restated = Restated { output: restated.output, ..Restated::default() };
        }
        self.run_restated(restated, written, plumbing)
    }

    fn program_words(&self, arguments: &[Given]) -> Vec<Word> {
        let mut words = Vec::new();
        for Given { name, values, raw } in arguments {
            let word = |text: String| Word { text, raw: raw.clone() };
            match (name, values) {
                (Some(name), _) if "whatif".starts_with(&name.to_lowercase()) && name.len() > 2 => {
                    words.extend(values.as_deref().is_none_or(|it| !is_false(it)).then(|| word("-WhatIf".to_owned())));
                }
                (Some(name), None) => words.push(word(format!("-{name}"))),
                (Some(name), Some(values)) if raw.starts_with('@') => {
                    words.extend([word(format!("-{name}")), word(joined(values, ","))]);
                }
                (Some(name), Some(values)) => words.push(word(format!("-{name}:{}", joined(values, ",")))),
                (None, values) => words.extend(values.iter().flatten().map(|value| match value {
                    Value::Block(_) => word("{}".to_owned()),
                    _ => word(paths::with_home(value.text(), self.scope)),
                })),
            }
        }
        words
    }

    /// With names written out, paths as they are judged, and the files that are piped in.
    fn cmdlet_words(
        &self,
        name: &str,
        signature: &Signature,
        arguments: &[Given],
        piped: Option<&[Value]>,
    ) -> Vec<Word> {
        let takes_paths = signature.by_position.first() == Some(&"Path");
        let text = |text: &str| {
            if takes_paths && paths::is_on_disk(text) { paths::path(text, self.scope) } else { text.to_owned() }
        };
        let mut words = vec![Word::literal(name)];
        for Given { name, values, raw } in arguments {
            let parameter = name.as_deref().map(|short| signature.find(short).unwrap_or((short, false)));
            let values = values.as_deref();
            let is_switch = parameter.is_some_and(|(_, is_switch)| is_switch);
            let is_off = is_switch && values.is_some_and(is_false);
            words.extend(parameter.filter(|_| !is_off).map(|(name, _)| Word::literal(&format!("-{name}"))));
            let values = texts(values.filter(|_| !is_switch).unwrap_or_default());
            words.extend(values.map(|value| Word { text: text(value), raw: raw.clone() }));
        }
        let piped = piped.filter(|_| takes_paths && name.ends_with("-Item")).unwrap_or_default();
        words.extend(texts(piped).map(|value| Word::literal(&text(value))));
        words
    }

    fn run_program(&mut self, name: &str, arguments: Vec<Word>, plumbing: &Plumbing) -> Result<Piped, Error> {
        let path = name.replace('\\', "/");
        // The ending of a script that the line has written says how to read it.
        let is_written_here = *self.host.file(&path, self.scope) != *UNKNOWN.to_string();
        let program = if is_written_here && path.contains('/') { path } else { programs::plain_name(&path) };
        let [words, written] = [&program, name].map(|first| [&[Word::literal(first)], &arguments[..]].concat());
        self.run(words, written, plumbing)
    }

    /// Starts a program whose arguments are one text.
    pub fn start(&mut self, program: &str, arguments: &str, plumbing: &Plumbing) -> Result<Piped, Error> {
        let words = match arguments.split_once(' ').filter(|_| programs::plain_name(program).ends_with("cmd")) {
            // cmd reads its quotes itself.
            Some((switch, line)) if switch.eq_ignore_ascii_case("/c") => vec![switch.to_owned(), line.to_owned()],
            _ => cmd::words(arguments, self.host)?,
        };
        self.run_program(program, words.iter().map(|text| Word::literal(text)).collect(), plumbing)
    }
}
