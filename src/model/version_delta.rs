//! The direction and size of a version change.

use super::display_as_saved;
use schemars::JsonSchema;
use serde::Serialize;

/// The direction and size of a version change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VersionDelta {
    /// The first non-zero component increased.
    MajorUpgrade,
    /// A newer release.
    Upgrade,
    /// The same release, packaged or compiled again.
    Rebuild,
    /// An older release.
    Downgrade,
    /// The first non-zero component decreased.
    MajorDowngrade,
    /// A digest or hash, which has no order.
    Replaced,
}
display_as_saved!(VersionDelta);

impl VersionDelta {
    pub(crate) fn is_major(self) -> bool {
        matches!(self, VersionDelta::MajorUpgrade | VersionDelta::MajorDowngrade)
    }
}
