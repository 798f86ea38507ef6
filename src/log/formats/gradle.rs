use super::prelude::*;

pub const FORMAT: Format =
    Format::new("gradle", "Gradle and Ant: tool versions, unresolved dependencies and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:Welcome to Gradle |Downloading http\S+/gradle-)(\d[\d.]*\d)", |context, captures| {
        context.add_tool("gradle", &captures[1])
    })
    .sample("Downloading https://example.org/distributions/gradle-7.3-bin.zip", "tool gradle 7.3"),
    Rule::at_start(r"(?:Launcher )?(JVM|Kotlin|Groovy): +(\d[\w.]*)", |context, captures| {
        context.add_tool(if &captures[1] == "JVM" { "java" } else { &captures[1] }, &captures[2])
    })
    .sample(
        "Kotlin:       1.9.20\nJVM:          17.0.9 (Eclipse Adoptium 17.0.9+9)",
        "tool java 17.0.9; tool kotlin 1.9.20",
    ),
    Rule::at_start(r"BUILD SUCCESS", mark_passed).sample("BUILD SUCCESSFUL in 4s", "success"),
    Rule::at_start(r"\* What went wrong:", add_vague_error::<2>)
        .sample("* What went wrong:\nCould not compile build file", "failure other"),
    Rule::at_start(r"BUILD FAILED", add_wrapper_error).sample("BUILD FAILED in 4s", "failure wrapper"),
    Rule::at_start(r"Could not (?:find|resolve) [\w.-]+:[\w.-]+:\S+\.$", add_resolver_error::<0>)
        .sample("* What went wrong:\n   > Could not find org.example:missing:9.9.", "failure resolver"),
];
