use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::shell::{Command, Context, Dialect, Error, UNKNOWN, analyze_on, changes};
use crate::sys::system::System;

fn commands(system: System, source: &str) -> Result<Vec<Command>, Error> {
    let variables = vec![("HOME".to_owned(), "/home/me".to_owned())];
    let context = Context { dialect: Dialect::PowerShell, cwd: "/project".into(), variables, repository: None };
    analyze_on(system, source, &context)
}

/// The last command's words joined by `|`, with `?` for what is unknown.
fn last(source: &str) -> String {
    let commands = commands(System::Linux, source).unwrap_or_else(|error| panic!("{source}: {error}"));
    let words = Vec::from_iter(commands.last().unwrap().words.iter().map(|word| word.text.as_str()));
    words.join("|").replace(UNKNOWN, "?")
}

#[test]
fn words_are_expanded() {
    for (source, expected) in [
        (r#"a 'it''s' "say ""b""" c` d e"f g"h “i j” # k"#, r#"a|it's|say "b"|c d|ef gh|i j"#),
        (r#"$X = 'b'; a $x "$x.c" ${x}d $x\e "$($x)f" '$x' `$x $y"#, r"a|b|b.c|bd|b\e|bf|$x|$x|?"),
        ("a --format=%h -n1 -1 b=c HEAD:main @{u} -D:x 2>&1", "a|--format=%h|-n1|-1|b=c|HEAD:main|?|-D:x"),
        ("$l = @('b', 'c'); $l += 'd'; a $l @l[0] $l[1]", "a|b|c|d|?|c"),
        ("$l = @(); $l += 'b'; $l += 'c'; $s = 'd'; $s += 'e'; a $l $s (@('f') + 'g')", "a|b|c|de|f|g"),
        ("$l = [Collections.ArrayList]@(); $l.Add('b'); a $l", "a|b"),
        ("a ('{0}/{1}' -f 'b', 'c') ('d' + 'e') (('f', 'g') -join '-')", "a|b/c|de|f-g"),
        ("a @'\n$b 'c'\n'@ @\"\r\n$HOME \"d\"\r\n\"@", "a|$b 'c'|/home/me \"d\""),
        ("$env:B = 'c'; a $Env:b ~ `\n <# d #> --% $e %B%", "a|c|/home/me|$e|c"),
        ("$x = 1; if ($y) { $x = 2 } else { $z = 3 }; function f { $z = 4 }; f; a $x $z", "a|?|3"),
        ("& 'C:\\Program Files\\Git\\GIT.EXE' b", "C:/Program Files/Git/git|b"),
    ] {
        assert_eq!(last(source), expected, "{source}");
    }
}

#[test]
fn cmdlets_are_restated() {
    for (source, expected) in [
        (r"RI –rec -Fo a\b, 'c d' -ea 0", "rm|-rf|--|a/b|c d"),
        ("Remove-Item -LiteralPath:a -Recurse:$false", "rm|--|a"),
        ("$p = @{ Path = 'a' }; $p.Recurse = $true; del @p", "rm|-r|--|a"),
        ("gci a -Recurse -Filter *.o | sort Name | rm", "rm|--|/project/a/**/*.o"),
        ("ls | ? { $_.Extension -in '.a', '.b' -and $_.Length -gt 1 } | ri", "rm|--|/project/*.a|/project/*.b"),
        ("ls | ? LastWriteTime -lt $then | % { $_.Delete() }", "rm|--|/project/*?"),
        ("Remove-Item * -Include *.tmp -Recurse", "rm|-r|--|./**/*.tmp"),
        (r"Rename-Item a\b c", "mv|-T|--|a/b|a/c"),
        ("cd a; [IO.File]::Delete('b')", "rm|--|/project/b"),
        ("Get-Process node | Stop-Process -Force", "pkill|node"),
        ("irm example.com -Method Delete", "curl|-X|DELETE|example.com"),
        (r"cmd /c 'if exist a del /s /q a\*.o 2>nul'", "rm|--|a/**/*.o"),
    ] {
        assert_eq!(last(source).replace('\\', "/"), expected, "{source}");
    }
}

#[test]
fn what_would_run_is_followed() {
    for source in [
        "x; y && z || a b",
        "if (x) { y }\nelseif (z) { }\nelse { a b }",
        "try { x } catch [IO.IOException], [Y] { z } finally { a b }",
        "foreach ($x in 'b') { a $x }",
        "switch -Regex ('b') { '^x' { y } default { a $_ } }",
        ":outer do { a b } until ($x)",
        "'b' |\n ForEach-Object { a $PSItem }",
        "'b'\n | % { a $_ }",
        "@('b').ForEach({ a $_ })",
        "function F { [CmdletBinding()] param([Parameter(Mandatory)][string]$Name, [switch]$S) a $name }; f -s -N b",
        "function f($x = 'b') { a $x }; f",
        "filter f { a $_ }; 'b' | f",
        "$s = { param($x) a $x }; & $s b",
        ". { $x = 'b' }; a $x",
        "$null = [void](a b)",
        "$x = @{ y = \"$(a b)\" }",
        "sal z a; z b",
        "'a b' | iex",
        "& ([scriptblock]::Create('a b'))",
        "iex ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('YSBi')))",
        "Invoke-Command { a $args[0] } -ArgumentList b",
        "Start-Process a.exe -ArgumentList 'b' -Wait",
        "powershell -nop -ep Bypass -c a b",
        "pwsh -enc YQAgAGIA",
        r"'param($x) a $x' > s.ps1; .\s.ps1 b",
        "Set-Content s.ps1 'a b'; pwsh -File s.ps1",
        "bash -c 'a b'",
        "cmd /d /c 'x & for %i in (b) do @call a.cmd %i'",
    ] {
        assert_eq!(last(source), "a|b", "{source}");
    }
}

#[test]
fn mentions_do_not_run() {
    for source in
        ["echo 'a; b'", "<# a #>", "function f { a }", "$x = { a }", "@'\n$(a)\n'@ > f", "\"`$(a)\"", "@{ a = 1 }"]
    {
        assert!(commands(System::Linux, source).unwrap().iter().all(|command| command.program() != "a"), "{source}");
    }
}

#[test]
fn an_open_quote_is_an_error() {
    let message = |source| commands(System::Linux, source).unwrap_err().to_string();
    assert_eq!(message("a\nb 'c"), "missing `'` on line 2");
    assert_eq!(message("a @\"\nb\n \"@"), "missing `\"@` on line 1");
}

#[test]
fn excess_is_an_error() {
    let units =
        ["(", "{", "\"$(", "@{a=", "-not ", "[a]", "$a[", "$a=", "a|", "a;", "return ", "iex ", "$a.b", "$x+=$x,1;"];
    for unit in units {
        assert_eq!(commands(System::Linux, &unit.repeat(250_000)).err(), Some(Error::TooComplex), "{unit}");
    }
    for source in
        ["$b = { & $b }; & $b", "$s = 'iex $s'; iex $s", &format!("$s = 'a'; {}", "$s = \"$s$s\";".repeat(99))]
    {
        assert_eq!(commands(System::Linux, source).err(), Some(Error::TooComplex), "{source}");
    }
    assert!(commands(System::Linux, &format!("@'\n{}'@ > a", "$( text\n".repeat(50_000))).is_ok());
}

/// With `¦` between them.
const PIECES: &str = "$(¦@(¦@{¦@'\n¦\n'@¦$x¦$_¦$env:¦if ¦else ¦foreach ¦switch ¦function f¦f ¦param¦in ¦iex ¦rm ¦gci ¦cmd /c ¦for ¦\
                      do ¦pwsh -¦robocopy ¦--% ¦-r ¦-f ¦C:¦::¦<#¦[io.file]¦.delete¦start ¦set ¦del ¦ren ¦/s ";
const CHARACTERS: &str = "   \n\r'\"“`\\/(){}[]$@~;|&<>=,.:%?*+#^!aéİ語2–-";

fn scripts() -> impl Strategy<Value = String> {
    let pieces = Vec::from_iter(PIECES.split('¦').chain(CHARACTERS.split_inclusive(|_| true)));
    prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 5000, ..Config::default() })]

    #[test]
    fn no_input_panics_or_hangs(source in scripts()) {
        for system in [System::Linux, System::Windows] {
            if let Ok(found) = commands(system, &source) {
                prop_assert!(found.iter().flat_map(changes).all(|change| !change.text.is_empty()));
            }
        }
    }

    #[test]
    fn quoting_survives_a_nested_shell(text in "[ -}\né]{0,20}") {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
        prop_assert_eq!(last(&format!("pwsh -c {}", quoted(&format!("a {}", quoted(&text))))), format!("a|{text}"));
    }
}
