//! Selects the root error of a failed build and parses its message.

pub mod error_analysis;
mod root_error;
mod signature;
mod steps;
#[cfg(test)]
mod tests;

pub use root_error::{find_new_errors, is_shared_failure, list_root_error_candidates, select_root_error};
pub use signature::{compute_signature, get_identifying_text, normalize_message};
pub use steps::{ComparedLine, StepComparison, compare_failing_step, revise_bad_status};
