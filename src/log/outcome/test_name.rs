//! Finds the name of the test that an error belongs to.

use super::output::OutputLine;
use super::signals::Signal;
use crate::text::pattern::{Pattern, pattern};
use bstr::ByteSlice;

/// The maximum number of lines between the title of a failed test and its error.
const MAX_TITLE_DISTANCE: usize = 60;
/// The same for pytest, which prints the source of every frame in between.
const MAX_PYTEST_TITLE_DISTANCE: usize = 1000;

/// Returns the name of the test if `line` is the title of a test runner's failure report.
pub fn parse_test_title(line: &OutputLine) -> Option<String> {
    let patterns: &[&Pattern] = if line.has_any_signal(&[Signal::FailWord, Signal::ErrorWord]) && line.text[0] != b'_' {
        &[
            pattern!(r"^(?:FAIL|ERROR): (\S+ \([\w.]+\)|[\w./-]+$)"),
            pattern!(r"^--- FAIL: (\S+)"),
            pattern!(r"^FAILED (\S+::\S+)"),
            pattern!(r"^not ok \d+ (?:- )?(.+)"),
            pattern!(r"^# +Failed test '(.+)'"),
            pattern!(r"^thread '([^']+)' .*panicked"),
            pattern!(r"^\[  FAILED  \] (\w+[./][\w./]+)"),
            pattern!(r"^(?:\[ERROR\] )?(\S+) +(?:-- )?Time elapsed.*<<<"),
            pattern!(r"^(?:(\S+ > .+) FAILED|- (.+) \*\*\* FAILED.*|(\S+) \[FAIL\]|test (\S+) \.\.\. FAILED)$"),
            pattern!(r"^(?:FAIL|ERROR) in \((\S+)\)"),
            pattern!(r"Test +#\d+: (\S+) "),
        ]
    } else {
        match line.text {
            // pytest pads a long name with one underscore on each side.
            [b'_', ..] => &[pattern!(r"^_+ (?:ERROR (?:at \w+ of|collecting) )?(\S\S.*?) _+$")],
            [b'-', ..] => &[pattern!(r"^---- (\S+) stdout ----")],
            _ if line.has_signal(Signal::NumberedItem) => &[pattern!(r"^\d+\) (.+?):?$")],
            _ if line.has_signal(Signal::CrossMark) => &[pattern!(r"^● (.+)")],
            _ => &[],
        }
    };
    let text = line.text.to_str_lossy();
    let name = patterns.iter().find_map(|pattern| pattern.captures(&text))?.any();
    // Rust names the thread after the test, and a build script panics on the main thread.
    (name != "main").then(|| name.to_owned())
}

/// Returns the test that is named in `message`, or else in the closest title among the `preceding` lines.
pub fn find_test_name(preceding: &[OutputLine], message: &[&OutputLine]) -> Option<String> {
    let is_pytest = message.first()?.text.starts_with(b"E ");
    let max_distance = if is_pytest { MAX_PYTEST_TITLE_DISTANCE } else { MAX_TITLE_DISTANCE };
    let is_same_report = |line: &&OutputLine| {
        is_pytest || !line.is_wrapper() && !line.has_any_signal(&[Signal::FailureCount, Signal::SuccessSummary])
    };
    let report = preceding.iter().rev().take(max_distance).take_while(is_same_report);
    message.iter().copied().chain(report).find_map(parse_test_title)
}
