//! Lays out the reproducibility tables.

use super::syntax::{Markdown, escape_prose, format_code};
use crate::report::repro_tables::{Cell, create_tables};
use crate::report::{Comparison, View};

pub fn write_reproduction(markdown: &mut Markdown, comparison: Comparison, view: View) {
    for table in create_tables(comparison, view) {
        let rows = table.rows.iter().map(|cells| cells.iter().map(format_cell).collect());
        let body = markdown.format_table(table.headings, rows);
        if table.is_open {
            markdown.push_block(&format!("**{}**\n\n{body}", table.title));
        } else {
            markdown.push_collapsed(&table.title, &body);
        }
    }
}

fn format_cell(cell: &Cell) -> String {
    match cell {
        Cell::Prose(words) => escape_prose(words),
        Cell::Code(text) => format_code(text),
        Cell::Missing("") => String::new(),
        Cell::Missing(words) => format!("*{words}*"),
        Cell::Warning(word) => format!("**{word}**"),
    }
}
