//! Windows' registry.

use anyhow::Result;

pub const MACHINE: &str = "HKLM";
pub const USER: &str = "HKCU";

/// The text of the value `name` under `key`, in the hive [`MACHINE`] or [`USER`]. `None` if there is no such value.
#[cfg(windows)]
pub fn text(hive: &str, key: &str, name: &str) -> Result<Option<String>> {
    const NOT_FOUND: u32 = 0x8007_0002;
    let hive = if hive == MACHINE { windows_registry::LOCAL_MACHINE } else { windows_registry::CURRENT_USER };
    match hive.open(key).and_then(|key| key.get_string(name)) {
        Err(error) if error.code().0.cast_unsigned() == NOT_FOUND => Ok(None),
        result => Ok(Some(result?)),
    }
}

#[cfg(not(windows))]
pub fn text(_: &str, _: &str, _: &str) -> Result<Option<String>> {
    Ok(None)
}
