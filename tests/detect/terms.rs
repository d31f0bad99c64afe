use hookctl::detect::terms::Terms;

fn matches<'a>(terms: &[&str], text: &'a str) -> Vec<(usize, &'a str)> {
    Terms::new(terms.iter().copied()).find(text).into_iter().map(|found| (found.term, &text[found.range])).collect()
}

#[test]
fn case_width_and_spacing_are_ignored() {
    for text in [
        "blue falcon",
        "Blue  Falcon",
        "blue-falcon",
        "BLUE_FALCON",
        "bluefalcon",
        "Ｂｌｕｅ　Ｆａｌｃｏｎ",
        "blue\nfalcon",
    ] {
        assert_eq!(matches(&["blue falcon"], &format!("see {text}.")), [(0, text)]);
    }
    assert_eq!(matches(&["ガンダム計画"], "新ｶﾞﾝﾀﾞﾑ 計画の件"), [(0, "ｶﾞﾝﾀﾞﾑ 計画")]);
    assert_eq!(matches(&["Café"], "CAFE\u{301} cafe"), [(0, "CAFE\u{301}")]);
}

#[test]
fn only_whole_words_match_where_a_script_has_spaces() {
    assert_eq!(matches(&["orders"], "borders orders2 ordersを orders에서"), [(0, "orders"), (0, "orders")]);
    assert_eq!(matches(&["사과"], "사과나무 풋사과"), []);
    assert_eq!(matches(&["사과"], "사과를 사과에서는 사과입니다").len(), 3);
    assert_eq!(matches(&["ハト"], "ﾊﾄﾞ"), []);
}

#[test]
fn the_longest_term_wins() {
    let terms = ["portal", "portal-admin"];
    assert_eq!(matches(&terms, "portal admin, portal adminer"), [(1, "portal admin"), (0, "portal")]);
}

#[test]
fn empty_terms_match_nothing_and_keep_their_places() {
    assert_eq!(matches(&["", " - ", "api"], "an api - b"), [(2, "api")]);
}

#[test]
fn each_of_many_terms_is_found() {
    let terms: Vec<String> = (0..10_000).map(|number| format!("SKU-{number}")).collect();
    let found = Terms::new(terms.iter().map(String::as_str)).find(&terms.join(", "));
    assert!(found.iter().map(|found| found.term).eq(0..terms.len()));
}
