//! Extracts the stack frames of an error and determines the owner of each file.

use super::{ErrorLine, LineRole};
use crate::knowledge::language::Language;
use std::borrow::Cow;

/// One file of a traceback, or of a compiler's message and its notes.
pub struct Frame {
    pub owner: Owner,
    /// An index into `ParsedError::lines`.
    pub line_index: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Owner {
    /// A dependency. The path starts at the package's directory: `ruamel/yaml/main.py`.
    Package(String),
    /// The standard library of the error's language.
    Toolchain,
    /// The project's source, with the path as printed.
    Project(String),
}

/// Installation directories. The next path component is the package name.
const PACKAGE_DIRECTORIES: &[&str] = &[
    "node_modules/",
    "site-packages/",
    "dist-packages/",
    "/.eggs/",
    "/gems/",
    "/pkg/mod/",
    "/vendor_perl/",
    "/vendor/",
    "/.nuget/packages/",
    "/share/perl5/",
    "/.m2/repository/",
    "/lib/cmake/",
    "-gnu/cmake/",
];
const TOOLCHAIN_DIRECTORIES: &[&str] = &[
    "/include/c++/",
    "/lib/gcc/",
    "/lib/clang/",
    "/include/python",
    "/lib/python",
    "/lib64/python",
    "\\Lib\\",
    "/rustlib/",
    "/rustc/",
    "/share/perl/",
    "/lib/ruby/",
    "/go/src/",
];

impl Frame {
    /// Whether the frame is in one of the project's test files.
    pub fn is_test(&self) -> bool {
        let is_test_word =
            |word: &str| matches!(word, "test" | "tests" | "spec" | "conftest") || word.ends_with("Test");
        // Parent directories may be named after the CI job.
        matches!(&self.owner, Owner::Project(path)
            if path.rsplit('/').take(2).flat_map(|component| component.split(['_', '.', '-'])).any(is_test_word))
    }
}

impl Owner {
    pub fn from_path(path: &str) -> Owner {
        let path = path.replace('\\', "/");
        if !path.contains('/') {
            return Owner::Project(path);
        }
        // `contains` is many times faster than `rfind`, and most paths do not match.
        let after = |directory: &str| path.contains(directory).then(|| path.rsplit(directory).next()).flatten();
        let skip_component = |rest: &'_ str| rest.split_once('/').map(|(_, rest)| rest.to_owned());
        if let Some(rest) = PACKAGE_DIRECTORIES.iter().find_map(|directory| after(directory)) {
            Owner::Package(rest.to_owned())
        } else if let Some(rest) = ["/registry/src/", "/registry/cache/", "/.pub-cache/hosted/", "-gnu/perl5/"]
            .iter()
            .find_map(|directory| after(directory).and_then(skip_component))
        {
            Owner::Package(rest)
        } else if TOOLCHAIN_DIRECTORIES.iter().any(|directory| path.contains(directory)) {
            Owner::Toolchain
        } else if let Some(rest) =
            after("/").filter(|file| is_library(file) && path.contains("/lib") && is_installed(&path))
        {
            Owner::Package(rest.to_owned())
        } else if let Some(rest) = after("/software/")
            .or_else(|| after("/share/").filter(|rest| rest.starts_with("cmake") || path.starts_with("/usr/share/")))
        {
            Owner::Package(rest.to_owned())
        } else if let Some(rest) = after("/include/").filter(|_| is_installed(&path)) {
            Owner::Package(if rest.contains("-linux-") {
                skip_component(rest).unwrap_or_default()
            } else {
                rest.to_owned()
            })
        } else {
            Owner::Project(path)
        }
    }
}

fn is_installed(path: &str) -> bool {
    path.starts_with("/lib")
        || ["/usr/", "/opt/", "env", "conda", "sysroot", "prefix", "/nix/", "/deps/"]
            .iter()
            .any(|marker| path.contains(marker))
}

fn is_library(file: &str) -> bool {
    file.starts_with("lib") && (file.contains(".so") || file.trim_end_matches(':').ends_with(".a"))
}

/// Removes URLs and installed paths from `text`, and keeps the last two components of other absolute paths.
/// Their directory names would otherwise match unrelated packages.
pub fn strip_paths(text: &str) -> String {
    let kept = text.split(' ').map(|word| {
        let path = word.trim_start_matches(['"', '\'', '`', '(', '<', '[']);
        if !path.contains('/') {
            return Cow::Borrowed(word);
        }
        Cow::Owned(match Owner::from_path(path) {
            Owner::Project(_) if path.contains("://") && !path.starts_with("file") => String::new(),
            Owner::Project(_) if path.starts_with(['/', '.']) || path.starts_with("file:") => {
                let last_two: Vec<&str> = path.rsplit('/').take(2).collect();
                last_two.iter().rev().fold("x".to_owned(), |kept, part| kept + "/" + part)
            }
            Owner::Project(_) => word.to_owned(),
            _ => String::new(),
        })
    });
    kept.collect::<Vec<_>>().join(" ")
}

/// Returns the files that `lines` name, innermost frame first.
pub fn find_frames(lines: &[ErrorLine], language: Option<Language>) -> Vec<Frame> {
    let is_unrelated_warning = |line: &ErrorLine| line.role != LineRole::Message && line.text.contains("Warning: ");
    let files =
        lines.iter().enumerate().filter(|(_, line)| line.role != LineRole::Command && !is_unrelated_warning(line));
    let mut frames: Vec<Frame> = files
        .filter_map(|(index, line)| {
            // A Python build driver prints its own traceback after a compiler error.
            let path = find_file_path(&line.text, line.offset < 0).filter(|path| {
                language != Some(Language::Native) || Language::from_line(path) != Some(Language::Python)
            })?;
            Some(Frame { owner: Owner::from_path(path), line_index: index })
        })
        .collect();
    // A Python message precedes its frames only in pytest's format. Otherwise they belong to a later exception.
    let is_pytest_format = lines.iter().any(|line| line.text.starts_with("E "));
    if language == Some(Language::Python)
        && !is_pytest_format
        && frames.iter().all(|frame| lines[frame.line_index].offset > 0)
    {
        frames.clear();
    }
    frames.sort_by_key(|frame| {
        let line = &lines[frame.line_index];
        // Python prints the innermost frame last; pytest repeats it, with the exception, after the message.
        let is_trailer = line.text.rsplit_once(": ").is_some_and(|(_, exception)| {
            exception.bytes().all(|byte| byte.is_ascii_alphabetic()) && !exception.is_empty()
        });
        let priority = match language {
            Some(Language::Python) if line.offset > 0 => {
                if is_trailer {
                    0
                } else {
                    2
                }
            }
            Some(Language::Python) => {
                if line.offset == 0 {
                    2
                } else {
                    1
                }
            }
            // Node prints the file that threw just above the message.
            Some(Language::JavaScript) if (-4..0).contains(&line.offset) && !line.text.contains(' ') => 0,
            _ => {
                if line.offset >= 0 {
                    1
                } else {
                    2
                }
            }
        };
        (priority, line.offset.unsigned_abs())
    });
    frames
}

/// Returns the source location or installed file in `line` that is closest to the error message.
fn find_file_path(line: &str, is_before: bool) -> Option<&str> {
    let paths =
        line.split([' ', '"', '\'', '`', '(', ')', ',']).filter(|word| word.contains('.') && !word.starts_with("http"));
    let has_line_keyword = line.contains(" line ") || line.contains("): error");
    let mut files = paths.filter(|word| {
        let has_number = word.split(':').skip(1).any(|part| part.parse::<u32>().is_ok()) || has_line_keyword;
        let is_source = || Language::from_line(word).is_some() || word.contains(".cmake:");
        has_number && is_source() || word.contains('/') && matches!(Owner::from_path(word), Owner::Package(_))
    });
    if is_before { files.next_back() } else { files.next() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn owner_is_derived_from_the_path() {
        let package = |rest: &str| Owner::Package(rest.into());
        assert_eq!(Owner::from_path("/v/lib/python3.11/site-packages/dns/zone.py"), package("dns/zone.py"));
        assert_eq!(Owner::from_path("/a/node_modules/a/node_modules/@b/c/i.js"), package("@b/c/i.js"));
        assert_eq!(
            Owner::from_path("/h/.cargo/registry/src/index-6f17/time-0.3.30/src/a.rs"),
            package("time-0.3.30/src/a.rs")
        );
        assert_eq!(Owner::from_path("/usr/include/x86_64-linux-gnu/curl/curl.h"), package("curl/curl.h"));
        assert_eq!(Owner::from_path("/usr/lib/python3.13/json/decoder.py"), Owner::Toolchain);
        assert_eq!(Owner::from_path("/build/a/include/a/a.h"), Owner::Project("/build/a/include/a/a.h".into()));
    }
}
