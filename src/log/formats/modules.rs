use super::prelude::*;
use super::{find_suffixes, split_package_token};

pub const FORMAT: Format = Format::new(
    "modules",
    "Lmod and Environment Modules: `module list`, `LOADEDMODULES` and EasyBuild's install prefixes",
    RULES,
)
.with_finish(finish);

const RULES: &[Rule] = &[
    Rule::at_start(r"Currently Loaded Module(?:file)?s:", |context, captures| {
        parse_row(context, captures.rest());
        context.open_block(parse_row);
    })
    .sample(
        "Currently Loaded Modules:\n  1) GCCcore/12.3.0   2) zlib/1.2.13 (H)\n\nmake",
        "package GCCcore 12.3.0; package zlib 1.2.13; tool gcc 12.3.0; lists module",
    ),
    Rule::anywhere("/software/", |context, captures| {
        for (name, version) in find_suffixes("/software/", captures.text()).filter_map(parse_install_prefix) {
            context.add_package(Ecosystem::Module, name, version);
        }
    })
    .sample(
        "found /apps/software/Python/3.6.6-foss-2018b/bin/python",
        "package Python 3.6.6-foss-2018b; tool python 3.6.6",
    ),
    Rule::at_start(r"Loading requirement: ", |context, captures| {
        captures
            .rest()
            .split(' ')
            .take_while(|word| word.contains('/'))
            .for_each(|module| parse_module_list(context, module))
    })
    .sample("Loading openmpi/4.1.5\n  Loading requirement: ucx/1.14 hwloc/2.9", "package ucx 1.14; package hwloc 2.9"),
    Rule::at_start(r"Modules (?:(based) on Lua: Version|Release) (\d\S*)", |context, captures| {
        context.add_tool(if captures[1].is_empty() { "environment-modules" } else { "lmod" }, &captures[2])
    })
    .sample("Modules based on Lua: Version 8.6.19  2022-04-16 13:46 -05:00", "tool lmod 8.6.19"),
    // Lmod wraps its message at the terminal's width.
    Rule::at_start(r"Lmod has detected the following error:", add_resolver_error::<1>).sample(
        "Lmod has detected the following error: The following module(s) are unknown:\n\"hdf5/9.9\"",
        "failure resolver",
    ),
    Rule::at_start(r"ERROR: Unable to locate a modulefile", add_resolver_error::<0>)
        .sample("ERROR: Unable to locate a modulefile for 'hdf5/9.9'", "failure resolver"),
];

/// Returns the name and version in a path such as `Python/3.6.6-foss-2018b/bin`.
fn parse_install_prefix(path: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_package_token(path);
    let (version, rest) = split_package_token(rest.strip_prefix('/')?);
    let is_install_prefix = ["/bin", "/lib", "/include", "/share"].iter().any(|directory| rest.starts_with(directory));
    let is_valid_name = name.starts_with(char::is_alphabetic) && !name.contains('.');
    (is_install_prefix && is_valid_name && starts_with_digit(version)).then_some((name, version))
}

/// Records the modules in `name/version:name/version`, or in Lmod's `name/version:1;...`.
pub fn parse_module_list(context: &mut RuleContext, list: &str) {
    for (name, version) in list.split([':', ';']).filter_map(|module| module.rsplit_once('/')) {
        context.add_package(Ecosystem::Module, name, version);
    }
}

fn parse_row(context: &mut RuleContext, line: &str) -> bool {
    let module_count =
        pattern!(r"\d+\) +([^\s(<]+)").captures_iter(line).map(|entry| parse_module_list(context, &entry[1])).count();
    if module_count > 0 {
        context.mark_package_list(Ecosystem::Module, &Scope::GLOBAL);
    }
    module_count > 0
}

fn finish(context: &mut RuleContext) {
    if let Some(variable) =
        context.get_facts().iter().find(|fact| fact.kind == Kind::Env && fact.name == "LOADEDMODULES").cloned()
    {
        (context.format, context.location) = (FORMAT.name, variable.location);
        parse_module_list(context, &variable.value);
    }
    // EasyBuild's sanity check loads the module being built, which is not a dependency.
    if let Some(subject) = context.get_subject_name().map(String::from) {
        context.retain(|fact| fact.ecosystem != Some(Ecosystem::Module) || fact.name != subject);
    }
}
