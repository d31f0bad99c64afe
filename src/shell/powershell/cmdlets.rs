//! The table in `cmdlets.txt`.

use std::sync::LazyLock;

use super::parameters::Signature;
use crate::shell::args::is_listed;

pub struct Cmdlet {
    pub name: &'static str,
    /// With the name itself.
    aliases: &'static str,
    columns: [&'static str; 3],
}

static CMDLETS: LazyLock<Vec<Cmdlet>> = LazyLock::new(|| {
    let rows = include_str!("cmdlets.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let cmdlet = |row: &'static str| {
        let mut columns = row.split('|');
        let aliases = columns.next().unwrap_or(row);
        let name = aliases.split(' ').next().unwrap_or(aliases);
        Cmdlet { name, aliases, columns: std::array::from_fn(|_| columns.next().unwrap_or("")) }
    };
    rows.map(cmdlet).collect()
});

impl Cmdlet {
    /// `name` may start with its module.
    pub fn named(name: &str) -> Option<&'static Cmdlet> {
        let name = name.split_once('\\').filter(|(module, _)| module.starts_with("microsoft.")).map_or(name, |it| it.1);
        CMDLETS
            .iter()
            .find(|cmdlet| cmdlet.aliases.split_ascii_whitespace().any(|alias| alias.eq_ignore_ascii_case(name)))
    }

    pub fn signature(&self) -> Signature<'static> {
        let [by_position, switches, others] = self.columns.map(|names| names.split_ascii_whitespace().collect());
        Signature { by_position, switches, others }
    }
}

/// These aliases are programs of their own on Linux and macOS.
pub fn is_unix_program(name: &str) -> bool {
    is_listed("rm rmdir mv cp cat ls tee sort ps kill", name)
}

/// Whether `program` is a cmdlet that only picks from, or formats, what is piped into it.
pub fn is_pipeline_filter(program: &str) -> bool {
    let filters = "foreach-object where-object select-object sort-object measure-object format-table format-list \
                   out-string out-null";
    is_listed(filters, program)
}
