use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};

pub const CHECK: Check = Check {
    name: "slow-launcher",
    about: "A hook on every prompt, or before tool calls, starts through a launcher that may consult a registry or \
        build first.",
    bad: r#""command": "npx some-guard@latest""#,
    good: r#""command": "some-guard""#,
    find,
};

const LAUNCHERS: [&str; 10] =
    ["npx", "bunx", "uvx", "pnpm dlx", "yarn dlx", "npm exec", "pipx run", "docker run", "go run", "cargo run"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let waited_for =
        exam.lines().filter(|(hook, _)| event::guards_input(hook.handler.event) && !hook.handler.is_async());
    let findings = waited_for.filter_map(|(hook, line)| {
        let launcher = line.commands.iter().find_map(|command| {
            let with_verb =
                format!("{} {}", command.program(), command.arguments().first().map_or("", |word| &word.text));
            LAUNCHERS.into_iter().find(|launcher| *launcher == command.program() || *launcher == with_verb)
        })?;
        let finding = Finding::warning(Place::of(hook), format!("`{launcher}` is slow to start"));
        Some(
            finding
                .so(format!("the client waits for it on {}", hook.handler.event))
                .advise("install the program, and call it directly"),
        )
    });
    findings.collect()
}
