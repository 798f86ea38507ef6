//! Malformed and oversized inputs. Each gives a correct result or an error, within limits on memory and CPU time.

#![cfg(target_os = "linux")]

use crate::support::{BINARY, Run, TestDirectory};
use serde_json::Value;
use std::io::Write;
use std::process::Command;

const BANNER: &str = "gcc (GCC) 12.2.0\n";
const MANIFEST: &str = "manifest_version: 1\n";
/// Far above what any case uses in a debug build, and far below what a quadratic algorithm would use.
const RESOURCE_LIMITS: &str = "ulimit -d 400000; ulimit -t 60";

fn run_with_limits(directory: &TestDirectory, arguments: &[&str]) -> Run {
    let script = format!("{RESOURCE_LIMITS}; exec \"$0\" --format json \"$@\"");
    crate::support::run(Command::new("sh").args(["-c", &script, BINARY]).args(arguments).current_dir(directory.root()))
}

fn run_extract(content: impl AsRef<[u8]>) -> Run {
    let directory = TestDirectory::new();
    directory.write("input.log", content);
    run_with_limits(&directory, &["extract", "input.log"])
}

/// Returns the report for two logs that both start with `prefix`.
fn compare_logs(prefix: &str, good: &str, bad: &str) -> Value {
    let directory = TestDirectory::new();
    directory.write("good.log", [prefix, good].concat());
    directory.write("bad.log", [prefix, bad].concat());
    run_with_limits(&directory, &["good.log", "bad.log"]).assert_status(1).parse_json()
}

/// Repeats `line` `count` times, replacing `@` with the index.
fn repeat_with_index(count: usize, line: &str) -> String {
    (0..count).map(|number| line.replace('@', &number.to_string())).collect()
}

#[track_caller]
fn assert_change_found_after(noise: &str) -> Value {
    let report = compare_logs(&format!("{BANNER}{noise}\n\n"), "cmake version 3.25.1\n", "cmake version 4.0.0\n");
    assert_eq!(report["changes"].as_array().unwrap().len(), 1);
    assert_eq!(report["changes"][0]["name"], "cmake");
    report
}

#[test]
fn overlong_line_adds_note_and_parsing_resumes() {
    let report = assert_change_found_after(&"a".repeat(5 << 20));
    assert!(report["notes"].to_string().contains("line 2 exceeds 4 MB"));
}

#[test]
fn repeated_tokens_take_linear_time() {
    for unit in ["\n", "\r", "\0", "\x1b[", "> ", "[a] ", "a=b ", "A=\"x ", "cd ", "export A=\"x\n"] {
        // The leading text prevents the NUL bytes from classifying the log as binary data.
        assert_change_found_after(&(".\n".repeat(3000) + &unit.repeat(300_000 / unit.len())));
    }
    run_extract("\n".repeat(300_000) + BANNER).assert_status(0);
    run_extract(format!("{BANNER}gcc  -f{}pie -c a.c\n", "no-".repeat(20_000))).assert_status(0);
}

#[test]
fn parsing_resumes_after_unclosed_quote_or_block() {
    for opening_token in ["declare -x A=\"b", "gcc -DA='b -c a.c", "Installed-Build-Depends:\n a (= 1),"] {
        assert_change_found_after(opening_token);
    }
    let report = assert_change_found_after(&format!("--MAKE_ENV--\nA=b\n{}", ".\n".repeat(10_001)));
    assert!(report["notes"].to_string().contains("is not closed"));
}

#[test]
fn difference_beyond_limit_is_reported() {
    // A path list, because a long alphanumeric token is masked as a secret before it is hashed.
    let long = format!("LONG={}", "/opt/a:".repeat(10_000));
    for (prefix, good, bad, name) in [
        (format!("PATH=/bin\n{}", repeat_with_index(21_000, "V@=1\n")), "LAST=1\n", "LAST=2\n", "env_left_out"),
        (repeat_with_index(21_000, "gcc -DV@ -c a.c\n"), "gcc -O1 -c a.c\n", "gcc -O2 -c a.c\n", "flag_left_out"),
        (format!("PATH=/bin\nA=1\nB=1\nC=1\n{long}"), "1\n", "2\n", "env_left_out"),
    ] {
        let report = compare_logs(&prefix, good, bad);
        assert_eq!(report["changes"][0]["name"], name);
        assert!(report["notes"].to_string().contains("some were omitted"));
    }
}

#[test]
fn list_truncated_by_limit_reports_no_removal() {
    let report = compare_logs(
        "PATH=/bin\n",
        "A=1\nB=1\nLAST=1\nmake\n",
        &(repeat_with_index(21_000, "V@=1\n") + "LAST=1\nmake\n"),
    );
    assert!(report["changes"].as_array().unwrap().iter().all(|change| !change["bad"].is_null()));
}

#[test]
fn rejects_secrets_above_size_limit() {
    let secret = "x".repeat(60_000);
    run_extract(repeat_with_index(80, &format!("TOKEN_@=@{secret}\n")))
        .assert_error(&["input.log", "exceeds the limit of 4 MB"]);
}

#[test]
fn rejects_binary_data() {
    run_extract(vec![0; 100_000]).assert_error(&["input.log", "binary data"]);
}

#[test]
fn rejects_corrupt_archive() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(BANNER.repeat(100).as_bytes()).unwrap();
    let mut gzip = encoder.finish().unwrap();
    gzip[500] ^= 1;
    run_extract(gzip).assert_error(&["input.log", "checksum"]);
    run_extract(b"PK\x03\x04 and no more of a zip").assert_error(&["input.log", "Zip"]);
}

#[test]
fn rejects_manifests_with_deep_nesting_or_aliases() {
    for opening_token in ["[", "[a,", "{\"a\": ", "[\"]\", "] {
        run_extract(format!("{MANIFEST}env: {}", opening_token.repeat(200_000)))
            .assert_error(&["input.log", "not a valid manifest"]);
    }
    run_extract(format!("{MANIFEST}env:\n{}", "- ".repeat(200_000))).assert_error(&["input.log", "nests more than"]);
    let aliases = format!("{MANIFEST}notes: [a, &a {}{}]", "x".repeat(100_000), ", *a".repeat(50_000));
    run_extract(aliases).assert_error(&["input.log", "aliases"]);
    let json = format!(r#"{{"manifest_version": 1, "env": [{{"x": {}"#, "[".repeat(200_000));
    run_extract(json).assert_error(&["input.log", "not a valid manifest"]);
}

#[test]
fn rejects_lock_files_that_would_exhaust_memory() {
    const UV_HEADER: &str = "version = 1\nrequires-python = \">=3\"\n";
    run_extract(format!("{UV_HEADER}x = [{}]", "1,".repeat(4_000_000)))
        .assert_error(&["input.log", "lines and commas"]);
    run_extract(format!("{UV_HEADER}{}", "a.".repeat(9_000_000))).assert_error(&["input.log", "16 MB"]);
}

#[test]
fn rejects_sbom_with_deep_nesting() {
    let sbom = format!(r#"{{"bomFormat": "CycloneDX", {}"#, r#""components": [{"#.repeat(100_000));
    run_extract(sbom).assert_error(&["input.log", "recursion limit"]);
}

#[test]
fn rejects_tar_archive_with_too_many_files() {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(0);
    (0..=10_000).for_each(|index| archive.append_data(&mut header, format!("{index}.log"), &[][..]).unwrap());
    run_extract(archive.into_inner().unwrap()).assert_error(&["input.log", "file count", "10000"]);
}

#[test]
fn rejects_directory_with_symlink_loop() {
    let directory = TestDirectory::new();
    directory.write("build/a.log", BANNER);
    std::os::unix::fs::symlink(".", directory.path("build/again")).unwrap();
    run_with_limits(&directory, &["extract", "build"]).assert_error(&["build", "loop"]);
}

#[test]
fn failed_write_exits_with_error_and_preserves_existing_file() {
    let directory = TestDirectory::new();
    let [log, _] = crate::support::get_pair_paths("sbuild-relayctl");
    let run_script = |script| {
        crate::support::run(Command::new("sh").args(["-c", script, BINARY, &log]).current_dir(directory.root()))
    };
    run_script("exec \"$0\" extract \"$1\" > /dev/full").assert_error(&["standard output", "No space left"]);
    let existing_path = directory.write("existing.yaml", "original content");
    run_script("trap '' XFSZ; ulimit -f 1; exec \"$0\" extract \"$1\" -o existing.yaml")
        .assert_error(&["existing.yaml", "too large"]);
    assert_eq!(std::fs::read_to_string(existing_path).unwrap(), "original content");
}
