use super::prelude::*;

pub const FORMAT: Format =
    Format::new("go", "Modules that the `go` command downloads or lists, and test results", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"go: (?:downloading|extracting|added|upgraded|downgraded) (?:(\S+) (?:\S+ => )?(v\d\S*)|go(\d\S*))",
        |context, captures| match &captures[3] {
            "" => context.add_package(Ecosystem::Go, &captures[1], &captures[2]),
            toolchain => context.add_tool("go", toolchain),
        },
    )
    .sample(
        "go: downloading go1.22.0 (linux/amd64)\ngo: downloading example.org/x/text v0.14.0",
        "package example.org/x/text v0.14.0; tool go 1.22.0",
    ),
    Rule::at_start(r"([a-z][\w-]*\.[\w.-]+/\S+) (v\d+\.\d+\.\d\S*)(?:$| =>| //)", |context, captures| {
        context.add_package(Ecosystem::Go, &captures[1], &captures[2])
    })
    .sample("example.org/x/net v0.21.0", "package example.org/x/net v0.21.0"),
    Rule::at_start(r"ok  \t\s*\S+\s+(?:\(cached\)|[\d.]+s)", |context, _| {
        // `go test` continues with other packages after one has failed.
        if !context.outcome.has_stopped() {
            context.outcome.mark_passed();
        }
    })
    .sample("ok  \texample.org/a\t0.012s", "success"),
];
