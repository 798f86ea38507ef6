//! Finds the result of one test in the output of a test runner.

use crate::model::Failure;
use crate::text::pattern::pattern;

#[derive(Debug, PartialEq, Eq)]
pub enum TestStatus {
    Passed,
    Failed,
    /// The test may not have run.
    Unknown,
}

/// Searches `lines` for the result of `test`, which is named as in `Failure::test`.
pub fn find_test_status(test: &str, lines: impl Iterator<Item = String>) -> TestStatus {
    let file = test.split_once(".py::").map(|(stem, _)| format!("{stem}.py"));
    // pytest titles a report `Class.test`, and lists the same test as `file.py::Class::test`.
    let node_suffix = test.replacen('.', "::", 1);
    let (mut has_passed, mut is_mentioned) = (false, false);
    // pytest names only the tests that fail. The others passed if it listed every failure and ran to completion.
    let (mut listed_failure_count, mut reported_failure_count, mut was_aborted) = (0, None, false);
    let (mut has_file_progress, mut has_own_file_progress) = (false, false);
    for line in lines.map(strip_parameter_directories) {
        if let Some((before, after)) = split_at_name(&line, test).or_else(|| split_at_name(&line, &node_suffix)) {
            let has_word = |words: &[&str]| {
                before
                    .split_whitespace()
                    .chain(after.split_whitespace().take(3))
                    .any(|word| words.contains(&word.trim_end_matches(':')))
            };
            if has_word(&["FAILED", "FAIL", "ERROR", "Failed", "***Failed", "not", "✕", "×", "✗", "✖", "●"]) {
                return TestStatus::Failed;
            }
            has_passed |= has_word(&["PASSED", "PASS", "Passed", "ok", "OK", "✓", "✔", "√"]);
            is_mentioned = true;
        }
        listed_failure_count += usize::from(line.starts_with("FAILED "));
        was_aborted |= line.starts_with("!!!") || line.starts_with("ERROR ");
        if let Some(progress) = pattern!(r"^(\S+\.py) [.FEsxX]+(?: +\[ *\d+%\])?$").captures(&line) {
            has_file_progress = true;
            has_own_file_progress |= file.as_ref().is_none_or(|file| progress[1] == *file);
        } else if let Some(summary) = pattern!(r"^=* ?(\d+) failed, \d+ passed.* in [\d.]+s").captures(&line) {
            reported_failure_count = summary[1].parse::<usize>().ok();
        }
    }
    let is_implied = reported_failure_count == Some(listed_failure_count)
        && has_file_progress == has_own_file_progress
        && !was_aborted
        && !is_mentioned;
    if has_passed || is_implied { TestStatus::Passed } else { TestStatus::Unknown }
}

/// Returns the name of the test that failed with `error`. pytest's summary line also names the test's file.
pub fn identify_test(error: &Failure) -> Option<String> {
    let message = error.text.lines().next().unwrap_or_default();
    let node_id = error.context.iter().find_map(|line| {
        let (node_id, summary) = line.text.strip_prefix("FAILED ")?.split_once(" - ")?;
        let is_match = match &error.test {
            Some(test) => is_same_test(node_id, test),
            None => message.contains(summary.trim_end_matches("...")),
        };
        is_match.then(|| node_id.to_owned())
    });
    node_id.or_else(|| error.test.clone()).map(strip_parameter_directories)
}

/// Reduces `test[/build/a.txt]` to `test[a.txt]`, because each build may run in another directory.
fn strip_parameter_directories(text: String) -> String {
    if text.contains('[') { pattern!(r"([\[-])(?:/[\w.@+~-]*\w)+/").replace_all(&text, "$1") } else { text }
}

/// Whether two names are equal, or one is the other with its file or module omitted.
pub fn is_same_test(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| format!(".{}", name.replace("::", ".")));
    first.ends_with(&second) || second.ends_with(&first)
}

/// Returns the text before and after `name` in `line`, unless `name` is only a part of a longer test name.
fn split_at_name<'l>(line: &'l str, name: &str) -> Option<(&'l str, &'l str)> {
    let is_name_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '[' | '-');
    let mut splits = line.match_indices(name).map(|(index, _)| (&line[..index], &line[index + name.len()..]));
    splits.find(|(before, after)| !before.ends_with(is_name_character) && !after.starts_with(is_name_character))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTEST: &str = "tests/test_a.py::test_a";
    const OTHER_FAILURE: &str = "FAILED tests/test_b.py::test_b - assert 1 == 2\n1 failed, 3 passed in 0.12s";

    fn find_status(test: &str, output: &str) -> TestStatus {
        find_test_status(test, output.lines().map(String::from))
    }

    #[test]
    fn explicit_results_are_read() {
        assert_eq!(find_status("parse::empty", "test parse::empty ... ok\ntest other ... FAILED"), TestStatus::Passed);
        assert_eq!(find_status("TestSum", "--- FAIL: TestSum (0.00s)"), TestStatus::Failed);
        assert_eq!(find_status("TestA.test_a", "FAILED t.py::TestA::test_a - no"), TestStatus::Failed);
        assert_eq!(find_status("adds", "not ok 1 - adds"), TestStatus::Failed);
        assert_eq!(find_status("TestSum", "--- FAIL: TestSumAll (0.00s)"), TestStatus::Unknown);
    }

    #[test]
    fn complete_pytest_run_implies_that_unlisted_tests_passed() {
        assert_eq!(find_status(PYTEST, OTHER_FAILURE), TestStatus::Passed);
    }

    #[test]
    fn incomplete_pytest_run_implies_nothing() {
        assert_eq!(
            find_status(PYTEST, &format!("!!! stopping after 1 failures !!!\n{OTHER_FAILURE}")),
            TestStatus::Unknown
        );
        assert_eq!(find_status(PYTEST, &format!("tests/test_b.py ...F [100%]\n{OTHER_FAILURE}")), TestStatus::Unknown);
        assert_eq!(find_status(PYTEST, "1 failed, 3 passed in 0.12s"), TestStatus::Unknown);
    }
}
