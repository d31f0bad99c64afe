//! Applies a JSON Patch to JSON text, so that only the bytes which must change do.
//!
//! The text becomes a tree that keeps every byte. New values take the style of their neighbours.

use std::borrow::Cow;

use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use crate::sys::json::without_comments;

enum Node<'a> {
    Scalar(Cow<'a, str>),
    Container(Container<'a>),
}

struct Container<'a> {
    is_object: bool,
    items: Vec<Item<'a>>,
    /// The white space before the closing bracket.
    closing_gap: Cow<'a, str>,
}

struct Item<'a> {
    /// The white space before the item, and between it and its comma.
    gap: Cow<'a, str>,
    gap_after: &'a str,
    /// For a member: its decoded name, its key as written, and the colon with the space around it.
    name: String,
    key: Cow<'a, str>,
    colon: &'a str,
    node: Node<'a>,
}

/// How the document as a whole is written.
struct Style<'a> {
    newline: &'a str,
    indent: &'a str,
    colon: &'a str,
}

/// `None` if an operation does not fit the document.
pub fn apply(text: &str, syntax: &ast::Value, patch: &[PatchOperation]) -> Option<String> {
    let mut root = Node::read(text, syntax);
    let style = Style::of(text, &root);
    for operation in patch {
        match operation {
            PatchOperation::Add(add) => root.put(&add.path, &add.value, false, &style)?,
            PatchOperation::Replace(replace) => root.put(&replace.path, &replace.value, true, &style)?,
            PatchOperation::Remove(remove) => {
                let (container, name, _) = root.holder(&remove.path, &style)?;
                container.remove(container.position(&name)?, &style);
            }
            PatchOperation::Move(rename) if rename.from.parent() == rename.path.parent() => {
                let (container, name, _) = root.holder(&rename.from, &style)?;
                let index = container.position(&name)?;
                container.items[index].rename(&rename.path.last()?.decoded());
            }
            _ => return None,
        }
    }
    let mut result = text[..syntax.start()].to_owned();
    root.write(&mut result);
    Some(result + &text[syntax.end()..])
}

impl<'a> Style<'a> {
    fn of(text: &'a str, root: &Node<'a>) -> Style<'a> {
        let indented = text.lines().skip(1).find(|line| line.starts_with([' ', '\t']) && !line.trim().is_empty());
        let first = if let Node::Container(root) = root { root.items.first() } else { None };
        Style {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            indent: indented.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]),
            colon: first.map(|member| member.colon).filter(|colon| !colon.contains('\n')).unwrap_or(": "),
        }
    }

    /// The gap between items on one line.
    fn space(&self) -> &'static str {
        if self.colon == ":" { "" } else { " " }
    }
}

/// The line break and indentation at the end of `gap`, if the item after it starts a line.
fn line_start(gap: &str) -> Option<&str> {
    let at = gap.rfind('\n')?;
    Some(&gap[if gap[..at].ends_with('\r') { at - 1 } else { at }..gap.len() - gap[at..].trim_start().len()])
}

/// `gap` after the comments of `earlier`, of which the last may need a line break to end it.
fn after_comments<'a>(earlier: &str, gap: &str, style: &Style) -> Cow<'a, str> {
    let comments = earlier.trim_end();
    let needs_break = comments.contains("//") && !gap.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    format!("{comments}{}{gap}", if needs_break { style.newline } else { "" }).into()
}

impl<'a> Node<'a> {
    fn read(text: &'a str, syntax: &ast::Value) -> Node<'a> {
        let parts: Vec<(Option<&ast::ObjectPropName>, &ast::Value)> = match syntax {
            ast::Value::Object(object) => object.properties.iter().map(|it| (Some(&it.name), &it.value)).collect(),
            ast::Value::Array(array) => array.elements.iter().map(|element| (None, element)).collect(),
            _ => return Node::Scalar(text[syntax.start()..syntax.end()].into()),
        };
        let mut items: Vec<Item> = Vec::with_capacity(parts.len());
        let mut cursor = syntax.start() + 1;
        for (key, value) in parts {
            let (start, key_end) = key.map_or((value.start(), value.start()), |key| (key.start(), key.end()));
            let between = &text[cursor..start];
            let comma = if between.contains('/') { without_comments(between).find(',') } else { between.find(',') };
            let (gap_after, gap) = comma.map_or(("", between), |at| (&between[..at], &between[at + 1..]));
            if let Some(previous) = items.last_mut() {
                previous.gap_after = gap_after;
            }
            items.push(Item {
                gap: gap.into(),
                gap_after: "",
                name: key.map(|key| key.as_str().to_owned()).unwrap_or_default(),
                key: text[start..key_end].into(),
                colon: &text[key_end..value.start()],
                node: Node::read(text, value),
            });
            cursor = value.end();
        }
        let closing_gap = text[cursor..syntax.end() - 1].into();
        Node::Container(Container { is_object: syntax.as_object().is_some(), items, closing_gap })
    }

    /// `value` laid out over lines that continue from `line`, or on one line where that is `None`.
    fn new(value: &Value, line: Option<&str>, style: &Style<'a>) -> Node<'a> {
        let parts: Vec<(&str, &Value)> = match value {
            Value::Object(members) => members.iter().map(|(name, value)| (name.as_str(), value)).collect(),
            Value::Array(items) => items.iter().map(|item| ("", item)).collect(),
            _ => return Node::Scalar(value.to_string().into()),
        };
        let mut container = Container { is_object: value.is_object(), items: Vec::new(), closing_gap: "".into() };
        for (index, (name, value)) in parts.into_iter().enumerate() {
            container.insert(index, name, value, line, style);
        }
        Node::Container(container)
    }

    /// The container that holds `path`, the last name in `path`, and how the container's own line starts.
    fn holder(&mut self, path: &Pointer, style: &Style) -> Option<(&mut Container<'a>, String, Option<String>)> {
        let (parent, last) = path.split_back()?;
        let mut line = Some(style.newline.to_owned());
        let Node::Container(root) = self else { return None };
        let mut container = root;
        for token in parent.tokens() {
            let index = container.position(&token.decoded())?;
            let item = &mut container.items[index];
            line = line_start(&item.gap).map(str::to_owned);
            let Node::Container(inner) = &mut item.node else { return None };
            container = inner;
        }
        Some((container, last.decoded().into_owned(), line))
    }

    fn put(&mut self, path: &Pointer, value: &Value, replace: bool, style: &Style<'a>) -> Option<()> {
        let (container, name, line) = self.holder(path, style)?;
        match container.position(&name) {
            Some(index) if replace || container.is_object => {
                let item = &mut container.items[index];
                item.node = Node::new(value, line_start(&item.gap), style);
            }
            index => container.insert(index.unwrap_or(container.items.len()), &name, value, line.as_deref(), style),
        }
        Some(())
    }

    fn write(&self, output: &mut String) {
        let container = match self {
            Node::Scalar(text) => return output.push_str(text),
            Node::Container(container) => container,
        };
        output.push(if container.is_object { '{' } else { '[' });
        for (index, item) in container.items.iter().enumerate() {
            output.extend([&*item.gap, &item.key, item.colon]);
            item.node.write(output);
            if index + 1 < container.items.len() {
                output.extend([item.gap_after, ","]);
            }
        }
        output.push_str(&container.closing_gap);
        output.push(if container.is_object { '}' } else { ']' });
    }
}

impl<'a> Container<'a> {
    fn position(&self, name: &str) -> Option<usize> {
        if self.is_object {
            self.items.iter().rposition(|member| member.name == name)
        } else {
            name.parse().ok().filter(|index| *index < self.items.len())
        }
    }

    fn insert(&mut self, index: usize, name: &str, value: &Value, own_line: Option<&str>, style: &Style<'a>) {
        // Comments after the last item stay with it.
        let moved = if index == self.items.len() { self.closing_gap.trim_end().to_owned() } else { String::new() };
        self.closing_gap = self.closing_gap[moved.len()..].to_owned().into();
        let gap = match (self.items.last(), own_line) {
            (Some(last), _) => line_start(&last.gap).unwrap_or(style.space()).to_owned(),
            (None, Some(line)) => {
                self.closing_gap = line.to_owned().into();
                format!("{line}{}", style.indent)
            }
            (None, None) => String::new(),
        };
        let node = Node::new(value, line_start(&gap), style);
        let mut item = Item {
            gap: after_comments(&moved, &gap, style),
            gap_after: "",
            name: String::new(),
            key: "".into(),
            colon: "",
            node,
        };
        if self.is_object {
            item.rename(name);
            item.colon = style.colon;
        }
        if let (0, Some(first)) = (index, self.items.first_mut()) {
            std::mem::swap(&mut first.gap, &mut item.gap);
        }
        self.items.insert(index, item);
    }

    /// The comments before the item stay.
    fn remove(&mut self, index: usize, style: &Style) {
        let removed = self.items.remove(index);
        let comments = &removed.gap;
        match self.items.get_mut(index) {
            Some(next) if index == 0 && next.gap.trim().is_empty() => next.gap = removed.gap,
            Some(next) => next.gap = after_comments(comments, &next.gap, style),
            None if index == 0 && comments.trim().is_empty() && self.closing_gap.trim().is_empty() => {
                self.closing_gap = "".into()
            }
            None => self.closing_gap = after_comments(comments, &self.closing_gap, style),
        }
    }
}

impl Item<'_> {
    fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
        self.key = Value::from(name).to_string().into();
    }
}
