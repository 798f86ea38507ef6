//! Compares two builds that did not fail: which variations differed, whether the artifacts
//! differ, and which traces of the variations they contain. `rank` turns these into suspects.

mod artifacts;
mod clock;
mod combined_log;
mod inspect;
mod kind;
mod producer;
mod rebuild;
mod table;
mod timestamp;

pub use artifacts::{Artifact, compare_artifacts, compare_outputs};
pub use combined_log::CombinedLog;
pub use inspect::{Inspection, MatchStrength, UnexplainedFile, VariationMatch, inspect_report};
pub use kind::Variation;
pub use producer::{FileFormat, LeakSource};
pub use rebuild::{RebuildCheck, RecordedValue, check_rebuild};
pub use table::{VariationSetting, VariationState, VariationTable};
