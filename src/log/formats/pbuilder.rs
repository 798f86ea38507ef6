use super::prelude::*;
use super::{apt, machine, shell};

pub const FORMAT: Format = Format::new(
    "pbuilder",
    "pbuilder and cowbuilder: the build directory, environment variables, date and direct dependencies",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"I: Current time: (.{15,40}? \d{4})\b", |context, captures| {
        machine::add_date(context, &captures[1])
    })
    .sample(
        "I: Current time: Sun Jan  3 06:49:13 +14 2027",
        "system date Sun Jan 3 06:49:13 +14 2027; system timezone +14",
    ),
    Rule::at_start(r#"I: Running cd (\S+?)/? && (?:env )?((?:\w+=(?:"[^"]*"|\S*)(?: |$))*)"#, |context, captures| {
        context.outcome.start_harness();
        context.add_system("build_path", &captures[1]);
        shell::add_assignments(context, &Scope::BUILD, &captures[2]);
    })
    .sample(
        "I: Running cd /build/a-1/ && env HOME=\"/nonexistent\" dpkg-buildpackage -b",
        "env HOME /nonexistent; system build_path /build/a-1",
    ),
    Rule::at_start(
        r"build-dependencies of the package being currently built\.(?: Depends: (.*?) dpkg-deb)?",
        |context, captures| {
            apt::add_build_dependencies(context, &captures[1]);
            context.open_block(|context, line| {
                apt::add_build_dependencies(context, line.strip_prefix("Depends:").unwrap_or_default());
                false
            });
        },
    )
    .sample(
        " build-dependencies of the package being currently built.\nDepends: a (>= 1), bb\nSetting up bb (2) ...",
        "package bb 2 direct",
    ),
    Rule::at_start(r"I: cleaning the build env", |context, _| {
        let success = !context.outcome.has_stopped();
        context.outcome.finish_harness(success);
    })
    .sample("I: cleaning the build env", "success"),
    Rule::at_start(r"E: (?:Failed autobuilding|pbuilder-satisfydepends failed)", set_failed)
        .sample("E: Failed autobuilding of package", "failure wrapper"),
];
