use super::prelude::*;
use super::{add_package_with_build, add_tool_with_build};

pub const FORMAT: Format = Format::new(
    "cargo",
    "Crates that Cargo downloads, compiles or checks; test results; the toolchain that rustup installs",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"(?:Compiling|Checking|Downloaded|Downloading|Fresh|Documenting)",
            r" [\w-]+ v\d+\.\d+\S*(?: \((?:/|\w:\\|\S+#[0-9a-f]+))?"
        ),
        |context, captures| match captures.words() {
            [_, name, version, ""] => context.add_package(Ecosystem::Cargo, name, &version[1..]),
            [_, name, version, source] if let Some((_, commit)) = source.rsplit_once('#') => {
                add_package_with_build(context, Ecosystem::Cargo, &Scope::GLOBAL, name, &version[1..], commit)
            }
            [_, name, version, _directory] => context.set_subject(name, &version[1..]),
        },
    )
    .sample(
        "   Compiling cmake v0.1.50\n   Compiling quota v0.2.0 (/src/quota)\n   \
         Compiling log v0.4.0 (https://git.example.org/log#1a2b3c4d)",
        "subject quota 0.2.0; package cmake 0.1.50; package log 0.4.0 1a2b3c4d; source version 0.2.0",
    ),
    Rule::at_start(r"Finished (?:`|dev |release |test )|test result: ok", mark_passed)
        .sample("    Finished `test` profile [unoptimized] target(s) in 2.86s", "success"),
    // rustup's summary of an installed toolchain.
    Rule::anywhere(r" (?:installed|unchanged|updated) - rustc (\d\S*)(?: \(([0-9a-f]+) )?", |context, captures| {
        add_tool_with_build(context, "rustc", &captures[1], &captures[2])
    })
    .sample(
        "  nightly-x86_64-unknown-linux-gnu updated - rustc 1.80.0-nightly (ada5e2c7b 2024-05-31)",
        "tool rustc 1.80.0-nightly ada5e2c7b",
    ),
    // Changes to the lock file.
    Rule::at_start(
        r"(?:Adding ([\w-]+)|(?:Updating|Downgrading) ([\w-]+) v\S+ ->) v(\d+\.\d\S*)",
        |context, captures| context.add_package(Ecosystem::Cargo, captures.any(), &captures[3]),
    )
    .sample("    Updating itoa v1.0.10 -> v1.0.11", "package itoa 1.0.11"),
    Rule::at_start(r"error: (?:failed to select a version for|no matching package)", add_resolver_error::<2>)
        .sample("error: failed to select a version for the requirement `itoa = \"^99\"`", "failure resolver"),
];
