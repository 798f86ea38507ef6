//! `envdiff bisect`
#![cfg(unix)]

mod install;
mod registries;

use crate::support::{Run, TestDirectory, run};
use serde_json::Value;
use std::process::Command;

const FAIL_SCRIPT: &str = "{ echo 'x.c:1:1: error: it broke'; exit 1; }";

/// Writes two logs whose environment dumps also contain the lines `good` and `bad`.
fn create_logs(good: &str, bad: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    let dump = "PATH=/usr/bin:/bin\nLANG=C\nTERM=dumb\nUSER=builder\n";
    directory.write("good.log", format!("{dump}{good}\nmake\n"));
    directory.write("bad.log", format!("{dump}{bad}\nmake\nx.c:1:1: error: it broke\n"));
    directory
}

/// Writes two logs in which `count` variables, from `V00`, change from `old` to `new`.
fn create_variable_logs(count: usize) -> TestDirectory {
    let side = |value: &str| (0..count).map(|number| format!("V{number:02}={value}\n")).collect::<String>();
    create_logs(&side("old"), &side("new"))
}

fn run_bisect(directory: &TestDirectory, options: &[&str], script: &str) -> Run {
    directory.run_envdiff(
        [&["bisect", "good.log", "bad.log", "--yes", "--format", "json"], options, &["--", "sh", "-c", script]]
            .concat(),
    )
}

fn get_names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|change| change["name"].as_str().unwrap()).collect()
}

fn read_file(directory: &TestDirectory, name: &str) -> String {
    std::fs::read_to_string(directory.root().join(name)).unwrap()
}

#[test]
fn two_variables_among_32_take_at_most_20_trials() {
    let directory = create_variable_logs(32);
    let bisection = run_bisect(&directory, &[], &format!("echo >>count; [ $V07$V29 != newnew ] || {FAIL_SCRIPT}"))
        .assert_status(1)
        .parse_json();
    assert_eq!(get_names(&bisection["culprits"]), ["V07", "V29"]);
    let trials = read_file(&directory, "count").len();
    assert!(trials <= 20 && bisection["trials"] == trials, "{bisection}");
    assert_eq!(read_file(&directory, bisection["runs"][1]["log"].as_str().unwrap()), "x.c:1:1: error: it broke\n");
}

#[test]
fn correct_first_suspect_takes_4_trials() {
    let directory = create_variable_logs(32);
    let fail = "echo 'x.c:1:1: error: V21 is not supported'";
    directory.write("bad.log", read_file(&directory, "bad.log").replace("it broke", "V21 is not supported"));
    let bisection = run_bisect(&directory, &[], &format!("[ $V21 = old ] || {{ {fail}; exit 1; }}")).parse_json();
    assert_eq!(get_names(&bisection["culprits"]), ["V21"]);
    assert_eq!((bisection["trials"].as_u64(), bisection["without_culprits"].as_str()), (Some(4), Some("good")));
}

#[test]
fn values_are_shown_and_nothing_runs_without_confirmation() {
    let directory = create_logs("BASH_ENV=/a", "BASH_ENV=$(touch ran); `touch ran`");
    let run_with_answer = |answer: &str| {
        let mut command = crate::support::create_command();
        command.args([
            "bisect",
            "good.log",
            "bad.log",
            "--",
            "sh",
            "-c",
            r#"echo "$BASH_ENV" >>seen; [ "$BASH_ENV" = /a ]"#,
        ]);
        run(command
            .current_dir(directory.root())
            .stdin(std::fs::File::open(directory.write("answer", answer)).unwrap()))
    };
    for answer in ["", "\n", "no\n"] {
        let stderr = run_with_answer(answer).assert_status(2).stderr;
        assert!(stderr.contains("BASH_ENV /a -> '$(touch ran); `touch ran`'  (selects code to run)"), "{stderr}");
        assert!(!directory.root().join("seen").exists() && !directory.root().join(".envdiff-bisect").exists());
    }
    assert!(
        run_with_answer("y\n").assert_status(1).stdout.contains("This change breaks the build:\n  env      BASH_ENV")
    );
    assert_eq!(read_file(&directory, "seen"), "/a\n$(touch ran); `touch ran`\n");
    assert!(!directory.root().join("ran").exists());
}

#[test]
fn unset_and_umask_are_applied_and_other_changes_are_listed() {
    let directory = create_logs(
        "HOME=/a\nAPI_TOKEN=hunter2hunter2\numask 0022\ncmake version 3.1.0",
        "umask 0077\ncmake version 4.0.0",
    );
    let bisection =
        run_bisect(&directory, &[], &format!(r#"[ "${{HOME-unset}}$(umask)" != unset0077 ] || {FAIL_SCRIPT}"#))
            .parse_json();
    let sorted =
        |list: &Value| get_names(list).into_iter().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(Vec::from_iter(sorted(&bisection["culprits"])), ["HOME", "umask"]);
    assert_eq!(Vec::from_iter(sorted(&bisection["not_applied"])), ["API_TOKEN", "cmake"]);
}

#[test]
fn endpoints_are_checked_first() {
    let directory = create_variable_logs(4);
    let assert_error = |script: &str, message: &str| {
        assert!(run_bisect(&directory, &[], script).assert_status(2).stderr.contains(message), "{script}")
    };
    assert_error("false", "every change at its good value) must pass");
    assert_error("true", "passes with every change at its bad value");
    let other = "[ $V02 = old ] || { echo cc; echo 'y.c:1:1: error: something else'; exit 1; }";
    assert_error(other, "failed in another way: y.c:1:1: error: something else");
    assert_eq!(get_names(&run_bisect(&directory, &["--any-error"], other).parse_json()["culprits"]), ["V02"]);
}

#[test]
fn search_continues_after_skipped_trials() {
    let directory = create_variable_logs(16);
    let script = format!(
        "[ $V07 = $V08 ] || exit 125; [ $V02 = $V05 ] || {{ echo 'y.c:1:1: error: other'; exit 1; }}; [ $V12 = old ] || {FAIL_SCRIPT}"
    );
    let bisection = run_bisect(&directory, &[], &script).parse_json();
    assert_eq!(get_names(&bisection["culprits"]), ["V12"]);
    assert!(
        bisection["runs"].as_array().unwrap().iter().any(|trial| trial["reason"] == "it exited 125"),
        "{bisection}"
    );
}

#[test]
fn second_independent_cause_is_detected() {
    let bisection =
        run_bisect(&create_variable_logs(4), &[], &format!("[ $V01$V03 = oldold ] || {FAIL_SCRIPT}")).parse_json();
    assert_eq!((get_names(&bisection["culprits"]).len(), bisection["without_culprits"].as_str()), (1, Some("bad")));
}

/// The read from the pipe returns only when every process that holds it has exited.
#[test]
fn timeout_terminates_the_process_group() {
    let directory = create_variable_logs(1);
    run(Command::new("mkfifo").arg(directory.path("pipe"))).assert_status(0);
    let pipe = directory.path("pipe");
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    let hang = "[ $V00 = old ] || { (trap '' TERM; echo began; sleep 30; echo survived) >pipe & wait; }";
    assert!(run_bisect(&directory, &["--timeout", "2s"], hang).assert_status(2).stderr.contains("it timed out"));
    assert_eq!(reader.join().unwrap(), "began\n");
}

#[test]
fn only_an_interrupted_bisection_resumes() {
    let directory = create_variable_logs(8);
    let script = format!(
        "printf x >>count; [ $(cat count) != xxxx ] || {{ kill -TERM $PPID; sleep 30; }}; [ $V05 = old ] || {FAIL_SCRIPT}"
    );
    run_bisect(&directory, &[], &script).assert_status(130);
    let resumed = run_bisect(&directory, &[], &script).assert_status(1);
    assert!(resumed.stderr.contains("Resuming after 3 trials"), "{}", resumed.stderr);
    assert_eq!(get_names(&resumed.parse_json()["culprits"]), ["V05"]);
    let trials = read_file(&directory, "count").len() - 1;
    assert_eq!(resumed.parse_json()["trials"], trials);
    run_bisect(&directory, &[], &script).assert_status(1);
    assert_eq!(read_file(&directory, "count").len(), 2 * trials + 1);
}

#[test]
fn coupled_packages_form_one_switch() {
    let side = |version: &str| {
        let debs = ["libfmt-dev", "libfmt9", "make"].map(|name| format!("Setting up {name} ({version}-1) ...\n"));
        format!("{}Successfully installed model-{version} model_core-0.{version} six-1.16", debs.concat())
    };
    let directory = create_logs(&side("1.0"), &side("2.0"));
    let script = format!(
        "cd $ENVDIFF_TRIAL; grep -qx six==1.16 constraints.txt || exit 9
         ! (grep -qx libfmt9=2.0-1 apt.txt && grep -qx model==2.0 constraints.txt) || {FAIL_SCRIPT}"
    );
    let bisection = run_bisect(&directory, &[], &script).parse_json();
    let mut culprits = get_names(&bisection["culprits"]);
    culprits.sort();
    assert_eq!(culprits, ["libfmt-dev", "libfmt9", "model", "model_core"]);
}

/// Fails on every third run in which `V05` is new.
const FLAKY_SCRIPT: &str = "[ $V05 = new ] || exit 0; printf x >>count; [ $(($(wc -c <count) % 3)) = 0 ] || exit 0";

#[test]
fn repeat_finds_an_intermittent_failure() {
    let bisection = run_bisect(&create_variable_logs(8), &["--repeat", "3"], &format!("{FLAKY_SCRIPT}; {FAIL_SCRIPT}"))
        .parse_json();
    assert_eq!((get_names(&bisection["culprits"]), &bisection["flaky"]), (vec!["V05"], &true.into()));
}

#[test]
fn failure_that_does_not_recur_names_no_culprit() {
    let script = format!("printf x >>count; [ $(cat count) = xx ] || exit 0; {FAIL_SCRIPT}");
    run_bisect(&create_variable_logs(4), &[], &script).assert_error(&["not deterministic", "hint: use --repeat"]);
}

#[test]
fn quoted_command_gets_a_hint() {
    let run = create_variable_logs(2).run_envdiff(["bisect", "good.log", "bad.log", "--yes", "--", "make check"]);
    assert!(run.assert_status(2).stderr.contains("\nhint: the command runs without a shell"));
}

#[test]
fn command_may_follow_the_logs_without_a_separator() {
    let directory = create_variable_logs(2);
    directory.write("build.sh", format!("[ $V01 = old ] || {FAIL_SCRIPT}"));
    assert!(
        directory
            .run_envdiff("bisect -y good.log bad.log sh build.sh".split(' '))
            .assert_status(1)
            .stdout
            .contains("V01")
    );
}
