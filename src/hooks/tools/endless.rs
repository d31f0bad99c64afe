//! Commands that run until somebody stops them: servers and watchers.

use crate::shell::is_listed;

/// These say so wherever they stand.
const WORDS: &str = "runserver http.server --watch --watchAll --watch-all --looponfail nodemon watchexec entr ptw \
    pytest-watch chokidar onchange bacon uvicorn gunicorn";

/// These are also the names of folders and branches, so they count only as the verb of one of [`LAUNCHERS`].
const VERBS: &str = "dev serve server start watch preview storybook";
const LAUNCHERS: &str = "run npm npx pnpm yarn bun make just task cargo dotnet next nuxt astro vite vitest webpack ng \
    expo rails hugo jekyll mkdocs wrangler artisan fastapi";

/// A guess from its words, for a command that cannot be tried.
pub fn seems_endless(line: &str) -> bool {
    let words = Vec::from_iter(line.split([' ', '\t', '\n', ';', '&', '|', '"', '\'']).filter(|word| !word.is_empty()));
    let has = |list: &str| words.iter().any(|word| is_listed(list, word.trim_end_matches("=true")));
    let is_verb = |word: &str| is_listed(VERBS, word.split(':').next().unwrap_or(word)) || word.ends_with(":watch");
    let launches = |pair: &[&str]| {
        is_listed(LAUNCHERS, pair[0]) && is_verb(pair[1])
            || is_listed("node python python3", pair[0]) && pair[1].starts_with("server.")
            || is_listed("flask streamlit", pair[0]) && pair[1] == "run"
            || pair == ["cypress", "open"]
    };
    // `gh pr checks --watch` ends with the checks.
    if has("gh") {
        return false;
    }
    has(WORDS)
        || words.windows(2).any(launches)
        || has("tsc vue-tsc mocha vitest ava rollup webpack") && has("-w")
        || has("vitest playwright") && has("--ui")
        || has("tail logs") && has("-f -F --follow")
        || has("compose docker-compose") && has("up") && !has("-d --detach")
        || words.last() == Some(&"vite") && !has("install i add")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn servers_and_watchers_are_told_from_work_that_ends() {
        for line in ["cd web && pnpm dev", "npm run test:watch", "node server.js", "tail -f log", "docker compose up"] {
            assert!(seems_endless(line), "{line}");
        }
        for line in ["cargo test -p server", "npm run build:dev", "uv run --group dev pytest", "docker compose up -d"] {
            assert!(!seems_endless(line), "{line}");
        }
        assert!(!["gh run watch 12", "gh pr checks --watch", "npm install -D vite"].into_iter().any(seems_endless));
    }
}
