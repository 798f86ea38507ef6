use super::prelude::*;

pub const FORMAT: Format =
    Format::new("terraform", "Terraform and OpenTofu: providers, registry modules and errors", RULES);

const RULES: &[Rule] = &[
    // The registry's host name is omitted, because `init` omits the default one and `version` prints it.
    Rule::at_start(
        r"(?:- (?:Installing|Using(?: previously-installed)?)|\+ provider) (?:\S+/)?([\w-]+/[\w-]+) v(\d[\w.+-]*\w)",
        |context, captures| context.add_package(Ecosystem::Terraform, &captures[1], &captures[2]),
    )
    .sample("- Installing example/greeting v1.0.0...", "package example/greeting 1.0.0"),
    Rule::at_start(r"Downloading (?:\S+/)?([\w-]+/[\w-]+/[\w-]+) (\d\S*) for \S+\.\.\.", |context, captures| {
        context.add_package(Ecosystem::Terraform, &captures[1], &captures[2])
    })
    .sample("Downloading registry.example.org/example/vpc/aws 5.0.0 for vpc...", "package example/vpc/aws 5.0.0"),
    Rule::at_start(r"(?:Terraform|OpenTofu) has been successfully initialized", mark_passed)
        .sample("Terraform has been successfully initialized!", "success"),
    Rule::at_start(r"Error: Failed to (?:query available|resolve) provider packages", add_resolver_error::<2>)
        .sample("Error: Failed to query available provider packages", "failure resolver"),
    // Terraform draws a box around each diagnostic. The two lines after its title show the source.
    Rule::at_start(r"╷$", |context, _| {
        context.open_block(|context, line| {
            if let Some(title) = pattern!(r"^Error: (Failed to \D*provider packages)?").captures(line)
                && title[1].is_empty()
            {
                context.add_error(Specificity::Decisive, ErrorCategory::Other, 2, &title);
            }
            false
        })
    })
    .sample("╷\n│ Error: Unsupported argument\n│ \n│   on main.tf line 2:", "failure other"),
];
