//! Credentials, by their providers' formats.

use regex::bytes::RegexBuilder;

use super::{Class, Finding};

/// Kind, a literal that every match holds, and the format.
const FORMATS: &[(&str, &str, &str)] = &[
    ("github-token", "gh", r"gh[pousr]_\w{36,}"),
    ("github-token", "github_pat_", r"github_pat_\w{40,}"),
    ("gitlab-token", "glpat-", r"glpat-[\w-]{20,}"),
    ("aws-access-key", "IA", r"A[KS]IA[A-Z0-9]{16}"),
    ("anthropic-api-key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    ("openai-api-key", "sk-", r"sk-(proj-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("stripe-secret-key", "k_", r"[sr]k_(live|test)_\w{20,}"),
    ("slack-token", "xox", r"xox[abprs]-[\w-]{20,}"),
    ("google-api-key", "AIza", r"AIza[\w-]{35}"),
    ("npm-token", "npm_", r"npm_[A-Za-z0-9]{36}"),
    ("pypi-token", "pypi-", r"pypi-AgE[\w-]{50,}"),
    ("hugging-face-token", "hf_", r"hf_[A-Za-z0-9]{34}"),
    ("sendgrid-api-key", "SG.", r"SG\.[\w-]{22}\.[\w-]{43}"),
    ("shopify-token", "shp", r"shp(at|ca|pa|ss)_[0-9a-f]{32}"),
    ("jwt", "eyJ", r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}"),
    ("private-key", "PRIVATE KEY", r"-----BEGIN[A-Z ]*PRIVATE KEY-----[\sA-Za-z0-9+/=]{40,}(-----END[A-Z ]*-----)?"),
];

pub(super) fn find(text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &(kind, _, format) in FORMATS.iter().filter(|(_, literal, _)| text.contains(literal)) {
        let regex = RegexBuilder::new(&format!(r"\b{format}|{format}")).unicode(false).build().expect("valid format");
        let matches = regex.find_iter(text.as_bytes());
        findings.extend(matches.map(|found| Finding {
            range: found.range(),
            kind,
            class: Class::Secret,
            certain: true,
        }));
    }
    findings
}
