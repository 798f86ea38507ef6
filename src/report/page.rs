//! Builds terminal output: styled, escaped, and fitted to the terminal width.

use super::View;
use crate::text::escape_control_characters;
use anstyle::{AnsiColor, Style};
use std::fmt::Write;
use textwrap::WordSplitter;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// The width at which lines are truncated when the output is not a terminal and `--all` is not set.
const DEFAULT_MAX_WIDTH: usize = 240;

/// A buffer of styled lines. It escapes all text, so no control sequence from a log reaches the terminal.
///
/// The styles are always written. The caller strips them if color is disabled.
pub struct Page {
    text: String,
    line_count: usize,
    view: View,
}

impl Page {
    pub fn new(view: View) -> Self {
        Page { text: String::new(), line_count: 0, view }
    }

    /// Appends one line, truncated to the view's width.
    pub fn push_line(&mut self, spans: &[(Style, &str)]) {
        self.push_spans(spans, if self.view.all { usize::MAX } else { self.view.width.unwrap_or(DEFAULT_MAX_WIDTH) });
    }

    /// Appends one line that is never truncated, such as a command to copy.
    pub fn push_full_line(&mut self, spans: &[(Style, &str)]) {
        self.push_spans(spans, usize::MAX);
    }

    /// Appends `text`, wrapped at spaces to the view's width.
    pub fn push_paragraph(&mut self, indent: usize, style: Style, text: &str) {
        let width = self.view.width.unwrap_or(usize::MAX).saturating_sub(indent);
        let options = textwrap::Options::new(width).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&escape_control_characters(text), options) {
            self.push_full_line(&[(PLAIN, &" ".repeat(indent)), (style, &line)]);
        }
    }

    /// Appends an empty line, unless the page is empty or already ends with one.
    pub fn push_blank_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.push_full_line(&[]);
        }
    }

    pub fn get_line_count(&self) -> usize {
        self.line_count
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn push_spans(&mut self, spans: &[(Style, &str)], mut remaining_width: usize) {
        for (style, text) in spans {
            let text = escape_control_characters(text);
            let width = text.chars().count();
            if width > remaining_width {
                let prefix: String = text.chars().take(remaining_width.saturating_sub(3)).collect();
                let _ = write!(self.text, "{style}{prefix}{style:#}{}", &"..."[..remaining_width.min(3)]);
                break;
            }
            remaining_width -= width;
            let _ = write!(self.text, "{style}{text}{style:#}");
        }
        self.text.push('\n');
        self.line_count += 1;
    }
}
