use super::prelude::*;
use super::split_version;
use foldhash::HashSet;

pub const FORMAT: Format = Format::new("stack", "Haskell packages that Stack builds, and build plan errors", RULES);

// Stack prefixes each line with `name > `. For the longest name there is no padding, so the prefix has been stripped.
const RULES: &[Rule] = &[
    // For the project's own packages, a list of components follows `configure`.
    Rule::at_start(r"(?:([\w-]+) +> )?configure$", |context, captures| {
        let prefixes = &mut context.get_state::<DependencyPrefixes>().0;
        if prefixes.len() < crate::limits::MAX_FACTS_PER_KIND {
            prefixes.insert(captures[1].to_owned());
        }
    })
    .sample("text-short> configure\ntext-short> Configuring text-short-0.1.6...", "package text-short 0.1.6"),
    Rule::at_start(r"(?:([\w-]+) +> )?Configuring ([\w-]+-\d[\d.]*\d)\.\.\.", |context, captures| {
        if context.get_state::<DependencyPrefixes>().0.remove(&captures[1]) {
            add_haskell_package(context, &captures[2]);
        }
    })
    .sample(
        "log   > configure\ndemo  > configure (lib)\nlog   > Configuring log-1.0...\ndemo  > Configuring demo-0.3...",
        "package log 1.0",
    ),
    Rule::at_start(r"In the dependencies for \S+-\d\S*:", add_resolver_error::<2>)
        .sample("In the dependencies for demo-0.3.0:\n  * log must match >=9", "failure resolver"),
];

/// The line prefixes of dependencies whose configure step has started.
#[derive(Default)]
struct DependencyPrefixes(HashSet<String>);

/// Records a package that is formatted as `name-1.2.3`.
pub fn add_haskell_package(context: &mut RuleContext, package: &str) {
    if let Some((name, version)) = split_version(package, 1) {
        context.add_package(Ecosystem::Haskell, name, version);
    }
}
