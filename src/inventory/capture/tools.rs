//! The versions of the compilers, interpreters and build tools on `PATH`.

use super::{Entry, Section};
use crate::model::Kind;
use crate::process::query::{QueryResult, map_in_parallel, run_query};
use crate::text::pattern::pattern;

/// The tools whose name is their program, and that accept `--version`.
const STANDARD_TOOLS: &[&str] = &[
    "gcc",
    "clang",
    "gfortran",
    "as",
    "ld",
    "make",
    "cmake",
    "ninja",
    "meson",
    "autoconf",
    "automake",
    "bison",
    "flex",
    "m4",
    "pkg-config",
    "ccache",
    "git",
    "bash",
    "tar",
    "sed",
    "perl",
    "ruby",
    "node",
    "npm",
    "uv",
    "rustc",
    "cargo",
];
/// Every other tool's name and version command.
const VERSION_COMMANDS: &[(&str, &[&str])] = &[
    ("python", &["python3", "--version"]),
    ("java", &["java", "-version"]),
    ("go", &["go", "version"]),
    ("r", &["R", "--version"]),
    ("cuda", &["nvcc", "--version"]),
    ("mpi", &["mpirun", "--version"]),
    ("glibc", &["getconf", "GNU_LIBC_VERSION"]),
    ("openssl", &["openssl", "version"]),
];

pub fn collect() -> Vec<Section> {
    let standard = STANDARD_TOOLS.iter().map(|name| (*name, vec![*name, "--version"]));
    let tools: Vec<_> =
        standard.chain(VERSION_COMMANDS.iter().map(|(name, command)| (*name, command.to_vec()))).collect();
    let entries = map_in_parallel(&tools, |(name, command)| parse_entry(name, run_query(command)));
    vec![Section::new(Kind::Tool, entries.into_iter().flatten().collect(), true)]
}

/// An installed tool that prints no version gets an empty one, so that it is not reported as removed.
fn parse_entry(name: &str, result: QueryResult) -> Option<Entry> {
    let version = match result {
        QueryResult::NotInstalled => return None,
        QueryResult::Unknown => String::new(),
        // On macOS, `gcc` is an alias of Clang.
        QueryResult::Printed(banner) if name == "gcc" && banner.contains("clang") => return None,
        QueryResult::Printed(banner) => parse_version(&banner).unwrap_or_default(),
    };
    Some((name.to_owned(), version))
}

fn parse_version(banner: &str) -> Option<String> {
    // A vendor's package version precedes the tool's, in parentheses. Java first prints JAVA_TOOL_OPTIONS.
    let cleaned = pattern!(r"\([A-Za-z]\D[^)]*\)+|Picked up .*|release \S+,").replace_all(banner, "");
    pattern!(r#"version "([^"]+)|(\d+(?:\.\d+)+(?:[a-z]+\d*\b)?)"#)
        .captures(&cleaned)
        .map(|captures| captures.any().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_tool_version_and_not_vendor_version() {
        for (banner, version) in [
            ("gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.3.0", "11.3.0"),
            ("This is perl 5, version 36, subversion 0 (v5.36.0) built for", "5.36.0"),
            ("Picked up JAVA_TOOL_OPTIONS: -Da=1.5\nopenjdk version \"21\" 2023-09-19", "21"),
            ("openjdk version \"1.8.0_392\"", "1.8.0_392"),
            ("Cuda compilation tools, release 12.2, V12.2.140", "12.2.140"),
            ("OpenSSL 1.1.1w  11 Sep 2023", "1.1.1w"),
            ("go version go1.22.1 linux/amd64", "1.22.1"),
        ] {
            assert_eq!(parse_version(banner).as_deref(), Some(version));
        }
    }
}
