//! The version order of Alpine's apk.

/// The suffixes in ascending order. The empty one stands for the end of the suffixes.
const SUFFIXES: [&str; 10] = ["alpha", "beta", "pre", "rc", "", "cvs", "svn", "git", "hg", "p"];

/// A number after a dot. The variants are in ascending order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Component {
    /// Digits with a leading zero, which apk compares as a string.
    Fraction(String),
    Integer(u64),
}

/// `NUMBER[.NUMBER]...[LETTER][_SUFFIX[N]]...[~HASH][-rN]`. The fields are in order of precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ApkVersion {
    major: u64,
    components: Vec<Component>,
    letter: String,
    /// The index in `SUFFIXES` and the number of each suffix.
    suffixes: Vec<(usize, Option<u64>)>,
    commit_hash: String,
    revision: Option<u64>,
}

impl ApkVersion {
    pub fn parse(version: &str) -> Option<Self> {
        let (release, revision) = version.rsplit_once("-r").unwrap_or((version, ""));
        let (release, commit_hash) = release.split_once('~').unwrap_or((release, ""));
        let mut parts = release.split('_');
        let head = parts.next()?;
        let numbers = head.trim_end_matches(char::is_alphabetic);
        let mut components = numbers.split('.');
        let parse_component = |digits: &str| {
            let number = digits.parse().ok()?;
            Some(if digits.starts_with('0') { Component::Fraction(digits.into()) } else { Component::Integer(number) })
        };
        let parse_suffix = |suffix: &str| {
            let name = suffix.trim_end_matches(char::is_numeric);
            Some((SUFFIXES.iter().position(|known| *known == name)?, suffix[name.len()..].parse().ok()))
        };
        Some(ApkVersion {
            major: components.next()?.parse().ok()?,
            components: components.map(parse_component).collect::<Option<_>>()?,
            letter: head[numbers.len()..].to_owned(),
            suffixes: parts.chain([""]).map(parse_suffix).collect::<Option<_>>()?,
            commit_hash: commit_hash.to_owned(),
            revision: revision.parse().ok(),
        })
    }
}
