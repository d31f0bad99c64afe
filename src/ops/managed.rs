//! What a write to managed scope needs beyond its entries: a program that every user can run, and the right to write.

use anyhow::{Context, Result, bail};

use crate::client::{Entry, handler, managed};
use crate::store::{Document, Plan};
use crate::sys::files;
use crate::sys::json::is_blank;
use crate::sys::program::Program;

/// Has the copy of the program come and go with the drop-in's entries, whichever command changes those.
pub fn complete(plan: &mut Plan) -> Result<()> {
    let Some(drop_in) = plan.changes().map(|it| it.path.clone()).find(|path| managed::is_drop_in(path)) else {
        return Ok(());
    };
    let (program, file) = (managed::program(&drop_in.with_file_name("")), plan.file(&drop_in)?);
    let settings = Document::parse(file.after.as_deref().unwrap_or_default()).value;
    // Even an empty drop-in would keep attachments from users' own mods.
    if is_blank(&settings) {
        file.after = None;
    }
    match (handler::all(&settings).iter().any(|it| Entry::of(it).is_some()), program.exists()) {
        (true, false) => plan.program = Some(Program::copied_to(program)?),
        (false, true) => plan.discards.push(program),
        _ => {}
    }
    Ok(())
}

/// Refuses a plan whose managed files cannot be written. Otherwise lets every user read what it creates.
pub fn prepare(plan: &Plan) -> Result<()> {
    let paths = plan.changes().map(|change| &change.path).chain(plan.program.as_ref().map(|program| &program.link));
    for path in paths.filter(|path| path.iter().any(|name| name == managed::DROP_INS)) {
        let folder = path.ancestors().skip(1).find(|folder| folder.exists()).context("the path has no folder")?;
        if let Err(error) = files::try_writing_in(folder) {
            bail!(
                "cannot write in {}: {}; nothing was changed\n\
                 Managed scope takes an administrator's rights, as with sudo. --root DIR writes the same files elsewhere.",
                folder.display(),
                error.kind()
            );
        }
        files::create_for_all_users();
    }
    Ok(())
}
