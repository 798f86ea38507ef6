use super::prelude::*;
use super::{pip, split_version};

pub const FORMAT: Format = Format::new(
    "python-tools",
    "pytest's header and summary, unittest, tox, easy_install, and the interpreters of setup-python",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"platform \w+ -- Python (\d[\w.]*)((?:, \w+-[\w.]+)*)", |context, captures| {
        context.add_tool("python", &captures[1]);
        parse_header_packages(context, &captures[2]);
    })
    .sample("platform linux -- Python 3.9.18, pytest-6.2.5", "package pytest 6.2.5; tool python 3.9.18"),
    Rule::at_start(r"plugins: ([\w.-]+-\d[\w.]*(?:, [\w.-]+-\d[\w.]*)*)", |context, captures| {
        // pytest strips the `pytest-` prefix where there is one, so these are not PyPI names.
        for (name, version) in captures[1].split(", ").filter_map(|plugin| split_version(plugin, 1)) {
            context.add_fact(Kind::Package, Some(Ecosystem::Library), &Scope::PYTEST, name, version);
        }
    })
    .sample("plugins: cov-4.1.0", "package cov 4.1.0 (pytest)"),
    Rule::at_start(
        concat!(
            r"(?:=+ )?(\d+ (?:failed|passed|errors?)\b[\w ,]*) in [\d.]+ ?s",
            r"|=+ \d+ (?:skipped|deselected|xfailed)\b([\w ,]*) in [\d.]+ ?s"
        ),
        |context, captures| {
            if captures.any().contains(" failed") || captures.any().contains(" error") {
                add_wrapper_error(context, captures);
            } else {
                context.outcome.mark_passed();
            }
        },
    )
    .sample("===== 19 passed, 1 xfailed in 2.14s =====", "success"),
    Rule::at_start(r"Ran \d+ tests? in [\d.]+s( OK)?", |context, captures| match &captures[1] {
        "" => context.open_block(|context, line| {
            if line.starts_with("OK") {
                context.outcome.mark_passed();
            }
            line.is_empty()
        }),
        _ => context.outcome.mark_passed(),
    })
    .sample("Ran 3 tests in 0.1s\n\nOK", "success"),
    Rule::at_start(r"Best match: ([\w.-]+) (\d\S*)", |context, captures| {
        context.add_package(Ecosystem::Pypi, &captures[1], &captures[2])
    })
    .sample("Best match: six 1.16.0", "package six 1.16.0"),
    Rule::at_start(r"Successfully set up (PyPy|GraalPy) (\d\S*)(?: with Python \((\S+)\))?", |context, captures| {
        context.add_tool(&captures[1], &captures[2]);
        if !captures[3].is_empty() {
            context.add_tool("python", &captures[3]);
        }
    })
    .sample("Successfully set up PyPy 7.3.20 with Python (3.11.13)", "tool pypy 7.3.20; tool python 3.11.13"),
    Rule::at_start(r"(congratulations) :\)|evaluation failed :\(", |context, captures| {
        context.set_result(!captures[1].is_empty(), captures)
    })
    .sample("  congratulations :) (4.1 seconds)", "success"),
    Rule::at_start(r"\(installed: (\S+) (\d[^\s)]*)\)", |context, captures| {
        context.add_package(Ecosystem::Pypi, &captures[1], &captures[2])
    })
    .sample("   (installed: setuptools 74.1.3)", "package setuptools 74.1.3"),
    Rule::at_start(r"=+ test session starts", |context, _| context.outcome.clear_success())
        .sample("Successfully built a\n===== test session starts =====", ""),
    Rule::at_start(r"rootdir: \S*?([\w.-]+)(?:$|,| )", |context, captures| {
        pip::add_subject_candidate(context, &captures[1])
    })
    .sample("Best match: demo 0.3.0\nrootdir: /src/demo", "package demo 0.3.0; subject demo"),
];

fn parse_header_packages(context: &mut RuleContext, list: &str) {
    for (name, version) in list.split(", ").filter_map(|library| split_version(library, 1)) {
        context.add_package(Ecosystem::Pypi, name, version);
    }
}
