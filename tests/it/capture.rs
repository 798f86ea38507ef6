//! `envdiff capture`, with a `PATH` that contains only the scripts that each test installs.
#![cfg(unix)]

use crate::support::{TestDirectory, create_command, run, run_json, run_with_stdin};
use serde_json::Value;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

struct FakeMachine(TestDirectory);

impl FakeMachine {
    fn new() -> Self {
        let machine = FakeMachine(TestDirectory::new());
        machine.install_program("gcc", "echo 'gcc (Debian 12.2.0-14) 12.2.0'");
        symlink("/bin/sh", machine.0.path("bin/sh")).unwrap();
        machine
    }

    fn install_program(&self, program: &str, script: &str) {
        // `cp` writes the file. If this process had it open while another thread forked, exec would fail with ETXTBSY.
        let source = self.0.write(&format!("bin/{program}.source"), format!("#!/bin/sh\n{script}\n"));
        let path = self.0.path(&format!("bin/{program}"));
        run(Command::new("cp").args([&source, &path])).assert_status(0);
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn create_command(&self) -> Command {
        let mut capture = create_command();
        capture.env_clear().env("PATH", "bin").current_dir(self.0.root()).arg("capture");
        capture
    }

    fn capture_block(&self, variables: &[(&str, &str)]) -> String {
        run(self.create_command().envs(variables.iter().copied())).assert_status(0).stdout
    }

    fn list_changes(&self, good: &str, bad: &str) -> Vec<String> {
        let report = run_json([self.0.write("good.log", good), self.0.write("bad.log", bad)]);
        let format_change =
            |change: &Value| format!("{} {} {}", change["name"], change["good"], change["bad"]).replace('"', "");
        report["changes"].as_array().unwrap().iter().map(format_change).collect()
    }
}

fn extract_manifest(log: &str) -> Value {
    run_with_stdin(log, ["extract", "-", "--format", "json"]).assert_status(0).parse_json()
}

fn find_entry<'m>(manifest: &'m Value, section: &str, name: &str) -> &'m Value {
    let entry = manifest[section].as_array().unwrap().iter().find(|entry| entry["name"] == name);
    entry.unwrap_or_else(|| panic!("no {name} in {manifest:#}"))
}

#[test]
fn repeated_capture_has_no_changes() {
    let [first, second] = [(); 2].map(|()| crate::support::run_envdiff(["capture"]).assert_status(0).stdout);
    assert_eq!(FakeMachine::new().list_changes(&first, &second), [""; 0]);
    assert_eq!(find_entry(&extract_manifest(&first), "tools", "cargo")["scope"], "captured");
}

#[test]
fn missing_entries_are_reported_as_removed() {
    let machine = FakeMachine::new();
    machine.install_program("cmake", "echo cmake version 3.25.1");
    machine.install_program("pacman", "echo zlib 1:1.3-1; echo xz 5.6-1");
    let good = machine.capture_block(&[("SITE", "a")]);
    std::fs::remove_file(machine.0.path("bin/cmake")).unwrap();
    machine.install_program("pacman", "echo zlib 1:1.3-2");
    let mut changes = machine.list_changes(&good, &machine.capture_block(&[]));
    changes.sort();
    assert_eq!(changes, ["SITE a null", "cmake 3.25.1 null", "xz 5.6-1 null", "zlib 1:1.3-1 1:1.3-2"]);
}

#[test]
fn block_with_missing_line_reports_no_removal() {
    let machine = FakeMachine::new();
    let complete = machine.capture_block(&[("SITE", "a")]);
    assert!(complete.contains("envdiff.env SITE=a\n"));
    assert_eq!(machine.list_changes(&complete, &complete.replace("envdiff.env SITE=a\n", "")), [""; 0]);
}

#[test]
fn failing_tool_has_empty_version() {
    let machine = FakeMachine::new();
    machine.install_program("node", "exit 1");
    assert_eq!(find_entry(&extract_manifest(&machine.capture_block(&[])), "tools", "node")["version"], "");
}

#[test]
fn values_round_trip_with_prefixes_and_without_newlines() {
    let value = r#"it's "a=b" \ #1 $HOME error: gcc -O2 envdiff.exit 1 é"#;
    let block =
        FakeMachine::new().capture_block(&[("SPECIAL", value), ("EMPTY", ""), ("LINES", "a\nenvdiff.exit 1\x1b[31m")]);
    let timestamped: String = block.lines().map(|line| format!("2025-03-04T05:06:07.1Z #7 0.1 {line}\r\n")).collect();
    for log in [&block, &timestamped, &block.replace('\n', " ")] {
        let manifest = extract_manifest(log);
        assert_eq!(find_entry(&manifest, "env", "SPECIAL")["value"], value);
        assert_eq!(find_entry(&manifest, "env", "EMPTY")["value"], "");
        assert_eq!(find_entry(&manifest, "env", "LINES")["value"], r"a\nenvdiff.exit 1\u{1b}[31m");
        assert_eq!(manifest["status"], "unknown");
        assert_eq!(manifest["coverage"].as_array().unwrap().iter().filter(|list| list["kind"] == "env").count(), 1);
    }
}

#[test]
fn reads_package_metadata_from_disk() {
    let machine = FakeMachine::new();
    machine.0.write("env/conda-meta/libffi-3.4.6-h2dba641_1.json", "{}");
    machine.0.write("first/Jinja2-3.1.4.dist-info/METADATA", "");
    machine.0.write("second/jinja2-2.11.dist-info/METADATA", "");
    machine.install_program("python3", r#"[ "$1" = -c ] && echo first && echo second"#);
    machine.0.write("node_modules/@a/b/package.json", r#"{"name":"@a/b","version":"1.0.2"}"#);
    let manifest =
        extract_manifest(&machine.capture_block(&[("CONDA_PREFIX", "env"), ("LOADEDMODULES", "StdEnv:HDF5/1.14")]));
    for (name, version) in [("libffi", "3.4.6"), ("Jinja2", "3.1.4"), ("@a/b", "1.0.2"), ("HDF5", "1.14")] {
        assert_eq!(find_entry(&manifest, "packages", name)["version"], version);
    }
    assert_eq!(find_entry(&manifest, "packages", "libffi")["build"], "h2dba641_1");
    assert!(!manifest.to_string().contains("2.11"));
}

#[test]
fn secrets_are_masked_in_block_and_inherited_by_command() {
    let machine = FakeMachine::new();
    let variables = [("DEPLOY_TOKEN", "s3cr3t value"), ("ARGS", "-t s3cr3t value"), ("DB", "pg://me:pa55w0rd@db/x")];
    for format in ["text", "json"] {
        let check = r#"[ "$DEPLOY_TOKEN" = "$1 value" ]"#;
        let arguments = ["--format", format, "--", "sh", "-c", check, "sh", "s3cr3t"];
        let stdout = run(machine.create_command().envs(variables).args(arguments)).assert_status(0).stdout;
        assert!(stdout.contains("pg://me:***@db/x") && !stdout.contains("s3cr3t"), "{stdout}");
    }
}

#[test]
fn forwards_command_output_and_status() {
    let machine = FakeMachine::new();
    let result =
        run(machine.create_command().args(["--", "sh", "-c", "printf out; echo err >&2; exit 3"])).assert_status(3);
    assert!(result.stdout.ends_with("envdiff.run\nout\nenvdiff.exit 3\n"), "{}", result.stdout);
    assert_eq!(result.stderr, "err\n");
    assert_eq!(extract_manifest(&result.stdout)["status"], "failure");
    assert_eq!(
        extract_manifest(&run(machine.create_command().args(["--", "gcc"])).assert_status(0).stdout)["status"],
        "success"
    );
    run(machine.create_command().args(["--", "sh", "-c", "kill -TERM $$"])).assert_status(143);
    assert!(
        run(machine.create_command().args(["--", "nothing"])).assert_status(127).stderr.contains("cannot run nothing")
    );
}

#[test]
fn json_format_redirects_command_output_to_stderr() {
    let result = run(FakeMachine::new().create_command().args(["--format", "json", "--", "sh", "-c", "echo out"]))
        .assert_status(0);
    assert_eq!(find_entry(&result.parse_json(), "tools", "gcc")["version"], "12.2.0");
    assert_eq!(result.stderr, "out\n");
}

#[test]
fn records_packages_that_command_installs() {
    let machine = FakeMachine::new();
    let path = machine.0.write("node_modules/express/package.json", r#"{"name":"express","version":"4.19.2"}"#);
    let script =
        format!(r#"echo '{{"name":"express","version":"5.1.0"}}' > {path}; echo 'TypeError: no name'; exit 1"#);
    let manifest =
        extract_manifest(&run(machine.create_command().args(["--", "sh", "-c", &script])).assert_status(1).stdout);
    assert_eq!(manifest["packages"].as_array().unwrap().len(), 1);
    assert_eq!(find_entry(&manifest, "packages", "express")["version"], "5.1.0");
    assert_eq!(manifest["failure"]["text"], "TypeError: no name");
}

#[test]
fn follows_pnpm_links_and_skips_unused_versions() {
    let machine = FakeMachine::new();
    for (name, version) in [("debug", "4.3.4"), ("debug", "3.0.0"), ("ms", "2.1.2")] {
        let path = format!("node_modules/.pnpm/{name}@{version}/node_modules/{name}/package.json");
        machine.0.write(&path, format!(r#"{{"name":"{name}","version":"{version}"}}"#));
    }
    symlink(".pnpm/debug@4.3.4/node_modules/debug", machine.0.path("node_modules/debug")).unwrap();
    symlink("../../ms@2.1.2/node_modules/ms", machine.0.path("node_modules/.pnpm/debug@4.3.4/node_modules/ms"))
        .unwrap();
    assert!(machine.capture_block(&[]).contains("\nenvdiff.npm debug=4.3.4 ms=2.1.2\n"));
}

#[test]
fn prefers_project_virtual_environment() {
    let machine = FakeMachine::new();
    machine.install_program("python3", "echo system");
    machine.install_program("../.venv/bin/python", "echo .venv/site-packages");
    machine.0.write(".venv/pyvenv.cfg", "version_info = 3.13.1\n");
    machine.0.write(".venv/site-packages/httpx-0.28.1.dist-info/METADATA", "");
    machine.0.write("system/httpx-0.23.0.dist-info/METADATA", "");
    let manifest = extract_manifest(&run(machine.create_command().args(["--", "gcc"])).assert_status(0).stdout);
    assert_eq!(find_entry(&manifest, "packages", "httpx")["version"], "0.28.1");
    assert!(manifest["tools"].to_string().contains("3.13.1"), "{manifest:#}");
    assert_eq!(manifest["status"], "success");
}

#[test]
fn records_lock_file_of_ecosystem_without_installed_packages() {
    let (machine, lock) = (FakeMachine::new(), crate::lock_files::read_lock_fixture("cargo"));
    let [good, bad] = [lock.replace("1.5.1", "1.4.0"), lock].map(|lock| {
        machine.0.write("Cargo.lock", lock);
        machine.capture_block(&[])
    });
    assert_eq!(machine.list_changes(&good, &bad), ["byteorder 1.4.0 1.5.1"]);
}

#[test]
fn deb_package_with_pending_triggers_is_installed() {
    let machine = FakeMachine::new();
    machine.install_program("dpkg-query", "echo triggers-pending man-db 2.11; echo config-files old 1.0");
    assert!(machine.capture_block(&[]).contains("\nenvdiff.deb man-db=2.11\n"));
}

#[test]
fn package_list_is_not_quoted_as_error() {
    let machine = FakeMachine::new();
    machine.0.write("node_modules/a/package.json", r#"{"name":"a","version":"1.0.0"}"#);
    let log =
        run(machine.create_command().args(["--", "sh", "-c", "echo widget is stale; exit 3"])).assert_status(3).stdout;
    let manifest = extract_manifest(&format!("{log}##[error]Process completed with exit code 3.\n"));
    assert!(manifest["failure"]["text"].as_str().unwrap().contains("widget is stale"), "{:#}", manifest["failure"]);
}
