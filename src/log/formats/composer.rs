use super::add_package_with_build;
use super::prelude::*;

pub const FORMAT: Format = Format::new("composer", "Packages that Composer locks or installs, and its errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"- (?:Locking|Installing|Updating|Upgrading|Downgrading) (?<name>[\w.-]+/[\w.-]+)",
            r" \((?:[^)]* => )?(?<version>[^\s)]+)(?: (?<commit>[0-9a-f]+))?\)"
        ),
        |context, captures| {
            let [name, version, commit] = ["name", "version", "commit"].map(|group| captures.named(group));
            add_package_with_build(context, Ecosystem::Composer, &Scope::GLOBAL, name, version, commit)
        },
    )
    .sample(
        "  - Upgrading example/log (dev-main 1a2b3c4 => dev-main 5d6e7f8): Extracting archive",
        "package example/log dev-main 5d6e7f8",
    )
    .negative_sample("- Removing example/log (1.0.0)"),
    Rule::at_start(r"Generating (?:optimized )?autoload files", mark_passed)
        .sample("Generating autoload files", "success"),
    Rule::at_start(
        r"Your requirements could not be resolved|Your lock file does not contain a compatible set",
        add_resolver_error::<2>,
    )
    .sample("Your requirements could not be resolved to an installable set of packages.", "failure resolver"),
];
