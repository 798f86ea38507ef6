use super::prelude::*;

pub const FORMAT: Format = Format::new("deno", "Deno: npm and JSR packages, errors and test results", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"\+ (npm|jsr):(\S+) (\d\S*)", |context, captures| {
        let ecosystem = if &captures[1] == "npm" { Ecosystem::Npm } else { Ecosystem::Jsr };
        context.add_direct_dependency(&captures[2]);
        context.add_package(ecosystem, &captures[2], &captures[3]);
    })
    .sample("+ jsr:@std/assert 1.0.13", "package @std/assert 1.0.13 direct"),
    Rule::at_start(r"Download http\S*?/((?:@[\w.-]+/)?[\w.-]+)/-/\S+?-(\d+\.\d+\.\d\S*)\.tgz", |context, captures| {
        context.add_package(Ecosystem::Npm, &captures[1], &captures[2])
    })
    .sample("Download https://npm.example.org/@types/ms/-/ms-2.1.0.tgz", "package @types/ms 2.1.0"),
    Rule::at_start(r"Download http\S*/(@[\w.-]+/[\w.-]+)/(\d\S*)_meta\.json", |context, captures| {
        context.add_package(Ecosystem::Jsr, &captures[1], &captures[2])
    })
    .sample("Download https://jsr.example.org/@std/path/1.1.0_meta.json", "package @std/path 1.1.0"),
    Rule::at_start(r"error: Could not find npm package ", add_resolver_error::<0>)
        .sample("error: Could not find npm package 'debug' matching '99'.", "failure resolver"),
    Rule::at_start(r"ok \| \d+ passed", mark_passed).sample("ok | 1 passed | 0 failed (41ms)", "success"),
    Rule::at_start(r"FAILED \| \d+ passed|error: Test failed$", add_wrapper_error)
        .sample("FAILED | 0 passed | 1 failed (31ms)", "failure wrapper"),
];
