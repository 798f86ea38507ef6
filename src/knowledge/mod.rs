//! Built-in data about tools and packages: known breakages, symptoms, and lookup tables.

mod catalogue;
pub mod language;
mod lazy_list;
pub mod names;
pub mod symptoms;
pub mod tables;

pub use catalogue::{Breakage, Catalogue, Direction, get_catalogue_key};
