//! The Fluent files. Those of a language are parsed when its first message is needed.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use super::language::Language;

macro_rules! files_in {
    ($folder:literal) => {
        concat!(
            include_str!(concat!("../../templates/_messages/", $folder, "/general.ftl")),
            include_str!(concat!("../../templates/_messages/", $folder, "/privacy.ftl")),
            include_str!(concat!("../../templates/_messages/", $folder, "/tools.ftl")),
        )
    };
}

pub fn source(language: Language) -> &'static str {
    match language {
        Language::English => files_in!("en"),
        Language::Japanese => files_in!("ja"),
        Language::Korean => files_in!("ko"),
    }
}

fn bundle(language: Language) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::ALL.len()] = [const { OnceLock::new() }; _];
    BUNDLES[language as usize].get_or_init(|| {
        let mut bundle = FluentBundle::new_concurrent(Vec::from_iter(language.code().parse().ok()));
        // The marks would show in terminals, and get into commands that are copied.
        bundle.set_use_isolating(false);
        // The tests find a fault in a file. It must never keep a guard from answering.
        let resource = FluentResource::try_new(source(language).to_owned()).unwrap_or_else(|(resource, _)| resource);
        bundle.add_resource_overriding(resource);
        bundle
    })
}

/// `id` names a message, or as `MESSAGE.ATTRIBUTE` one of its attributes. `None` if `language` has no such thing.
pub fn format(language: Language, id: &str, arguments: &FluentArgs) -> Option<String> {
    let bundle = bundle(language);
    let pattern = match id.split_once('.') {
        Some((id, attribute)) => bundle.get_message(id)?.get_attribute(attribute)?.value(),
        None => bundle.get_message(id)?.value()?,
    };
    Some(bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
}

pub fn has(id: &str) -> bool {
    bundle(Language::English).has_message(id)
}
