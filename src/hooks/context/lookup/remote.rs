//! Records from a command or a URL. The term travels as a variable or percent-encoded, so it is never syntax.

use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::hooks::context::fit::left_out;
use crate::hooks::context::reply::Reply;
use crate::hooks::context::user_command;
use crate::messages::{Message, message};
use crate::sys::notes::{self, Notes};
use crate::sys::{files, process};
use crate::{shell, ui};

const PLACEHOLDER: &str = "{term}";
const VARIABLE: &str = "HOOKCTL_TERM";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

const CACHE: &str = "lookup";
const LONGEST_CACHED: usize = 64 * 1024;

/// The most terms that one prompt asks for. They are asked for at once, so the timeout holds for all together.
const TERM_LIMIT: usize = 8;

pub struct Remote<'a> {
    call: Call<'a>,
    /// Where the command runs. For a user's hook that is never a repository, whose files it could run by mistake.
    folder: PathBuf,
    timeout: Duration,
    cache: Duration,
}

/// As the user wrote it.
#[derive(Clone, Copy)]
pub enum Call<'a> {
    Command(&'a str),
    Url(&'a str),
}

impl<'a> Remote<'a> {
    /// `timeout` and `cache` are in seconds.
    pub fn new(call: Call<'a>, folder: PathBuf, timeout: f64, cache: f64) -> Result<Remote<'a>> {
        match call {
            Call::Command(_) => user_command::require_sh("command")?,
            Call::Url(url) => {
                let is_web = ["http://", "https://"].iter().any(|start| url.to_ascii_lowercase().starts_with(start));
                ensure!(is_web, "`url` must start with http:// or https://");
                ensure!(
                    url.contains(PLACEHOLDER),
                    "`url` must hold {PLACEHOLDER}, as in https://example.com/foods/{PLACEHOLDER}"
                );
            }
        }
        let timeout = user_command::timeout(timeout, user_command::LONGEST_ON_A_PROMPT)?;
        let cache = Duration::try_from_secs_f64(cache).ok().context("`cache` must be 0 or more seconds")?;
        Ok(Remote { call, folder, timeout, cache })
    }

    pub fn ask(&self, terms: &[&str]) -> Reply {
        let (asked, others) = terms.split_at(terms.len().min(TERM_LIMIT));
        let mut reply = Reply::default();
        thread::scope(|scope| {
            let fetch = |term| scope.spawn(move || self.fetch(term));
            let answers: Vec<_> = asked.iter().map(|term| self.cached(term).ok_or_else(|| fetch(term))).collect();
            for (term, answer) in asked.iter().zip(answers) {
                let record = answer.or_else(|fetching| fetching.join().unwrap_or_else(|_| Err(anyhow!("it crashed"))));
                let part = record.map(|record| if record.is_empty() { record } else { format!("{term}: {record}") });
                reply.add(part.map_err(|cause| message!("no-record", term = *term, cause).into()));
            }
        });
        if !others.is_empty() && !reply.parts.is_empty() {
            reply.parts.push(left_out(others.len(), "more term"));
        }
        reply
    }

    fn note(&self, term: &str) -> String {
        let (Call::Command(call) | Call::Url(call)) = self.call;
        notes::name_for(format!("{}\0{call}\0{term}", self.folder.display()))
    }

    fn cached(&self, term: &str) -> Option<String> {
        let (cache, note) = (Notes::under(CACHE), self.note(term));
        (cache.age(&note)? < self.cache).then(|| cache.get(&note))?
    }

    fn fetch(&self, term: &str) -> Result<String> {
        let (mut command, subject) = match self.call {
            Call::Command(line) => (user_command::in_sh("command", &with_variable(line))?, message!("the-command")),
            Call::Url(url) => (
                curl(&url.replace(PLACEHOLDER, &utf8_percent_encode(term, RESERVED).to_string()))?,
                message!("the-url"),
            ),
        };
        command.env(VARIABLE, term).current_dir(&self.folder);
        let printed = user_command::output(&mut command, subject.clone(), self.timeout)?;
        ensure!(printed.len() as u64 <= files::MEGABYTE, message!("call-gave-too-much", subject));
        let text = files::decode(&printed, "its answer".as_ref())?;
        // Masked here as well as on the way out, so that no secret rests in the cache.
        let record = ui::masked(&text.trim().replace("\r\n", "\n"));
        if !self.cache.is_zero() && record.len() <= LONGEST_CACHED {
            let cache = Notes::under(CACHE);
            cache.make_room(256);
            // Without a cache the answer is as good.
            let _ = cache.put(&self.note(term), &record);
        }
        Ok(record)
    }

    /// Calls nothing: `add` may be a dry run.
    pub fn check(&self) -> Result<Vec<Message>> {
        let line = match self.call {
            Call::Command(line) => line,
            Call::Url(url) => return curl(url).map(|_| Vec::new()),
        };
        let folder = self.folder.display();
        let words = shell::split(line).context("`command` has a quote that is not closed")?;
        let script = words.first().filter(|word| word.contains('/') && !word.contains(['$', '~', '=', '`']));
        if let Some(script) = script.filter(|script| !self.folder.join(script).exists()) {
            bail!(
                "the command runs in {folder}, where there is no {script}; give its whole path, or use --scope local"
            );
        }
        Ok(vec![message!("note-command-folder", folder = &*self.folder)])
    }
}

fn curl(url: &str) -> Result<Command> {
    let mut command = Command::new(process::find_program("curl").context("`url` needs curl on PATH; install it")?);
    // `--disable` skips curl's configuration file, and only where it comes first.
    command.args(["--disable", "--globoff", "--path-as-is", "--proto", "=http,https", "--proto-redir", "=http,https"]);
    command.args(["--silent", "--show-error", "--fail", "--location", "--max-redirs", "3", "--url", url]);
    Ok(command)
}

/// A line that asks for the term neither by the placeholder nor by the variable gets it as its last argument.
fn with_variable(line: &str) -> String {
    if !line.contains(PLACEHOLDER) && !line.contains(VARIABLE) {
        return format!(r#"{} "${VARIABLE}""#, line.trim_end());
    }
    user_command::with_variable(line, PLACEHOLDER, VARIABLE)
}
