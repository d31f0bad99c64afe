//! The `branches` option: which branch a commit or a push would change, after all that the line has done before it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::shell::{self, Command, Error, UNKNOWN, is_listed};
use crate::sys::git::{self, Repository};
use crate::sys::{paths, wildcard};

/// What one run of git costs of a call's lookups, so that a line can start no more than about a hundred.
const COST_OF_GIT: usize = 400;

pub enum Deed {
    Commit(String),
    Push(String),
    /// A commit or a push on a branch that only running the line would tell.
    Unknown,
}

pub struct Branches<'a> {
    patterns: Vec<&'a str>,
    site: &'a Site,
    /// By the root of each working tree that the line has used or added.
    heads: BTreeMap<PathBuf, Head>,
    /// Those that the line has made so far.
    created: Vec<String>,
}

/// Several branches where a switch may fail, and none if it is detached.
#[derive(Default)]
struct Head {
    now: Vec<String>,
    /// Where `git switch -` leads, if the line has switched before.
    before: Option<Vec<String>>,
}

/// No branch has a comma or a space in practice, so one value may list several.
fn patterns(option: &[String]) -> impl Iterator<Item = &str> {
    option.iter().flat_map(|value| value.split([',', ' '])).filter(|name| !name.is_empty()).map(short_name)
}

pub fn check(option: &[String]) -> Result<()> {
    for name in patterns(option) {
        ensure!(
            !name.contains(['^', '~', ':', '\\', '|', '{']) && !name.contains(".*") && !name.starts_with(['!', '-']),
            "`{name}` would match no branch; give a name such as `main`, or a glob such as `release/*`"
        );
    }
    Ok(())
}

fn short_name(name: &str) -> &str {
    name.strip_prefix("refs/heads/").or(name.strip_prefix("heads/")).unwrap_or(name)
}

impl<'a> Branches<'a> {
    pub fn new(option: &'a [String], site: &'a Site) -> Branches<'a> {
        Branches { patterns: patterns(option).collect(), site, heads: BTreeMap::new(), created: Vec::new() }
    }

    /// Takes the line's commands in order, and says what this one does to a listed branch.
    pub fn follow(&mut self, command: &Command) -> Result<Option<Deed>, Error> {
        if self.patterns.is_empty() || command.is_remote {
            return Ok(None);
        }
        if command.program() == "gh" && command.arguments().iter().take(2).map(|it| &it.text).eq(["pr", "checkout"]) {
            self.move_head(&command.cwd, Vec::new())?;
        }
        let Some(git) = Git::of(command).or_else(|| Git::push_by_gh(command)) else { return Ok(None) };
        self.site.spend(if git.may_be_alias() { COST_OF_GIT } else { 0 })?;
        let git = git.without_alias();
        let args = git.args();
        let commits = match git.verb {
            _ if args.has("--help -h --dry-run") => return Ok(None),
            "push" if args.has("-n") => return Ok(None),
            "push" => return self.pushed(&git).map(|branches| self.deed(branches, Deed::Push)),
            "commit" => true,
            "merge" => !args.has("--abort --quit --no-commit --squash --ff-only"),
            "cherry-pick" | "revert" | "am" => !args.has("--abort --quit --no-commit -n"),
            _ => false,
        };
        if commits {
            let branches = self.head(&git.repository_folder())?.now.clone();
            return Ok(self.deed(branches, Deed::Commit));
        }
        self.follow_head(&git).map(|()| None)
    }

    fn deed(&self, branches: Vec<String>, deed: fn(String) -> Deed) -> Option<Deed> {
        let is_listed = |branch: &&String| self.patterns.iter().any(|pattern| wildcard::matches(pattern, branch));
        let may_be_listed = |branch: &String| {
            let glob = branch.replace(UNKNOWN, "*");
            branch.contains(UNKNOWN) && self.patterns.iter().any(|pattern| wildcard::matches(&glob, pattern))
        };
        let listed = branches.iter().find(is_listed).cloned().map(deed);
        listed.or_else(|| branches.iter().any(may_be_listed).then_some(Deed::Unknown))
    }

    /// Notes what `git` does to the branch that is checked out.
    fn follow_head(&mut self, git: &Git) -> Result<(), Error> {
        let (args, folder) = (git.args(), git.repository_folder());
        let operands = Vec::from_iter(args.texts());
        let new_branch = args.value("-b -B -c -C --orphan --create --force-create");
        let now = match (git.verb, &operands[..]) {
            ("switch" | "checkout", _) if let Some(name) = new_branch => {
                let fails = args.has("-b -c") && self.exists(name, &folder);
                // A new name is not that of a listed branch, whatever its unknown parts are.
                let name = name.replace(UNKNOWN, "…");
                self.created.push(name.clone());
                self.switched(&folder, &name, fails)?
            }
            ("switch" | "checkout", _) if args.has("-d --detach") => Vec::new(),
            ("switch" | "checkout", ["-" | "@{-1}"]) => match self.head(&folder)?.before.clone() {
                Some(before) => before,
                None => self.ask_git(&folder, "rev-parse --symbolic-full-name @{-1}")?,
            },
            ("switch" | "checkout", [remote]) if args.has("-t --track") => {
                vec![remote.split_once('/').map_or(*remote, |(_, name)| name).to_owned()]
            }
            ("switch" | "checkout", [name]) if git.checked_out().is_none() && !args.has("-p --patch") => {
                self.switched(&folder, name, !self.exists(name, &folder))?
            }
            ("rebase", [_, name]) | ("stash", ["branch", name, ..]) => vec![(*name).to_owned()],
            ("symbolic-ref", ["HEAD", name]) => vec![short_name(name).to_owned()],
            ("branch", [name]) if args.has("-m -M --move") => vec![(*name).to_owned()],
            ("branch", [old, name]) if args.has("-m -M --move") && self.head(&folder)?.now == [*old] => {
                vec![(*name).to_owned()]
            }
            ("branch", [name, ..]) if !args.has("-d -D --delete -l --list") => {
                self.created.push((*name).to_owned());
                return Ok(());
            }
            ("worktree", ["add", path, rest @ ..]) => {
                let name = new_branch.or(rest.first().copied()).or(path.rsplit('/').next());
                let now = Vec::from_iter(name.filter(|_| !args.has("-d --detach")).map(str::to_owned));
                let root = self.site.resolve(&git.path(path), true)?;
                self.heads.insert(root, Head { now, before: None });
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.move_head(&folder, now)
    }

    fn exists(&self, name: &str, folder: &Path) -> bool {
        self.created.iter().any(|it| it == name) || Repository::around(folder).is_some_and(|it| it.has_ref(name))
    }

    /// After a switch that fails, the next command runs on the old branch.
    fn switched(&mut self, folder: &Path, name: &str, may_fail: bool) -> Result<Vec<String>, Error> {
        let mut now = if may_fail { self.head(folder)?.now.clone() } else { Vec::new() };
        self.site.spend(1 + now.len())?;
        now.push(name.to_owned());
        Ok(now)
    }

    fn move_head(&mut self, folder: &Path, now: Vec<String>) -> Result<(), Error> {
        let head = self.head(folder)?;
        head.before = Some(std::mem::replace(&mut head.now, now));
        Ok(())
    }

    fn head(&mut self, folder: &Path) -> Result<&mut Head, Error> {
        let folder = self.site.resolve(folder, true)?;
        let is_root = |it: &&Path| self.heads.contains_key(*it) || it.join(".git").exists();
        let root = folder.ancestors().find(is_root).filter(|_| shell::is_known(&folder)).unwrap_or(&folder).to_owned();
        if !self.heads.contains_key(&root) {
            let now = match shell::is_known(&root) {
                true => self.ask_git(&paths::real(&root), "symbolic-ref -q HEAD")?,
                false => vec![UNKNOWN.to_string()],
            };
            self.heads.insert(root.clone(), Head { now, before: None });
        }
        Ok(self.heads.entry(root).or_default())
    }

    /// The branches on the remote that `push` would change.
    fn pushed(&mut self, push: &Git) -> Result<Vec<String>, Error> {
        let (args, folder) = (push.args(), push.repository_folder());
        let here = self.head(&folder)?.now.clone();
        let refspecs =
            if args.has("--all --mirror --branches") { vec!["*".to_owned()] } else { self.refspecs(push, &here)? };
        let mut branches = Vec::new();
        for refspec in refspecs.iter().map(|it| it.trim_start_matches('+')) {
            match short_name(refspec.rsplit(':').next().unwrap_or(refspec)) {
                // An unknown name is nearly always `$(git branch --show-current)`.
                name if is_listed("HEAD @", name) || name.chars().eq([UNKNOWN]) => branches.extend(here.clone()),
                name if name.is_empty() || name.contains('*') => {
                    let mut all = self.ask_git(&folder, "for-each-ref --format=%(refname) refs/heads")?;
                    all.extend(self.created.clone());
                    branches.extend(all.into_iter().filter(|it| name.is_empty() || wildcard::matches(name, it)));
                }
                name => branches.push(name.to_owned()),
            }
        }
        Ok(branches)
    }

    /// Those that `push` names, or else the default ones, as the configuration completes them.
    fn refspecs(&self, push: &Git, here: &[String]) -> Result<Vec<String>, Error> {
        let stored = self.ask_git(&push.repository_folder(), "config --list")?;
        let settings = || stored.iter().map(String::as_str).chain(push.settings.iter().copied());
        let values = |key: &str| Vec::from_iter(settings().filter_map(|it| it.strip_prefix(key)?.strip_prefix('=')));
        let (args, default) = (push.args(), values("push.default").pop());
        let mut refspecs = Vec::from_iter(args.texts().skip(1));
        if refspecs.is_empty() && !args.has("--tags") {
            refspecs = values(&format!("remote.{}.push", args.texts().next().unwrap_or("origin")));
            match default {
                _ if !refspecs.is_empty() => {}
                Some("matching") => refspecs.push(":"),
                _ => refspecs.extend(here.iter().map(String::as_str)),
            }
        }
        if matches!(default, Some("upstream" | "tracking")) {
            for refspec in &mut refspecs {
                let branch = short_name(refspec.trim_start_matches('+'));
                *refspec = values(&format!("branch.{branch}.merge")).pop().unwrap_or(refspec);
            }
        }
        Ok(refspecs.into_iter().map(str::to_owned).collect())
    }

    /// The lines that git prints, with branches by their short names.
    fn ask_git(&self, folder: &Path, arguments: &str) -> Result<Vec<String>, Error> {
        self.site.spend(COST_OF_GIT)?;
        let ask = |mut git: std::process::Command| git::output(git.args(arguments.split(' ')), Duration::from_secs(2));
        let printed = git::command(folder).and_then(ask).unwrap_or_default();
        Ok(String::from_utf8_lossy(&printed).lines().map(|line| short_name(line).to_owned()).collect())
    }
}
