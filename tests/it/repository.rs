//! Lock files and changed paths from a git repository.

use crate::lock_files::read_lock_fixture;
use crate::support::{TestDirectory, create_command, run};
use serde_json::Value;
use std::process::Command;

pub struct TestRepository(pub TestDirectory);

impl TestRepository {
    pub fn new() -> Self {
        let repository = TestRepository(TestDirectory::new());
        repository.run_git(&["init", "--initial-branch", "main"]);
        repository
    }

    pub fn run_git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]);
        run(git.args(arguments).current_dir(self.0.root())).assert_status(0).stdout.trim().to_owned()
    }

    /// Commits the given `(path, content)` files, and returns the commit's hash.
    pub fn commit_files(&self, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.run_git(&["add", &self.0.write(path, content)]);
        }
        self.run_git(&["commit", "--allow-empty", "--message", "Update"]);
        self.run_git(&["rev-parse", "HEAD"])
    }

    /// Writes a passing log for `good_commit`, and a log for `bad_commit` that ends in `error`.
    fn write_logs(&self, good_commit: &str, bad_commit: &str, error: &str) -> [String; 2] {
        let format_log = |commit: &str, ending| format!("Checking out Revision {commit} (origin/main)\n{ending}\n");
        [
            self.0.write("good.log", format_log(good_commit, "Finished: SUCCESS".into())),
            self.0.write("bad.log", format_log(&bad_commit[..10], format!("{error}\nFinished: FAILURE"))),
        ]
    }

    fn compare_logs(&self, options: &[&str]) -> Value {
        self.0.run_envdiff([&["good.log", "bad.log", "--format", "json"], options].concat()).parse_json()
    }
}

pub const TYPESCRIPT_ERROR: &str =
    "node_modules/@types/node/buffer.d.ts(12,9): error TS1165: A computed property name must refer to a symbol.";

/// Commits the lock file `fixture` as `path`, then upgrades `versions`, of which the first is that of `package`.
#[track_caller]
fn assert_lock_only_commit_is_blamed(fixture: &str, path: &str, versions: [[&str; 2]; 2], error: &str, package: &str) {
    let (repository, lock) = (TestRepository::new(), read_lock_fixture(fixture));
    let good = repository.commit_files(&[(path, &lock), ("src/main.txt", "")]);
    let upgraded = versions.iter().fold(lock, |lock, [old, new]| lock.replace(old, new));
    repository.write_logs(&good, &repository.commit_files(&[(path, &upgraded)]), error);
    let report = repository.compare_logs(&[]);
    assert_eq!(report["verdict"], "environment", "{report:#}");
    assert_eq!(report["suspects"][0]["name"], package, "{report:#}");
    assert!(report["notes"][0].as_str().unwrap().starts_with(&format!("only {path} changed in {good:.7}..")));
    assert_eq!(repository.compare_logs(&["--no-repo"])["changes"], Value::Array(Vec::new()));
}

const NPM_UPGRADES: [[&str; 2]; 2] = [["20.11.24", "24.9.2"], ["2.0.5", "3.0.0"]];

#[test]
fn blames_package_in_npm_lock_only_commit() {
    assert_lock_only_commit_is_blamed("npm-v3", "package-lock.json", NPM_UPGRADES, TYPESCRIPT_ERROR, "@types/node");
}

#[test]
fn blames_package_in_pnpm_lock_only_commit() {
    assert_lock_only_commit_is_blamed("pnpm-v9", "web/pnpm-lock.yaml", NPM_UPGRADES, TYPESCRIPT_ERROR, "@types/node");
}

#[test]
fn blames_package_in_uv_lock_only_commit() {
    let error = "ImportError: cannot import name 'moves' from 'six' (/app/.venv/lib/python3.11/site-packages/six.py)";
    assert_lock_only_commit_is_blamed("uv", "uv.lock", [["1.17.0", "1.18.0"], ["2.0.0", "3.0.0"]], error, "six");
}

#[test]
fn blames_package_in_cargo_lock_only_commit() {
    let error = "error[E0425]: cannot find function `hash64` in crate `fxhash`\n --> src/lib.rs:2:13";
    assert_lock_only_commit_is_blamed("cargo", "Cargo.lock", [["0.2.1", "0.3.0"], ["1.5.1", "2.0.0"]], error, "fxhash");
}

#[test]
fn error_in_changed_source_file_is_not_blamed_on_lock_file() {
    let (repository, lock) = (TestRepository::new(), read_lock_fixture("cargo"));
    let good = repository.commit_files(&[("Cargo.lock", &lock), ("src/lib.rs", "")]);
    let bad = repository.commit_files(&[("Cargo.lock", &lock.replace("1.5.1", "1.5.2")), ("src/lib.rs", "x")]);
    repository.write_logs(&good, &bad, "error[E0425]: cannot find value `x` in this scope\n --> src/lib.rs:2:13");
    assert_eq!(repository.compare_logs(&[])["verdict"], "source");
}

#[test]
fn explicit_repository_must_have_both_revisions() {
    let repository = TestRepository::new();
    let good = repository.commit_files(&[("requirements.txt", "six==1.16.0\n")]);
    let compare = |logs| run(create_command().args(logs).args(["--repo", &repository.0.path("")]));
    let bad = repository.commit_files(&[("requirements.txt", "six==1.17.0\n")]);
    assert!(compare(repository.write_logs(&good, &bad, "")).assert_status(1).stdout.contains("six 1.16.0 -> 1.17.0"));
    // A branch that is named like a hash is not the commit that the log refers to.
    repository.run_git(&["branch", "abcdefabcd"]);
    compare(repository.write_logs(&good, "abcdefabcd", "")).assert_error(&["no commit `abcdefabcd`", "\nhint: "]);
    assert_eq!(repository.compare_logs(&[])["changes"], Value::Array(Vec::new()));
}

#[test]
fn capture_records_revision_and_uncommitted_changes() {
    let repository = TestRepository::new();
    let good = repository.commit_files(&[("main.py", "")]);
    let block = repository.0.run_envdiff(["capture"]).assert_status(0).stdout;
    assert!(block.contains(&format!("\nenvdiff.source revision={good} uncommitted_changes=none\n")), "{block}");
    repository.0.write("good.log", block);
    repository.commit_files(&[("requirements.txt", "six==1.17.0\n")]);
    repository.0.write("main.py", "x");
    repository.0.write("bad.log", repository.0.run_envdiff(["capture"]).assert_status(0).stdout);
    let report = repository.compare_logs(&[]);
    assert!(report["source"].to_string().contains("uncommitted_changes"), "{report:#}");
    assert!(!report["notes"].to_string().contains("only requirements.txt"), "{report:#}");
}
