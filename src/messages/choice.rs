//! Which language the user reads. Nothing is looked up until a message is written.

use std::sync::OnceLock;

use super::language::Language;
use super::locale;

/// Names a language for hookctl alone, and comes before all else.
pub const VARIABLE: &str = "HOOKCTL_LANGUAGE";

type Setting = Box<dyn Fn() -> Option<String> + Send + Sync>;

static SETTING: OnceLock<Setting> = OnceLock::new();
static CHOSEN: OnceLock<Language> = OnceLock::new();

/// Says how to read the client's own setting, should it be needed.
pub fn follow(setting: impl Fn() -> Option<String> + Send + Sync + 'static) {
    let _ = SETTING.set(Box::new(setting));
}

/// The variable with which a hook answers in English, for a report that stays English.
pub fn english_for_hooks() -> (String, String) {
    (VARIABLE.to_owned(), Language::English.code().to_owned())
}

pub fn of_user() -> Language {
    // Not `get_or_init`: the answer to a crash or a timeout must not wait for a thread that is stuck in here.
    CHOSEN.get().copied().unwrap_or_else(|| {
        let stated = locale::variable(VARIABLE).or_else(|| SETTING.get()?());
        let wanted = stated.map_or_else(locale::preferred, |text| vec![text]);
        let language = wanted.iter().find_map(|text| Language::named(text)).unwrap_or(Language::English);
        *CHOSEN.get_or_init(|| language)
    })
}
