//! The shell's own commands that change its folder or its variables.

use super::args::Args;
use super::budget::Budget;
use super::command::Command;
use super::error::Error;
use super::scope::Scope;

/// The variable that holds the folder which `popd` returns to. No script can name it.
const PUSHED_FOLDER: &str = "pushed folder";

pub fn apply(command: &Command, scope: &mut Scope, budget: &mut Budget) -> Result<(), Error> {
    let args = || Args::parse_leading(command.arguments(), "-d -n -N -p -t -u");
    match command.program() {
        program @ ("cd" | "pushd") => {
            if program == "pushd" {
                scope.set(PUSHED_FOLDER, [scope.text("PWD")].into());
            }
            let folder = match args().1.first().map(|word| word.text.as_str()) {
                None => scope.text("HOME"),
                Some("-") => scope.text("OLDPWD"),
                Some(folder) => folder.to_owned(),
            };
            budget.bytes(folder.len())?;
            scope.change_folder(&folder);
        }
        "popd" => {
            scope.change_folder(&scope.text(PUSHED_FOLDER));
            scope.forget(PUSHED_FOLDER);
        }
        "read" | "mapfile" | "readarray" | "getopts" => match (args().1, &command.input) {
            ([name], Some(input)) if command.program() == "read" => {
                scope.set(&name.text, [input.lines().next().unwrap_or_default().to_owned()].into());
            }
            _ => command.arguments().iter().for_each(|name| scope.forget(&name.text)),
        },
        "printf" => Args::parse_leading(command.arguments(), "-v").0.values("-v").for_each(|name| scope.forget(name)),
        "unset" => args().1.iter().for_each(|name| scope.set(&name.text, [String::new()].into())),
        "set" if command.arguments().first().is_some_and(|word| word.text == "--") => {
            scope.set("@", args().1.iter().map(|word| word.text.clone()).collect());
        }
        "set" if args().0.has("-e") => scope.stops_on_error = true,
        "shift" => {
            let count = args().1.first().and_then(|word| word.text.parse().ok()).unwrap_or(1);
            if let Some(rest) = scope.get("@").as_ref().and_then(|arguments| arguments.get(count..)) {
                budget.steps(rest.len())?;
                budget.bytes(rest.iter().map(String::len).sum())?;
                scope.set("@", rest.into());
            }
        }
        _ => {}
    }
    Ok(())
}
