//! The cmdlets that run code, or that change PowerShell's own state.

use super::items;
use super::parameters::{Bound, Given};
use super::reader::{Evaluated, Piped, Plumbing, Reader};
use super::syntax::parse;
use super::value::{Value, as_lines, joined, texts, unknown};
use crate::shell::command::{Redirect, RedirectKind};
use crate::shell::error::Error;
use crate::shell::word::Word;

impl Reader<'_> {
    /// `None` for any other cmdlet.
    pub fn run_own_cmdlet(
        &mut self,
        name: &str,
        bound: &Bound,
        written: &[Word],
        plumbing: &Plumbing,
    ) -> Result<Option<Piped>, Error> {
        let piped = plumbing.input().unwrap_or_default();
        let record =
            |reader: &mut Self| reader.record(vec![Word::literal(&name.to_lowercase())], written.to_vec(), plumbing);
        let (from, values) = match name {
            "ForEach-Object" => {
                (record(self)?, self.for_each_object(bound, bound.find("InputObject").unwrap_or(piped))?)
            }
            "Where-Object" => (record(self)?, self.where_object(bound, piped)?),
            "Select-Object" => match bound.text("ExpandProperty") {
                Some(property) => (record(self)?, self.property(piped, &property.to_lowercase())?),
                None if bound.is_given("First Last Index") => (record(self)?, items::filtered(piped, None)?),
                None => (record(self)?, piped.to_vec()),
            },
            "Invoke-Expression" => return self.invoke_expression(bound, written, plumbing).map(Some),
            "Invoke-Command" | "Start-Job" => {
                let index = record(self)?;
                (index, self.under(index, |reader| reader.invoke_command(bound))?)
            }
            "Start-Process" => (record(self)?, self.start_process(bound)?),
            "New-Object" => {
                let kind = bound.text("TypeName").unwrap_or_default().to_lowercase();
                let arguments = Vec::from_iter(bound.values("ArgumentList").iter().map(|value| vec![value.clone()]));
                (record(self)?, self.static_method(kind.trim_start_matches("system."), "new", &arguments)?)
            }
            "Set-Variable" | "New-Variable" => {
                self.set(
                    &bound.text("Name").unwrap_or_default().to_lowercase(),
                    bound.find("Value").unwrap_or(piped).to_vec(),
                );
                (record(self)?, Vec::new())
            }
            "Set-Alias" | "New-Alias" => {
                let [alias, meaning] = ["Name", "Value"].map(|it| bound.text(it).unwrap_or_default().to_lowercase());
                self.aliases.insert(alias, meaning);
                (record(self)?, Vec::new())
            }
            _ => return Ok(None),
        };
        Ok(Some(Piped { values: self.paid(values)?, from: Some(from) }))
    }

    fn for_each_object(&mut self, bound: &Bound, input: &[Value]) -> Evaluated {
        let mut values = Vec::new();
        let parts = [
            bound.values("Begin"),
            bound.values("Process"),
            bound.values("Parallel MemberName"),
            &bound.rest,
            bound.values("End"),
        ];
        for part in parts.concat() {
            values.extend(match &part {
                Value::Block(block) => self.for_each("_", input, block)?,
                // `% Delete` calls a method, and `% FullName` takes a property.
                member => {
                    let name = member.text().to_lowercase();
                    let arguments = Vec::from_iter(bound.rest.iter().take(1).map(|value| vec![value.clone()]));
                    self.method(input, &name, &arguments)?;
                    return self.property(input, &name);
                }
            });
        }
        Ok(values)
    }

    fn where_object(&mut self, bound: &Bound, input: &[Value]) -> Evaluated {
        if let [Value::Block(block)] = bound.values("FilterScript Property") {
            return self.where_block(input, block);
        }
        let operator = ["EQ", "NE", "Like", "NotLike", "Match", "NotMatch", "In", "NotIn"]
            .into_iter()
            .find(|it| bound.is_given(it));
        let operands = Vec::from_iter(texts(bound.values("Value")));
        let test = bound.text("Property").zip(operator);
        items::filtered(
            input,
            test.and_then(|(property, operator)| items::names_passing(property, operator, &operands)),
        )
    }

    /// As `eval`, whose word tells the guard whether the text is a variable's value or a command's output.
    fn invoke_expression(&mut self, bound: &Bound, written: &[Word], plumbing: &Plumbing) -> Result<Piped, Error> {
        let text = as_lines(bound.find("Command").or(plumbing.input()).unwrap_or_default());
        let raw = match (&plumbing.piped, written) {
            (_, [_, .., last]) => last.raw.clone(),
            (Some(Piped { from: None, .. }), _) => "$_".into(),
            _ => "(...)".into(),
        };
        let words = vec![Word::literal("eval"), Word { text: text.trim_end().to_owned(), raw }];
        let index = self.record(words, written.to_vec(), plumbing)?;
        let script = parse(&text, self.host.budget())?;
        Ok(Piped { values: self.under(index, |reader| reader.evaluate(&script))?, from: Some(index) })
    }

    fn invoke_command(&mut self, bound: &Bound) -> Evaluated {
        let all = [bound.values("ScriptBlock"), &bound.rest].concat();
        let Some(block) = all.iter().find_map(Value::block) else { return Ok(unknown()) };
        let arguments =
            bound.values("ArgumentList Args").iter().map(|it| Given::positional(vec![it.clone()])).collect();
        // A computer may also be named before the block.
        if all.len() == 1 && !bound.is_given("ComputerName Session HostName VMName ContainerId") {
            return self.invoke_apart(block, arguments, None);
        }
        let here = self.scope.clone();
        self.scope.go_remote();
        let values = self.invoke_apart(block, arguments, None)?;
        *self.scope = here;
        Ok(values)
    }

    fn start_process(&mut self, bound: &Bound) -> Evaluated {
        let here = self.scope.clone();
        let outputs = [bound.values("RedirectStandardOutput"), bound.values("RedirectStandardError")].concat();
        let write = |path: &String| Redirect {
            kind: RedirectKind::Write,
            descriptor: 1,
            target: Word::literal(items::item(path, &here).text()),
        };
        let plumbing = Plumbing { piped: None, redirects: items::paths(&outputs, &here).iter().map(write).collect() };
        if let Some(folder) = items::paths(bound.values("WorkingDirectory"), &here).pop() {
            self.scope.change_folder(&folder);
        }
        self.start(
            bound.text("FilePath").unwrap_or_default(),
            &joined(bound.values("ArgumentList Args"), " "),
            &plumbing,
        )?;
        *self.scope = here;
        Ok(unknown())
    }
}
