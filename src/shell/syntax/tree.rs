//! The syntax tree. It keeps only what decides which commands run.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::shell::command::RedirectKind;

pub type List = Vec<Chain>;
pub type Pipeline = Vec<Node>;

/// Pipelines joined by `&&` and `||`.
pub struct Chain {
    pub first: Pipeline,
    pub rest: Vec<Link>,
    pub is_background: bool,
}

pub struct Link {
    /// After `||` and not `&&`.
    pub is_fallback: bool,
    pub pipeline: Pipeline,
}

/// One command. `[[ ]]` and `(( ))` count as simple ones.
pub enum Node {
    Simple(Vec<Item>),
    Redirected { body: Box<Node>, redirections: Vec<Redirection> },
    Function { name: Rc<str>, body: Rc<Node> },
    Group(List),
    Subshell(List),
    For { variable: Written, values: Vec<Written>, body: List },
    While { condition: List, body: List },
    If { condition: List, branches: Vec<List> },
    Case { subject_and_patterns: Vec<Written>, branches: Vec<List> },
}

pub enum Item {
    Word(Written),
    Redirection(Redirection),
}

pub struct Redirection {
    pub kind: RedirectKind,
    pub descriptor: i32,
    /// A heredoc's is set when its body has been read, after the end of the line.
    pub target: Rc<OnceCell<Written>>,
}

/// A word before expansion.
#[derive(Default)]
pub struct Written {
    pub raw: Rc<str>,
    pub line: usize,
    pub pieces: Vec<Piece>,
}

impl Written {
    /// The name in `NAME=value`, `NAME+=value` or `NAME[i]=value`.
    pub fn assigned_name(&self) -> Option<&str> {
        let (name, rest) = self.raw.split_at(name_length(&self.raw));
        let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
        (!name.is_empty() && (rest.starts_with('=') || rest.starts_with("+="))).then_some(name)
    }
}

pub enum Piece {
    Text {
        text: String,
        quoted: bool,
    },
    Variable {
        name: String,
        default: Option<Vec<Piece>>,
        quoted: bool,
    },
    Substitution {
        commands: List,
        quoted: bool,
    },
    /// `<(...)` or `>(...)`.
    Process(List),
    /// The elements in `NAME=(...)`.
    Array(Vec<Vec<Piece>>),
    /// Arithmetic and the like: the value is not worked out, but substitutions inside still run.
    Opaque(Vec<Piece>),
}

/// The length of the variable name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
