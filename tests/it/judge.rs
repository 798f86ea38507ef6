//! `envdiff judge`
#![cfg(unix)]

use crate::support::{BINARY, Run, TestDirectory, is_program_installed, run};
use std::process::Command;

fn create_logs(good: &str, bad: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("good.log", good);
    directory.write("bad.log", bad);
    directory
}

fn run_judge(directory: &TestDirectory, options: &[&str], script: &str) -> Run {
    directory.run_envdiff([&["judge", "good.log", "bad.log"], options, &["--", "sh", "-c", script]].concat())
}

#[test]
fn long_pytest_name_identifies_the_test() {
    let title = "= FAILURES =\n_ TestParser.test_with_a_name_that_fills_the_whole_line _\n\n>   parse()\n";
    let format_log = |error| format!("{title}E   {error}\n==== 1 failed in 0.01s ====\n");
    let directory = create_logs("==== 1 passed in 0.01s ====\n", &format_log("TypeError: not iterable"));
    directory.write("build.log", format_log("KeyError: 'name'"));
    run_judge(&directory, &[], "cat build.log; exit 1").assert_status(1);
}

#[test]
fn directory_in_a_test_parameter_is_ignored() {
    let format_log = |root, name| {
        let title = format!("___ test_render[{root}/{name}.rst-{root}/out.html] ___");
        format!("= FAILURES =\n{title}\n\n>   check()\nE   assert 'a' == 'b'\n==== 1 failed in 0.01s ====\n")
    };
    let directory = create_logs("==== 1 passed in 0.01s ====\n", &format_log("/home/ci/app", "table"));
    for (name, status) in [("table", 1), ("link", 125)] {
        directory.write("build.log", format_log("/srv/my-copy", name));
        run_judge(&directory, &[], "cat build.log; exit 1").assert_status(status);
    }
}

#[test]
fn git_bisect_finds_the_commit_among_unrelated_broken_ones() {
    if !is_program_installed("git") {
        return;
    }
    let directory = TestDirectory::new();
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script, BINARY]).current_dir(directory.root()).env("GIT_CONFIG_GLOBAL", "/dev/null");
        run(&mut shell).assert_status(0).stdout
    };
    shell("git init -q; git config user.name test; git config user.email test@example.org");
    for commit in 0..16 {
        let body = match commit {
            3..=8 | 13 => "#include <gone.h>",
            11.. => "return limit;",
            _ => "return 0;",
        };
        directory.write("main.c", format!("{}int main(void) {{\n{body}\n}}\n", "\n".repeat(commit)));
        shell(&format!("git add main.c; git commit -qm 'commit {commit}'"));
        if [0, 15].contains(&commit) {
            shell(&format!("(cc --version; cc -c $PWD/main.c) >{commit}.log 2>&1 || true"));
        }
    }
    let find_bad_commit = |test: &str| {
        shell(&format!(
            "(git bisect start HEAD HEAD~15; git bisect run {test}) >&2; git log -1 --format=%s bisect/bad; git bisect reset >&2"
        ))
    };
    assert_eq!(find_bad_commit("cc -c main.c"), "commit 3\n");
    assert_eq!(find_bad_commit(r#""$0" judge 0.log 15.log -- cc -c main.c"#), "commit 11\n");
}

#[test]
fn exit_status_distinguishes_pass_same_error_and_other_failures() {
    let directory =
        create_logs("gcc -O2 -c x.c\n", "gcc -O2 -c x.c\n/a/x.c:3:1: error: no 'f' here\nmake: *** [all] Error 1\n");
    let (same, other) = ("echo \"b/x.c:70:9: error: no 'f' here\"", "echo \"x.c:3:1: error: no 'g' here\"");
    run_judge(&directory, &[], same).assert_status(0);
    assert!(run_judge(&directory, &[], &format!("{same}; exit 2")).assert_status(1).stderr.contains("b/x.c:70:9"));
    run_judge(&directory, &[], &format!("{other}; {same}; exit 2")).assert_status(1);
    let skipped = run_judge(&directory, &["--format", "json"], &format!("echo cc; {other}; exit 1"))
        .assert_status(125)
        .parse_json();
    assert_eq!([&skipped["ruling"], &skipped["failure"]["text"]], ["skip", "x.c:3:1: error: no 'g' here"]);
    run_judge(&directory, &[], "exit 1").assert_status(125);
    run_judge(&directory, &["--any-error"], "exit 1").assert_status(1);
    run_judge(&directory, &["--any-error"], "exit 125").assert_status(125);
    run_judge(&directory, &["--timeout", "0.1s"], "sleep 60").assert_status(125);
    directory.run_envdiff(["judge", "good.log", "bad.log", "--", "./not-yet-written"]).assert_status(125);
}

#[test]
fn unrecognized_error_is_matched_by_its_text() {
    let directory =
        create_logs("gcc -O2 -c x.c\n", "gcc -O2 -c x.c\nthe widget came out square\nmake: *** [check] Error 1\n");
    run_judge(&directory, &[], "echo the widget came out square; exit 1").assert_status(1);
    run_judge(&directory, &[], "echo no widget at all; echo 'make: *** [check] Error 1'; exit 2").assert_status(125);
}

#[test]
fn only_drift_from_both_logs_is_reported() {
    let log = |cflags: &str, six: &str| format!("export CFLAGS='{cflags}'\nSuccessfully installed six-{six}\n");
    let directory = create_logs(&log("-O1", "1.0"), &(log("-O2", "1.1") + "x.c:3:1: error: no\n"));
    let warning = |cflags: &str, six: &str| {
        let mut command = crate::support::create_command();
        command.args(["judge", "good.log", "bad.log", "--", "echo", &format!("Successfully installed six-{six}")]);
        let stderr = run(command.env("CFLAGS", cflags).current_dir(directory.root())).assert_status(0).stderr;
        stderr.split_once("drifted from both logs").map(|(_, drift)| drift.to_owned())
    };
    assert_eq!(warning("-O2", "1.0"), None);
    let drift = warning("-O3", "1.2").unwrap();
    assert!(drift.contains("six 1.0 -> 1.2") && drift.contains("CFLAGS -O1 -> -O3"), "{drift}");
}

#[test]
fn input_error_aborts_git_bisect() {
    let directory = create_logs("gcc -O2 -c x.c\n", "gcc -O2 -c x.c\n");
    assert!(run_judge(&directory, &[], "true").assert_status(128).stderr.contains("shows no error"));
    assert!(
        directory
            .run_envdiff(["judge", "good.log", "gone.log", "--", "true"])
            .assert_status(128)
            .stderr
            .contains("gone.log")
    );
}

const BANNER: &str = "gcc (GCC) 12.2.0\n";

fn format_pytest_failure(test: &str, message: &str) -> String {
    format!("E       {message}\n\ntests/test_a.py:4: AssertionError\nFAILED tests/test_a.py::{test} - {message}\n")
}

/// Returns the exit status for a build that prints `output` and fails.
fn judge_output(good_log: &str, bad_log: &str, output: &str) -> Option<i32> {
    let directory = create_logs(good_log, bad_log);
    directory.write("output", output);
    run_judge(&directory, &[], "cat output; exit 1").status
}

#[test]
fn another_missing_header_is_another_error() {
    let [bad, output] = ["gpiod/chip.h", "openssl/ssl.h"]
        .map(|header| format!("a.c:1:10: fatal error: {header}: No such file or directory\n"));
    assert_eq!(judge_output(BANNER, &bad, &output), Some(125));
}

#[test]
fn same_assertion_in_another_test_is_another_error() {
    let [bad, output] = ["test_a", "test_b"].map(|test| format_pytest_failure(test, "assert x == y"));
    assert_eq!(judge_output(BANNER, &bad, &output), Some(125));
}

#[test]
fn reworded_error_in_the_same_test_is_the_same_failure() {
    let [bad, output] =
        ["assert 3 == 4", "ValueError: wrong sum"].map(|message| format_pytest_failure("test_a", message));
    assert_eq!(judge_output(BANNER, &bad, &output), Some(1));
}

#[test]
fn commit_is_good_if_only_another_test_fails() {
    let [bad, other] = ["test_a", "test_b"].map(|test| format_pytest_failure(test, "assert 3 == 4"));
    assert_eq!(judge_output(BANNER, &bad, &format!("{other}1 failed, 1 passed in 0.01s\n")), Some(0));
}

#[test]
fn good_log_without_build_output_is_accepted() {
    let error = "a.c:1:1: error: no\n";
    assert_eq!([judge_output("ok\n", error, error), judge_output("", error, error)], [Some(1); 2]);
}

#[test]
fn repeat_stops_at_the_first_matching_failure() {
    let directory = create_logs(BANNER, "a.c:1:1: error: no\n");
    let script = "printf x >>count; [ $(cat count) = xxx ] || exit 0; cat bad.log; exit 1";
    let judgement = run_judge(&directory, &["--repeat", "5", "--format", "json"], script).assert_status(1).parse_json();
    assert_eq!(judgement["flaky"], true);
    assert_eq!(std::fs::read_to_string(directory.path("count")).unwrap(), "xxx");
}

/// Sends `signal` to envdiff from inside the build, and checks that a background process of the build is terminated.
/// That process holds a pipe open, so the read returns only when it has exited.
fn check_signal_terminates_build(arguments: &str, signal: &str) {
    let directory = create_logs(BANNER, "a.c:1:1: error: no\n");
    let pipe = directory.path("pipe");
    run(Command::new("mkfifo").arg(&pipe)).assert_status(0);
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    let script = format!("(echo started; kill -{signal} $PPID; sleep 30; echo survived) >pipe 2>&1 & wait");
    let status = directory.run_envdiff(arguments.split(' ').chain(["--", "sh", "-c", &script])).status;
    assert!(status > Some(128), "{status:?}");
    assert!(!reader.join().unwrap().contains("survived"));
}

#[test]
fn sighup_terminates_the_build() {
    check_signal_terminates_build("judge good.log bad.log", "HUP");
}

#[test]
fn sigint_terminates_the_build() {
    check_signal_terminates_build("judge good.log bad.log", "INT");
}

#[test]
fn sigterm_terminates_the_build_of_capture() {
    check_signal_terminates_build("capture", "TERM");
}
