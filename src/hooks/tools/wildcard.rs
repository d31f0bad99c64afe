//! `*`, `?` and `[a-z]`, matched without compiling anything: a guard starts anew for every tool call.

/// `*` also matches `/`; callers that mind match one component at a time.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Spares a scan of a long text for the commonest form.
    if let Some(suffix) = pattern.strip_prefix('*').filter(|suffix| !has_wildcard(suffix) && !suffix.contains('\\')) {
        return text.ends_with(suffix);
    }
    let (mut pattern, mut text) = (pattern, text.chars());
    let mut after_star = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            if rest.is_empty() {
                return true;
            }
            (pattern, after_star) = (rest, Some((rest, text.clone())));
            continue;
        }
        let Some(character) = text.next() else { return pattern.is_empty() };
        match (step(pattern, character), &mut after_star) {
            (Some(rest), _) => pattern = rest,
            (None, Some((rest, from))) => {
                from.next();
                (pattern, text) = (rest, from.clone());
            }
            (None, None) => return false,
        }
    }
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether a shell's glob matches the file `name`. Only a dot matches a leading dot.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    (glob.starts_with('.') || !name.starts_with('.')) && matches(glob, name)
}

/// What is left of `pattern`, if its first element matches `character`.
fn step(pattern: &str, character: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let is_match = match rest.next()? {
        '?' => true,
        '\\' => rest.next() == Some(character),
        '[' if let Some((class, after)) = split_class(rest.as_str()) => {
            return in_class(class, character).then_some(after);
        }
        literal => literal == character,
    };
    is_match.then_some(rest.as_str())
}

fn split_class(text: &str) -> Option<(&str, &str)> {
    // A `]` in first place is a member.
    let (end, _) = text.char_indices().skip(1).take(100).find(|(_, character)| *character == ']')?;
    Some((&text[..end], &text[end + 1..]))
}

fn in_class(class: &str, character: char) -> bool {
    let members = class.strip_prefix(['!', '^']);
    let mut rest = members.unwrap_or(class).chars();
    let mut found = false;
    while let Some(first) = rest.next() {
        let is_range = rest.as_str().len() > 1 && rest.as_str().starts_with('-');
        let last = if is_range { rest.nth(1).unwrap_or(first) } else { first };
        found |= (first..=last).contains(&character);
    }
    found != members.is_some()
}
