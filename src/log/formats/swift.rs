use super::prelude::*;

pub const FORMAT: Format =
    Format::new("swift", "SwiftPM and xcodebuild: Swift's version, resolved packages and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:swift-driver version: \S+ )?Apple Swift version (\d[\d.]*)", |context, captures| {
        context.add_tool("swift", &captures[1])
    })
    .sample("Apple Swift version 6.1 (swiftlang-6.1.0.110.21 clang-1700.0.13.3)", "tool swift 6.1"),
    Rule::at_start(r"Computed (\S+) at (\d\S*) \(", add_resolved_package)
        .sample("Computed https://git.example.org/example/Greeting.git at 1.1.0 (0.52s)", "package greeting 1.1.0"),
    Rule::at_start(r"Working copy of (\S+) resolved at (\S+)", add_resolved_package)
        .sample("Working copy of https://git.example.org/example/log resolved at 1.5.3", "package log 1.5.3"),
    // A row below xcodebuild's `Resolved source packages:`.
    Rule::at_start(r"[\w.-]+: ((?:https://|git@)\S+) @ (\S+)", add_resolved_package)
        .sample("  Logging: https://git.example.org/example/log.git @ 1.5.3", "package log 1.5.3"),
    Rule::at_start(r"\*\* (?:BUILD|TEST|ARCHIVE) (?:(SUCCEEDED)|FAILED) \*\*", |context, captures| {
        if captures[1].is_empty() { add_wrapper_error(context, captures) } else { context.outcome.mark_passed() }
    })
    .sample("** BUILD FAILED **", "failure wrapper"),
];

/// Records the repository URL in group 1 under its SwiftPM identity, with the version in group 2.
fn add_resolved_package(context: &mut RuleContext, captures: &Captures) {
    let repository = captures[1].trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    context.add_package(Ecosystem::Swift, &repository.trim_end_matches(".git").to_ascii_lowercase(), &captures[2]);
}
