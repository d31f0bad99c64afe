//! "Did you mean" for mistyped names.

/// The known name that `typed` most likely stands for: the same but for case and separators, or a slip or two away.
pub fn near_miss<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters(typed);
    let slips = if typed.len() < 6 { 1 } else { 2 };
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) < 8)
        .map(|name| (strsim::osa_distance(&typed, &letters(name)), name))
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// The known name that differs from `typed` only in case and separators.
pub fn respelled<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = letters(typed);
    known.into_iter().find(|name| letters(name) == typed)
}

/// The end of an error message: a suggestion, or else all the choices.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let partial = || known.iter().copied().find(|name| typed.len() > 2 && letters(name).contains(&letters(typed)));
    match near_miss(typed, known.iter().copied()).or_else(partial) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", known.join(", ")),
    }
}

fn letters(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}
