use super::prelude::*;
use super::split_version;
use super::stack::add_haskell_package;

pub const FORMAT: Format =
    Format::new("cabal", "Cabal: the versions of GHC and other programs, the build plan and resolution errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"Dependency [^:]+: using (\S+-\d[\d.]*)|Using (Cabal-\d[\d.]*)", |context, captures| {
        add_haskell_package(context, captures.any())
    })
    .sample("Dependency base >=4.10 && <5: using base-4.11.1.0", "package base 4.11.1.0"),
    Rule::at_start(r"Using (\S+) version (\d[\d.]*) (?:found on system|given by user)", |context, captures| {
        context.add_tool(&captures[1], &captures[2])
    })
    .sample("Using ghc version 8.4.3 found on system at:", "tool ghc 8.4.3"),
    Rule::at_start(
        r"(?:The Glorious Glasgow Haskell Compilation System, version |Build profile: -w ghc-)(\d[\d.]*)",
        |context, captures| context.add_tool("ghc", &captures[1]),
    )
    .sample("Build profile: -w ghc-9.10.2 -O1", "tool ghc 9.10.2"),
    Rule::at_start(r"cabal-install version (\d\S*)", |context, captures| context.add_tool("cabal", &captures[1]))
        .sample("cabal-install version 3.14.2.0", "tool cabal 3.14.2.0"),
    // Rows of the build plan.
    Rule::at_start(r"- ([\w-]+-\d[\d.]*) (?:\([^)]*\) )?\(requires (?:download & )?build\)", |context, captures| {
        add_haskell_package(context, &captures[1])
    })
    .sample(" - text-short-0.1.6 (lib) (requires download & build)", "package text-short 0.1.6"),
    Rule::at_start(r"- ([\w-]+-\d[\d.]*) \([^)]*\) \(first run\)", |context, captures| {
        split_version(&captures[1], 1).inspect(|(name, version)| context.set_subject(name, version));
    })
    .sample(" - demo-0.3.0 (lib) (first run)", "subject demo 0.3.0; source version 0.3.0"),
    Rule::at_start(r"(?:Error: )?(?:cabal: )?Could not resolve dependencies:$", add_resolver_error::<2>)
        .sample("Error: [Cabal-7107]\nCould not resolve dependencies:\n[__0] trying: demo-0.3.0", "failure resolver"),
];
