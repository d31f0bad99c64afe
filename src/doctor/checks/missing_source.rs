use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};
use crate::shell::{self, Command, Context, Dialect};

pub const CHECK: Check = Check {
    name: "missing-source",
    about: "A shell script loads another file with `source` or `.`, and that file does not exist.",
    bad: r#"source "$(dirname "$0")/comon.sh""#,
    good: r#"source "$(dirname "$0")/common.sh""#,
    find,
};

/// The ways in which scripts name their own file.
const OWN_PATH: [&str; 5] = ["${BASH_SOURCE[0]}", "${BASH_SOURCE}", "$BASH_SOURCE", "${0}", "$0"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let scripts = exam.files().filter(|(_, used, file)| used.dialect(file, Dialect::Bash).is_some());
    for (hook, _, file) in scripts.filter(|(.., file)| file.text.contains("source ") || file.text.contains(". ")) {
        let mut variables = hook.source.variables(exam.places);
        variables.push(("HOME".into(), exam.places.home.to_string_lossy().into()));
        variables.push(("OWN_FOLDER".into(), file.path.with_file_name("").to_string_lossy().into()));
        let context = Context { cwd: exam.places.project.clone(), variables, ..Context::default() };
        let commands = shell::analyze(&with_own_folder(&file.text), &context).unwrap_or_default();
        let is_source = |command: &&Command| matches!(command.program(), "source" | ".");
        for command in commands.iter().filter(is_source) {
            let Some(word) = command.arguments().first().filter(|word| word.text.contains('/')) else { continue };
            let path = shell::normalize(&command.path(&word.text));
            let names_it = |other: &&Command| other.arguments().iter().any(|it| it.text == word.text);
            let line = file.text.lines().nth(command.line.saturating_sub(1)).unwrap_or_default();
            let is_optional =
                commands.iter().filter(names_it).count() > 1 || line.contains("||") || line.contains("2>");
            if shell::is_known(&path) && !is_optional && exam.file(&path).is_none() {
                let (place, is_always) = (Place::Line(file.path.clone(), command.line), !line.starts_with([' ', '\t']));
                let finding =
                    Finding::new(Severity::error_if(is_always), place, format!("{} does not exist", path.display()));
                findings.push(
                    finding.so("the script lacks what that file defines").advise("correct the path, or add the file"),
                );
            }
        }
    }
    findings
}

/// `text` with a variable in place of each usual way to find the script's own folder.
fn with_own_folder(text: &str) -> String {
    let direct = OWN_PATH.iter().flat_map(|own| [format!("$(dirname \"{own}\")"), format!("$(dirname {own})")]);
    let through_cd = ["$(cd \"${OWN_FOLDER}\" && pwd)", "${0%/*}", "${BASH_SOURCE%/*}"].map(str::to_owned);
    direct.chain(through_cd).fold(text.to_owned(), |text, way| text.replace(&way, "${OWN_FOLDER}"))
}
