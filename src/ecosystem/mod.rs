//! Package manager conventions: component names, version order, and the commands that revert a change.

mod project;
pub mod revert;
mod version;

pub use project::{compute_rename_key, get_project_name};
pub use version::{classify_delta, compare_versions, get_upstream_version, parse_version_numbers};
