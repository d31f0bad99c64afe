use hookctl::sys::files::Encoding;

use crate::support::{Client, Sandbox};
use crate::{ask, refused};

const FOODS: &str = "name,kcal,note\n鶏むね肉,108,\"skinless, raw\"\n鶏もも肉,190,juicy\n김치,18,\n";
const PROMPT: &str = "鶏むね肉のサラダのレシピ";
const RECORD: &str = "name: 鶏むね肉; kcal: 108; note: skinless, raw";

/// The records that `prompt` brings from a table `file` with these `contents`.
#[track_caller]
fn records(file: &str, contents: impl AsRef<[u8]>, options: &str, prompt: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(file, contents);
    sandbox.add(&format!("lookup --set table={file} {options}"));
    ask(&sandbox, "lookup", prompt).context.replacen("[lookup] ", "", 1)
}

#[test]
fn an_ingredient_brings_its_record_and_no_other() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("foods.csv", FOODS);
    sandbox.add("lookup --set table=foods.csv").says("3 records").says(RECORD);
    client.prompt(PROMPT).sends(&format!("[lookup] {RECORD}")).withholds("juicy").withholds("김치");
    client.prompt("サラダのレシピ").sends("サラダのレシピ").withholds("[lookup]");
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let separated = |separator| FOODS.replace(',', separator).replace(&format!("{separator} raw"), ", raw");
    let each_line = |before: &str, after: &str| FOODS.lines().map(|line| format!("{before}{line}{after}\n")).collect();
    let texts: [String; 17] = [
        separated(";"),
        separated(";").replace('"', ""),
        separated("\t").replace('"', ""),
        separated(", "),
        FOODS.replace('\n', "\r\n"),
        FOODS.replace('\n', "\r"),
        FOODS.replacen("\n鶏も", "\n\n,,\n \n鶏も", 1),
        FOODS.replace(", raw", ",\r\nraw"),
        format!("食品成分表,,\n,,\n{FOODS}"),
        format!("Foods; per 100 g\n{FOODS}"),
        format!("Exported,today\r\nRows,3\r\n\r\n{FOODS}"),
        format!("sep=;\n{}", separated(";")),
        format!("```csv\n{FOODS}```\n"),
        format!("{FOODS}{FOODS}"),
        separated(" | ").replace('"', "").replacen('\n', "\n--- | ---: | ---\n", 1),
        each_line("", ","),
        each_line(",", ""),
    ];
    let encoded = [Encoding::Utf8WithMark, Encoding::Utf16Le].map(|encoding| encoding.encode(FOODS));
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let found = records("foods.csv", &bytes, "", "name 鶏むね肉 ``` 食品成分表 Rows 김치를");
        assert_eq!(found, format!("{RECORD}\nname: 김치; kcal: 18"), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_header_is_found_where_names_are_missing() {
    assert_eq!(records("t.csv", ",meaning\nAPI,interface\n", "", "api"), "API; meaning: interface");
    assert_eq!(records("t.csv", "term,a,\nAPI,x,y\nSDK,x,z\n", "", "api"), "term: API; a: x; y");
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    assert_eq!(records("t.csv", "API,interface\nSDK,kit\n", "", "api"), "API; interface");
    assert_eq!(records("t.csv", "API,interface\n", "", "api"), "API; interface");
    assert_eq!(records("t.csv", "ETA,arrival date\nSDK,kit\n", "", "eta"), "ETA; arrival date");
    assert_eq!(records("t.csv", "DNS,domain name\nSDK,kit\n", "", "dns"), "DNS; domain name");
    assert_eq!(records("t.tsv", "tofu\t56\nmiso\t182\n", "", "tofu"), "tofu; 56");
    assert_eq!(records("t.csv", "豆腐,大豆の加工品\n味噌,調味料\n", "", "豆腐"), "豆腐; 大豆の加工品");
    assert_eq!(records("t.csv", "tofu,soft\nmiso,a,b,c,d\nrice,a,b,c,d\n", "", "tofu"), "tofu; soft");
    assert_eq!(records("t.csv", "Fruit,Weight\nfig,50 g\n", "", "fig fruit"), "Fruit: fig; Weight: 50 g");
}

#[test]
fn the_terms_are_found_in_any_column() {
    let tables = [
        ("t.csv", "kcal,name\n56,tofu\n"),
        ("t.csv", "sku,origin,Product Name\nA-1,Japan,tofu\n"),
        ("t.csv", "origin,productName\nJapan,tofu\n"),
        ("t.csv", "description,food\ncurd,tofu\n"),
        ("t.csv", "分類,食品名\n豆,tofu\n"),
        ("t.csv", "2024-01-02,tofu\n2024-01-03,miso\n"),
        ("t.csv", "a soft curd of soy milk,tofu\n"),
        ("t.json", r#"[{"id": "f-1", "note": "curd", "name": "tofu"}]"#),
        ("t.json", r#"[{"note": "curd"}, {"note": "curd", "term": "tofu"}]"#),
        ("t.json", r#"{"count": 1, "data": [{"category": "soy", "food": "tofu"}]}"#),
    ];
    for (file, table) in tables {
        assert!(records(file, table, "", "tofu").contains("tofu"), "{table}");
    }
    assert_eq!(records("t.csv", "port,name\n8080,web\n", "", "web on 8080"), "port: 8080; name: web");
    assert_eq!(records("t.csv", "port,name\n8080,web\n", "", "8080"), "port: 8080; name: web");
    assert_eq!(records("t.csv", "no,name\n1,tofu\n2,miso\n", "", "2 cups of tofu"), "no: 1; name: tofu");
}

#[test]
fn add_says_what_it_took_and_how_to_change_that() {
    let sandbox = Sandbox::new();
    let add = |file: &str, table: &str| {
        sandbox.write(file, table);
        sandbox.add(&format!("lookup --set table={file}"))
    };
    add("a.csv", "Origin,Fruit\nPeru,fig\n").says("Line 1 is taken for a record").says("--set header=true");
    add("b.csv", "Foods\n\nsku,name\nA-1,fig\n,\nA-2,\n")
        .says("2 records")
        .says("Line 3 is taken for the header")
        .says("above line 3 is taken for a title")
        .says("in column `name` and column `sku`; --set column=");
    add("c.json", r#"{"7": {"name": "tofu"}}"#).says("the object's keys").says("--set column=NAME");
}

#[test]
fn json_may_be_an_object_an_array_or_lines() {
    let row = r#"{"name": "\u9d8fむね肉", "kcal": 108, "note": "skinless, raw", "origin": null}"#;
    let other = r#"{"kcal": 190, "name": "鶏もも肉"}"#;
    for text in
        [format!("[{row}, {other}]"), format!("{row}\r\n{other}\r\n"), format!(r#"{{"foods": [{row}, {other}]}}"#)]
    {
        assert_eq!(records("foods.json", Encoding::Utf8WithMark.encode(&text), "", PROMPT), RECORD);
        assert_eq!(records("foods", &text, "", "鶏もも肉"), "kcal: 190; name: 鶏もも肉");
    }
    let object = r#"{"tofu": {"g": 1.10, "tags": ["soy", {"a": 1}]}, "miso": "salty", "miso": "red", "rice": 1}"#;
    assert_eq!(
        records("t.json", object, "", "miso tofu"),
        "miso: salty\nmiso: red\ntofu: g: 1.10; tags: [soy, {a: 1}]"
    );
    assert_eq!(records("t.json", r#"[{"id": 7, "name": "tofu"}]"#, "", "tofu"), "id: 7; name: tofu");
}

#[test]
fn a_term_with_several_rows_brings_them_all_and_the_longest_term_wins() {
    let table = "term,note\nSoy,bean\nsoy sauce,salty\nｓｏｙ,crop\nC,old\nC++,newer\n";
    assert_eq!(records("t.csv", table, "", "soy and soy"), "term: Soy; note: bean\nterm: ｓｏｙ; note: crop");
    assert_eq!(records("t.csv", table, "", "soy sauce in C"), "term: soy sauce; note: salty\nterm: C; note: old");
}

#[test]
fn options_say_where_the_terms_are() {
    assert_eq!(records("t.csv", "id,Name\n7,tofu\n", "--set column=name", "tofu"), "id: 7; Name: tofu");
    assert_eq!(records("t.tsv", "tofu\t56\nmiso\t182\n", "--set header=false", "tofu"), "tofu; 56");
    assert_eq!(records("t.csv", "city,2020\nSeoul,9\n", "--set header=true", "seoul"), "city: Seoul; 2020: 9");
    assert_eq!(records("t.csv", "Peru,fig\nIran,date\n", "--set column=2", "fig Iran"), "Peru; fig");
    assert_eq!(records("t.json", r#"{"7": {"name": "tofu"}}"#, "--set column=name", "tofu"), "name: tofu");
    assert_eq!(records("t.jsonl", r#"{"name": "tofu", "g": 1}"#, "--set column=name", "tofu"), "name: tofu; g: 1");
    let export = r#"{"count": 1, "rows": [{"code": "x", "name": "tofu"}]}"#;
    assert_eq!(records("t.json", export, "--set column=name", "tofu"), "code: x; name: tofu");
}

#[test]
fn records_past_the_cap_are_counted() {
    let table: String = (0..1000).map(|number| format!("item{number},some words\n")).collect();
    let found = records("t.csv", format!("term,note\n{table}"), "", &table);
    assert!(found.ends_with(&format!("words\n... {} more items left out", 1001 - found.lines().count())));
}

#[test]
fn add_names_the_cause_of_a_bad_table() {
    let sandbox = Sandbox::new();
    let shift_jis = encoding_rs::SHIFT_JIS.encode("名前,熱量\n豆腐,56\n").0;
    let cases: [(&str, &[u8], &str); 9] = [
        ("t.csv", &shift_jis, "t.csv is not UTF-8 text; save it as UTF-8"),
        ("t.csv", b"", "it is empty"),
        ("t.csv", b"name,kcal\n", "no records"),
        ("t.csv", b"tofu\nmiso\n", "one column"),
        ("t.csv", b"name,note\r\n\r\ntofu,\"soft\r\nmiso,\"red, salty\"\r\n", "line 3: a quote is not closed"),
        ("t.json", b"{\n\"tofu\": 1,\n}", "not valid JSON: trailing comma at line 3"),
        ("t.json", br#"["tofu"]"#, "an array of objects"),
        ("t.json", b"{}", "no records"),
        ("t.xlsx", b"PK", "save its sheet as CSV"),
    ];
    for (file, contents, cause) in cases {
        sandbox.write(file, contents);
        refused(&sandbox, &format!("lookup --set table={file}")).says(file).says(cause);
    }
    sandbox.write("t.csv", FOODS);
    refused(&sandbox, "lookup --set table=t.csv --set column=nmae").says("did you mean `name`?");
    refused(&sandbox, "lookup --set table=t.csv --set terms=tofu").says("either `table`");
}
