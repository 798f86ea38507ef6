use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "conda",
    "conda, mamba, conda-build and rattler-build: transactions and package lists with build strings, scoped by \
     build, host and test environment",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"Resolving (\w+) environment:|(?:environment location|Prefix): \S*?(?:[/\\]_(h|build|test)_env|$| )",
        |context, captures| {
            context.get_state::<Environment>().scope = match captures.any() {
                "h" | "host" => Scope::from("host"),
                "build" => Scope::BUILD,
                "test" => Scope::from("test"),
                _ => Scope::GLOBAL,
            }
        },
    )
    .sample(
        "  environment location: /bld/a_1/_h_env_placehold\nThe following NEW packages will be INSTALLED:\n\
         \n    lerc:   4.0.0-hd64df32_1  conda-forge\n\nPreparing",
        "package lerc 4.0.0 (host) hd64df32_1; lists conda",
    ),
    Rule::at_start(r"(Install|Upgrade|Downgrade|Change|Reinstall):(?:$| ─)", |context, captures| {
        context.get_state::<Environment>().is_partial_list = &captures[1] != "Install"
    })
    .sample(
        "  Upgrade:\n  - zlib  1.2  h4_6  conda-forge  Cached\n  + zlib  1.3  hb_2  conda-forge  92kB\n\n",
        "package zlib 1.3 hb_2",
    ),
    Rule::at_start(r"([\w.-]+) +┆ (\d\S*) +┆ (\S+) +┆", |context, captures| {
        add_conda_package(context, &captures[1], &captures[2], &captures[3], true)
    })
    .sample(
        " │ │ Resolving host environment:\n │ │ │ zlib    ┆ 1.3.1   ┆ h83_2 ┆ conda-forge ┆ 75.79 KiB │\n\n",
        "package zlib 1.3.1 (host) h83_2; lists conda",
    ),
    Rule::at_start(r"- ([\w.-]+)=(\d[\w.!+]*)=(\w[\w.]*)$", |context, captures| {
        add_conda_package(context, &captures[1], &captures[2], &captures[3], false)
    })
    .sample("  - libgcc=16.2.0=ha9f2e26_7", "package libgcc 16.2.0 ha9f2e26_7"),
    Rule::at_start(r"(conda|conda-build|mamba|micromamba) version : (\d\S*)", |context, captures| {
        context.add_tool(&captures[1], &captures[2])
    })
    .sample("     conda-build version : 24.5.1", "tool conda-build 24.5.1"),
    Rule::at_start(
        concat!(
            r"The following (?:(NEW )packages will be INSTALLED",
            r"|packages will be (?:UPDATED|DOWNGRADED|SUPERSEDED)[\w -]*):"
        ),
        |context, captures| {
            context.get_state::<Environment>().is_partial_list = captures[1].is_empty();
            parse_transaction_row(context, captures.rest());
            context.open_block(parse_transaction_row);
        },
    )
    .sample(
        "The following packages will be UPDATED:\n\n  \
         openssl  conda-forge::openssl-3.0.1-h1_0 --> conda-forge::openssl-3.1.4-hd5_0",
        "package openssl 3.1.4 hd5_0",
    ),
    Rule::at_start(
        r"\+ [a-z_][\w.-]* +\d[\w.!+]* +[\w.]*(?:_\w+|\d) +[a-z/][\w/.:-]+ +(?:Cached|\d+ ?[kMG]?B)",
        |context, captures| {
            let is_new = !context.get_state::<Environment>().is_partial_list;
            let [_, name, version, build] = captures.words();
            add_conda_package(context, name, version, build, is_new)
        },
    )
    .sample("  + libffi   3.7.0  h81df57d_1  conda-forge  Cached\n\n", "package libffi 3.7.0 h81df57d_1; lists conda"),
    Rule::at_start(r"(?:# )?Name +Version +Build +Channel(?: (?:─)+)?", |context, captures| {
        parse_list_row(context, captures.rest());
        context.open_block(parse_list_row);
    })
    .sample(
        "# Name  Version  Build  Channel\nbzip2  1.0.8  hda65f42_10  conda-forge\n\
         six  1.16.0  pypi_0  pypi\n+ pytest",
        "package bzip2 1.0.8 hda65f42_10; package six 1.16.0; lists conda",
    ),
    Rule::at_start(r"(?:Updating specs|added / updated specs|Specs):", |context, captures| {
        parse_spec_row(context, captures.rest());
        context.open_block(parse_spec_row);
    })
    .sample("Updating specs:\n\n   - zlib=1.3\n  + zlib  1.3.1  h4_1  main  3kB", "package zlib 1.3.1 h4_1 direct"),
    Rule::at_start(
        r"(?:BUILD START: (?:\[')?|╭─ Running build for recipe: )([\w.-]+)-([\w.!+]+)-\w",
        |context, captures| context.set_subject(&captures[1], &captures[2]),
    )
    .sample("BUILD START: ['r-align-0.1.0-r44_0.conda']", "subject r-align 0.1.0; source version 0.1.0"),
    Rule::at_start(r"source tree in: (\S+)", |context, captures| {
        context.outcome.clear_success();
        context.add_system_hint("build_path", &captures[1]);
    })
    .sample("Transaction finished\nsource tree in: /bld/a_17/work", "system build_path /bld/a_17/work"),
    Rule::at_start(r"Transaction finished|Executing transaction: |TEST END: |Resource usage summary:", mark_passed)
        .sample("Transaction finished", "success"),
    // The header of `conda list --export` and `conda list --explicit`.
    Rule::at_start(r"# platform: (?:linux|osx|win)-", |context, _| context.open_block(parse_export_row)).sample(
        "# platform: linux-64\nxz=5.2.6=h166bdaf_0\n@EXPLICIT\n\
         https://conda.example.org/linux-64/lz4-c-1.9.4-hcb278e6_0.conda\n\n",
        "package xz 5.2.6 h166bdaf_0; package lz4-c 1.9.4 hcb278e6_0; lists conda",
    ),
    Rule::at_start(
        r"(?:[\w.]+\.)?(?:PackagesNotFound\w*Error|ResolvePackageNotFound|(?:LibMamba)?UnsatisfiableError):",
        add_resolver_error::<1>,
    )
    .sample("PackagesNotFoundError: The following packages are missing:\n\n  - zlib=99", "failure resolver"),
    Rule::at_start(r"error +libmamba Could not solve", add_resolver_error::<2>)
        .sample("error    libmamba Could not solve for environment specs", "failure resolver"),
];

/// The environment that the current transaction modifies.
#[derive(Default)]
struct Environment {
    scope: Scope,
    /// Whether the current section lists version changes, and therefore only part of the environment.
    is_partial_list: bool,
}

fn add_conda_package(context: &mut RuleContext, name: &str, version: &str, build: &str, is_complete_list: bool) {
    let scope = &context.get_state::<Environment>().scope.clone();
    if build == "pypi_0" {
        context.add_package(Ecosystem::Pypi, name, version);
    } else {
        super::add_package_with_build(context, Ecosystem::Conda, scope, name, version, build);
    }
    if is_complete_list {
        context.mark_package_list(Ecosystem::Conda, scope);
    }
}

fn parse_transaction_row(context: &mut RuleContext, line: &str) -> bool {
    let is_new = !context.get_state::<Environment>().is_partial_list;
    let row = pattern!(r"[\w.-]+:? +(?:\S+ +(?:\S+ +)?--> )?(?:\S+::[\w.-]+?-)?\d[\w.!+]*-[\w.]+(?:$| )");
    let add_entry = |entry: Captures| {
        let ([name], [file]) = (entry.words(), entry.last_words());
        let mut parts = file.rsplit('-');
        let (build, version) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        add_conda_package(context, name.trim_end_matches(':'), version, build, is_new)
    };
    row.captures_iter(line).map(add_entry).count() > 0 || line.is_empty()
}

fn parse_list_row(context: &mut RuleContext, line: &str) -> bool {
    let mut words = line.split_whitespace().peekable();
    let mut is_table_row = line.starts_with('─');
    let is_version = |word: &&str| starts_with_digit(word);
    while let (Some(name), Some(version), Some(build)) = (words.next(), words.next().filter(is_version), words.next()) {
        if !build.contains(|letter: char| letter.is_ascii_digit() || letter == '_') && build != "main"
            || name.contains(['=', '+', '-']) && name.len() < 3
        {
            break;
        }
        add_conda_package(context, name, version, build, true);
        is_table_row = true;
        // The default channel's column is empty, so a fourth word may be the next package's name.
        if !words.clone().nth(1).is_some_and(|word| is_version(&word)) {
            words.next();
        }
    }
    is_table_row
}

fn parse_spec_row(context: &mut RuleContext, line: &str) -> bool {
    pattern!(r"(?:^| )- ([\w.-]+)").captures_iter(line).map(|spec| context.add_direct_dependency(&spec[1])).count() > 0
        || line.is_empty()
}

/// Parses `name=version=build`, or a URL that ends in `name-version-build.conda`.
fn parse_export_row(context: &mut RuleContext, line: &str) -> bool {
    let row = pattern!(r"^(?:\S+/)?([\w.+-]+)[=-](\d[^\s=-]*)[=-]([\w.]+?)(?:\.conda|\.tar\.bz2)?(?:#\w+)?$");
    match row.captures(line) {
        Some(row) => add_conda_package(context, &row[1], &row[2], &row[3], true),
        None => return line.starts_with("# ") || line == "@EXPLICIT",
    }
    true
}
