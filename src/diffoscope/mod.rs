//! Streams a diffoscope report, text or JSON, as a sequence of sections.

mod json;
mod text;

use crate::limits;
use crate::model::{Pair, Side};
use crate::text::pattern::pattern;
use bstr::ByteSlice;
use std::io::{self, BufRead, BufReader, Read};

/// The headings of views that are not commands. A command contains `{}` or `/dev/stdin`.
const NAMED_VIEWS: &[&str] = &[
    "file list",
    "filetype from file(1)",
    "line order",
    "encoding",
    "metadata",
    "Pretty-printed",
    "Python bytecode",
    "Line-ending differences only",
    "symlink",
    "header",
    "content",
    "Files",
    "objdump",
];
/// The view whose two lines are the names of a renamed file.
pub const RENAME_VIEW: &str = "name";
const BUFFER_BYTES: usize = 64 << 10;

/// The diff of one view of one file. A long diff is split into several sections.
#[derive(Debug, Default)]
pub struct Section {
    /// Its path within the artifact.
    pub file: String,
    /// The command or name of diffoscope's rendering; empty for the file's own text.
    pub view: String,
    /// Empty where diffoscope says only that the file differs.
    pub lines: Vec<DiffLine>,
    /// Whether the view has lines that this section lacks.
    pub is_partial: bool,
}

#[derive(Debug)]
pub struct DiffLine {
    /// `None` for context, which both builds have.
    pub only_in: Option<Side>,
    pub text: String,
}

/// The parts of a report that could not be read.
#[derive(Debug, Default)]
pub struct ReportGaps {
    /// The report ends early, or diffoscope omitted lines.
    pub is_truncated: bool,
    /// Lines that were dropped or shortened to stay within the limits.
    pub lines_over_limit: u64,
}

/// Calls `visit` for each section of `report`, in bounded memory.
pub fn read_report(report: impl Read, visit: &mut dyn FnMut(&Section)) -> io::Result<ReportGaps> {
    let mut report = BufReader::with_capacity(BUFFER_BYTES, report);
    let mut builder = SectionBuilder {
        visit,
        path: Vec::new(),
        section: Section::default(),
        bytes: [0; 2],
        is_node_empty: false,
        gaps: ReportGaps::default(),
    };
    if report.fill_buf()?.trim_ascii_start().starts_with(b"{") {
        json::parse_json(&mut report, &mut builder)?;
    } else {
        text::parse_text(&mut report, &mut builder)?;
    }
    if builder.path.is_empty() {
        return Err(create_format_error(
            "not a diffoscope report: expected the output of `diffoscope --text` or `--json`",
        ));
    }
    builder.section.is_partial |= builder.gaps.is_truncated;
    builder.end_node(0);
    Ok(builder.gaps)
}

fn create_format_error(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

/// Assembles sections from the headings and diff lines of either syntax.
struct SectionBuilder<'v> {
    visit: &'v mut dyn FnMut(&Section),
    /// The headings above the current line, the artifact first.
    path: Vec<String>,
    section: Section,
    /// The section's size: `[good and context lines, bad lines]`.
    bytes: [usize; 2],
    /// Whether the current node has no diff so far.
    is_node_empty: bool,
    gaps: ReportGaps,
}

impl SectionBuilder<'_> {
    fn start_node(&mut self, depth: usize, names: Pair<&[u8]>) -> io::Result<()> {
        if depth > limits::MAX_DIFFOSCOPE_DEPTH {
            return Err(create_format_error(&format!(
                "the report's nesting depth exceeds the limit of {}",
                limits::MAX_DIFFOSCOPE_DEPTH
            )));
        }
        self.end_node(depth);
        let names =
            names.map(|name| name[..name.len().min(limits::MAX_QUOTE_BYTES)].trim_ascii().to_str_lossy().into_owned());
        // The two artifacts are in different directories, and so are diffoscope's temporary files.
        let has_foreign_directory =
            depth == 0 || (names.good != names.bad || names.bad.starts_with('/')) && !is_view(&names.bad);
        self.path.truncate(depth);
        self.path.push(if has_foreign_directory { get_base_name(&names.bad) } else { &names.bad }.to_owned());
        self.section.file = format_file_name(&self.path);
        if depth > 0 && !is_view(&names.bad) && get_base_name(&names.good) != get_base_name(&names.bad) {
            self.section.view = RENAME_VIEW.into();
            self.push(Some(Side::Good), get_base_name(&names.good).as_bytes());
            self.push(Some(Side::Bad), get_base_name(&names.bad).as_bytes());
            self.flush();
        }
        self.section.view = if depth > 0 && is_view(&names.bad) { names.bad } else { String::new() };
        (self.is_node_empty, self.section.is_partial) = (true, false);
        Ok(())
    }

    /// Adds one line of a unified diff.
    fn add_diff_line(&mut self, line: &[u8]) {
        self.is_node_empty = false;
        let (only_in, text) = match line {
            [b'-', text @ ..] => (Some(Side::Good), text),
            [b'+', text @ ..] => (Some(Side::Bad), text),
            [b' ', text @ ..] => (None, text),
            _ => return,
        };
        if text.starts_with(b"[ ")
            && pattern!(r"^\[ (?:\d+ lines removed|Too much input)").is_match(&String::from_utf8_lossy(text))
        {
            (self.gaps.is_truncated, self.section.is_partial) = (true, true);
            return;
        }
        if only_in.is_none() && self.bytes.iter().sum::<usize>() > limits::MAX_DIFFOSCOPE_HUNK_BYTES / 4 {
            self.section.is_partial = true;
            self.flush();
        }
        self.push(only_in, text);
    }

    /// Each side has its own size limit, because all of one side's lines precede the other's.
    fn push(&mut self, only_in: Option<Side>, text: &[u8]) {
        let bytes = &mut self.bytes[usize::from(only_in == Some(Side::Bad))];
        let is_full = *bytes > limits::MAX_DIFFOSCOPE_HUNK_BYTES;
        self.gaps.lines_over_limit += u64::from(only_in.is_some() && (is_full || text.len() > limits::MAX_VALUE_BYTES));
        self.section.is_partial |= is_full;
        if !is_full {
            let text = text[..text.len().min(limits::MAX_VALUE_BYTES)].to_str_lossy().into_owned();
            *bytes += text.len() + size_of::<DiffLine>();
            self.section.lines.push(DiffLine { only_in, text });
        }
    }

    fn end_node(&mut self, next_depth: usize) {
        if self.is_node_empty && next_depth < self.path.len() {
            (self.visit)(&self.section);
        }
        self.flush();
    }

    fn flush(&mut self) {
        if self.section.lines.iter().any(|line| line.only_in.is_some()) {
            (self.visit)(&self.section);
        }
        self.section.lines.clear();
        self.bytes = [0; 2];
    }
}

fn is_view(heading: &str) -> bool {
    heading.contains("{}") || heading.ends_with(" /dev/stdin") || NAMED_VIEWS.contains(&heading)
}

pub fn get_base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// Formats the headings `a.deb`, `data.tar.xz`, `data.tar`, `./usr/x.1.gz`, `x.1` as `usr/x.1.gz`.
fn format_file_name(path: &[String]) -> String {
    let mut files: Vec<&str> = path.iter().map(String::as_str).filter(|heading| !is_view(heading)).collect();
    files.dedup_by(|inner, outer| {
        // diffoscope appends this suffix to a compressed file's name if it cannot remove an extension.
        let name = inner.trim_start_matches("./");
        let rest = get_base_name(outer).strip_prefix(name.strip_suffix("-content").unwrap_or(name));
        inner == outer || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    });
    let container_count = files.iter().position(|file| file.contains('/')).unwrap_or(files.len().saturating_sub(1));
    files[container_count..].iter().map(|file| file.trim_start_matches("./")).collect::<Vec<_>>().join("/")
}
