//! Commands for a project, read from its own files. Nothing is run.

use std::path::Path;

use serde_json::Value;

use crate::hooks::tools::endless::seems_endless;
use crate::shell::is_listed;
use crate::sys::files;

/// What one kind of project offers.
#[derive(Default)]
struct Offer {
    on_file: Option<String>,
    test: Option<String>,
    lint: Option<String>,
}

/// Tests run at the end of a turn, and the linter before a commit. With no tests, the linter takes their place too.
pub fn options(folder: &Path) -> Vec<String> {
    let project = Project(folder);
    let offers = Vec::from_iter([project.node(), project.python()].into_iter().chain(project.others()));
    // A project's own recipe knows more than the language's usual command.
    let commands = |recipe: &str, pick: fn(&Offer) -> Option<String>| match project.recipe(recipe) {
        Some(command) => vec![command],
        None => offers.iter().filter_map(pick).collect(),
    };
    let (tests, lints) = (commands("test", |it| it.test.clone()), commands("lint", |it| it.lint.clone()));
    let edits = offers.iter().filter_map(|offer| offer.on_file.as_ref()).map(|command| format!("edit={command}"));
    let stops = if tests.is_empty() { &lints } else { &tests }.iter().map(|command| format!("stop={command}"));
    edits.chain(stops).chain(lints.iter().map(|command| format!("commit={command}"))).collect()
}

/// A file that marks a kind of project, its command for tests, and its linter.
const OTHERS: [(&str, &str, &str); 8] = [
    ("Cargo.toml", "cargo test", "cargo clippy"),
    ("go.mod", "go test ./...", "go vet ./..."),
    ("Package.swift", "swift test", ""),
    ("mix.exs", "mix test", ""),
    ("gradlew", "./gradlew test", ""),
    ("pom.xml", "mvn --batch-mode --quiet test", ""),
    (".rspec", "bundle exec rspec", ""),
    (".rubocop.yml", "", "bundle exec rubocop"),
];

struct Project<'a>(&'a Path);

impl Project<'_> {
    fn has(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.0.join(name).exists())
    }

    /// That of the first of `names` that can be read; otherwise empty.
    fn text(&self, names: &str) -> String {
        names.split(' ').find_map(|name| files::read_text(&self.0.join(name)).ok()).unwrap_or_default()
    }

    fn others(&self) -> impl Iterator<Item = Offer> {
        let deno = ("deno.json deno.jsonc", "deno test --permit-no-files", "deno lint");
        let command = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let present = OTHERS.into_iter().chain([deno]).filter(|(names, ..)| self.has(names));
        present.map(move |(_, test, lint)| Offer { on_file: None, test: command(test), lint: command(lint) })
    }

    fn node(&self) -> Offer {
        let package: Value = serde_json::from_str(&self.text("package.json")).unwrap_or_default();
        let manager = self.package_manager(&package);
        let script = |names: &str| {
            let name = names.split(' ').find(|name| is_usable_script(name, &package["scripts"], 3))?;
            // `bun test` would be bun's own runner, not the script.
            Some(if name == "test" && manager != "bun" {
                format!("{manager} test")
            } else {
                format!("{manager} run {name}")
            })
        };
        let uses = |name: &str| ["devDependencies", "dependencies"].iter().any(|list| package[list][name].is_string());
        let linters = [
            ("@biomejs/biome", "biome lint --no-errors-on-unmatched {file}"),
            ("eslint", "eslint {file}"),
            ("oxlint", "oxlint {file}"),
        ];
        // Yarn may keep no node_modules, where check would find them.
        let prefix = if manager == "yarn" { "yarn run " } else { "" };
        Offer {
            on_file: linters.iter().find(|(name, _)| uses(name)).map(|(_, command)| format!("{prefix}{command}")),
            test: script("test test:run test:ci test:unit")
                .or_else(|| uses("vitest").then(|| format!("{prefix}vitest run"))),
            lint: script("lint typecheck type-check check"),
        }
    }

    /// A package of a workspace has its lock file further up.
    fn package_manager<'a>(&self, package: &'a Value) -> &'a str {
        let locks = [
            ("pnpm-lock.yaml", "pnpm"),
            ("yarn.lock", "yarn"),
            ("bun.lock bun.lockb", "bun"),
            ("package-lock.json .git", "npm"),
        ];
        let named = package["packageManager"].as_str().and_then(|it| it.split('@').next());
        let by_lock = || self.0.ancestors().find_map(|it| locks.iter().find(|(names, _)| Project(it).has(names)));
        named.filter(|name| is_listed("npm pnpm yarn bun", name)).or_else(|| Some(by_lock()?.1)).unwrap_or("npm")
    }

    fn python(&self) -> Offer {
        let settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"]
            .map(|it| self.text(it))
            .concat();
        let uses = |tool: &str, own_files: &str| {
            self.has(own_files) || settings.split(|it: char| !it.is_alphanumeric()).any(|word| word == tool)
        };
        let managers = [
            ("uv.lock", "uv run "),
            ("poetry.lock", "poetry run "),
            ("pdm.lock", "pdm run "),
            ("Pipfile.lock", "pipenv run "),
        ];
        let prefix = managers.iter().find(|(lock, _)| self.has(lock)).map_or("", |(_, prefix)| prefix);
        let linter = match () {
            () if uses("ruff", "ruff.toml .ruff.toml") => Some("ruff check --force-exclude"),
            () if uses("flake8", ".flake8") => Some("flake8"),
            () => None,
        };
        Offer {
            on_file: linter.map(|linter| format!("{prefix}{linter} {{file}}")),
            test: uses("pytest", "pytest.ini conftest.py tests/conftest.py").then(|| format!("{prefix}pytest")),
            lint: linter.map(|linter| format!("{prefix}{linter} .")),
        }
    }

    /// The command for a recipe of that name, if it ends by itself and changes nothing.
    fn recipe(&self, name: &str) -> Option<String> {
        let runners = [
            ("just", "justfile Justfile .justfile", ""),
            ("make", "GNUmakefile makefile Makefile", ""),
            ("task", "Taskfile.yml Taskfile.yaml", "  "),
        ];
        let has_recipe = |(_, names, indent): &&(&str, &str, &str)| {
            let text = self.text(names);
            let is_head = |line: &str| {
                let rest = line.strip_prefix(indent).and_then(|it| it.trim_start_matches('@').strip_prefix(name));
                // A recipe of just may take any number of arguments.
                let rest =
                    rest.map(|it| it.strip_prefix(" *").map_or(it, |it| it.trim_start_matches(char::is_alphabetic)));
                rest.is_some_and(|it| it.trim_start().starts_with(':') && !it.contains(":="))
            };
            let mut lines = text.lines().skip_while(|line| !is_head(line));
            let is_body = |line: &&str| line.strip_prefix(indent).is_some_and(|it| it.starts_with([' ', '\t']));
            lines.next().is_some_and(|head| lines.take_while(is_body).chain([head]).all(only_checks))
        };
        runners.iter().find(has_recipe).map(|(runner, ..)| format!("{runner} {name}"))
    }
}

/// Whether the script `name` is there and fit to run, as are the scripts that it calls, `depth` levels down.
fn is_usable_script(name: &str, scripts: &Value, depth: usize) -> bool {
    let Some(script) = scripts[name].as_str().map(str::trim) else { return false };
    let is_placeholder = script
        .split("&&")
        .map(str::trim)
        .all(|it| it.is_empty() || it == "true" || it.starts_with("echo") || it.starts_with("exit"));
    let has = |text: &str| script.contains(text);
    let is_told_to_end = has("--watchAll=false") || has("--watch=false") || has("--no-watch") || has("CI=true");
    let watches_unless_told =
        has("react-scripts test") || has("craco test") || has("ng test") || has("vitest") && !has("run");
    let words = Vec::from_iter(script.split_whitespace());
    let mut called = words.windows(2).filter(|it| is_listed("run pnpm yarn", it[0]) && scripts[it[1]].is_string());
    !is_placeholder
        && only_checks(script)
        && (is_told_to_end || !watches_unless_told)
        && called.all(|it| depth > 0 && is_usable_script(it[1], scripts, depth - 1))
}

/// A fix made before a commit would not be in it.
fn only_checks(line: &str) -> bool {
    !seems_endless(line) && !line.split_whitespace().any(|word| is_listed("--fix --write", word))
}
