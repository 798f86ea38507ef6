use super::prelude::*;
use super::tree;

pub const FORMAT: Format = Format::new("yarn", "Yarn 1 to 4: its version, packages, errors and the status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"yarn list v|info All dependencies", |context, _| {
        tree::start_hoisted_tree(context, Ecosystem::Npm)
    })
    .sample(
        "yarn list v1.22.22\n├─ debug@4.3.4\n│  └─ ms@^2.1.2\n└─ ms@2.1.3\n\n",
        "tool yarn 1.22.22; package debug 4.3.4; package ms 2.1.3 for debug; lists npm",
    ),
    Rule::at_start(r"error Command failed", add_wrapper_error)
        .sample("error Command failed with exit code 1.", "failure wrapper"),
    Rule::at_start(r"error (?:Couldn't find any versions for|Your lockfile needs to be)", add_resolver_error::<0>)
        .sample("error Couldn't find any versions for \"ms\" that matches \"99\"", "failure resolver"),
    Rule::at_start(r"➤ YN0000: · Yarn (\d\S*)", |context, captures| context.add_tool("yarn", &captures[1]))
        .sample("➤ YN0000: · Yarn 4.19.0", "tool yarn 4.19.0"),
    // Packages that must be built (7), are not cached (13), or were added to the lock file (85).
    Rule::at_start(r"➤ YN00(?:07|13|85): (?:│ )?(?:\+ )?@?[\w./-]+@", |context, captures| {
        for package in pattern!(r"(@?[\w./-]+)@npm:(\d[\w.+-]*)").captures_iter(captures.text()) {
            context.add_package(Ecosystem::Npm, &package[1], &package[2]);
        }
    })
    .sample("➤ YN0085: │ + @a/b@npm:4.6.0, ms@npm:2.1.2, and 2 more.", "package @a/b 4.6.0; package ms 2.1.2")
    .negative_sample("➤ YN0085: │ - debug@npm:4.3.4"),
    Rule::at_start(r"➤ YN0082: |➤ YN0028: (?:│ )?The lockfile would have", add_resolver_error::<0>)
        .sample("➤ YN0082: │ ms@npm:99: No candidates found", "failure resolver"),
    Rule::at_start(r"➤ YN0000: (?:· )?(?:(Done) (?:in|with warnings)|Failed with errors)", |context, captures| {
        if captures[1].is_empty() { add_wrapper_error(context, captures) } else { context.outcome.mark_passed() }
    })
    .sample("➤ YN0000: · Done in 0s 708ms", "success"),
];
