//! Helpers that several formats use.

use crate::log::context::RuleContext;
use crate::model::{Ecosystem, Kind, Location, Scope};
use crate::text::pattern::Captures;

/// A list of system packages with fewer rows than this is assumed to be filtered, not complete.
pub const MIN_SYSTEM_PACKAGE_COUNT: usize = 50;

/// Splits `name-1.2-3` into its name and a version of `part_count` dash-separated parts.
pub fn split_version(package: &str, part_count: usize) -> Option<(&str, &str)> {
    let (dash, _) = package.rmatch_indices('-').nth(part_count - 1)?;
    Some((&package[..dash], &package[dash + 1..]))
}

/// Splits `name-1.2-rest` at the first dash that is followed by a digit.
pub fn split_before_number(package: &str) -> Option<(&str, &str)> {
    let dash = package.as_bytes().array_windows().position(|pair| matches!(pair, [b'-', b'0'..=b'9']))?;
    Some((&package[..dash], &package[dash + 1..]))
}

/// Returns the rest of `line` after each occurrence of `directory`.
pub fn find_suffixes<'t>(directory: &'t str, line: &'t str) -> impl Iterator<Item = &'t str> {
    memchr::memmem::find_iter(line.as_bytes(), directory).map(move |offset| &line[offset + directory.len()..])
}

/// Splits `text` after its leading run of characters that are valid in a package name or version.
pub fn split_package_token(text: &str) -> (&str, &str) {
    let is_valid = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'+' | b'.' | b'-');
    text.split_at(text.bytes().take_while(is_valid).count())
}

/// Whether `line` is one that GitHub Actions prints between a command and its output.
pub fn is_step_header_line(line: &str) -> bool {
    line.starts_with("shell: ") || line == "##[endgroup]"
}

/// A name and version that count as a package only if a later line confirms the format.
pub struct PendingPackage {
    location: Location,
    name: String,
    version: String,
}

impl PendingPackage {
    pub fn new(context: &RuleContext, name: &str, version: &str) -> Self {
        PendingPackage { location: context.location.clone(), name: name.to_owned(), version: version.to_owned() }
    }
}

/// Records each of `packages` at the location where it was read.
pub fn add_pending_packages(context: &mut RuleContext, ecosystem: Ecosystem, packages: Vec<PendingPackage>) {
    let current_location = context.location.clone();
    for package in packages {
        context.location = package.location;
        context.add_package(ecosystem, &package.name, &package.version);
    }
    context.location = current_location;
}

/// Records a package with its build string, hash or commit. `build` may be empty.
pub fn add_package_with_build(
    context: &mut RuleContext,
    ecosystem: Ecosystem,
    scope: &str,
    name: &str,
    version: &str,
    build: &str,
) {
    if let Some(fact) = context.add_fact(Kind::Package, Some(ecosystem), scope, name, version)
        && !build.is_empty()
    {
        fact.details_mut().build = Some(build.to_owned());
    }
}

/// Maps the result of a configure check to `found` or `missing`. Other results are returned unchanged.
pub fn normalize_probe_result(result: &str) -> &str {
    match result {
        "yes" | "YES" | "found" | "Success" | "TRUE" => "found",
        "no" | "NO" | "not found" | "Failed" | "NOTFOUND" => "missing",
        other => other,
    }
}

/// Records a tool with the commit or vendor revision that distinguishes builds of one version. `build` may be empty.
pub fn add_tool_with_build(context: &mut RuleContext, name: &str, version: &str, build: &str) {
    if let Some(fact) = context.add_fact(Kind::Tool, None, &Scope::GLOBAL, name, version)
        && !build.is_empty()
    {
        fact.details_mut().build = Some(build.to_owned());
    }
}

/// Records that the matched line reports a tool's success.
pub fn mark_passed(context: &mut RuleContext, _: &Captures) {
    context.outcome.mark_passed();
}

/// Records that the matched line reports the failure of the build harness.
pub fn set_failed(context: &mut RuleContext, captures: &Captures) {
    context.set_failed(captures);
}
