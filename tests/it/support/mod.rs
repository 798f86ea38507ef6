//! Shared test helpers: running the binary, and locating fixtures and external programs.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_envdiff");

/// A finished run of a program.
#[derive(Debug)]
pub struct Run {
    /// `None` if the process was killed by a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Checks the exit status.
    #[track_caller]
    pub fn assert_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output, which must be one JSON document.
    #[track_caller]
    pub fn parse_json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts exit status 2, empty standard output, and that standard error contains each of `words`.
    #[track_caller]
    pub fn assert_error(&self, words: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in: {}", self.stderr);
        }
    }
}

/// Creates a command for the binary, without the caller's color and width variables.
pub fn create_command() -> Command {
    let mut command = Command::new(BINARY);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"] {
        command.env_remove(name);
    }
    command.stdin(Stdio::null());
    command
}

/// Runs `command` to completion.
#[track_caller]
pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs the binary in the root of the repository.
#[track_caller]
pub fn run_envdiff(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Run {
    run(create_command().args(arguments))
}

/// Runs the binary with `--format json`, and parses what it prints.
#[track_caller]
pub fn run_json(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> serde_json::Value {
    run(create_command().args(["--format", "json"]).args(arguments)).parse_json()
}

/// Runs the binary with `input` on standard input.
#[track_caller]
pub fn run_with_stdin(input: impl AsRef<[u8]>, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    run(create_command().args(arguments).stdin(file))
}

/// The absolute path of something in fixtures/.
pub fn get_fixture_path(path: &str) -> String {
    format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The good and the bad log of one directory in fixtures/pairs/.
pub fn get_pair_paths(name: &str) -> [String; 2] {
    ["good", "bad"].map(|side| get_fixture_path(&format!("pairs/{name}/{side}.log")))
}

/// The absolute paths of all that a directory in fixtures/ holds, sorted.
pub fn list_fixtures(directory: &str) -> Vec<String> {
    let entries = std::fs::read_dir(get_fixture_path(directory)).unwrap();
    let mut paths: Vec<String> = entries.map(|entry| entry.unwrap().path().to_str().unwrap().to_owned()).collect();
    paths.sort();
    paths
}

/// A temporary directory, removed when this is dropped.
pub struct TestDirectory(tempfile::TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        TestDirectory(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        self.root().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file and any directories above it, and returns its absolute path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Runs the binary in this directory.
    #[track_caller]
    pub fn run_envdiff(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Run {
        run(create_command().args(arguments).current_dir(self.root()))
    }
}

/// Whether `program` is on `PATH`. A test that needs it returns early if not.
/// Panics instead when `CI` is set, so that CI skips no test.
#[track_caller]
pub fn is_program_installed(program: &str) -> bool {
    let directories: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let found = directories.iter().any(|directory| directory.join(program).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed; add it to .ci/run");
        // Not eprintln!, which the test harness hides when a test passes.
        let _ = writeln!(std::io::stderr(), "skipped: {program} is not installed");
    }
    found
}

/// Two logs in which `count` packages change, listed on one line as sbuild lists them.
pub fn write_many_changes(directory: &TestDirectory, count: usize) -> [String; 2] {
    [1, 2].map(|version| {
        let name = |number: usize| (0..3).map(move |digit| char::from(b'a' + (number / 26usize.pow(digit) % 26) as u8));
        let packages = (0..count).map(|n| format!(" {}-kit_{version}.{n}-1", name(n).collect::<String>()));
        let log =
            format!("export LANG=C{version}\nPackage versions:{}\nStatus: successful\n", packages.collect::<String>());
        directory.write(&format!("{version}.log"), log)
    })
}

/// The two directories of a mass rebuild, made of the pairs in fixtures/.
pub fn write_mass_rebuild(directory: &TestDirectory) -> [String; 2] {
    ["good", "bad"].map(|side| {
        for pair in list_fixtures("pairs") {
            let log = std::fs::read(format!("{pair}/{side}.log")).unwrap();
            directory.write(&format!("{side}/{}.log", pair.rsplit('/').next().unwrap()), log);
        }
        directory.path(side)
    })
}

/// Two logs that hold `text` wherever a report quotes: in values, in the error, beside both, and in a file's name.
pub fn write_logs_quoting(directory: &TestDirectory, text: &str) -> [String; 2] {
    let name = text.replace('/', "");
    let good = format!("{text}\nexport MOTTO=plain\nexport CFLAGS=-O2\ngcc (GCC) 13.2.0\nFinished: SUCCESS\n");
    let bad = format!(
        "{text}\nexport CFLAGS=-O2\nexport MOTTO={value}\ngcc (GCC) 14.2.0\nmain.c:3:1: error: {text}\n{text}\nFinished: FAILURE\n",
        value = shlex::try_quote(text).unwrap()
    );
    [directory.write(&format!("good/x{name}.log"), good), directory.write(&format!("bad/x{name}.log"), bad)]
}
