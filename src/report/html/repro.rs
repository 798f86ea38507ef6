//! Lays out the reproducibility tables.

use super::render_prose;
use crate::report::repro_tables::{Cell, Table, create_tables};
use crate::report::{Comparison, View};
use askama::Template;

#[derive(Template)]
#[template(path = "repro.html", config = "src/report/html/askama.toml")]
pub struct Reproduction {
    tables: Vec<Table>,
}

impl Reproduction {
    pub fn new(comparison: Comparison) -> Self {
        Reproduction { tables: create_tables(comparison, View::default()) }
    }
}
