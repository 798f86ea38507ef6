//! String processing that depends on no other stage: regexes, flags, escape sequences and secret masking.

pub mod ansi;
pub mod byte_set;
mod code_fence;
pub mod flags;
pub mod lines;
pub mod literal_index;
pub mod pattern;
mod secrets;
pub mod template;
mod yaml;

pub use code_fence::strip_code_fence;
pub use secrets::{MASK, Secrets, escape_control_characters};
pub use yaml::check_yaml_size;
