//! The operations behind the commands. The re-exports are the lower-layer items that the binary needs.

pub mod bisect;
pub mod compare;
pub mod config;
pub mod diagnose;
pub mod diffoscope;
pub mod history;
pub mod jobs;
pub mod judge;
pub mod pin;
pub mod read;
pub mod repository;
pub mod single_input;
mod symptom;
pub mod training;
pub mod triage;
pub mod vary;
pub mod why;

pub use crate::diff::Selector;
pub use crate::failure::list_root_error_candidates;
pub use crate::inventory::capture::{capture_environment, capture_machine, capture_project};
pub use crate::knowledge::Catalogue;
pub use crate::process::{Runner, Termination};
pub use crate::text::{Secrets, escape_control_characters};
