//! Sources of facts other than build logs.

pub mod capture;
pub mod lock;
mod path_kind;

pub use path_kind::{PathKind, classify_path};
