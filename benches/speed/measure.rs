//! Running a process beside its baseline.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Sandbox;

pub struct Job<'a> {
    sandbox: &'a Sandbox,
    words: Vec<String>,
    input: PathBuf,
    /// Runs, untimed, before each run.
    reset: Box<dyn Fn() + 'a>,
    /// Runs next, and adds to the time.
    next: Option<Box<Job<'a>>>,
}

impl<'a> Job<'a> {
    pub fn new(sandbox: &'a Sandbox, words: &[&str]) -> Job<'a> {
        Job {
            sandbox,
            words: words.iter().map(|word| word.to_string()).collect(),
            input: "/dev/null".into(),
            reset: Box::new(|| ()),
            next: None,
        }
    }

    pub fn hookctl(sandbox: &'a Sandbox, arguments: &str) -> Job<'a> {
        let mut job = Job::new(sandbox, &[sandbox.program.to_str().unwrap()]);
        job.words.extend(shlex::split(arguments).unwrap());
        job
    }

    pub fn reading(self, input: &Path) -> Job<'a> {
        Job { input: input.to_owned(), ..self }
    }

    pub fn after(self, reset: impl Fn() + 'a) -> Job<'a> {
        Job { reset: Box::new(reset), ..self }
    }

    pub fn then(self, next: Job<'a>) -> Job<'a> {
        let next = if let Some(first) = self.next { first.then(next) } else { next };
        Job { next: Some(Box::new(next)), ..self }
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        (self.reset)();
        let mut words = wrapper.iter().copied().chain(self.words.iter().map(String::as_str));
        let mut command = self.sandbox.command(words.next().unwrap());
        command.args(words).env("CLAUDE_PROJECT_DIR", &self.sandbox.project);
        command.stdin(File::open(&self.input).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn time(&self) -> Duration {
        let mut command = self.command(&[]);
        let started = Instant::now();
        let code = command.status().unwrap().code();
        assert!(matches!(code, Some(0 | 1)), "{:?} ended with {code:?}", self.words);
        started.elapsed() + self.next.as_deref().map_or(Duration::ZERO, Job::time)
    }

    /// Through GNU time, where it is installed.
    fn peak_megabytes(&self) -> Option<f64> {
        let output = self.command(&["/usr/bin/time", "-f", "%M"]).stderr(Stdio::piped()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()? / 1024.0)
    }
}

pub struct Bench {
    pub filter: String,
}

impl Bench {
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    pub fn heading(&self, title: &str) {
        println!("\n| {title} | ms | Baseline | Ratio | Peak MB |\n|---|--:|---|--:|--:|");
    }

    /// Prints one row: medians of up to 300 rounds, or of as many as fit in two seconds.
    pub fn compare(&self, name: &str, job: &Job, (baseline_name, baseline): (&str, &Job)) {
        if !self.wants(name) {
            return;
        }
        let (started, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
        while times[0].len() < 5 || times[0].len() < 300 && started.elapsed() < Duration::from_secs(2) {
            times[0].push(job.time());
            times[1].push(baseline.time());
        }
        let [own, other] = times.map(|mut times| {
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1000.0
        });
        let peak = job.peak_megabytes().map_or("-".to_owned(), |peak| format!("{peak:.0}"));
        println!("| {name} | {own:.2} | {baseline_name} | {:.2} | {peak} |", own / other);
    }
}
