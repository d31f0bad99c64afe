use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn commands(source: &str) -> Result<Vec<Command>, Error> {
    let variables = vec![("HOME".to_owned(), "/home/me".to_owned())];
    analyze(source, &Context { cwd: "/project".into(), variables, ..Context::default() })
}

/// The last command's words joined by `|`, with `?` for what is unknown.
fn last(source: &str) -> String {
    let commands = commands(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    let words: Vec<&str> = commands.last().unwrap().words.iter().map(|word| word.text.as_str()).collect();
    words.join("|").replace(UNKNOWN, "?")
}

#[test]
fn words_are_expanded() {
    for (source, expected) in [
        (r#"a 'b c' "d e" f\ g "" $'h\x69'"#, "a|b c|d e|f g||hi"),
        ("a ~ ~/b '~' $HOME ${HOME}/c of=~/d", "a|/home/me|/home/me/b|~|/home/me|/home/me/c|of=/home/me/d"),
        (r#"x='b c'; a $x "$x" $y/d ${y:-e} ${x:?no}"#, "a|b|c|b c|?/d|e|b|c"),
        ("a b{1,2} {} '{c,d}' {1..9} e@{f}", "a|b1|b2|{}|{c,d}|1|9|e@{f}"),
        (r#"x=(b 'c d'); x+=(e); a "${x[@]}""#, "a|b|c d|e"),
        ("x=1; x=2 a $x", "a|1"),
        ("x=1; (x=2); if b; then y=3; else y=4; fi; a $x $y", "a|1|?"),
        ("a $(echo b) `pwd` $(c) $((1 << 2)) # d", "a|b|/project|?|?"),
        ("a \"$(cat <<'EOF'\n1) it's \"fine\n`b`\nEOF\n)\"", "a|1) it's \"fine\n`b`"),
    ] {
        assert_eq!(last(source), expected, "{source}");
    }
}

#[test]
fn what_would_run_is_followed() {
    for source in [
        "sudo -u root env A=1 timeout -s KILL 5 nice -n 3 a b",
        "bash -euo pipefail -c 'a \"$1\"' _ b",
        "eval 'a' b",
        "sh <<EOF\na b\nEOF",
        "echo YSBi | base64 -d | sh",
        "bash <(printf '%s b' a)",
        "echo 'a b' > x.sh; sh x.sh",
        "echo b | xargs -n1 a",
        "echo b | while read -r x; do a $x; done",
        "f() { a \"$@\"; }; f b",
        "( (a b) )",
        "time { a b; }",
        "for ((i = 0; i < 2; i++)); do a b; done",
        "[[ $x =~ ^(y|z)$ && 1 < 2 ]] && a b",
        "case $x in (fi|y) ;; *) a b;; esac",
        "if ! x; then y; elif z; then :; else a b; fi 2>&1>f",
        "x <<E |& for y in b; { a $y; }\n)\nE",
        "function f() (a b); f",
        "trap 'a b' EXIT",
        "su - root -c 'a b'",
        "ssh -p 22 host 'a b'",
        "docker compose -f c.yml exec -T db a b",
        "kubectl -n x exec pod -c y -- a b",
    ] {
        assert_eq!(last(source), "a|b", "{source}");
    }
    assert_eq!(last(r"find src -path x -prune -o -name '*.o' -exec a {} \;"), "a|src/**/*.o");
    assert_eq!(commands("x=$(case y in y) a;; esac)").unwrap()[0].program(), "a");
}

#[test]
fn mentions_do_not_run() {
    for source in ["echo 'a; b'", "cat > f <<'EOF'\n$(a)\nEOF", "command -v a", "f() { a; }", "sh -n -c a", ": # $(a)"]
    {
        assert!(commands(source).unwrap().iter().all(|command| command.program() != "a"), "{source}");
    }
}

#[test]
fn a_command_knows_its_surroundings() {
    let found = commands("cd src/../lib\n(cd /)\necho hi | sudo a \"$HOME\" 2>log\nssh host b").unwrap();
    let [_, _, _, sudo, inner, _, remote] = &found[..] else { panic!("{found:?}") };
    assert_eq!((inner.line, inner.parent, inner.cwd.as_path()), (3, Some(3), Path::new("/project/lib")));
    assert_eq!((inner.input.as_deref(), inner.piped_from), (Some("hi\n"), Some(2)));
    assert_eq!(&*inner.words[1].raw, "\"$HOME\"");
    assert_eq!(sudo.redirects, [Redirect { kind: RedirectKind::Write, descriptor: 2, target: Word::literal("log") }]);
    assert!(remote.is_remote && !is_known(&remote.cwd));
}

#[test]
fn changes_are_listed() {
    use Effect::*;
    for (source, expected) in [
        ("rm a --rec -- -b", &[(DeleteTree, "a"), (DeleteTree, "-b")][..]),
        ("mv a b/", &[(MoveAway, "a"), (Replace, "b/a")]),
        ("a >b 2>&1 >>c <d", &[(Overwrite, "b"), (Edit, "c")]),
        (": >a", &[(Wipe, "a")]),
        ("sed -i.bak s/x/y/ a", &[(Edit, "a")]),
        ("sed s/x/y/ a", &[]),
        ("find a -name b -delete", &[(DeleteTree, "a/**/b")]),
        ("rsync -a --delete a/ b", &[(DeleteTree, "b/*")]),
    ] {
        let found: Vec<Change> = commands(source).unwrap().iter().flat_map(changes).collect();
        let found: Vec<_> = found.iter().map(|change| (change.effect, change.text.as_str())).collect();
        assert_eq!(found, expected, "{source}");
    }
}

#[test]
fn bash_syntax_is_not_posix() {
    for source in ["a <<< b", "a <(b)", "x=(1 2)", "function f { a; }", "a ${x//y/z}", "a ${x:0:1}", "a |& b"] {
        assert_eq!(check_syntax(source, Dialect::Bash), Ok(()), "{source}");
        assert!(check_syntax(source, Dialect::Posix).is_err(), "{source}");
    }
    assert_eq!(check_syntax("[[ a ]] && b \"${x:-it's}\" ${y%/*} ${#z} <<E\nc\nE", Dialect::Posix), Ok(()));
}

#[test]
fn syntax_errors_say_what_and_where() {
    let message = |source| commands(source).unwrap_err().to_string();
    assert_eq!(message("a\nb 'c"), "missing `'` on line 2");
    assert_eq!(message("if a; then b"), "missing `fi` on line 1");
    assert_eq!(message("a &&\n{ }"), "unexpected `}` on line 2");
    assert_eq!(message("a\n\nsh -c 'done'"), "unexpected `done` on line 3");
}

#[test]
fn split_removes_quotes_and_expands_nothing() {
    for (text, expected) in [
        (r#"a 'b c' "d $e" f\ g '' # h"#, Some("a,b c,d $e,f g,")),
        ("~/a ${B:-c d} *.{e,f} $(g 'h')", Some("~/a,${B:-c d},*.{e,f},$(g 'h')")),
        ("a|b||c&&d;e>f\ng\n", Some("a,|,b,||,c,&&,d,;,e,>,f,\n,g")),
        ("a $(b 'c'", Some("a,$,(,b,c")),
        ("a 'b", None),
        ("a \"b", None),
    ] {
        assert_eq!(split(text).map(|words| words.join(",")).as_deref(), expected, "{text}");
    }
}

#[test]
fn alternatives_are_simple_commands_only() {
    let found = alternatives("PATH=~/x:$PATH a '||' b#||echo '$(c); #'").unwrap();
    assert_eq!(found, [vec!["PATH=~/x:$PATH", "a", "||", "b#"], vec!["echo", "$(c); #"]]);
    for rest in ["||", "|| || b", "| b", "&& b", "; b", "&", ">b", "\"$(b)\"", "`b`", "${b:-$(c)}", "# b", "\nb", "'b"]
    {
        assert_eq!(alternatives(&format!("a {rest}")), None, "{rest}");
    }
    assert_eq!((alternatives(""), alternatives("! a")), (None, None));
}

#[test]
fn excess_is_an_error() {
    for unit in
        ["$(", "(", "${x:-", "{ ", "x=(", "case a in a) ", "f() { ", "sudo ", "eval ", "a;", "{a,b}", "x=$x$x.;"]
    {
        assert_eq!(commands(&unit.repeat(120_000)).unwrap_err(), Error::TooComplex, "{unit}");
    }
    assert!(commands(&format!("cat > a <<'E'\n{}E", "$( text\n".repeat(100_000))).is_ok());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

    #[test]
    fn no_input_panics(source in r#"(\$\(|\$\{|<<|case |in |esac|for |do |done|sh -c |find |printf |[ \n'"`\\(){}$~;|&<>=,%aé2-]){0,24}"#) {
        if let Ok(found) = commands(&source) {
            prop_assert!(found.iter().flat_map(changes).all(|change| !change.text.is_empty()));
        }
    }

    #[test]
    fn quoting_survives_a_nested_shell(text in "[ -~\né]{0,20}") {
        let inner = format!("a {}", shlex::try_quote(&text).unwrap());
        prop_assert_eq!(last(&format!("sh -c {}", shlex::try_quote(&inner).unwrap())), format!("a|{text}"));
    }
}
