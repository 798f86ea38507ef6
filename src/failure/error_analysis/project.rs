//! Identifies the project under test, whose files are not those of a dependency even if they are installed like one.

use super::{Frame, Owner};
use crate::knowledge::language::Language;
use crate::knowledge::names::normalize_name;
use crate::knowledge::tables::list_aliases;
use crate::model::{Failure, Manifest};
use crate::text::pattern::pattern;

/// Returns the normalized name of the log's subject, or else of the directory that holds the virtual environment or
/// the tests.
pub fn find_project_name(root: &Failure, bad: &Manifest) -> Option<String> {
    let checkout = pattern!(r"/([\w.-]+)/(?:\.?venv|\.tox|\.nox|tests?)/");
    let find_checkout = || {
        root.context.iter().chain(&bad.warnings).find_map(|line| {
            let before_installed_files = line.text.split("-packages/").next()?.split("node_modules/").next()?;
            Some(checkout.captures(before_installed_files)?.get(1))
        })
    };
    bad.subject.as_ref().map(|subject| subject.name.as_str()).or_else(find_checkout).map(normalize_name)
}

/// Attributes `frame` to the project if it is in the installed copy of `project`.
pub fn mark_installed_project(frame: &mut Frame, project: &str) {
    if let Owner::Package(path) = &frame.owner
        && path.split(['/', ':']).next().is_some_and(|name| is_import_name(name.trim_end_matches(".py"), project))
    {
        frame.owner = Owner::Project(path.clone());
    }
}

/// Whether `module` is a top-level module of `project`, a normalized name.
pub fn is_import_name(module: &str, project: &str) -> bool {
    let module = normalize_name(module);
    ["", "python-", "py"].iter().any(|prefix| project.strip_prefix(prefix) == Some(&module))
        || list_aliases(project, Some(Language::Python)).any(|alias| alias == module)
}
