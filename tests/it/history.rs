//! `envdiff history`

use crate::support::{TestDirectory, list_fixtures, run_envdiff};
use serde_json::{Value, json};

const PASS: &str = "===== 2 passed in 0.31s =====";
const BREAK: &str = "E   TypeError: unsupported operand\n===== 1 failed in 0.31s =====";
const FLAKE: &str = "E   AssertionError: too slow\n===== 1 failed in 0.31s =====";
const OUTAGE: &str = "curl: (6) Could not resolve host: example.org\nmake: *** [all] Error 6";

/// Each build is `(installed packages, last lines)`. The logs are named `1`, `2` and so on.
fn run_history(builds: &[(&str, &str)]) -> Value {
    let directory = TestDirectory::new();
    let names: Vec<String> = (1..=builds.len()).map(|build| build.to_string()).collect();
    for (name, (packages, end)) in names.iter().zip(builds) {
        let log =
            if packages.is_empty() { String::new() } else { format!("Successfully installed {packages}\n{end}\n") };
        directory.write(name, log);
    }
    directory
        .run_envdiff(["history", "--format", "json"].into_iter().chain(names.iter().map(String::as_str)))
        .parse_json()
}

fn join_field(list: &Value, field: &str) -> String {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn get_outcomes(ends: &[&str]) -> String {
    join_field(&run_history(&ends.iter().map(|end| ("a-1.0", *end)).collect::<Vec<_>>())["runs"], "outcome")
}

#[test]
fn nightly_series_breaks_at_werkzeug_upgrade_despite_flaky_build() {
    let logs = list_fixtures("history");
    let arguments = || ["history"].into_iter().chain(logs.iter().map(String::as_str));
    let report = crate::support::run_json(arguments());
    assert_eq!((&report["last_good"], &report["first_bad"]), (&json!(logs[7]), &json!(logs[8])));
    assert_eq!(report["runs"][4]["outcome"], "flaky");
    assert_eq!(report["suspects"][0]["name"], "werkzeug");
    let text = run_envdiff(arguments()).assert_status(1).stdout;
    assert!(text.contains("05.log  flaky    ") && text.contains("ConnectionRefusedError"), "{text}");
    assert!(text.contains(&format!("> {}  bad", logs[8])), "{text}");
}

#[test]
fn flaky_failures_are_never_the_break() {
    assert_eq!(get_outcomes(&[PASS, FLAKE, BREAK, BREAK]), "good flaky bad bad");
    assert_eq!(get_outcomes(&[PASS, BREAK, FLAKE, BREAK]), "good bad flaky bad");
    assert_eq!(get_outcomes(&[PASS, BREAK, BREAK, FLAKE]), "good bad bad flaky");
    assert_eq!(get_outcomes(&[PASS, BREAK, OUTAGE, OUTAGE]), "good bad flaky flaky");
    assert_eq!(get_outcomes(&[PASS, FLAKE, PASS, BREAK, FLAKE]), "good flaky good bad flaky");
    assert_eq!(get_outcomes(&[PASS, FLAKE, FLAKE, PASS, BREAK]), "good flaky flaky good bad");
    assert_eq!(get_outcomes(&[PASS, BREAK, PASS, PASS, BREAK, BREAK]), "good flaky good good bad bad");
    assert_eq!(get_outcomes(&[PASS, BREAK, BREAK, PASS, BREAK, BREAK]), "good bad bad good bad bad");
}

#[test]
fn other_runs_clear_changes() {
    let report = run_history(&[
        ("a-2.0 b-1.0 c-1.0", PASS),
        ("a-1.0 b-1.0 c-1.0", PASS),
        ("a-2.0 b-2.0 c-1.1", BREAK),
        ("a-2.0 b-1.0 c-1.2", BREAK),
        ("a-2.0 b-2.0 c-1.0", FLAKE),
    ]);
    assert_eq!(join_field(&report["changes"], "name"), "c");
    assert_eq!([join_field(&report["cleared"], "name"), join_field(&report["cleared"], "by")], ["a b", "1 4"]);
}

#[test]
fn later_pass_clears_changes_only_if_it_reverted_another() {
    let broken = [("a-1.0 b-1.0 c-1.0", PASS), ("a-2.0 b-2.0 c-1.0", BREAK), ("a-2.0 b-2.0 c-1.0", BREAK)];
    let get_changes_after = |build| join_field(&run_history(&[&broken[..], &[build]].concat())["changes"], "name");
    assert_eq!(get_changes_after(("a-2.0 b-1.0 c-1.0", PASS)), "b");
    assert_eq!(get_changes_after(("a-2.0 b-2.0 c-2.0", PASS)), "a b");
}

#[test]
fn series_without_break_or_passing_build_is_reported() {
    let without_break = run_history(&[("a-1.0", PASS), ("a-1.0", FLAKE), ("a-1.1", PASS)]);
    assert_eq!((&without_break["first_bad"], &without_break["verdict"]), (&Value::Null, &json!("drift")));
    let without_pass = run_history(&[("a-1.0", BREAK), ("a-1.1", BREAK)]);
    assert_eq!(
        [&without_pass["last_good"], &without_pass["first_bad"], &without_pass["suspects"]],
        [&Value::Null, &json!("1"), &json!([])]
    );
    let log = &list_fixtures("history")[0];
    run_envdiff(["history", log, log]).assert_status(0);
}

#[test]
fn empty_log_is_unknown_and_missing_log_exits_with_error() {
    let report = run_history(&[("a-1.0", PASS), ("", ""), ("a-2.0", BREAK)]);
    assert_eq!(join_field(&report["runs"], "outcome"), "good unknown bad");
    assert_eq!(report["last_good"], "1");
    run_envdiff(["history", &list_fixtures("history")[0], "missing.log"]).assert_error(&["missing.log"]);
    let directory = TestDirectory::new();
    run_envdiff(["history", &list_fixtures("history")[0], &directory.write("empty.log", "")])
        .assert_error(&["empty.log"]);
}

#[test]
fn build_without_final_status_never_counts_as_passing() {
    let directory = TestDirectory::new();
    let truncated = "Setting up make (4.3-1) ...\ngcc -O2 -c a.c\n";
    let logs = [directory.write("1", truncated), directory.write("2", format!("{truncated}{BREAK}\n"))];
    let report = crate::support::run_json(["history", &logs[0], &logs[1]]);
    assert_eq!(join_field(&report["runs"], "outcome"), "unknown bad");
    assert_eq!(report["last_good"], Value::Null);
}

#[test]
fn log_that_ends_after_an_earlier_step_is_not_a_pass() {
    assert_eq!(get_outcomes(&[PASS, "", BREAK]), "good unknown bad");
}

#[test]
fn silent_builds_pass_only_if_they_end_on_the_same_line() {
    let directory = TestDirectory::new();
    let logs = [("1.0.0", "checked 3 pages"), ("1.0.0", "checked 4 pages"), ("1.0.0", "opening the site")]
        .into_iter()
        .chain([("2.0.0", "TypeError: gadget.load is not a function\nnpm error Lifecycle script `test` failed")]);
    let logs = logs.enumerate().map(|(index, (version, ending))| {
        directory.write(&format!("{index}.log"), format!("+ gadget@{version}\n> node crawl.js\n{ending}\n"))
    });
    let history = crate::support::run_json(["history".to_owned()].into_iter().chain(logs));
    let outcomes: Vec<_> = history["runs"].as_array().unwrap().iter().map(|run| &run["outcome"]).collect();
    assert_eq!(outcomes, ["good", "good", "unknown", "bad"]);
}
