//! Reports as a single self-contained HTML file.
//!
//! The templates escape everything. `|safe` is only for the output of another template.

mod comparison;
mod diagnosis;
mod differences;
mod failure;
mod highlight;
mod repro;
mod series;

pub use comparison::render_comparison;
pub use diagnosis::render_diagnosis;
pub use series::{render_history, render_triage};

use super::outline;
use crate::model::Change;
use crate::rank::Verdict;
use crate::text::escape_control_characters;
use askama::Template;
use std::fmt::Display;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    title: &'a str,
    sections: &'a [&'a dyn Display],
}

/// A sentence whose backtick spans are rendered as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for (is_code, text) in outline::split_code_spans(sentence) %}\
              {% if is_code %}<code>{{ self::escape_control_characters(text) }}</code>{% else %}{{ self::escape_control_characters(text) }}{% endif %}{% endfor %}"
)]
struct Prose<'a> {
    sentence: &'a str,
}

fn render_prose(sentence: &str) -> Prose<'_> {
    Prose { sentence }
}

/// Revert commands with a copy button.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<h3>To confirm, revert it and rebuild</h3>
<div class="command"><pre>{{ commands.join("\n") }}</pre><button type="button" hidden>Copy</button></div>"#
)]
struct Undo<'a> {
    commands: &'a [String],
}

impl<'a> Undo<'a> {
    fn new(commands: &'a [String]) -> Self {
        Undo { commands }
    }
}

/// The fix and the link of a catalogue entry.
#[derive(Template)]
#[template(path = "fix.html", config = "src/report/html/askama.toml")]
struct Fix<'a> {
    fix: Option<&'a str>,
    link: Option<&'a str>,
}

impl<'a> Fix<'a> {
    fn new(fix: Option<&'a str>, link: Option<&'a str>) -> Self {
        Fix { fix, link }
    }
}

/// Returns the CSS class that sets the color of a page's header.
fn get_css_class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Environment | Verdict::Source => "bad",
        Verdict::Infrastructure | Verdict::Unclear | Verdict::Drift => "doubt",
        Verdict::Same => "good",
    }
}

fn format_with_arrow(change: &Change) -> String {
    change.to_string().replacen(" -> ", " → ", 1)
}
