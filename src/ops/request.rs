use crate::hooks::Template;
use crate::model::Scope;
use crate::store::option_file::Assignment;

/// A hook to install, or to bring up to date.
pub struct Request {
    pub template: Template,
    pub scope: Option<Scope>,
    pub set: Vec<Assignment>,
    pub unset: Vec<String>,
    /// `None` keeps the choice of an earlier installation.
    pub fail_open: Option<bool>,
}

impl Request {
    pub fn plain(template: Template, scope: Option<Scope>) -> Request {
        Request { template, scope, set: Vec::new(), unset: Vec::new(), fail_open: None }
    }
}
