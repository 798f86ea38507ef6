use super::autoconf;
use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "r",
    "`R CMD check`, `R CMD INSTALL`, pak and `sessionInfo()`: the R version, platform, compilers, options, \
     packages and build status",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"\* using (?:R (?:version|Under development \(unstable\) \(\S+) (?<version>\w[\w.]*)",
            r"|platform: (?<arch>[^\s-]+)|options? (?:‘|')(?<options>[\w =.:-]+)|session charset: (?<charset>\S+))"
        ),
        |context, captures| match ["version", "arch", "options"].map(|group| captures.named(group)) {
            ["", "", ""] => context.add_system_hint("locale", captures.named("charset")),
            ["", "", options] => autoconf::add_configure_options(context, options),
            ["", architecture, _] => context.add_system("arch", architecture),
            [version, ..] => context.add_tool("r", version),
        },
    )
    .sample("* using R version 4.3.2 (2023-10-31)", "tool r 4.3.2"),
    Rule::at_start(r"\* this is package \W+([\w.]+)\W+ version \W+([\w.-]+)", |context, captures| {
        context.set_subject(&captures[1], &captures[2])
    })
    .sample("* this is package ‘logR’ version ‘2.1.5’", "subject logR 2.1.5; source version 2.1.5"),
    Rule::at_start(r"trying URL '\S*/([\w.]+)_(\d[\d.-]*)\.(?:tar\.gz|tgz|zip)'", |context, captures| {
        context.add_package(Ecosystem::Cran, &captures[1], &captures[2])
    })
    .sample("trying URL 'https://cran.example.org/src/contrib/Rcpp_1.0.12.tar.gz'", "package Rcpp 1.0.12"),
    Rule::at_start(r"\* DONE", mark_passed).sample("* DONE (logR)", "success"),
    Rule::at_start(r"Status: \d+ ERROR", set_failed).sample("Status: 1 ERROR, 2 NOTEs", "failure wrapper"),
    Rule::at_start(r"Error in [^:]+ :", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::Exception, 1, captures)
    })
    .sample("Error in library(dplyr) : there is no package called 'dplyr'", "failure exception"),
    Rule::at_start(r"ERROR: dependenc(?:y|ies) ", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::Resolver, 0, captures)
    })
    .sample("ERROR: dependency ‘sf’ is not available for package ‘a’", "failure resolver"),
    Rule::at_start(r"\* checking [^*]+ \.\.\. (?:\[\S+\] )?ERROR", add_vague_test_failure::<2>)
        .sample("* checking package dependencies ... ERROR\nRunning ‘a.R’ failed", "failure test"),
    Rule::at_start(
        r"Execution halted|ERROR: (?:compilation failed|lazy loading|configuration failed|loading failed)",
        add_wrapper_error,
    )
    .sample("ERROR: compilation failed for package ‘a’", "failure wrapper"),
    Rule::at_start(r"(?:\* r|R)unning under: (\w[^*(]*\w)", |context, captures| context.add_system("os", &captures[1]))
        .sample("* running under: Ubuntu 24.04.3 LTS", "system os Ubuntu 24.04.3 LTS"),
    Rule::at_start(
        r"(?:using|\* used) (?:C|Fortran)\S* compiler: \W+(?:((?:\w+ )?clang) version|[^(]+\([^)]*\)) (\d[\d.]+)",
        |context, captures| {
            let name = match &captures[1] {
                "" => "gcc",
                "Apple clang" => "apple-clang",
                _ => "clang",
            };
            context.add_tool(name, &captures[2])
        },
    )
    .sample("using C++ compiler: ‘g++ (Ubuntu 13.3.0-6ubuntu2~24.04) 13.3.0’", "tool gcc 13.3.0"),
    Rule::at_start(
        r"(?:\*\* this is package \W+|✔ Installed )([\w.]+)\W+(?:version \W+)?(\d[\d.-]*)",
        |context, captures| context.add_package(Ecosystem::Cran, &captures[1], &captures[2]),
    )
    .sample(
        "** this is package ‘cli’ version ‘3.6.4’\n✔ Installed rlang 1.1.4  (63ms)",
        "package cli 3.6.4; package rlang 1.1.4",
    ),
    Rule::at_start(r"(?:other attached packages|loaded via a namespace[^:]*):", |context, captures| {
        parse_session_row(context, captures.rest());
        context.open_block(parse_session_row);
    })
    .sample("other attached packages:\n [1] MASS_7.3-39   glue_1.3.2", "package MASS 7.3-39; package glue 1.3.2"),
    Rule::at_start(r"Packages? required but not available", add_resolver_error::<0>)
        .sample(" ERROR\nPackage required but not available: ‘sf’", "failure resolver"),
    // These `LC_*=value` entries are R's locale settings, not environment variables.
    Rule::at_start(r"locale:$", |context, _| context.open_block(|_, line| line.starts_with("LC_")))
        .sample("locale:\n [1] LC_CTYPE=C.UTF-8   LC_NUMERIC=C", ""),
];

fn parse_session_row(context: &mut RuleContext, line: &str) -> bool {
    let entries = line
        .split_whitespace()
        .map_while(|entry| entry.split_once('_').filter(|(_, version)| starts_with_digit(version)));
    entries.map(|(name, version)| context.add_package(Ecosystem::Cran, name, version)).count() > 0
}
