use super::exam::Exam;
use super::finding::{Finding, Severity};
use crate::client::Origin;

/// Its texts have gaps for the client's names, which `names::fill_in` fills.
pub struct Check {
    pub name: &'static str,
    /// What it finds, and why that matters.
    pub about: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
    pub find: for<'a> fn(&'a Exam<'a>) -> Vec<Finding<'a>>,
}

impl Check {
    pub fn run<'a>(&self, exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
        let mut findings = (self.find)(exam);
        // The style of a plugin's hooks is not the user's to mend.
        let is_plugins =
            |finding: &Finding| finding.source().is_some_and(|it| matches!(it.origin, Origin::Plugin { .. }));
        findings.retain(|finding| finding.severity == Severity::Error || finding.is_urgent || !is_plugins(finding));
        findings.iter_mut().for_each(|finding| finding.check = self.name);
        findings
    }
}
