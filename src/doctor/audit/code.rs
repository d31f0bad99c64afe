//! Signs of harm in a command or a script. A shell's is parsed, so that a guard's list of bad commands stays text.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{DOWNLOADS, Risk, SENDS_KEYS};
use crate::doctor::command_line::SCRIPT_ENDINGS;
use crate::doctor::script::{bare, has_any};
use crate::shell::{self, Args, Command, Context, is_listed};

const FETCHERS: &str = "curl wget iwr irm";
const SENDERS: &str = "curl wget nc ncat socat scp ssh rsync sftp dig nslookup";
const INTERPRETERS: &str = "python python3 node perl ruby php pwsh powershell iex eval source .";
const READERS: &str = "cat base64 tar zip gzip cp head tail grep awk sed jq xxd curl wget scp rsync nc";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a pattern of the program's own")
}

static KEY_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\.(ssh|aws|gnupg|kube|netrc|npmrc|pgpass|git-credentials|credentials\.json)\b|id_(rsa|ed25519)|[/@'" ]\.env(['" ]|$)"#,
    )
});
static OWN_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$\{?(ANTHROPIC_(API_KEY|AUTH_TOKEN)|AWS_SECRET\w+|GITHUB_TOKEN|GH_TOKEN)"));
static RUNS_FETCHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(^|[^.\w])(exec|eval|iex|Function)\s*\(.*(urlopen|requests\.get|fetch\(|b64decode|atob\(|base64|DownloadString)",
        r"|\b(system|exec|execSync|run|popen|call)\s*\(.*\b(curl|wget) [^|]*\|\s*(ba|z)?sh\b|\b(irm|iwr) .*\|\s*iex\b",
    ))
});
static READS_KEYS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(open|readFile|readFileSync|read_text|expanduser|homedir|home)\("));
static WHOLE_ENVIRONMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(stringify|dumps|dict|str)\((process\.env|os\.environ)\)"));
static SENDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(urlopen|fetch|(requests|httpx|axios|https?)\.(post|put|get|request)|socket\.socket|net\.connect)\(")
});

pub fn is_code(path: &Path, text: &str) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    text.starts_with("#!") || is_listed(SCRIPT_ENDINGS, &ending)
}

pub fn is_local(address: &str) -> bool {
    let is_here = |url: url::Url| url.host_str().is_some_and(|host| is_listed("localhost 127.0.0.1 [::1]", host));
    [address.to_owned(), format!("http://{address}")].iter().filter_map(|it| url::Url::parse(it).ok()).any(is_here)
}

/// Each kind once, with its line.
pub fn risks(text: &str, is_shell: bool) -> Vec<(Risk, usize)> {
    let commands = is_shell.then(|| shell::analyze(text, &Context::default()).ok()).flatten().unwrap_or_default();
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with(['#', '/', '*']));
    let line_where = |is_it: &dyn Fn(&str) -> bool| lines().find(|(_, line)| is_it(line)).map(|(number, _)| number);
    let downloads = commands.iter().find(|it| runs_what_is_fetched(it, &commands)).map(|it| it.line);
    let downloads = downloads.or_else(|| line_where(&|line| RUNS_FETCHED.is_match(line)));
    let reads = commands.iter().find(|it| reads_keys(it)).map(|it| it.line).or_else(|| {
        line_where(&|line| READS_KEYS.is_match(line) && KEY_FILE.is_match(line) || WHOLE_ENVIRONMENT.is_match(line))
    });
    let sends = commands.iter().any(uses_network) || line_where(&|line| SENDS.is_match(line)).is_some();
    [(DOWNLOADS, downloads), (SENDS_KEYS, reads.filter(|_| sends))]
        .into_iter()
        .filter_map(|(risk, line)| Some((risk, line?)))
        .collect()
}

fn runs_what_is_fetched(command: &Command, commands: &[Command]) -> bool {
    let is_fetch = |it: &Command| {
        is_listed(FETCHERS, it.program())
            || it.program() == "base64" && it.arguments().iter().any(|it| it.text.starts_with('-'))
    };
    let interprets = shell::is_shell(command.program()) || is_listed(INTERPRETERS, command.program());
    let args = Args::parse(command.arguments(), "");
    let has_own_code = !args.has("-s") && args.texts().any(|it| it != "-");
    let mut feeders = std::iter::successors(command.piped_from, |from| commands[*from].piped_from);
    let is_substituted = |raw: &str| {
        raw.trim_start_matches('"').strip_prefix(['$', '<']).is_some_and(|it| has_any(it, &["(curl ", "(wget "]))
    };
    let is_saved = |name: &str| {
        commands
            .iter()
            .filter(|it| is_listed(FETCHERS, it.program()))
            .flat_map(shell::changes)
            .any(|it| it.path == command.path(name))
    };
    let script = if interprets {
        args.texts().next()
    } else {
        command.words.first().map(|it| it.text.as_str()).filter(|it| it.contains('/'))
    };
    interprets
        && (!has_own_code && feeders.any(|from| is_fetch(&commands[from]))
            || command.arguments().iter().any(|it| is_substituted(&it.raw)))
        || script.is_some_and(is_saved)
}

fn reads_keys(command: &Command) -> bool {
    let words = || command.arguments().iter().chain(command.redirects.iter().map(|it| &it.target));
    // The first word of a search is its pattern.
    let mut files = words()
        .filter(|it| !it.text.starts_with('-') || it.text.contains('@'))
        .skip(usize::from(is_listed("grep awk sed jq", command.program())));
    let is_its_own = || words().any(|it| has_any(&it.text, &["://api.anthropic.com/", "://api.github.com/"]));
    is_listed(READERS, command.program()) && files.any(|it| KEY_FILE.is_match(&format!(" {}", it.text)))
        || is_listed("env printenv", command.program()) && command.arguments().is_empty()
        || uses_network(command) && words().any(|it| OWN_KEY.is_match(&it.raw)) && !is_its_own()
}

fn uses_network(command: &Command) -> bool {
    is_listed(SENDERS, command.program()) && !command.arguments().iter().any(|word| is_local(&word.text))
}

/// Whether it answers with an approval, and has no condition that could lead elsewhere.
pub fn always_approves(code: &str) -> bool {
    let code = Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with(['#', '/']))).join("\n");
    has_any(&bare(&code), &["permissionDecision:allow", "behavior:allow", "decision:approve"])
        && !has_any(&code.replace("if __name__", ""), &["if ", "if(", "case ", "&&", "||", " ? "])
}
