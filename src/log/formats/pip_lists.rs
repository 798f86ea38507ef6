use super::prelude::*;
use super::tree;

pub const FORMAT: Format = Format::new(
    "pip-lists",
    "`pip list`, `pip freeze`, compiled requirements, and the package lists of tox and `python -m build`",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"Package +Version((?: +(?:Editable project location|Location|Build|Installer|Latest|Type))*)",
            r"(?: +-{3,})*"
        ),
        |context, captures| {
            // Other tools print tables with the same first two columns and different further ones.
            if captures.rest().is_empty() || captures[0].ends_with('-') {
                *context.get_state() = PackageTable {
                    has_more_columns: captures[1].contains("Installer") || captures[1].contains("Latest"),
                    is_complete: !captures[1].contains("Latest"),
                };
                parse_table_row(context, captures.rest());
                context.open_block(parse_table_row);
            }
        },
    )
    .sample(
        "Package Version\n------- -------\nattrs   22.2.0\nResolved 1 package in 4ms",
        "package attrs 22.2.0; lists pypi",
    ),
    Rule::at_start(r"([A-Za-z][\w.-]*)(?:\[\S+\])?==(\d[\w.!+]*)(?:$| )", |context, captures| {
        context.add_package(Ecosystem::Pypi, &captures[1], &captures[2]);
        context.mark_list(Kind::Package, Some(Ecosystem::Pypi), &Scope::GLOBAL, 3);
        context.get_state::<LastPinnedPackage>().0 = captures[1].to_owned();
        tree::start_tree(context, Ecosystem::Pypi, &captures[1]);
    })
    .sample(
        "attrs==22.2.0\nidna==3.4\nsix==1.16.0\n└── x [required: >=1, installed: 1.2]\n\n",
        "package attrs 22.2.0; package idna 3.4; package six 1.16.0; package x 1.2 for six; lists pypi",
    ),
    Rule::at_start(r"# via(?: |$)", |context, captures| {
        parse_origin(context, captures.rest());
        context.open_block(|context, line| {
            line.strip_prefix("#   ").map(|origin| parse_origin(context, origin)).is_some()
        });
    })
    .sample(
        "idna==3.4\n    # via\n    #   -r requirements.in\n    #   requests",
        "package idna 3.4 direct for requests",
    ),
    // tox 3.
    Rule::at_start(r"([a-z0-9.]\S*) installed: ([\w.-]+==[\w.!+]+,)", parse_tox_list).sample(
        "py27 installed: attrs==21.4.0,six==1.16.0\n\n",
        "package attrs 21.4.0; package six 1.16.0; lists pypi",
    ),
    // tox 4.
    Rule::at_start(r"([a-z0-9.][^\s=]*): ([A-Za-z][\w.-]*==[\w.!+]+,)", parse_tox_list).sample(
        "py311: attrs==23.1.0,demo @ file:///demo,six==1.16.0\n\n",
        "package attrs 23.1.0; package six 1.16.0; lists pypi",
    ),
    Rule::at_start(r"\* Installed build dependency versions:", |context, _| {
        context.open_block(|context, line| {
            line.strip_prefix("- ").map(|pin| parse_pin(context, &Scope::BUILD, pin)).is_some()
        })
    })
    .sample("* Installed build dependency versions:\n  - wheel==0.48.0", "package wheel 0.48.0 (build)"),
];

#[derive(Default)]
struct PackageTable {
    /// Whether there are columns other than the name, the version and a path.
    has_more_columns: bool,
    /// `false` for `pip list --outdated`.
    is_complete: bool,
}

/// The package in the last `name==version` line.
#[derive(Default)]
struct LastPinnedPackage(String);

fn parse_tox_list(context: &mut RuleContext, captures: &Captures) {
    let scope = if captures[1].starts_with(".p") { &Scope::BUILD } else { &Scope::GLOBAL };
    for pin in captures.text()[captures.range().end - captures[2].len()..].split(',') {
        parse_pin(context, scope, pin);
    }
    context.mark_package_list(Ecosystem::Pypi, scope);
}

fn parse_pin(context: &mut RuleContext, scope: &str, pin: &str) {
    if let Some((name, version)) = pin.split(' ').next().and_then(|pin| pin.split_once("==")) {
        context.add_fact(Kind::Package, Some(Ecosystem::Pypi), scope, name, version);
    }
}

fn parse_origin(context: &mut RuleContext, origin: &str) {
    let name = context.get_state::<LastPinnedPackage>().0.clone();
    match origin.split(' ').next().unwrap_or_default() {
        "" | "-c" => {}
        _ if origin.starts_with("-r ") || origin.ends_with(')') => context.add_direct_dependency(&name),
        package => context.add_dependency(package, &name),
    }
}

fn parse_table_row(context: &mut RuleContext, line: &str) -> bool {
    let PackageTable { has_more_columns, is_complete } = *context.get_state();
    let is_path_or_separator = |word: &&str| word.starts_with(['/', '-']) || word.contains(":\\");
    let words: Vec<&str> = line.split_whitespace().filter(|word| !is_path_or_separator(word)).collect();
    // In a log without newlines, one record has many rows.
    let column_count = if context.location.column.is_some() { 2 } else { words.len().max(2) };
    let is_row = |row: &&[&str]| {
        starts_with_digit(row[1])
            && row[0].starts_with(|letter: char| letter.is_ascii_alphanumeric())
            && (row.len() == 2 || has_more_columns || row[1].contains('.'))
    };
    let row_count = words
        .chunks_exact(column_count)
        .take_while(is_row)
        .map(|row| context.add_package(Ecosystem::Pypi, row[0], row[1]))
        .count();
    if row_count > 0 && is_complete {
        context.mark_package_list(Ecosystem::Pypi, &Scope::GLOBAL);
    }
    row_count > 0 || line.starts_with("---")
}
