//! Package lists whose rows are too generic to recognize without the command that precedes them.

use super::MIN_SYSTEM_PACKAGE_COUNT;
use super::prelude::*;
use crate::text::pattern::Pattern;

pub const FORMAT: Format = Format::new(
    "listings",
    "`dpkg-query -W`, `pacman -Q`, `apk info -v`, `apk list`, `pkg info`, `brew list --versions`, `gem list`, \
     `poetry show`, `composer show` and `opam list`, where the log echoes the command",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:[+$] )?dpkg-query (?:-W|--show)", |context, _| {
        start_listing(context, Ecosystem::Deb, get_name_version_pattern)
    })
    .sample("+ dpkg-query -W\nacl\t2.3.1-3\nzlib1g:amd64\t1:1.2", "package acl 2.3.1-3; package zlib1g 1:1.2"),
    // The output of `dpkg-query -W` starts with one of these packages, so the command need not be echoed.
    Rule::at_start(r"(?:adduser|apt)\t\d", |context, captures| {
        start_listing(context, Ecosystem::Deb, get_name_version_pattern);
        parse_row(context, captures.text());
    })
    .sample("apt\t3.0.4\nbash\t5.2-2", "package apt 3.0.4; package bash 5.2-2"),
    Rule::at_start(r"(?:[+$] )?pacman -Q[emnt]*(?: |$)", |context, _| {
        start_listing(context, Ecosystem::Pacman, get_name_version_pattern)
    })
    .sample("$ pacman -Q\nacl 2.3.2-1", "package acl 2.3.2-1"),
    Rule::at_start(r"(?:[+$] )?brew list .*--versions", |context, _| {
        start_listing(context, Ecosystem::Homebrew, get_name_version_pattern)
    })
    .sample("$ brew list --versions\nopenssl@3 3.3.0", "package openssl@3 3.3.0"),
    Rule::at_start(r"(?:[+$] )?poetry show$", |context, _| {
        start_listing(context, Ecosystem::Pypi, || pattern!(r"^([\w.-]+) +(\d\S*)(?: |$)"))
    })
    .sample("$ poetry show\nclick 8.1.7 A toolkit", "package click 8.1.7"),
    Rule::at_start(r"(?:[+$] )?apk (?:info -v|list (?:-I|--installed))", |context, _| {
        start_listing(context, Ecosystem::Apk, || pattern!(r"^(\S+)-(\d[^\s-]*-r\d+)(?: |$)"))
    })
    .sample("+ apk info -v\nmusl-dev-1.2.5-r0", "package musl-dev 1.2.5-r0"),
    Rule::at_start(r"[+$] pkg info$", |context, _| {
        start_listing(context, Ecosystem::Freebsd, || pattern!(r"^(\S+)-(\d[^\s-]*) "))
    })
    .sample("$ pkg info\nbash-5.2.26   A shell", "package bash 5.2.26"),
    Rule::at_start(r"\*\*\* LOCAL GEMS|(?:[+$] )?gem list", |context, _| {
        start_listing(context, Ecosystem::Gem, || pattern!(r"^([\w.-]+) \((?:default: )?(\d[\w.]*)"))
    })
    .sample("*** LOCAL GEMS ***\n\njson (default: 2.6.3)", "package json 2.6.3"),
    Rule::at_start(r"(?:[+$] )?composer (?:show|info)(?: -i| --installed| --locked)?$", |context, _| {
        start_listing(context, Ecosystem::Composer, || pattern!(r"^([\w.-]+/[\w.-]+) +(v?\d\S*|dev-\S+)"))
    })
    .sample("+ composer show\nexample/log  v1.1.0  A logger", "package example/log v1.1.0"),
    Rule::at_start(r"# Name +# Installed +# Synopsis", |context, _| {
        start_listing(context, Ecosystem::Opam, || pattern!(r"^([\w+-]+) +(v?\d\S*|base)(?: |$)"))
    })
    .sample("# Name # Installed # Synopsis\ndune  3.16.0  A build system", "package dune 3.16.0"),
    Rule::at_start(r"[+$] pkg-config --modversion (\S+)$", |context, captures| {
        context.get_state::<QueriedLibrary>().0 = captures[1].to_owned();
        context.open_block(|context, line| {
            let name = std::mem::take(&mut context.get_state::<QueriedLibrary>().0);
            let version = pattern!(r"^\d[\w.]*$").captures(line);
            version.map(|version| context.add_package(Ecosystem::Library, &name, &version[0])).is_some()
        })
    })
    .sample("+ pkg-config --modversion zlib\n1.2.13", "package zlib 1.2.13"),
];

/// Returns a row's regex. Group 1 is the package name and group 2 the version.
type RowPattern = fn() -> &'static Pattern;

#[derive(Default)]
struct Listing {
    layout: Option<(Ecosystem, RowPattern)>,
    has_rows: bool,
}

/// The library whose version the previous command queried.
#[derive(Default)]
struct QueriedLibrary(String);

/// The version is optional because `dpkg-query` also lists known packages that are not installed.
fn get_name_version_pattern() -> &'static Pattern {
    pattern!(r"^([a-z0-9][\w+.@-]+)(?::\w+)?(?:[\s=]+(\d\S*))?$")
}

fn start_listing(context: &mut RuleContext, ecosystem: Ecosystem, row: RowPattern) {
    *context.get_state::<Listing>() = Listing { layout: Some((ecosystem, row)), has_rows: false };
    context.open_block(parse_row);
}

fn parse_row(context: &mut RuleContext, line: &str) -> bool {
    let Listing { layout: Some((ecosystem, row)), has_rows } = *context.get_state::<Listing>() else { return false };
    let Some(row) = row().captures(line) else {
        let is_preamble = line.is_empty() || line.starts_with("# ") || super::is_step_header_line(line);
        return is_preamble && !has_rows;
    };
    if !row[2].is_empty() {
        context.get_state::<Listing>().has_rows = true;
        context.add_package(ecosystem, &row[1], &row[2]);
        context.mark_list(Kind::Package, Some(ecosystem), &Scope::GLOBAL, MIN_SYSTEM_PACKAGE_COUNT);
    }
    has_rows || !row[2].is_empty()
}
