//! Formats that recognize errors and warnings, independently of the CI system or build harness around them.

pub mod actions;
pub mod general;
pub mod infrastructure;
pub mod languages;
pub mod native;
pub mod test_runners;
