//! The grammar of commands, by recursive descent.

use std::rc::Rc;

use super::lexer::{Dialect, Lexer};
use super::tree::{Chain, Item, Link, List, Node, Piece, Pipeline, Redirection, Written};
use crate::shell::args::is_listed;
use crate::shell::budget::Budget;
use crate::shell::command::RedirectKind;
use crate::shell::error::Error;

const LIST_ENDS: &str = ") } ;; ;& ;;& then elif else fi do done esac";

pub fn parse(source: &str, dialect: Dialect, budget: &mut Budget) -> Result<List, Error> {
    script(&mut Lexer::new(source, dialect, script, budget), None)
}

/// Checks the syntax alone, as `sh -n` does.
pub fn check_syntax(source: &str, dialect: Dialect) -> Result<(), Error> {
    parse(source, dialect, &mut Budget::default()).map(drop)
}

pub fn script(lexer: &mut Lexer, closer: Option<&str>) -> Result<List, Error> {
    let list = list(lexer)?;
    match closer {
        Some(closer) => lexer.require(closer).map(|()| list),
        None if lexer.rest.is_empty() => Ok(list),
        None => Err(lexer.unexpected()),
    }
}

fn list(lexer: &mut Lexer) -> Result<List, Error> {
    lexer.budget.enter()?;
    let mut list = List::new();
    lexer.line_breaks()?;
    while !lexer.rest.is_empty() && !lexer.token().is_some_and(|token| is_listed(LIST_ENDS, token)) {
        let chain = chain(lexer)?;
        let has_separator = chain.is_background || lexer.accept(";");
        list.push(chain);
        if !lexer.line_breaks()? && !has_separator {
            break;
        }
    }
    lexer.budget.leave();
    Ok(list)
}

/// A list that must hold a command. At the end of the text, the missing closer is the better thing to report.
fn body(lexer: &mut Lexer) -> Result<List, Error> {
    let list = list(lexer)?;
    if list.is_empty() && !lexer.rest.is_empty() { Err(lexer.unexpected()) } else { Ok(list) }
}

fn body_through(lexer: &mut Lexer, closer: &str) -> Result<List, Error> {
    let list = body(lexer)?;
    lexer.require(closer).map(|()| list)
}

fn chain(lexer: &mut Lexer) -> Result<Chain, Error> {
    let (first, mut rest) = (pipeline(lexer)?, Vec::new());
    while let Some(operator @ ("&&" | "||")) = lexer.operator() {
        lexer.eat(operator);
        lexer.line_breaks()?;
        rest.push(Link { is_fallback: operator == "||", pipeline: pipeline(lexer)? });
    }
    Ok(Chain { first, rest, is_background: lexer.accept("&") })
}

fn pipeline(lexer: &mut Lexer) -> Result<Pipeline, Error> {
    while lexer.accept("!") {
        lexer.budget.steps(1)?;
        if lexer.is_bash() && (matches!(lexer.operator(), Some(";" | "\n")) || lexer.rest.is_empty()) {
            return Ok(Pipeline::new());
        }
    }
    let mut stages = vec![command(lexer)?];
    while lexer.accept("|") || lexer.accept("|&") {
        lexer.line_breaks()?;
        stages.push(command(lexer)?);
    }
    Ok(stages)
}

fn command(lexer: &mut Lexer) -> Result<Node, Error> {
    lexer.budget.steps(1)?;
    if let Some(compound) = compound(lexer)? {
        return Ok(compound);
    }
    let mut items = Vec::new();
    let has_keyword = lexer.accept("function");
    if has_keyword || lexer.keyword().is_none() && lexer.at_word() && descriptor(lexer).is_none() {
        let first = lexer.require_word()?;
        // Before a simple command these are wrappers like any other; before a compound one they are dropped.
        let is_prefix = lexer.is_bash() && !has_keyword && is_listed("time coproc", &first.raw);
        if is_prefix && let Some(compound) = compound(lexer)? {
            return Ok(compound);
        }
        if empty_parentheses(lexer) || has_keyword {
            return function(lexer, first.raw);
        }
        items.push(Item::Word(first));
    } else if lexer.keyword().is_some() {
        return Err(lexer.unexpected());
    }
    loop {
        match redirection(lexer)? {
            Some(redirection) => items.push(Item::Redirection(redirection)),
            None if lexer.at_word() || items.is_empty() => items.push(Item::Word(lexer.require_word()?)),
            None => return Ok(Node::Simple(items)),
        }
    }
}

fn empty_parentheses(lexer: &mut Lexer) -> bool {
    let is_empty = lexer.operator() == Some("(") && lexer.rest[1..].trim_start_matches([' ', '\t']).starts_with(')');
    is_empty && lexer.accept("(") && lexer.accept(")")
}

fn function(lexer: &mut Lexer, name: Rc<str>) -> Result<Node, Error> {
    lexer.line_breaks()?;
    lexer.budget.enter()?;
    // Only dash takes a simple command for a body.
    let body = if lexer.is_bash() { compound(lexer)?.ok_or_else(|| lexer.unexpected())? } else { command(lexer)? };
    lexer.budget.leave();
    Ok(Node::Function { name, body: Rc::new(body) })
}

/// A compound command with its redirections, if one comes next.
fn compound(lexer: &mut Lexer) -> Result<Option<Node>, Error> {
    let mut node = match arithmetic(lexer)? {
        Some(expression) => Node::Simple(vec![Item::Word(expression)]),
        None if lexer.keyword() == Some("[[") => test(lexer)?,
        None if lexer.accept("(") => Node::Subshell(body_through(lexer, ")")?),
        None if lexer.accept("{") => Node::Group(body_through(lexer, "}")?),
        None if lexer.accept("if") => if_clause(lexer)?,
        None if lexer.accept("case") => case_clause(lexer)?,
        None if lexer.accept("for") || lexer.accept("select") => for_loop(lexer)?,
        None if lexer.accept("while") || lexer.accept("until") => {
            Node::While { condition: body_through(lexer, "do")?, body: body_through(lexer, "done")? }
        }
        None => return Ok(None),
    };
    let redirections: Vec<_> = std::iter::from_fn(|| redirection(lexer).transpose()).collect::<Result<_, _>>()?;
    match &mut node {
        Node::Simple(items) => items.extend(redirections.into_iter().map(Item::Redirection)),
        _ if redirections.is_empty() => {}
        _ => node = Node::Redirected { body: Box::new(node), redirections },
    }
    Ok(Some(node))
}

/// `((...))` as one word.
fn arithmetic(lexer: &mut Lexer) -> Result<Option<Written>, Error> {
    lexer.skip_blanks();
    let expression = if lexer.is_bash() { lexer.arithmetic("((")? } else { None };
    let opening = || Piece::Text { text: "((".to_owned(), quoted: true };
    Ok(expression.map(|expression| Written { raw: "((".into(), line: lexer.line, pieces: vec![opening(), expression] }))
}

/// `[[ ... ]]` as a simple command without its operators.
fn test(lexer: &mut Lexer) -> Result<Node, Error> {
    let mut items = Vec::new();
    while !matches!(items.last(), Some(Item::Word(word)) if &*word.raw == "]]") {
        lexer.budget.steps(1)?;
        match lexer.operator() {
            Some(operator) => drop(lexer.eat(operator)),
            None if lexer.rest.is_empty() => lexer.require("]]")?,
            None => items.push(Item::Word(lexer.word()?)),
        }
    }
    Ok(Node::Simple(items))
}

fn if_clause(lexer: &mut Lexer) -> Result<Node, Error> {
    let condition = body_through(lexer, "then")?;
    let mut branches = vec![body(lexer)?];
    while lexer.accept("elif") {
        branches.push(body_through(lexer, "then")?.into_iter().chain(body(lexer)?).collect());
    }
    if lexer.accept("else") {
        branches.push(body(lexer)?);
    }
    lexer.require("fi").map(|()| Node::If { condition, branches })
}

fn case_clause(lexer: &mut Lexer) -> Result<Node, Error> {
    let (mut subject_and_patterns, mut branches) = (vec![lexer.require_word()?], Vec::new());
    lexer.line_breaks()?;
    lexer.require("in")?;
    lexer.line_breaks()?;
    while !lexer.rest.is_empty() && lexer.keyword() != Some("esac") {
        lexer.accept("(");
        subject_and_patterns.push(lexer.require_word()?);
        while lexer.accept("|") {
            subject_and_patterns.push(lexer.require_word()?);
        }
        lexer.require(")")?;
        branches.push(list(lexer)?);
        if !(lexer.accept(";;") || lexer.accept(";&") || lexer.accept(";;&")) {
            break;
        }
        lexer.line_breaks()?;
    }
    lexer.require("esac").map(|()| Node::Case { subject_and_patterns, branches })
}

fn for_loop(lexer: &mut Lexer) -> Result<Node, Error> {
    let variable = arithmetic(lexer)?.map_or_else(|| lexer.require_word(), Ok)?;
    let mut values = Vec::new();
    lexer.line_breaks()?;
    let has_values = lexer.accept("in");
    while has_values && lexer.at_word() {
        values.push(lexer.require_word()?);
    }
    lexer.accept(";");
    lexer.line_breaks()?;
    let closer = if lexer.is_bash() && lexer.accept("{") { "}" } else { lexer.require("do").map(|()| "done")? };
    Ok(Node::For { variable, values, body: body_through(lexer, closer)? })
}

/// The number that touches a redirection's operator, as in `2>`.
fn descriptor(lexer: &Lexer) -> Option<u16> {
    let (digits, after) = lexer.rest.split_at(lexer.rest.bytes().take_while(u8::is_ascii_digit).count());
    let is_touching = after.starts_with(['<', '>']) && !after[1..].starts_with('(');
    digits.parse().ok().filter(|_| is_touching)
}

fn redirection(lexer: &mut Lexer) -> Result<Option<Redirection>, Error> {
    lexer.skip_blanks();
    let descriptor = descriptor(lexer);
    lexer.take_until(|byte| descriptor.is_none() || !byte.is_ascii_digit());
    let operator = lexer.operator().unwrap_or_default();
    let kind = match operator {
        "<" => RedirectKind::Read,
        ">" | ">|" | "&>" => RedirectKind::Write,
        ">>" | "&>>" | "<>" => RedirectKind::Append,
        "<&" | ">&" => RedirectKind::Duplicate,
        "<<" | "<<-" | "<<<" => RedirectKind::Here,
        _ => return Ok(None),
    };
    lexer.eat(operator);
    // zsh's way to overwrite whatever `noclobber` says.
    if matches!(kind, RedirectKind::Write | RedirectKind::Append | RedirectKind::Duplicate)
        && lexer.rest.starts_with(['!', '|'])
    {
        lexer.rest = &lexer.rest[1..];
    }
    let target = match operator {
        "<<" | "<<-" => lexer.start_heredoc(operator == "<<-")?,
        _ => Rc::new(lexer.require_word()?.into()),
    };
    let descriptor = descriptor.map_or(i32::from(!operator.starts_with('<')), i32::from);
    Ok(Some(Redirection { kind, descriptor, target }))
}
