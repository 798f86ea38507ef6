//! A log gives the same result after a CI system has prefixed it, or a person has pasted it.

use crate::support::{TestDirectory, list_fixtures, run_envdiff, run_json};
use std::collections::BTreeSet;

const GOOD_LOG: &str = "Using CPython 3.11.8 interpreter at: /usr/bin/python
Successfully installed numpy-1.26.4 six-1.16.0
+ ./test.sh
";
const BAD_LOG: &str = r#"Using CPython 3.11.8 interpreter at: /usr/bin/python
Successfully installed numpy-2.0.0 six-1.16.0
+ ./test.sh
Traceback (most recent call last):
  File "/src/t.py", line 1, in <module>
AttributeError: module 'numpy' has no attribute 'float_'
make: *** [Makefile:2: check] Error 1
"#;

fn extract_facts(path: &str) -> BTreeSet<String> {
    let manifest = run_json(["extract", path]);
    let entries = ["env", "tools", "packages"].into_iter().flat_map(|section| manifest[section].as_array().unwrap());
    let facts = entries.map(|entry| format!("{} {} {}", entry["name"], entry["value"], entry["version"]));
    facts.map(|fact| collapse_whitespace(&fact)).collect()
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn wrap_lines(log: &str, width: usize) -> String {
    let wrap_line = |line: &str| {
        let characters: Vec<char> = line.chars().collect();
        characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n") + "\n"
    };
    log.lines().map(wrap_line).collect()
}

/// Applies `transform` to the bad log of each fixture pair, and lists every log in which more than `max_percent` of
/// the facts differ.
#[track_caller]
fn assert_facts_survive(transform: impl Fn(&str) -> String, max_percent: usize) {
    let directory = TestDirectory::new();
    let failures = list_fixtures("pairs").into_iter().filter_map(|pair| {
        let path = format!("{pair}/bad.log");
        let transformed = transform(&String::from_utf8_lossy(&std::fs::read(&path).unwrap()));
        let (expected, actual) = (extract_facts(&path), extract_facts(&directory.write("bad.log", transformed)));
        let differences: Vec<_> = expected.symmetric_difference(&actual).collect();
        (differences.len() * 100 > expected.len() * max_percent).then(|| format!("{path}: {differences:?}"))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn title_color_and_nested_prefixes_keep_all_facts() {
    let add_prefix =
        |line: &str| format!("test\tRun make\t2025-03-04T05:06:07.1234567Z #7 12.34 \x1b[1m{line}\x1b[0m\r\n");
    assert_facts_survive(
        |log| format!("It broke, see below\n\n{}", log.lines().map(add_prefix).collect::<String>()),
        0,
    );
}

#[test]
fn unknown_prefix_keeps_all_facts() {
    let add_prefix = |(index, line): (usize, &str)| format!("<worker-3> t={}ms :: {line}\n", index * 37);
    assert_facts_survive(|log| log.lines().enumerate().map(add_prefix).collect(), 0);
}

#[test]
fn log_without_newlines_keeps_90_percent_of_facts() {
    assert_facts_survive(collapse_whitespace, 10);
}

#[test]
fn hard_wrapping_keeps_90_percent_of_facts() {
    assert_facts_survive(|log| wrap_lines(log, 80), 10);
}

#[test]
fn hard_wrapping_is_noted_and_is_not_a_change() {
    let log = "export PATH=/srv/site/toolcache/Python/3.11.8/bin:/srv/site/toolcache/uv/0.4.30/bin:/usr/bin:/bin\n\
               gcc -O2 -g -Wall -Wextra -I/srv/site/opt/geom/include -o tiler main.o tiles.o -L/srv/site/opt/geom/lib\n";
    let directory = TestDirectory::new();
    let paths = [directory.write("good.log", log), directory.write("bad.log", wrap_lines(log, 80))];
    assert!(run_json(&paths)["notes"].to_string().contains("hard-wrapped at 80 columns"));
    run_envdiff(&paths).assert_status(0);
}

#[test]
fn gitlab_continuation_lines_are_joined() {
    let log = "2026-11-02T10:00:00.123456Z 01O Successfully installed numpy-2.\n\
               2026-11-02T10:00:00.123456Z 01O+3.4 six-1.17.0\n\
               2026-11-02T10:00:00.123456Z 00O Job succeeded\n";
    let facts = extract_facts(&TestDirectory::new().write("job.log", log));
    assert_eq!(Vec::from_iter(facts), [r#""numpy" null "2.3.4""#, r#""six" null "1.17.0""#]);
}

#[test]
fn common_start_that_is_content_is_not_stripped() {
    let directory = TestDirectory::new();
    let log = "Installed 5 packages in 1ms\n + a==1.0\n + b==1.0\n + c==1.0\n + d==1.0\n + e==1.0\n";
    assert_eq!(run_json(["extract", &directory.write("uv.log", log)])["formats"], serde_json::json!(["uv"]));
}

macro_rules! prefix_tests {
    ($($name:ident: $prefix:literal,)+) => {$(
        #[test]
        fn $name() {
            let directory = TestDirectory::new();
            let bad_log: String = BAD_LOG.lines().map(|line| format!("{}{line}\n", $prefix)).collect();
            let report = run_json([directory.write("good.log", GOOD_LOG), directory.write("bad.log", bad_log)]);
            assert_eq!(report["suspects"][0]["name"], "numpy");
            assert_eq!(report["failure"]["line"], 6);
        }
    )+};
}

prefix_tests! {
    act_prefix_is_stripped: "[CI/build]   | ",
    buildkite_prefix_is_stripped: "\x1b_bk;t=1700000000000\x07",
    cloud_build_prefix_is_stripped: "Step #1: ",
    journal_prefix_is_stripped: "Mar 04 05:06:07 node4 build[812]: ",
    teamcity_prefix_is_stripped: "[05:06:07] :\t [Step 1/2] ",
    ts_prefix_is_stripped: "Jan 05 10:00:00 ",
    http_date_prefix_is_inferred: "Tue, 05 Jan 2027 10:00:00 GMT ",
    punctuation_prefix_is_inferred: ">> ",
}
