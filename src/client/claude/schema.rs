//! What the client objects to in a settings file that is valid JSON, and what it drops for that.

use json_patch::jsonptr::{Pointer, PointerBuf, Token};
use serde_json::Value;

use super::event;
use super::keys::{self, HANDLER_FIELDS, HANDLER_TYPES, REQUIRED_SETTINGS, Shape};
use crate::store::Document;
use crate::sys::json::{child, is_blank, type_name};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A setting other than `hooks` has a wrong value.
    Setting,
    /// An object or an array of the hook structure is something else.
    Structure,
    UnknownEvent,
    /// A handler stands where its group should.
    FlatHandler,
    /// A field of a handler is missing or wrong.
    Field,
    /// Hooks that may decide permissions stand where the client does not load them.
    Stray,
}

#[derive(Debug)]
pub struct Fault {
    pub kind: Kind,
    pub pointer: PointerBuf,
    pub message: String,
    /// Otherwise the client drops only the entry.
    pub drops_file: bool,
}

/// A fault seen from the value that holds it: the key it is about, if any, and the message.
pub struct Problem {
    kind: Kind,
    key: Option<&'static str>,
    pub message: String,
}

impl Problem {
    fn wrong(kind: Kind, key: &'static str, shape: Shape, value: Option<&Value>) -> Problem {
        Problem { kind, key: value.map(|_| key), message: wrong_value(key, shape, value) }
    }

    fn not_an_object(what: &str, value: &Value) -> Problem {
        let message = format!("{what} must be an object, not {}", type_name(value));
        Problem { kind: Kind::Structure, key: None, message }
    }

    fn at(self, holder: &Pointer, drops_file: bool) -> Fault {
        let pointer = self.key.map_or_else(|| holder.to_buf(), |key| child(holder, key));
        Fault { kind: self.kind, pointer, message: self.message, drops_file }
    }
}

/// The client does not read a larger settings file.
const MOST_BYTES: usize = 2 * 1024 * 1024;

/// None where the syntax is not sound.
pub fn faults(document: &Document) -> Vec<Fault> {
    if document.syntax_error.is_some() {
        return Vec::new();
    }
    let settings = &document.value;
    let Some(members) = settings.as_object() else {
        return vec![Problem::not_an_object("the settings", settings).at(Pointer::root(), true)];
    };
    let mut faults = setting_faults(settings);
    if document.size() > MOST_BYTES {
        let message = "the file is larger than the 2 MB that the client reads".to_owned();
        faults.push(Fault { kind: Kind::Setting, pointer: PointerBuf::new(), message, drops_file: true });
    }
    let outside = members.iter().filter(|(key, _)| *key != "hooks");
    faults.extend(outside.filter_map(|(key, value)| stray_member(key, value, 3, true)));
    if let Some(hooks) = members.get("hooks") {
        hook_faults(hooks, &mut faults);
    }
    faults
}

fn wrong_value(key: &str, shape: Shape, value: Option<&Value>) -> String {
    match value {
        None => format!("`{key}` is missing; it must be {}", shape.describe()),
        Some(_) => format!("`{key}` must be {}", shape.describe()),
    }
}

fn setting_faults(settings: &Value) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut report = |pointer, message| faults.push(Fault { kind: Kind::Setting, pointer, message, drops_file: true });
    let mut pending = vec![(String::new(), settings)];
    while let Some((prefix, object)) = pending.pop() {
        for (name, value) in object.as_object().into_iter().flatten().filter(|(name, _)| !name.contains('.')) {
            let key = format!("{prefix}{name}");
            match keys::shape_of_setting(&key) {
                Some(shape) if !shape.accepts(value) => {
                    report(PointerBuf::from_tokens(key.split('.')), wrong_value(&key, shape, Some(value)));
                }
                Some(_) if value.is_object() && key != "env" => pending.push((key + ".", value)),
                _ => {}
            }
        }
        for key in REQUIRED_SETTINGS.split(' ').filter(|_| !prefix.is_empty()) {
            let is_missing =
                key.strip_prefix(&prefix).is_some_and(|name| !name.contains('.') && object.get(name).is_none());
            if let Some(shape) = is_missing.then(|| keys::shape_of_setting(key)).flatten() {
                report(PointerBuf::from_tokens(prefix.split_terminator('.')), wrong_value(key, shape, None));
            }
        }
    }
    for (plugin, value) in settings["enabledPlugins"].as_object().into_iter().flatten() {
        if value.is_string() || value.is_number() {
            report(PointerBuf::from_tokens(["enabledPlugins", plugin]), wrong_value(plugin, Shape::Flag, Some(value)));
        }
    }
    faults
}

fn hook_faults(hooks: &Value, faults: &mut Vec<Fault>) {
    let at_hooks = child(Pointer::root(), "hooks");
    let Some(events) = hooks.as_object().filter(|_| !is_group(hooks)) else {
        let drops_file = is_group(hooks) || hooks.as_array().is_some_and(|items| items.iter().any(Value::is_object));
        let message = "`hooks` must be an object that maps each event to an array of groups".to_owned();
        return faults.push(Fault { kind: Kind::Structure, pointer: at_hooks, message, drops_file });
    };
    for (name, groups) in events {
        let at_event = child(&at_hooks, name);
        let strict = event::decides_permission(name);
        let known = event::is_known(name);
        if let Some(fault) = stray(groups, if groups.is_array() && known { 4 } else { 3 }, !known && !groups.is_array())
        {
            faults.push(Fault { pointer: at_event.concat(&fault.pointer), ..fault });
        } else if !known {
            let message = format!("`{name}` is not an event");
            faults.push(Fault { kind: Kind::UnknownEvent, pointer: at_event, message, drops_file: false });
        } else if let Some(groups) = groups.as_array() {
            for (index, group) in groups.iter().enumerate() {
                let at_group = child(&at_event, index);
                faults.extend(group_problem(group).map(|problem| problem.at(&at_group, strict)));
                for (index, handler) in group["hooks"].as_array().into_iter().flatten().enumerate() {
                    let at_handler = || child(&child(&at_group, "hooks"), index);
                    faults.extend(handler_problem(handler).map(|problem| problem.at(&at_handler(), strict)));
                }
            }
        } else {
            let message = format!("`{name}` must be an array of groups, not {}", type_name(groups));
            let drops_file = strict && !groups.is_null();
            faults.push(Fault { kind: Kind::Structure, pointer: at_event, message, drops_file });
        }
    }
}

pub fn group_problem(group: &Value) -> Option<Problem> {
    if !group.is_object() {
        return Some(Problem::not_an_object("a group of hooks", group));
    }
    match (group.get("hooks"), group.get("matcher")) {
        (None, _) if ["type", "command", "prompt", "url"].iter().any(|key| group.get(key).is_some()) => {
            let message = r#"this handler must stand inside a group: {"hooks": [ ... ]}"#.to_owned();
            Some(Problem { kind: Kind::FlatHandler, key: None, message })
        }
        (hooks, _) if !hooks.is_some_and(Value::is_array) => {
            Some(Problem::wrong(Kind::Structure, "hooks", Shape::Array, hooks))
        }
        (_, Some(matcher)) if !matcher.is_string() => {
            Some(Problem::wrong(Kind::Field, "matcher", Shape::Text, Some(matcher)))
        }
        _ => None,
    }
}

pub fn handler_problem(handler: &Value) -> Option<Problem> {
    if !handler.is_object() {
        return Some(Problem::not_an_object("a handler", handler));
    }
    let Some(kind) = handler["type"].as_str().filter(|kind| HANDLER_TYPES.contains(kind)) else {
        return Some(Problem::wrong(Kind::Field, "type", Shape::OneOf(HANDLER_TYPES), handler.get("type")));
    };
    HANDLER_FIELDS.iter().filter(|(_, _, kinds, _)| kinds.contains(&kind)).find_map(|&(key, shape, _, required)| {
        let value = handler.get(key);
        value.map_or(required, |value| !shape.accepts(value)).then(|| Problem::wrong(Kind::Field, key, shape, value))
    })
}

fn is_group(value: &Value) -> bool {
    let names_events = || value.as_object().is_some_and(|members| members.keys().any(|key| event::is_known(key)));
    let has_matcher = value.get("matcher").is_some();
    let holds_handlers = match &value["hooks"] {
        Value::Array(handlers) => !handlers.is_empty(),
        Value::Object(handler) => has_matcher || handler.contains_key("type"),
        _ => false,
    };
    holds_handlers && (has_matcher || !names_events())
}

/// Settings whose keys are the user's own names, where the client does not look for hooks.
const FREE_FORM: &str = "env mcpServers managedMcpServers lspServers pluginConfigs enabledPlugins \
    extraKnownMarketplaces skillOverrides modelSettings";

/// Searches `depth` levels for permission hooks, and with `any_group` for a group whose event cannot be told.
///
/// The fault's pointer starts from `value`.
fn stray(value: &Value, depth: usize, any_group: bool) -> Option<Fault> {
    match value {
        _ if any_group && is_group(value) => Some(stray_fault("this group of hooks")),
        Value::Array(items) if depth > 0 => {
            items.iter().enumerate().find_map(|(index, item)| Some(under(index, stray(item, depth - 1, any_group)?)))
        }
        Value::Object(members) => members.iter().find_map(|(key, value)| match depth.checked_sub(1) {
            Some(depth) => stray_member(key, value, depth, any_group),
            None => stray_member(key, value, 0, false).filter(|_| event::decides_permission(key)),
        }),
        _ => None,
    }
}

fn stray_member(key: &str, value: &Value, depth: usize, any_group: bool) -> Option<Fault> {
    if event::decides_permission(key) && (value.is_object() || !is_blank(value)) {
        return Some(under(key, stray_fault(&format!("`{key}`"))));
    }
    let fault = stray(value, depth, any_group && !event::is_known(key))?;
    (!FREE_FORM.split(' ').any(|name| name == key)).then(|| under(key, fault))
}

fn stray_fault(what: &str) -> Fault {
    let message = format!("{what} stands outside its place in `hooks`");
    Fault { kind: Kind::Stray, pointer: PointerBuf::new(), message, drops_file: true }
}

fn under<'a>(token: impl Into<Token<'a>>, mut fault: Fault) -> Fault {
    fault.pointer.push_front(token);
    fault
}
