//! `envdiff BAD`: one log, with no good build to compare it with.

use crate::support::{TestDirectory, get_pair_paths, run_envdiff, run_json, run_with_stdin};

#[test]
fn report_has_root_error_known_breakage_and_check_command() {
    let [_, bad] = get_pair_paths("pip-sitegen");
    let report = run_json([&bad]);
    assert!(report["failure"]["text"].as_str().unwrap().contains("cannot import name 'soft_unicode'"), "{report}");
    let breakage = &report["known_breakages"][0];
    assert_eq!([&breakage["component"], &breakage["version"]], ["MarkupSafe", "2.1.0"]);
    assert_eq!(breakage["check"], "pip install 'MarkupSafe<2.1'");
}

#[test]
fn every_format_shows_the_error_and_the_breakage() {
    let [_, bad] = get_pair_paths("pip-sitegen");
    for format in ["text", "markdown", "html"] {
        let output = run_envdiff([&bad, "--format", format]).assert_status(1).stdout;
        for expected in ["soft_unicode", "2.1 and later; the log shows 2.1.0", "pip install", "envdiff GOOD BAD"] {
            assert!(output.contains(expected), "the {format} report lacks {expected:?}:\n{output}");
        }
    }
}

#[test]
fn exit_status_is_zero_only_for_a_passing_build() {
    let [good, bad] = get_pair_paths("sbuild-relayctl");
    run_envdiff([&good]).assert_status(0);
    run_envdiff([&bad]).assert_status(1);
    run_envdiff([&bad, "--fail-on", "never"]).assert_status(0);
    let head: String = std::fs::read_to_string(good).unwrap().split_inclusive('\n').take(80).collect();
    assert!(run_with_stdin(head, ["-"]).assert_status(1).stdout.contains("neither an error nor the end"));
}

#[test]
fn missing_version_gives_command_that_prints_it() {
    let log = "Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\n\
               ImportError: cannot import name 'soft_unicode' from 'markupsafe'\n";
    let report = run_json([TestDirectory::new().write("bad.log", log)]);
    assert_eq!(report["verdict"], "unclear");
    assert!(report["known_breakages"][0]["version"].is_null());
    assert_eq!(report["known_breakages"][0]["check"], "pip show markupsafe");
}
