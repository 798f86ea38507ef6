//! Child processes: spawning, timeouts, signals, process groups, and the copies in which builds run.

mod group;
pub mod query;
mod runner;
mod signals;
mod source_copy;

pub use runner::{Runner, Termination};
pub use source_copy::copy_tree;
