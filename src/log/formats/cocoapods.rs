use super::prelude::*;

pub const FORMAT: Format = Format::new("cocoapods", "Pods that CocoaPods installs or uses, and its errors", RULES);

const RULES: &[Rule] = &[
    // The rows resemble Bundler's, which often runs CocoaPods, so only this heading identifies them.
    Rule::at_start(r"Downloading dependencies$", |context, _| context.open_block(parse_pod_row)).sample(
        "Downloading dependencies\nUsing Greeting (1.1.0)\nInstalling Log 2.1.0 (was 2.0.0)",
        "package Greeting 1.1.0; package Log 2.1.0",
    ),
    Rule::at_start(r"Pod installation complete!", mark_passed).sample("Pod installation complete!", "success"),
    Rule::at_start(r"CocoaPods could not find compatible versions for pod", add_resolver_error::<2>)
        .sample("[!] CocoaPods could not find compatible versions for pod \"Log\":", "failure resolver"),
];

fn parse_pod_row(context: &mut RuleContext, line: &str) -> bool {
    let row = pattern!(r"^(?:Installing|Using) (\S+) (?:\((\d[^\s)]*)\)|(\d\S*) \((?:was|source changed) )");
    let Some(row) = row.captures(line) else { return false };
    context.add_package(Ecosystem::Cocoapods, &row[1], if row[2].is_empty() { &row[3] } else { &row[2] });
    true
}
