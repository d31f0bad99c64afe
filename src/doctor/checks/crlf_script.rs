use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Fix, Place};
use crate::sys::system::System;

pub const CHECK: Check = Check {
    name: "crlf-script",
    about: "A script has Windows line ends. The system then looks for an interpreter whose name ends in a carriage \
        return, and reports \"not found\"; a shell takes the carriage return for part of each line.",
    bad: r"#!/bin/sh\r\n",
    good: r"#!/bin/sh\n",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    // Git Bash takes either.
    let findings = exam
        .files()
        .filter(|(_, _, file)| System::HERE != System::Windows && file.text.contains("\r\n"))
        .filter_map(|(hook, used, file)| {
            let breaks_start =
                used.interpreter.is_none() && file.shebang().is_some() && file.text.split('\n').next()?.ends_with('\r');
            let failure = match used.dialect(&file, exam.dialect) {
                _ if breaks_start => used.failure(false),
                Some(_) if ["\nfi\r", "\ndone\r", "\nesac\r"].iter().any(|end| file.text.contains(end)) => {
                    used.failure(true)
                }
                Some(_) => Failure::Sometimes,
                None => return None,
            };
            let finding = Finding::of_failure(
                hook,
                Place::of(hook),
                format!("{} has CRLF line ends", file.path.display()),
                failure,
            );
            Some(finding.advise("save it with LF").fixed_by(Some(Fix::UnixLineEnds(file.path.clone()))))
        });
    findings.collect()
}
