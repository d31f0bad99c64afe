use std::path::Path;

use serde_json::Value;

use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::Code;

pub const CHECK: Check = Check {
    name: "module-clash",
    about: "A Node script is written for another module type than its name or the nearest `package.json` gives it, so \
        it fails as it starts.",
    bad: r#"hook.js calls require(), under "type": "module""#,
    good: "hook.cjs",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let type_of = |path: &Path| {
        let package = path.ancestors().skip(1).find_map(|folder| exam.file(&folder.join("package.json")))?;
        Some(serde_json::from_str::<Value>(&package.text).ok()?["type"].as_str()? == "module")
    };
    let findings = exam.files().filter_map(|(hook, used, file)| {
        used.interpreter.as_deref().or(file.interpreter()).filter(|program| program.ends_with("node"))?;
        let is_module = match file.path.extension()?.to_str()? {
            "js" => type_of(&file.path)?,
            "mjs" => true,
            "cjs" => false,
            _ => return None,
        };
        let code = Code::Script(file);
        let (line, _) = code.lines().find(|(_, line)| match is_module {
            true => line.replace(' ', "").contains("=require(") && !code.text().contains("createRequire"),
            false => line.starts_with("import ") && line.contains(" from "),
        })?;
        let (problem, ending) = if is_module {
            ("an ES module has no `require`", "cjs")
        } else {
            ("a CommonJS module has no `import`", "mjs")
        };
        let finding = Finding::of_failure(hook, code.place(hook, line), problem, used.failure(false));
        Some(finding.advise(format!("give the script the ending .{ending}")))
    });
    findings.collect()
}
