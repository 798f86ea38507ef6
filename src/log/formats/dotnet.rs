use super::prelude::*;

pub const FORMAT: Format =
    Format::new("dotnet", ".NET: the SDK version, NuGet packages that are restored or listed, and NuGet errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"\.NET (?:Core )?SDK(?: \(reflecting any global\.json\))?:$", |context, _| {
        context.open_block(|context, line| {
            line.strip_prefix("Version:").inspect(|version| context.add_tool("dotnet", version.trim_start()));
            false
        })
    })
    .sample(".NET SDK:\n Version:           10.0.401", "tool dotnet 10.0.401"),
    Rule::at_start(r"(?:info : )?Installed ([\w.-]+) (\d\S*) from \S+ (?:to|with content hash) ", add_nuget_package)
        .sample("Installed Example.Log 1.0.0 from /src/feed to /home/ci/.nuget/packages", "package Example.Log 1.0.0"),
    // Before .NET 5. The period after the version distinguishes this from other installers.
    Rule::at_start(r"(?:log  : )?Installing ([A-Z][\w.-]*) (\d+\.\d+\.\d[\w.+-]*)\.$", add_nuget_package)
        .sample("  Installing Example.Log 1.0.0.", "package Example.Log 1.0.0")
        .negative_sample("Installing RubyGems 3.0.4"),
    Rule::at_start(r"(?:(Top-level) Package +Requested|Transitive Package) +Resolved$", |context, captures| {
        context.get_state::<PackageTable>().is_direct = !captures[1].is_empty();
        context.open_block(parse_package_row);
    })
    .sample(
        "   Top-level Package   Requested   Resolved\n   > Example.Log       1.*         1.1.0",
        "package Example.Log 1.1.0 direct",
    ),
    // Codes NU11xx and NU12xx are resolution errors, and NU1605 is a package downgrade.
    Rule::anywhere(r"error:? NU(?:1[12]\d\d|1605): ", add_resolver_error::<0>)
        .sample("/src/Demo.csproj : error NU1102: Unable to find package Log with version (>= 9)", "failure resolver"),
];

#[derive(Default)]
struct PackageTable {
    is_direct: bool,
}

fn add_nuget_package(context: &mut RuleContext, captures: &Captures) {
    context.add_package(Ecosystem::Nuget, &captures[1], &captures[2]);
}

/// Parses a row of `dotnet list package`, whose `> ` has been stripped as a line prefix. The last column is the version.
fn parse_package_row(context: &mut RuleContext, line: &str) -> bool {
    let Some(row) = pattern!(r"^([\w.-]+) (?:.* )?(\d+\.\d\S*)$").captures(line) else { return false };
    add_nuget_package(context, &row);
    if context.get_state::<PackageTable>().is_direct {
        context.add_direct_dependency(&row[1]);
    }
    true
}
