//! Extracts the items that an error reports as missing or incompatible.

use super::{ErrorLine, LineRole};
use crate::ecosystem::get_project_name;
use crate::knowledge::tables::list_file_owners;
use crate::model::Ecosystem;
use crate::text::pattern::Pattern;
use std::sync::OnceLock;

pub struct MissingItem {
    pub kind: MissingKind,
    /// The name as the error prints it.
    pub name: String,
    /// An index into `ParsedError::lines`.
    pub line_index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingKind {
    Header,
    Module,
    Library,
    Command,
    /// A function, type or constant.
    Symbol,
    /// A module or namespace that exists but lacks the requested member.
    Namespace,
    /// A package that cannot be installed or loaded here.
    IncompatiblePackage,
    /// A package that the installer cannot find.
    Package,
}

use MissingKind::*;

impl MissingItem {
    /// Returns the projects that provide this command, header or library in Debian.
    pub fn list_known_providers(&self) -> Vec<String> {
        let name = self.name.to_lowercase();
        let owners = match self.kind {
            Command => list_file_owners("bin", &name),
            Header => list_file_owners("include", name.split(['/', '.']).next().unwrap_or_default()),
            Library => list_file_owners("lib", name.trim_start_matches("lib")),
            _ => return Vec::new(),
        };
        owners.map(|package| get_project_name(package, Some(Ecosystem::Deb))).collect()
    }
}

/// The kind, a literal that must occur in the line before the regex is compiled, the regex, and a sample line.
type MissingItemRule = (MissingKind, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const RULES: &[MissingItemRule] = &[
    (Header, "No such file", r"error: ([\w/.+-]+): No such file", "a.c:1:10: fatal error: x/y.h: No such file or directory"),
    (Header, "file not found", r"'([^']+)' file not found", "a.c:1:10: fatal error: 'x/y.h' file not found"),
    (Header, "open include file", r"include file: '([^']+)'", "a.c(1): fatal error C1083: Cannot open include file: 'x.h'"),
    (Module, "No module named", r"No module named '?([\w.]+)", "ModuleNotFoundError: No module named 'x.y'"),
    (Module, "Cannot find ", r#"Cannot find (?:module|package|type definition file for) ['"]([^'"]+)"#, "Error: Cannot find module 'x/y'"),
    (Module, "Can't resolve '", r"resolve '([^']+)", "Module not found: Error: Can't resolve 'x' in '/a'"),
    (Module, "Can't locate ", r"locate (\S+)\.pm", "Can't locate X/Y.pm in @INC"),
    (Module, "cannot load such file", r"-- (\S+)", "cannot load such file -- x (LoadError)"),
    (Module, "find crate for", r"`(\w+)`", "error[E0463]: can't find crate for `x`"),
    (Module, " does not exist", r"package ([\w.]+) does not exist", "A.java:1: error: package x.y does not exist"),
    (Module, "Class", r"(?:NoClassDefFoundError|ClassNotFoundException|UnsupportedClassVersionError): ([\w./]+)", "java.lang.NoClassDefFoundError: x/Y"),
    (Module, "no package called", r"called '([\w.]+)", "there is no package called 'x'"),
    (Module, "was not found", r"The '([\w.-]+)[^']*' distribution", "DistributionNotFound: The 'x>=1' distribution was not found"),
    (Module, "metadata was found for", r"found for ([\w.-]+)", "No package metadata was found for x"),
    (Library, " -l", r"(?:cannot find|not found for|unable to find library) -l([\w.+-]+)", "ld: cannot find -lx"),
    (Library, "cannot open shared", r"([\w+-]+)\.so[\d.]*: cannot open", "libx.so.1: cannot open shared object file"),
    (Library, "Error loading shared", r"library ([\w+-]+)\.so", "Error loading shared library libx.so.1: No such file or directory"),
    (Library, "Library not loaded", r"/([\w+-]+)[\d.]*\.dylib", "dyld[1]: Library not loaded: /opt/a/lib/libx.1.dylib"),
    (Library, "ackage", r"(?:Package|No package) '([\w.+-]+)'.* found|Package requirements \(([\w.+-]+)|Package ([\w.+-]+) was not found", "Package 'x', required by 'y', not found"),
    (Library, "Could NOT find", r"NOT find (\w+)", "Could NOT find X (missing: X_LIBRARY)"),
    (Library, "configuration file", r#"(?:provided by|for package) "(\w+)""#, "Could not find a package configuration file provided by \"X\""),
    (Library, "ependency ", r#"Dependency ['"]([\w.+-]+)['"] not found|Dependency lookup for ([\w.+-]+)"#, "meson.build:4:0: ERROR: Dependency \"x\" not found"),
    (Command, "not found", r#"([\w.+-]+): (?:command )?not found|Program ['"]([\w.+-]+)"#, "/bin/sh: 1: x: not found"),
    (Command, "No such file", r"^(?:make\S*|\S*env): '?([\w.+-]+)'?: No such|directory: '([\w+-]+)'", "make: x: No such file or directory"),
    (Command, "collect2: ", r"cannot find '([\w.]+)'", "collect2: fatal error: cannot find 'x'"),
    (Namespace, "cannot import name", r"from (?:partially initialized module )?'([\w.]+)'", "ImportError: cannot import name 'y' from 'x.z'"),
    (Namespace, "has no attribute", r"module '([\w.]+)' has no", "AttributeError: module 'x' has no attribute 'y'"),
    (Namespace, "is not a member of", r"member of '([\w:]+)'", "a.cc:1:1: error: 'y' is not a member of 'x'"),
    (Namespace, "in namespace '", r"namespace '([\w:]+)'", "a.cc:1:1: error: no member named 'y' in namespace 'x'"),
    (Namespace, "error[E04", r"unresolved imports? `([\w:]+)|` in (?:crate |module )?`([\w:]+)`", "error[E0432]: unresolved import `x::y`"),
    (Namespace, "an export named", r"module '([^']+)' does not", "SyntaxError: The requested module 'x' does not provide an export named 'y'"),
    (Namespace, "has no exported member", r#"(?:Module|Namespace) '"?([^'"]+)"#, "error TS2305: Module '\"x\"' has no exported member 'y'."),
    (Namespace, "\"exports\"", r" in (\S+)/package\.json", "Package subpath './y' is not defined by \"exports\" in /a/node_modules/x/package.json"),
    (IncompatiblePackage, "ES Module", r"ES Module:? (\S+)", "require() of ES Module /a/node_modules/x/i.js from /a/b.js not supported."),
    (IncompatiblePackage, "requires rustc", r"package `([\w-]+) v|([\w-]+)@\S+ requires rustc", "error: package `x v1.2.0` cannot be built because it requires rustc 1.80"),
    (IncompatiblePackage, "requires a different Python", r"Package '([\w.-]+)'", "ERROR: Package 'x' requires a different Python: 3.8.1 not in '>=3.9'"),
    (IncompatiblePackage, "No matching distribution", r"found for ([\w.-]+)", "ERROR: No matching distribution found for x==1"),
    (IncompatiblePackage, "is incompatible with this module", r"error (@?[\w./-]+)@", "error x@2.0.0: The engine \"node\" is incompatible with this module."),
    (Package, "Depends: ", r"Depends: ([\w.+-]+)", "a : Depends: x-dev but it is not installable"),
    (Package, "ackage ", r"locate package (\S+)|Package '([^']+)' has no installation|No matching package to install: '([\w.+-]+)", "E: Unable to locate package x"),
    (Package, "unsat-dependency", r"dependency: ([\w.+-]+)", "unsat-dependency: x-dev:amd64"),
    (Package, "nothing provides", r"provides (?:requested )?(?:pkgconfig\()?([\w.+-]+)", "nothing provides x needed by a-1-1"),
    (Package, "No match for argument", r"argument: (?:pkgconfig\()?([\w.+-]+)", "No match for argument: x"),
    (Package, "target not found", r"found: ([\w.+-]+)", "error: target not found: x"),
    (Symbol, "ndefined ", r"undefined (?:reference to|symbol:?) [`']?([\w:]+)", "a.c:1: undefined reference to `x_y'"),
    (Symbol, "declar", r"(?:declaration of|undeclared) (?:function|identifier) '(\w+)|'(\w+)' (?:undeclared|was not declared|has not been declared)", "a.c:1:1: error: 'X_Y' undeclared"),
    (Symbol, "type", r"unknown type name '(\w+)|'([\w:]+)' does not name a type|(?:incomplete|undefined) type(?:def)? '(?:const )?(?:struct )?(\w+)", "a.c:1:1: error: unknown type name 'x_y'"),
    (Symbol, "member named", r"'(?:const )?(?:struct |class )?([\w:]+)[^']*'(?: \{aka [^}]*\})? has no member|member named '\w+' in '(?:struct )?([\w:]+)", "a.c:1:1: error: 'struct x_y' has no member named 'z'"),
    (Symbol, " argument", r"arguments to function '(?:[\w:*& ]* )?([\w:]+)|passing argument \d+ of '(\w+)", "a.c:1:1: error: too few arguments to function 'x_y'"),
];

pub fn find_missing_items(lines: &[ErrorLine]) -> Vec<MissingItem> {
    static PATTERNS: [OnceLock<Pattern>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
    let mut missing = Vec::new();
    let message_lines = lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.role == LineRole::Message || line.role == LineRole::Adjacent && line.offset >= -1);
    for (index, line) in message_lines {
        for ((kind, _, source, _), pattern) in
            RULES.iter().zip(&PATTERNS).filter(|((_, literal, ..), _)| line.text.contains(literal))
        {
            let found = pattern.get_or_init(|| Pattern::built_in(source)).captures(&line.text);
            missing.extend(found.map(|found| MissingItem {
                kind: *kind,
                name: found.any().to_owned(),
                line_index: index,
            }));
        }
    }
    missing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_extracts_the_name_from_its_sample() {
        for (kind, _, _, sample) in RULES {
            let found = find_missing_items(&[ErrorLine::new(sample, &Default::default(), LineRole::Message, 0)]);
            let found: Vec<_> =
                found.iter().map(|missing| (missing.kind, missing.name.to_lowercase().contains('x'))).collect();
            assert_eq!(found, [(*kind, true)], "{sample}");
        }
    }
}
