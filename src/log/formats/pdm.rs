use super::prelude::*;

pub const FORMAT: Format = Format::new("pdm", "Packages that PDM installs, and its resolution errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"✔ (?:Install|Add|Update) ([\w.-]+) (?:\S+ -> )?(\d\S*)", |context, captures| {
        context.add_package(Ecosystem::Pypi, &captures[1], &captures[2])
    })
    .sample("  ✔ Update six 1.16.0 -> 1.17.0 successful", "package six 1.17.0"),
    Rule::anywhere(r"🎉 All complete!", mark_passed).sample("  0:00:02 🎉 All complete! 1/1", "success"),
    Rule::at_start(r"(?:ERROR: )?Unable to find a resolution", add_resolver_error::<2>)
        .sample("ERROR: Unable to find a resolution for six", "failure resolver"),
];
