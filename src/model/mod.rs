//! The data types that every stage shares: manifests, facts, changes and input errors.

mod budget;
mod builder;
mod change;
mod component_id;
mod coverage;
mod error;
mod fact;
mod failure;
mod hazard;
mod jobs;
mod manifest;
mod manifest_file;
mod masking;
mod pair;
mod scope;
mod template_set;
mod version_delta;

pub use budget::FactBudget;
pub use builder::{FactRef, ManifestBuilder};
pub use change::Change;
pub use component_id::ComponentId;
pub use coverage::{Coverage, ListEntry};
pub use error::{Error, Reason};
pub(crate) use fact::display_as_saved;
pub use fact::{
    Details, Ecosystem, Fact, Kind, Location, LogLine, name_key, normalize_package_name, strip_maven_group,
};
pub use failure::{ErrorCategory, Failure, Status, Step};
pub use hazard::{Hazard, HazardKind, Link};
pub use manifest::{Manifest, Subject};
pub use manifest_file::is_manifest;
pub use pair::{Pair, Side};
pub use scope::Scope;
pub use template_set::TemplateSet;
pub use version_delta::VersionDelta;
