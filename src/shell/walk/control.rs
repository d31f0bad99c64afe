//! Branches and loops.

use std::rc::Rc;

use super::Walker;
use crate::shell::expand;
use crate::shell::output::Printed;
use crate::shell::scope::Scope;
use crate::shell::syntax::tree::{List, Written};
use crate::shell::word::UNKNOWN;

/// A `while read` loop over more lines than this is followed once, with an unknown line.
const MAX_LINES_READ: usize = 50;

impl Walker<'_> {
    pub fn branches(&mut self, branches: &[List], scope: &mut Scope) -> Printed {
        let before = scope.clone();
        for list in branches {
            let mut branch = before.clone();
            self.list(list, &mut branch)?;
            scope.merge(&branch);
        }
        Ok(UNKNOWN.to_string())
    }

    pub fn for_loop(&mut self, variable: &Written, listed: &[Written], body: &List, scope: &mut Scope) -> Printed {
        let variable = expand::word(self, variable, scope)?.text;
        let mut values = Vec::new();
        for written in listed {
            values.extend(expand::words(self, written, scope)?.into_iter().map(|word| word.text));
        }
        if values.is_empty() {
            values.push(UNKNOWN.to_string());
        }
        let mut printed = String::new();
        for value in values {
            scope.set(&variable, [value].into());
            printed += &self.list(body, scope)?;
        }
        Ok(printed)
    }

    pub fn while_loop(&mut self, condition: &List, body: &List, scope: &mut Scope) -> Printed {
        let input = scope.input.take();
        let text = input.as_deref().unwrap_or_default();
        self.budget.bytes(text.len())?;
        let mut lines: Vec<Option<Rc<str>>> = text.lines().take(MAX_LINES_READ + 1).map(|l| Some(l.into())).collect();
        if lines.is_empty() || lines.len() > MAX_LINES_READ {
            lines = vec![None];
        }
        for line in lines {
            scope.input = line;
            self.list(condition, scope)?;
            scope.input = None;
            self.list(body, scope)?;
        }
        scope.input = input;
        Ok(UNKNOWN.to_string())
    }
}
