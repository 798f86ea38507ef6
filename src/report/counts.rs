//! Formats counts.

use super::page::{DIM, Page};

/// Formats `count` with `noun`, pluralized: `1 build`, `2 builds`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Appends the number of omitted items, if only `shown` of `total` were listed.
pub fn write_omitted_count(page: &mut Page, total: usize, shown: usize) {
    if total > shown {
        page.push_line(&[(DIM, &format!("  and {} more (--all lists them)", total - shown))]);
    }
}
