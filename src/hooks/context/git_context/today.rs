//! The date where the user is.

use std::env;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::sys::files;
use crate::sys::system::System;

pub fn today() -> String {
    let zone = zone_from_file().unwrap_or_else(TimeZone::system);
    zone.to_datetime(Timestamp::now()).strftime("Today is %A %F.").to_string()
}

/// Asked for the system's zone, jiff first lists every zone on the machine, which takes as long as `git status`.
fn zone_from_file() -> Option<TimeZone> {
    let name = env::var("TZ").unwrap_or_else(|_| "/etc/localtime".to_owned());
    let file = Path::new("/usr/share/zoneinfo").join(name.trim_start_matches(':'));
    let bytes = (System::HERE != System::Windows).then(|| files::read(&file, files::MEGABYTE).ok())??;
    TimeZone::tzif("local", &bytes).ok()
}
