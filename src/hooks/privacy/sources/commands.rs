//! What the commands of a line say of their output.

use super::{Origin, Sources, is_for_samples, looks_like_file};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::shell::{self, Command, RedirectKind, is_listed};

const TEST_RUNNERS: &str = "pytest jest vitest mocha rspec phpunit tox playwright unittest";
/// These run tests when told `test`, or given a runner's name.
const LAUNCHERS: &str = "npm npx yarn pnpm bun deno node go cargo make just mix dotnet gradle gradlew mvn mvnw rake rails \
    bundle python python3 uv poetry swift flutter php composer";
/// These print nothing that a file or a server holds.
const QUIET: &str = "exit cd pushd popd ls pwd echo printf export set source . rm mkdir cp mv sleep true [ test wc which kill pkill \
    set-content";

impl Sources {
    pub(super) fn add_commands(&mut self, commands: &[Command], site: &Site) {
        for (index, command) in commands.iter().enumerate() {
            let git = Git::of(command);
            self.cwd = git.as_ref().map_or(&command.cwd, |git| &git.folder).clone();
            self.folders.insert(self.cwd.clone());
            let texts = Vec::from_iter(command.arguments().iter().map(|word| word.text.as_str()));
            let (program, earlier) = (command.program(), self.named.len());
            let origin = origin_of(program, &texts, git.as_ref());
            if is_listed(QUIET, program) || program.is_empty() || shell::is_pipeline_filter(program) {
                continue;
            } else if origin != Origin::Tests {
                self.add_names(command, &texts, site);
            }
            let is_search = is_listed("grep egrep fgrep rg ag ack", program) && command.piped_from.is_none()
                || git.as_ref().is_some_and(|git| git.verb == "grep");
            // `find -exec` and `xargs` hand on files that the line does not name.
            if is_search || program == "xargs" || program == "find" && texts.iter().any(|it| it.starts_with("-exec")) {
                let named = &self.named[earlier..];
                self.searched.extend(named.iter().filter(|path| path.is_dir()).cloned());
                self.searched.extend(named.is_empty().then(|| self.cwd.clone()));
            }
            git.inspect(|git| self.add_git(git));
            let is_wrapper = commands.get(index + 1).is_some_and(|next| next.parent == Some(index));
            let names_files = self.named.len() > earlier;
            if names_files || command.piped_from.is_none() && !is_wrapper {
                self.origins.push(if names_files && origin == Origin::Other { Origin::Files } else { origin });
            }
        }
    }

    fn add_names(&mut self, command: &Command, texts: &[&str], site: &Site) {
        let read =
            command.redirects.iter().filter(|it| it.kind == RedirectKind::Read).map(|it| it.target.text.as_str());
        // Code that is given inline names its files in quotes.
        let code = texts.iter().copied().chain(command.input.as_deref());
        let quoted = code.flat_map(|it| it.split(['"', '\'']).skip(1).step_by(2));
        let words = texts.iter().copied().chain(read).chain(quoted);
        for text in words.filter(|it| !it.starts_with('-') && !it.contains("://") && it.len() < 512).take(64) {
            let is_version = command.program() == "git" && texts.iter().any(|it| is_listed("show cat-file", it));
            if let Some((_, file)) = text.split_once(':').filter(|_| is_version) {
                self.versions.insert((text.to_owned(), self.cwd.join(file)));
                self.named.push(self.cwd.join(file));
                continue;
            }
            let path = shell::normalize(&command.path_from(&self.cwd, text));
            let mut paths = site.with_glob_matches(&path, command.globbing()).unwrap_or_default();
            paths.retain(|it| it.exists());
            let is_named = looks_like_file(text) || text.split('/').any(is_for_samples) && text.contains('/');
            self.named.extend(if paths.is_empty() && is_named { vec![path] } else { paths });
        }
    }
}

fn origin_of(program: &str, arguments: &[&str], git: Option<&Git>) -> Origin {
    let asks_for_tests = |word: &&str| word.split(':').next() == Some("test") || is_listed(TEST_RUNNERS, word);
    match git {
        Some(git) => origin_of_git(git.verb, arguments),
        None if is_listed(TEST_RUNNERS, program) => Origin::Tests,
        None if is_listed(LAUNCHERS, program) && arguments.iter().take(4).any(asks_for_tests) => Origin::Tests,
        None if is_listed("gh glab", program) => Origin::Forge,
        None if is_listed("curl wget http https xh", program) && are_local(arguments) => Origin::LocalServer,
        None => Origin::Other,
    }
}

fn origin_of_git(verb: &str, arguments: &[&str]) -> Origin {
    let of_format = |text: &&str| {
        let first = |codes: &[&str]| codes.iter().filter_map(|code| text.find(code)).min();
        let (address, message) = (first(&["%ae", "%aE", "%ce", "%cE", "authoremail"])?, first(&["%s", "%b", "%B"]));
        let has_more_lines = message.is_some() && first(&["%n", "%b", "%B"]).is_some();
        message.is_none_or(|it| address < it).then_some(if has_more_lines {
            Origin::AuthorsAndMessages
        } else {
            Origin::Authors
        })
    };
    match arguments.iter().find_map(of_format) {
        Some(origin) => origin,
        None if arguments.iter().any(|it| is_listed("shortlog user.email user.name check-mailmap", it)) => {
            Origin::Authors
        }
        None if is_listed("log rev-parse rev-list merge-base status branch remote", verb) => Origin::History,
        None => Origin::Other,
    }
}

fn are_local(arguments: &[&str]) -> bool {
    let is_here = |address: &str| {
        let mut rests = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"].iter().filter_map(|it| address.strip_prefix(it));
        rests.any(|rest| rest.is_empty() || rest.starts_with([':', '/', '?']))
    };
    let mut hosts = arguments.iter().flat_map(|it| it.split("://").skip(1));
    arguments.iter().any(|it| it.split('/').take(3).any(is_here)) && hosts.all(is_here)
}
