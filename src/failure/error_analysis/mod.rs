//! Parses the errors of a failed build into lines, stack frames and missing items.

mod frames;
mod missing;
mod project;

pub use frames::{Frame, Owner, strip_paths};
pub use missing::{MissingItem, MissingKind};
pub use project::is_import_name;

use crate::knowledge::language::Language;
use crate::model::{ErrorCategory, Failure, Kind, Location, LogLine, Manifest};
use foldhash::HashSet;

/// Lines within this distance of an error usually quote its source code or continue its message.
const MAX_ADJACENT_DISTANCE: usize = 4;
/// The number of words before the message that are kept from a log without newlines.
const PRECEDING_WORD_COUNT: usize = 24;
/// The maximum number of errors that are parsed in addition to the root error.
const MAX_OTHER_ERRORS: usize = 12;
/// Prefixes of progress output, which names many packages that are unrelated to the error.
const PROGRESS_PREFIXES: &[&str] = &[
    "Compiling ",
    "Checking ",
    "Download",
    "Collecting ",
    "Installing ",
    "Installed ",
    "Using cached ",
    "Requirement already",
    "Successfully ",
    "Setting up ",
    "Unpacking ",
    "Building C",
    "checking ",
    "-- Found ",
    "-- Looking ",
    "-- Check",
    "-- Perform",
    "-- Detect",
    "--   Found",
    "ok ",
    "copying ",
    "creating ",
    "plugins: ",
    "platform ",
    "npm warn ",
    "npm WARN ",
    "dh_",
    "make[",
    "make: ",
    "Progress ",
    "Fresh ",
    "Adding ",
    "Updating ",
    "Locking ",
    "Node.js v",
    "cachedir: ",
    "rootdir: ",
    "available fixtures: ",
    "use 'pytest --",
    "FAILED: ",
    "-- Build files ",
    "Linking C",
    "Starting ",
    "Completed ",
    "Building  ",
    "✔",
    "✓",
];

/// Substrings of the errors that code raises when it operates on an unexpected value.
const INVALID_VALUE_MARKERS: &[&str] = &[
    "NoneType",
    "IndexError",
    "KeyError",
    "RecursionError",
    "ZeroDivisionError",
    "NullPointerException",
    "OutOfBounds",
    "of undefined",
    "of null",
    "nil:NilClass",
    "nil pointer",
    "out of range",
    "out of bounds",
];

/// The relation of a line to its error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineRole {
    Message,
    Adjacent,
    Context,
    /// A compiler's or linker's command line.
    Command,
}

pub struct ErrorLine {
    /// The text with ASCII quotes.
    pub text: String,
    /// `text` after [`strip_paths`].
    pub text_without_paths: String,
    pub quote: LogLine,
    pub role: LineRole,
    /// The distance from the error in lines; negative before it.
    pub offset: isize,
}

impl ErrorLine {
    fn new(text: &str, quote: &LogLine, role: LineRole, offset: isize) -> Self {
        let text = normalize_quotes(text);
        let text_without_paths = if role == LineRole::Command { String::new() } else { strip_paths(&text) };
        ErrorLine { text, text_without_paths, quote: quote.clone(), role, offset }
    }

    /// Whether the line repeats a command, and therefore names options that are not at fault.
    pub fn is_command_line(&self) -> bool {
        self.text.matches(" -").count() > 3
    }
}

/// The structure of one error.
pub struct ParsedError {
    pub category: ErrorCategory,
    pub lines: Vec<ErrorLine>,
    pub language: Option<Language>,
    /// Innermost frame first.
    pub frames: Vec<Frame>,
    pub missing: Vec<MissingItem>,
    pub is_root: bool,
    /// The name of the failed test.
    pub test_name: Option<String>,
    /// The CI step or shell command that printed the error.
    pub command: Option<String>,
    /// The location of the Python exception that was being handled when this one was raised.
    pub original_exception: Option<Location>,
    /// The normalized name of the project under test. Only the root error has it.
    pub project_name: Option<String>,
}

/// Parses `root`, followed by those of `others` that have a compatible category.
pub fn parse_errors<'m>(root: &Failure, others: impl Iterator<Item = &'m Failure>, bad: &Manifest) -> Vec<ParsedError> {
    let listed = bad.facts.iter().filter(|fact| matches!(fact.kind, Kind::Package | Kind::Env));
    let listings: HashSet<&Location> = listed.map(|fact| &fact.location).collect();
    let is_listing = |quote: &LogLine| listings.contains(&quote.location) || is_name_and_version(&quote.text);
    // An error of a different category is a consequence of `root`, or a failed probe in a dumped configure log.
    let is_compatible = |error: &Failure| match (root.problem, error.problem) {
        (_, ErrorCategory::Wrapper) => false,
        (ErrorCategory::Wrapper | ErrorCategory::Other, _) => !error.context.is_empty(),
        (ErrorCategory::Test | ErrorCategory::Exception, ErrorCategory::Test | ErrorCategory::Exception) => true,
        // A script that the configure step ran, whose traceback follows in the dumped log.
        (ErrorCategory::Configure, ErrorCategory::Exception) => true,
        (root, other) => root == other,
    };
    let others = others.filter(|error| error.location != root.location && is_compatible(error));
    let others =
        others.filter(|error| !error.context.is_empty() || error.location > root.location).take(MAX_OTHER_ERRORS);
    let mut errors = vec![ParsedError::new(root, true, &is_listing)];
    errors.extend(others.map(|error| ParsedError::new(error, false, &is_listing)));
    if let Some(name) = project::find_project_name(root, bad) {
        let frames = errors.iter_mut().flat_map(|error| &mut error.frames);
        frames.for_each(|frame| project::mark_installed_project(frame, &name));
        errors[0].project_name = Some(name);
    }
    errors
}

pub fn normalize_quotes(text: &str) -> String {
    text.replace(['‘', '’'], "'")
}

impl ParsedError {
    fn new(error: &Failure, is_root: bool, is_listing: &dyn Fn(&LogLine) -> bool) -> Self {
        let lines = classify_lines(error, is_listing);
        let mut by_distance: Vec<&ErrorLine> = lines.iter().filter(|line| line.role != LineRole::Command).collect();
        by_distance.sort_by_key(|line| (line.role, line.offset.unsigned_abs()));
        let language = match error.problem {
            ErrorCategory::Link | ErrorCategory::Loader | ErrorCategory::Configure => Some(Language::Native),
            _ if error.text.starts_with("E ") => Some(Language::Python),
            // A Python message may name a JavaScript file, but its traceback does not.
            _ if by_distance.iter().any(|line| (-5..0).contains(&line.offset) && line.text.starts_with("File \"")) => {
                Some(Language::Python)
            }
            _ => by_distance.iter().find_map(|line| Language::from_line(&line.text)),
        };
        let (frames, missing) = (frames::find_frames(&lines, language), missing::find_missing_items(&lines));
        // A failed assertion is a test failure, with or without a test runner.
        let is_assertion = error.problem == ErrorCategory::Exception && error.text.contains("AssertionError");
        let is_chain_marker = |line: &ErrorLine| line.offset < 0 && line.text.contains("he above exception");
        let original_exception = lines.iter().position(is_chain_marker).map(|marker| &lines[marker.saturating_sub(1)]);
        ParsedError {
            test_name: error.test.clone(),
            command: error.step.as_deref().map(|step| step.trim_start_matches("Run ").to_owned()),
            original_exception: original_exception.map(|line| line.quote.location.clone()),
            category: if is_assertion { ErrorCategory::Test } else { error.problem },
            lines,
            language,
            frames,
            missing,
            is_root,
            project_name: None,
        }
    }

    pub fn message_lines(&self) -> impl Iterator<Item = &ErrorLine> {
        self.lines.iter().filter(|line| line.role == LineRole::Message)
    }

    /// Returns all lines except command lines.
    pub fn output_lines(&self) -> impl Iterator<Item = &ErrorLine> {
        self.lines.iter().filter(|line| line.role != LineRole::Command)
    }

    /// Whether the message contains one of `phrases`.
    pub fn contains_any(&self, phrases: &[&str]) -> bool {
        self.message_lines().any(|line| phrases.iter().any(|phrase| line.text.contains(phrase)))
    }

    /// Whether the message is about a null value, or a missing key or index.
    pub fn reports_invalid_value(&self) -> bool {
        self.contains_any(INVALID_VALUE_MARKERS)
    }

    /// Whether the error reports a missing item of one of `kinds`.
    pub fn reports_missing(&self, kinds: &[MissingKind]) -> bool {
        self.missing.iter().any(|missing| kinds.contains(&missing.kind))
    }

    /// Returns the innermost frame. For an error in a standard C or C++ header, returns the package that includes it.
    pub fn get_origin(&self) -> Option<&Frame> {
        let is_native = self.language == Some(Language::Native);
        let outer = self.frames.iter().find(|frame| frame.owner != Owner::Toolchain);
        outer.filter(|frame| is_native && matches!(frame.owner, Owner::Package(_))).or(self.frames.first())
    }

    /// Whether the statement that failed is a `raise`, so that the code chose to fail.
    pub fn is_raise_statement(&self) -> bool {
        let mut statement = self.lines.iter().filter(|line| line.role == LineRole::Adjacent && line.offset < 0);
        statement.any(|line| line.text.starts_with("raise "))
    }

    /// Whether the trace is complete and has only files of dependencies and of the toolchain.
    pub fn is_outside_project(&self) -> bool {
        // pytest prints the source of each frame, so the outer frames may precede the error's context.
        let is_truncated = self.get_first_line().is_some_and(|line| line.text.starts_with("E "))
            && self.lines.first().is_some_and(|line| !line.text.starts_with("___"));
        let has_frame = |is_match: fn(&Owner) -> bool| self.frames.iter().any(|frame| is_match(&frame.owner));
        !is_truncated
            && has_frame(|owner| matches!(owner, Owner::Package(_)))
            && !has_frame(|owner| matches!(owner, Owner::Project(_)))
    }

    /// Whether a dependency fails while it is imported or compiled, before the project has passed it any value.
    pub fn is_raised_on_load(&self) -> bool {
        let inner_frames = self.frames.iter().take_while(|frame| !matches!(frame.owner, Owner::Project(_)));
        let mut package_frames = inner_frames.filter(|frame| matches!(frame.owner, Owner::Package(_)));
        package_frames.any(|frame| {
            let line = &self.lines[frame.line_index];
            line.text.ends_with(" in <module>")
                || line.text.starts_with("at Object.<anonymous> (")
                || self.category == ErrorCategory::Compile && self.language != Some(Language::Native)
        })
    }

    /// Whether the pattern of a known breakage applies to `line`, one of `self.lines`.
    pub fn is_searchable(&self, line: &ErrorLine) -> bool {
        match line.role {
            LineRole::Message => true,
            LineRole::Command => false,
            _ => self.is_root && !line.text.contains("warning: "),
        }
    }

    /// Returns the first line of the message.
    pub fn get_first_line(&self) -> Option<&ErrorLine> {
        self.lines.iter().find(|line| line.offset == 0)
    }
}

fn classify_lines(error: &Failure, is_listing: &dyn Fn(&LogLine) -> bool) -> Vec<ErrorLine> {
    let message_only: Vec<LogLine> =
        error.text.lines().map(|text| LogLine { location: error.location.clone(), text: text.to_owned() }).collect();
    let at = error.context.iter().position(|quote| quote.location == error.location);
    let (quotes, at) = at.map_or((&message_only, 0), |at| (&error.context, at));
    let is_section_header = |quote: &LogLine| {
        quote.text.starts_with("___") && quote.text.contains(char::is_alphabetic) || quote.text.starts_with("=====")
    };
    let starts_step =
        |quote: &LogLine| ["$ ", "+ ", "##[group]Run "].iter().any(|prompt| quote.text.starts_with(prompt));
    let start = quotes[..at].iter().rposition(|quote| is_section_header(quote) || starts_step(quote)).unwrap_or(0);
    // Python prints a traceback at once, so earlier output belongs to something else.
    let traceback = quotes[start..at].iter().position(|quote| quote.text.starts_with("Traceback (most recent"));
    let start = start + traceback.map_or(0, |offset| offset.saturating_sub(MAX_ADJACENT_DISTANCE));
    let end = quotes[at..].iter().skip(1).position(is_section_header).map_or(quotes.len(), |after| at + 1 + after);
    let message: Vec<&str> = error.text.lines().collect();
    let line = |(index, quote): (usize, &LogLine)| {
        let offset = index as isize - at as isize;
        let is_message = offset == 0 || offset >= -2 && message.contains(&quote.text.as_str());
        let role = match offset.unsigned_abs() {
            _ if offset != 0 && is_command(&quote.text) => LineRole::Command,
            _ if offset != 0 && (is_listing(quote) || quote.text.starts_with(['├', '└', '│'])) => return None,
            _ if is_message => LineRole::Message,
            _ if is_progress_line(&quote.text) => return None,
            ..=MAX_ADJACENT_DISTANCE => LineRole::Adjacent,
            _ => LineRole::Context,
        };
        // In a log without newlines, the quoted line contains more than the message.
        let text = if offset == 0 && message.len() == 1 { &error.text } else { &quote.text };
        Some(ErrorLine::new(text, quote, role, offset))
    };
    let mut lines: Vec<ErrorLine> = quotes.iter().enumerate().take(end).skip(start).filter_map(line).collect();
    // In a log without newlines, the error's file name is in the words before the message.
    let preceding_text = quotes.get(at).and_then(|quote| Some((quote, quote.text.split_once(*message.first()?)?.0)));
    if let Some((quote, text)) = preceding_text.filter(|(_, text)| !text.is_empty()) {
        let last_words =
            text.rmatch_indices(' ').nth(PRECEDING_WORD_COUNT).map_or(text, |(space, _)| &text[space + 1..]);
        lines.push(ErrorLine::new(last_words, quote, LineRole::Adjacent, -1));
    }
    lines
}

fn is_progress_line(text: &str) -> bool {
    PROGRESS_PREFIXES.iter().any(|start| text.starts_with(start))
        || text.contains(" PASSED")
        || text.ends_with(" ok")
        || text.contains("https://doc")
        // BuildKit repeats the whole command.
        || text.contains("did not complete successfully")
}

fn is_command(text: &str) -> bool {
    let options = [" -I", " -D", " -O", " -W", " -f", " -o ", " -c ", " -l", " -L"]
        .iter()
        .filter(|option| text.contains(*option))
        .count();
    let program = text.split(' ').next().unwrap_or_default();
    options >= 3 || options >= 1 && ["cc", "++", "clang"].iter().any(|suffix| program.ends_with(suffix))
}

/// Whether `text` is a version banner or a row of a package list, such as `zlib 1.3.1` or `+ six==1.16.0`.
fn is_name_and_version(text: &str) -> bool {
    let words: Vec<&str> = text.split([' ', '=']).filter(|word| word.contains(char::is_alphanumeric)).take(5).collect();
    let is_version = |word: &str| {
        word.trim_start_matches('v').starts_with(|character: char| character.is_ascii_digit()) && word.contains('.')
    };
    matches!(words[..], [name, version] | [name, version, _] | [name, version, _, _] if is_version(version) && !name.ends_with(':') && name != "assert")
}
