use super::prelude::*;

pub const FORMAT: Format = Format::new("poetry", "Poetry: the project and the packages that it installs", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:-|•) (?:Installing|Updating|Downgrading) ([\w.-]+) \((?:\S+ -> )?(\d[^\s)]*)",
        |context, captures| context.add_package(Ecosystem::Pypi, &captures[1], &captures[2]),
    )
    .sample("  - Updating idna (3.4 -> 3.6)", "package idna 3.6")
    .negative_sample("- Installing example/log (1.1.0)"),
    Rule::at_start(r"Installing the current project: (\S+) \((\S+)\)", |context, captures| {
        context.set_subject(&captures[1], &captures[2]);
        context.outcome.mark_passed();
    })
    .sample("Installing the current project: demo (0.3.0)", "subject demo 0.3.0; source version 0.3.0; success"),
    Rule::at_start(r"pyproject\.toml changed significantly since poetry\.lock", add_resolver_error::<0>)
        .sample("pyproject.toml changed significantly since poetry.lock was last generated.", "failure resolver"),
];
