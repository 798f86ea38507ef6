//! The build status, the root error, and the step and test that it belongs to.

use envdiff::{ErrorCategory, Failure, Manifest, Reader, Status, compare};

const MESSAGE: &str = "quota of 3 widgets exceeded";
const INSTALL: &str = "Collecting six\nSuccessfully installed six-1.16.0\n";

fn read_log(log: &str) -> Manifest {
    Reader::default().read_from("build.log", log.as_bytes()).unwrap()
}

fn read_failure(log: &str) -> Failure {
    read_log(log).failure.expect("the log should have a failure")
}

/// Declares one test per ending, which follows a passing installation.
macro_rules! status_tests {
    ($($name:ident: $ending:expr => $status:ident,)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(read_log(&format!("{INSTALL}{}\n", $ending)).status, Status::$status);
        }
    )*};
}

status_tests! {
    signal_is_a_failure: "./test.sh: line 3:  41 Aborted (core dumped) python t.py" => Failure,
    exit_status_is_a_failure: "Exited with code exit status 134" => Failure,
    test_summary_with_failures_is_a_failure: "14 examples, 2 failures" => Failure,
    lint_summary_is_a_failure: "a.rb:3:1: C: Style/Tab\n3 files inspected, 1 offense detected" => Failure,
    traceback_of_any_class_is_a_failure:
        "Traceback (most recent call last):\n  File \"a.py\", line 3\n    go()\napp.Misconfigured: no key" => Failure,
    command_without_a_result_is_unknown: "+ ./test.sh" => Unknown,
    unrecognized_output_is_unknown: "would rename a.py" => Unknown,
    formatter_check_is_a_failure: "[warn] m.js\n[warn] Code style issues found in the above file." => Failure,
    one_passing_test_is_unknown: "test parses_dates ... ok\ntest parses_times ..." => Unknown,
    notice_after_a_success_is_a_success: "WARNING: You are using pip version 21.0" => Success,
    test_summary_without_failures_is_a_success: "+ ./test.sh\n14 examples, 0 failures" => Success,
    logged_exception_before_a_passing_summary_is_a_success: "KeyError: 'a'\nAll 14 tests passed" => Success,
}

/// Declares one test per message, which must be classified as `ErrorCategory::$category`.
macro_rules! category_tests {
    ($($name:ident: $message:expr => $category:ident,)*) => {$(
        #[test]
        fn $name() {
            let failure = read_failure(&format!("{INSTALL}+ ./build.sh\n{}\n", $message));
            assert_eq!(failure.problem, ErrorCategory::$category, "{}", failure.text);
        }
    )*};
}

category_tests! {
    status_503_is_a_network_failure: "curl: (22) The requested URL returned error: 503" => Network,
    rate_limit_is_a_network_failure: "Error response from daemon: toomanyrequests: pull limit reached" => Network,
    lost_runner_is_a_network_failure: "##[error]The runner has received a shutdown signal." => Network,
    exceeded_quota_is_a_full_disk: "cp: error writing 'a': Disk quota exceeded\nmake: *** [all] Error 1" => DiskFull,
    exit_status_137_is_out_of_memory: "linking\n##[error]Process completed with exit code 137." => OutOfMemory,
}

/// Declares one test per log, whose root error must start with `MESSAGE`, in the given step.
macro_rules! step_tests {
    ($($name:ident: $log:expr => $step:expr,)*) => {$(
        #[test]
        fn $name() {
            let failure = read_failure($log);
            assert_eq!((failure.text.lines().next(), failure.step.as_deref()), (Some(MESSAGE), Some($step)));
            assert!(failure.context.iter().all(|line| !line.text.contains("unrelated")), "{:?}", failure.context);
        }
    )*};
}

step_tests! {
    github_step_is_named: "Current runner version: '2.329.0'\n##[group]Run make lint\n##[endgroup]\n\
        error: unrelated\n##[group]Run make check\nenv:\n  NOTE: unrelated\n##[endgroup]\nquota of 3 widgets exceeded\n\
        ##[error]Process completed with exit code 1.\nPost job cleanup.\nfatal: unrelated\n" => "Run make check",
    github_cli_column_names_the_step: "test\tLint\t2025-03-04T05:06:07.1Z error: unrelated\n\
        test\tCheck\t2025-03-04T05:06:08.1Z ##[group]Run make check\ntest\tCheck\t2025-03-04T05:06:08.2Z ##[endgroup]\n\
        test\tCheck\t2025-03-04T05:06:08.3Z quota of 3 widgets exceeded\n\
        test\tCheck\t2025-03-04T05:06:09.1Z ##[error]Process completed with exit code 1.\n" => "Check",
    gitlab_command_is_the_step: "Running with gitlab-runner 17.2.1\n$ make lint\nerror: unrelated\n$ make check\n\
        quota of 3 widgets exceeded\nRunning after_script\n$ ./upload.sh\nerror: unrelated upload\n\
        ERROR: Job failed: exit code 1\n" => "make check",
    travis_command_is_the_step: "Build language: c\ntravis_time:start:01\r$ make check\nquota of 3 widgets exceeded\n\
        travis_time:end:01:duration=5\rThe command \"make check\" exited with 2.\ntravis_time:start:02\r$ ./upload.sh\n\
        error: unrelated\nDone. Your build exited with 1.\n" => "make check",
    jenkins_skipped_stage_is_not_the_step: "Running on agent in /ws\n[Pipeline] { (Test)\n[Pipeline] sh\n\
        quota of 3 widgets exceeded\n[Pipeline] }\n[Pipeline] { (Deploy)\n\
        Stage \"Deploy\" skipped due to earlier failure(s)\n[Pipeline] End of Pipeline\n\
        ERROR: script returned exit code 2\nFinished: FAILURE\n" => "Test",
    azure_section_is_the_step: "##[section]Starting: Lint\nerror: unrelated\n##[section]Starting: Check\n\
        quota of 3 widgets exceeded\n##[error]Bash exited with code '1'.\n##[section]Finishing: Check\n" => "Check",
    buildkit_instruction_is_the_step: "#5 [2/3] RUN make lint\n#5 0.101 error: unrelated\n#5 DONE 0.2s\n\
        #6 [3/3] RUN make check\n#6 0.204 quota of 3 widgets exceeded\n\
        #6 ERROR: process \"/bin/sh -c make check\" did not complete successfully: exit code: 2\n" => "RUN make check",
    traced_command_is_the_step: "+ make lint\nunrelated\n+ make check\nquota of 3 widgets exceeded\n\
        make: *** [check] Error 1\n" => "make check",
}

/// Declares one test per report, with the expected name of the test and the expected text of the failure.
macro_rules! test_report_tests {
    ($($name:ident: $report:expr => $test:expr, $text:expr,)*) => {$(
        #[test]
        fn $name() {
            let failure = read_failure(&format!("{INSTALL}{}\n", $report));
            assert_eq!((failure.test.as_deref(), &*failure.text), (Some($test), $text));
        }
    )*};
}

test_report_tests! {
    pytest_report_names_the_test: "____ test_sum ____\n\n    def test_sum():\n>       assert add(1, 1) == 3\n\
        E       assert 2 == 3\n\n==== 1 failed in 0.01s ====" => "test_sum", "E       assert 2 == 3",
    go_report_includes_the_reason: "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 2, want 3\nFAIL\tapp\t0.01s"
        => "TestSum", "--- FAIL: TestSum (0.00s)\nsum_test.go:9: got 2, want 3",
    rspec_report_includes_both_operands: "Failures:\n\n  1) Sum adds\n     Failure/Error: expect(sum).to eq(3)\n\n\
        \x20      expected: 3\n            got: 2\n\n1 example, 1 failure"
        => "Sum adds", "Failure/Error: expect(sum).to eq(3)\nexpected: 3\ngot: 2",
}

#[test]
fn exit_status_is_quoted_if_the_failing_command_prints_nothing() {
    assert_eq!(read_failure(&format!("{INSTALL}make: *** [check] Error 1\n")).text, "make: *** [check] Error 1");
}

#[test]
fn context_omits_an_environment_dump() {
    let failure = read_failure("start\nHOME=/root\nLANG=C\nPATH=/bin\nUSER=root\nmain.c:1:1: error: expected ';'\n");
    assert_eq!(failure.context.iter().map(|line| line.location.line).collect::<Vec<_>>(), [1, 6]);
}

#[test]
fn error_that_the_good_log_has_too_is_not_the_root_error() {
    let good = read_log(&format!("{INSTALL}ERROR: no cache directory\n14 examples, 0 failures\n"));
    let bad = read_log(&format!("{INSTALL}ERROR: no cache directory\nERROR: no widget database\n"));
    assert_eq!(compare(&good, &bad).failure.unwrap().text, "ERROR: no widget database");
}

#[test]
fn success_is_unknown_if_the_good_log_continues() {
    let good = read_log(&format!("{INSTALL}+ ./test.sh\n14 examples, 0 failures\n"));
    assert_eq!(compare(&good, &read_log(INSTALL)).builds.bad.status, Status::Unknown);
}

#[test]
fn error_keeps_its_context_when_megabytes_of_output_follow() {
    let filler = "copying a file from the source tree to the staging directory\n".repeat(60_000);
    let failure = read_failure(&format!("start\nIn file included from a.c:1:\nb.h:2:1: error: expected ';'\n{filler}"));
    assert_eq!(failure.location.line, 3);
    assert_eq!(failure.context[1].text, "In file included from a.c:1:");
}

#[test]
fn warning_that_failed_the_build_is_the_root_error() {
    let log = "[WARNING] /src/A.java:[5,2] size() has been deprecated\n[ERROR] COMPILATION ERROR :\n\
               [ERROR] /src/A.java: warnings found and -Werror specified\n[INFO] BUILD FAILURE\n";
    assert_eq!(read_failure(log).text, "[WARNING] /src/A.java:[5,2] size() has been deprecated");
}

#[test]
fn new_error_of_an_earlier_step_explains_a_step_that_fails_without_output() {
    let format_log = |output: &str, result: &str| {
        format!(
            "##[group]Run git describe || true\n##[endgroup]\n{output}\n##[group]Run test -n \"$VERSION\"\n\
             ##[endgroup]\n{result}\nCleaning up orphan processes\n"
        )
    };
    let good = read_log(&format_log("v1.2", ""));
    let bad = read_log(&format_log("fatal: No names found", "##[error]Process completed with exit code 1."));
    assert_eq!(compare(&good, &bad).failure.unwrap().text, "fatal: No names found");
}

#[test]
fn log_of_one_short_line_is_quoted_whole() {
    let line = "ValueError: cannot parse a.c:1:2: unexpected + sign";
    assert_eq!(read_failure(line).text, line);
}
