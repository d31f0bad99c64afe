//! A cmdlet as the Unix command that does the same, so that one set of rules judges both.

use super::items::{self, item};
use super::parameters::Bound;
use super::value::{Value, Values, as_lines, joined, one, texts, unknown};
use crate::shell::command::RedirectKind;
use crate::shell::error::Error;
use crate::shell::scope::Scope;
use crate::shell::windows::paths::{self, beside, inside, split_last};
use crate::shell::windows::programs::end_by_name;
use crate::shell::word::UNKNOWN;

/// Bounds the text that `Join-Path` makes of many folders.
const MAX_JOINED_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Restated {
    /// Empty where no Unix command is like it, and it keeps its own.
    pub words: Vec<String>,
    pub writes: Vec<(RedirectKind, String)>,
    /// In place of what is piped in.
    pub input: Option<String>,
    /// What it passes on, where that is not the lines that `words` would print.
    pub output: Option<Values>,
}

impl Restated {
    /// `start` is the program and its flags.
    pub fn command(start: &str, operands: impl IntoIterator<Item = String>) -> Restated {
        Restated { words: start.split(' ').map(str::to_owned).chain(operands).collect(), ..Restated::default() }
    }

    /// Like `cat > path`. Without `text`, it writes what is piped in.
    pub fn write(paths: Vec<String>, appends: bool, text: Option<String>) -> Restated {
        let kind = if appends { RedirectKind::Append } else { RedirectKind::Write };
        let writes = paths.into_iter().map(|path| (kind, path)).collect();
        Restated { writes, input: text, ..Restated::command("set-content", []) }
    }

    pub fn giving(self, output: Values) -> Restated {
        Restated { output: Some(output), ..self }
    }
}

/// One call of a cmdlet.
pub struct Use<'a> {
    pub name: &'a str,
    pub bound: &'a Bound<'a>,
    pub piped: Option<&'a [Value]>,
    pub scope: &'a Scope,
}

impl Use<'_> {
    pub fn restated(&self) -> Result<Restated, Error> {
        let changing = self.changing_files()?.map(|it| Restated { output: it.output.or(Some(Vec::new())), ..it });
        Ok(changing.or(self.reading_files()?).or_else(|| self.other()).unwrap_or_default())
    }

    /// Those that it is given, or else those that are piped in.
    fn targets(&self) -> Values {
        let named = self.bound.find("Path").or(self.piped).unwrap_or_default();
        [named, &self.bound.rest].concat()
    }

    fn paths(&self) -> Vec<String> {
        items::paths(&self.targets(), self.scope)
    }

    fn named_paths(&self, names: &str) -> Vec<String> {
        items::paths(self.bound.values(names), self.scope)
    }

    fn named_path_or_here(&self, names: &str) -> String {
        self.named_paths(names).pop().unwrap_or_else(|| ".".to_owned())
    }

    fn changing_files(&self) -> Result<Option<Restated>, Error> {
        let bound = self.bound;
        let chosen = || items::chosen(self.paths(), bound, self.scope);
        let content = || bound.find("Value InputObject").map(as_lines);
        Ok(Some(match self.name {
            "Remove-Item" if texts(&self.targets()).any(paths::is_in_registry) && self.paths().is_empty() => {
                Restated::command("reg delete", texts(&self.targets()).map(str::to_owned))
            }
            "Remove-Item" | "Clear-Content" if bound.is_given("Stream") => Restated::default(),
            "Remove-Item" => {
                let flags = match (bound.may_be_on("Recurse"), bound.may_be_on("Force")) {
                    (true, true) => "rm -rf --",
                    (true, false) => "rm -r --",
                    (false, true) => "rm -f --",
                    (false, false) => "rm --",
                };
                // A file called `nul` is what `> nul` leaves behind in Git Bash.
                Restated::command(flags, chosen()?.into_iter().filter(|path| path != "/dev/null"))
            }
            "Clear-Content" => Restated::command("truncate -s 0 --", chosen()?),
            "Move-Item" | "Copy-Item" if !bound.is_given("ToSession") => {
                let start = if self.name == "Move-Item" { "mv --" } else { "cp -r --" };
                Restated::command(start, self.paths().into_iter().chain([self.named_path_or_here("Destination")]))
            }
            "Rename-Item" => {
                let name = self.named_paths("NewName").pop().unwrap_or_else(|| UNKNOWN.to_string());
                match &self.paths()[..] {
                    [from] => Restated::command("mv -T --", [from.clone(), beside(from, &name)]),
                    several => Restated::command("mv --", several.iter().cloned().chain([UNKNOWN.to_string()])),
                }
            }
            "New-Item" => self.new_item(),
            "Set-Content" | "Add-Content" => {
                let named = bound.find("Path").map(|_| self.named_paths("Path"));
                Restated::write(named.unwrap_or_else(|| self.paths()), self.name == "Add-Content", content())
            }
            "Out-File" | "Tee-Object" | "Export-Csv" | "Export-Clixml" | "Start-Transcript" => {
                let text = if self.name.starts_with("Export") { Some(UNKNOWN.to_string()) } else { content() };
                let appends = bound.is_on("Append") || bound.is_on("NoClobber");
                let passed_on = self.piped.filter(|_| self.name == "Tee-Object").unwrap_or_default();
                Restated::write(self.named_paths("Path FilePath"), appends, text).giving(passed_on.to_vec())
            }
            "Compress-Archive" => Restated::command("tar -cf", [self.named_path_or_here("DestinationPath")]),
            "Expand-Archive" => Restated::command("unzip -d", [self.named_path_or_here("DestinationPath")]),
            "Set-Acl" => Restated::command("setfacl -- acl", self.paths()),
            _ => return Ok(None),
        }))
    }

    fn new_item(&self) -> Restated {
        let bound = self.bound;
        let places = if bound.is_given("Path") { self.named_paths("Path") } else { vec![".".to_owned()] };
        let named =
            |place: String| bound.text("Name").map_or(place.clone(), |name| inside(&place, &name.replace('\\', "/")));
        let paths = Vec::from_iter(places.into_iter().map(named));
        let made = paths.iter().map(|path| item(path, self.scope)).collect();
        let kind = bound.text("ItemType Type").unwrap_or("file").to_lowercase();
        let restated = match (kind.chars().next(), bound.may_be_on("Force")) {
            (Some('d'), _) => Restated::command("mkdir -p --", paths),
            (Some('f'), true) => Restated::write(paths, false, Some(as_lines(bound.values("Value")))),
            (Some('f'), false) => Restated::command("touch --", paths),
            (_, force) => {
                let target = self.named_path_or_here("Target Value");
                Restated::command(if force { "ln -sfT --" } else { "ln -sT --" }, [target].into_iter().chain(paths))
            }
        };
        restated.giving(made)
    }

    fn reading_files(&self) -> Result<Option<Restated>, Error> {
        let (bound, scope) = (self.bound, self.scope);
        let as_items = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| item(path, scope)));
        Ok(Some(match self.name {
            "Get-ChildItem" | "Get-Item" | "Get-Content" if !texts(&self.targets()).all(paths::is_on_disk) => {
                Restated::default().giving(self.targets())
            }
            "Get-Content" => Restated::command("cat", self.paths()),
            "Import-Csv" | "Format-Hex" => Restated::command("cat", self.paths()).giving(unknown()),
            "Select-String" => {
                let piped_files = self.piped.into_iter().flatten().filter(|it| matches!(it, Value::Item(_))).cloned();
                let files = [self.named_paths("Path"), items::paths(&Vec::from_iter(piped_files), scope)].concat();
                let patterns = texts(bound.values("Pattern")).flat_map(|it| ["-e".to_owned(), it.to_owned()]);
                let matched = items::filtered(&as_items(&files), None)?;
                let matches = matched.into_iter().map(|file| Value::table([("Path", vec![file])]));
                let output = if files.is_empty() { unknown() } else { matches.collect() };
                Restated::command("grep", patterns.chain(files)).giving(output)
            }
            "Get-ChildItem" => {
                let places = Some(self.paths()).filter(|it| !it.is_empty()).unwrap_or_else(|| vec![".".to_owned()]);
                let globs = items::children(&places, bound, scope)?;
                let names = || globs.iter().map(|glob| Value::of(items::name_in_listing(glob))).collect();
                let listed = if bound.is_on("Name") { names() } else { as_items(&globs) };
                Restated::command("ls", places).giving(listed)
            }
            "Get-Item" | "Resolve-Path" | "Convert-Path" => {
                Restated::command("ls -d", self.paths()).giving(as_items(&items::chosen(self.paths(), bound, scope)?))
            }
            _ => return Ok(None),
        }))
    }

    fn other(&self) -> Option<Restated> {
        let (bound, scope) = (self.bound, self.scope);
        let piped = self.piped.unwrap_or_default();
        let giving = |values| Restated::default().giving(values);
        Some(match self.name {
            "Join-Path" => {
                let names = [bound.values("ChildPath"), bound.values("AdditionalChildPath"), &bound.rest].concat();
                let (folders, rest) = (bound.find("Path").unwrap_or(piped), joined(&names, "/"));
                let paths = texts(folders).map(|folder| Value::of(inside(folder, &rest)));
                giving(if folders.len() * rest.len() > MAX_JOINED_BYTES { unknown() } else { paths.collect() })
            }
            "Split-Path" => giving(self.paths().iter().map(|path| self.part_of(path)).collect()),
            "New-TemporaryFile" => giving(vec![item(&inside(&paths::variable("TEMP", scope), "tmp.XXXXXX"), scope)]),
            "Get-Location" => Restated::command("pwd", []).giving(vec![Value::Item(scope.text("PWD").into())]),
            "Set-Location" | "Push-Location" => {
                let stays = self.name == "Push-Location" && self.targets().is_empty();
                let is_on_disk = texts(&self.targets()).all(paths::is_on_disk);
                let place = if is_on_disk { self.paths().pop() } else { Some(UNKNOWN.to_string()) };
                let start = if self.name == "Set-Location" { "cd --" } else { "pushd --" };
                Restated::command(start, place.or(stays.then(|| ".".to_owned()))).giving(Vec::new())
            }
            "Pop-Location" => Restated::command("popd", []).giving(Vec::new()),
            "Write-Output" | "Write-Host" => {
                let values = [bound.find("InputObject Object").unwrap_or(piped), &bound.rest].concat();
                let restated = Restated::command("echo", texts(&values).map(str::to_owned));
                restated.giving(if self.name == "Write-Host" { Vec::new() } else { values })
            }
            "Sort-Object" | "Out-String" => giving(piped.to_vec()),
            "Out-Null" => giving(Vec::new()),
            "Get-Command" => giving(bound.values("Name").to_vec()),
            "Get-Process" if !bound.is_given("Id") => {
                let names = bound.find("Name ProcessName").map_or_else(|| one("*"), <[_]>::to_vec);
                giving(texts(&names).map(|name| Value::Process(name.into())).collect())
            }
            "Stop-Process" => {
                let names = texts(bound.values("Name ProcessName")).map(|name| Value::Process(name.into()));
                stop(&Vec::from_iter(names.chain(bound.find("Id InputObject").unwrap_or(piped).iter().cloned())))
            }
            "Invoke-WebRequest" | "Invoke-RestMethod" => {
                let method = bound.text("Method").into_iter().flat_map(|it| ["-X".to_owned(), it.to_uppercase()]);
                let file = self.named_paths("OutFile").into_iter().flat_map(|it| ["-o".to_owned(), it]);
                Restated::command("curl", method.chain(file).chain(bound.text("Uri").map(str::to_owned)))
            }
            _ => return None,
        })
    }

    fn part_of(&self, path: &str) -> Value {
        let (folder, name) = split_last(path);
        match self.bound.is_given("LeafBase Extension Qualifier NoQualifier IsAbsolute") {
            false if self.bound.is_given("Leaf") => Value::of(name),
            false if !name.contains(UNKNOWN) => Value::of(folder),
            _ => Value::of(UNKNOWN.to_string()),
        }
    }
}

/// Ends processes, which are given by name or by id.
pub fn stop(processes: &[Value]) -> Restated {
    let names = Vec::from_iter(
        processes.iter().filter_map(|it| if let Value::Process(name) = it { Some(&**name) } else { None }),
    );
    match names.is_empty() {
        true => Restated::command("kill", texts(processes).map(str::to_owned)),
        false => Restated { words: end_by_name(&names), ..Restated::default() },
    }
}
