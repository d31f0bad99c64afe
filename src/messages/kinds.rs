//! Readable names for the kinds of findings, whose ids stay in options, placeholders, JSON and the record.

use super::catalogue;
use super::message::{Message, message};

const PROVIDERS: &str = include_str!("../../templates/secret-guard/providers.txt");

/// The catalogue's `kind-ID`; or for a provider's format, the provider's name in the `credential-` that ends the id.
pub fn name(kind: &str) -> Message {
    let id = format!("kind-{kind}");
    if catalogue::has(&id) { message!(id) } else { of_provider(kind).unwrap_or_else(|| kind.into()) }
}

fn of_provider(kind: &str) -> Option<Message> {
    let providers = PROVIDERS.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(", "));
    let starts = providers.filter_map(|entry| {
        let (start, provider) = entry.split_once('=').unwrap_or((entry, entry));
        Some((kind.strip_prefix(&start.to_lowercase().replace([' ', '.'], "-"))?.strip_prefix('-')?, provider))
    });
    let (rest, provider) = starts.min_by_key(|(rest, _)| rest.len())?;
    let mut endings = std::iter::successors(Some(rest), |rest| Some(rest.split_once('-')?.1));
    let id = endings.find_map(|ending| Some(format!("credential-{ending}")).filter(|id| catalogue::has(id)))?;
    Some(message!(id, provider))
}
