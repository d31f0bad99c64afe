//! The languages that hookctl speaks, and what people call them.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    English,
    Japanese,
    Korean,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::English, Language::Japanese, Language::Korean];

    pub fn code(self) -> &'static str {
        self.codes()[0]
    }

    /// The country's code is a common slip for the language's.
    fn codes(self) -> &'static [&'static str] {
        match self {
            Language::English => &["en", "eng"],
            Language::Japanese => &["ja", "jpn", "jp"],
            Language::Korean => &["ko", "kor", "kr"],
        }
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Language::English => &["english", "英語", "영어"],
            Language::Japanese => &["japanese", "nihongo", "日本語", "にほんご", "일본어"],
            Language::Korean => &["korean", "hangul", "한국어", "한국말", "한글", "韓国語"],
        }
    }

    /// From a locale such as `ja_JP.UTF-8`, or from free text, in which the first language named counts.
    pub fn named(text: &str) -> Option<Language> {
        let text = text.trim().to_lowercase();
        let code = text.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let place = |language: Language| {
            let by_code = language.codes().contains(&code).then_some(0);
            by_code.or_else(|| language.names().iter().filter_map(|name| text.find(name)).min())
        };
        let named = Language::ALL.into_iter().filter_map(|language| Some((place(language)?, language)));
        named.min_by_key(|(place, _)| *place).map(|(_, language)| language)
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{self, English, Japanese, Korean};

    #[test]
    fn a_language_is_known_by_its_locales_and_its_names() {
        for (language, texts) in [
            (Some(Japanese), "ja|ja_JP.UTF-8|ja-JP| Japanese |日本語|丁寧な日本語で|JP|Japanese, with code in English"),
            (Some(Korean), "ko|ko_KR.eucKR|ko-Kore-KR|Korean|한국어|한국어(존댓말)|Korean_Korea.949"),
            (Some(English), "en_JP|en-KR|English|English, never Japanese|英語"),
            (None, "|C|POSIX|C.UTF-8|french|kok_IN|jam|javanese|中文"),
        ] {
            texts.split('|').for_each(|text| assert_eq!(Language::named(text), language, "{text}"));
        }
    }
}
