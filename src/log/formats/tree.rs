//! Dependency trees. Tools share the branch syntax, and the format of an entry identifies its ecosystem.

use super::prelude::*;
use super::{maven, poudriere, split_version, uv};
use crate::log::scanner::parse_tree_branch;
use bstr::ByteSlice;

pub const FORMAT: Format = Format::new(
    "tree",
    "Dependency trees of `npm ls`, `yarn list`, `pnpm ls`, `cargo tree`, `uv tree`, pipdeptree, Maven, Gradle and \
     pkg",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::parse_at_start(r"(?:(?:│|\|)[ |]*)*(?:├|└|[|+`\\]-)(?:─|┬|-)* [^ ]+", |context, line| {
        parse_branch(context, line.text)
    })
    .sample(
        "+-- debug@4.3.5\n| `-- ms@2.1.2\n+-- UNMET OPTIONAL DEPENDENCY a@^1\n\n",
        "package debug 4.3.5 direct; package ms 2.1.2 for debug; lists npm",
    ),
    Rule::at_start(r"([\w.-]+) v(\d+\.\d\S*)(?:$| \(((?:/|\w:\\)[^)]*)\))", |context, captures| {
        // Cargo prints the root's directory, and uv does not.
        if !captures[3].is_empty() {
            start_tree(context, Ecosystem::Cargo, "");
        } else {
            uv::add_tree_root(context, &captures[1], &captures[2]);
            start_tree(context, Ecosystem::Pypi, &captures[1]);
        }
    })
    .sample(
        "crab v0.1.0 (/src/crab)\n└── itertools v0.10.5\n    └── either v1.9.0 (*)",
        "package either 1.9.0 for itertools; package itertools 0.10.5 direct",
    ),
    Rule::at_start(r"\w+lasspath(?:$| - )", |context, _| start_tree(context, Ecosystem::Maven, "")).sample(
        "compileClasspath - For main.\n\\--- org.a:core:1.1\n     \\--- org.slf4j:api:1.7.30 -> 2.0.9",
        "package org.a:core 1.1 (resolved) direct; package org.slf4j:api 2.0.9 (resolved) for org.a:core",
    ),
];

/// The state of the current tree.
#[derive(Default)]
struct Tree {
    /// The ecosystem of entries whose format does not identify one.
    ecosystem: Option<Ecosystem>,
    /// The parent of the top-level entries: empty for the subject, `None` if unknown.
    root: Option<String>,
    /// The column and name of each ancestor of the current entry.
    ancestors: Vec<(usize, String)>,
    last_record: u64,
}

/// Marks the current line as the root of a possible tree. An empty `name` means the subject.
pub fn start_tree(context: &mut RuleContext, ecosystem: Ecosystem, name: &str) {
    reset_tree(context, ecosystem, Some(name.to_owned()));
}

/// Like [`start_tree`], for a tree whose top level also has indirect dependencies.
pub fn start_hoisted_tree(context: &mut RuleContext, ecosystem: Ecosystem) {
    reset_tree(context, ecosystem, None);
}

fn reset_tree(context: &mut RuleContext, ecosystem: Ecosystem, root: Option<String>) {
    let last_record = context.record;
    *context.get_state() = Tree { ecosystem: Some(ecosystem), root, ancestors: Vec::new(), last_record };
}

/// A larger gap after the root or a branch ends the tree.
const MAX_GAP_LINES: u64 = 4;

/// Parses a branch, and returns whether it names a package.
pub fn parse_branch(context: &mut RuleContext, line: &[u8]) -> bool {
    let Some((column, entry)) = parse_tree_branch(line) else { return false };
    let (column, entry, record) = (context.indent + column, entry.to_str_lossy(), context.record);
    let tree = context.get_state::<Tree>();
    if record - tree.last_record > MAX_GAP_LINES || tree.last_record == 0 {
        *tree = Tree { root: Some(String::new()), ..Tree::default() };
    }
    tree.last_record = record;
    let tree_ecosystem = tree.ecosystem;
    let Some((ecosystem, name, version)) = parse_entry(&entry, tree_ecosystem) else {
        // Gradle omits the dependencies of a module that it could not resolve.
        if tree_ecosystem == Some(Ecosystem::Maven) && entry.ends_with(" FAILED") {
            context.builder.list_tracker.invalidate(Kind::Package);
        }
        return false;
    };
    tree.ecosystem = Some(ecosystem);
    tree.ancestors.truncate(tree.ancestors.partition_point(|(ancestor_column, _)| *ancestor_column < column));
    // `yarn info` lists direct and indirect dependencies at the same level.
    let root = tree.root.clone().filter(|_| !entry.contains("@npm:"));
    let parent = tree.ancestors.last().map(|(_, name)| name.clone()).or(root);
    tree.ancestors.push((column, name.to_owned()));
    if let Some(parent) = parent {
        context.add_dependency(&parent, name);
    }
    if ecosystem == Ecosystem::Pypi {
        uv::confirm_tree_roots(context);
    }
    match ecosystem {
        Ecosystem::Freebsd => poudriere::add_freebsd_package(context, name, version),
        Ecosystem::Maven if starts_with_digit(version) => maven::add_resolved_artifact(context, name, version),
        // Yarn lists version ranges below each package.
        _ if starts_with_digit(version) => context.add_package(ecosystem, name, version),
        _ => {}
    }
    if ecosystem == Ecosystem::Npm {
        context.mark_package_list(ecosystem, &Scope::GLOBAL);
    }
    true
}

/// Returns the ecosystem, name and version of `entry`.
fn parse_entry(entry: &str, tree_ecosystem: Option<Ecosystem>) -> Option<(Ecosystem, &str, &str)> {
    let mut words = entry.split(' ');
    let (first, second) = (words.next()?, words.next().unwrap_or_default());
    let is_version = |text: &str| starts_with_digit(text) && text.contains('.');
    let fields: Vec<&str> = first.split(':').collect();
    Some(match (&fields[..], second) {
        (["Installing"], package) => {
            let (name, version) = split_version(package.split("...").next()?, 1)?;
            (Ecosystem::Freebsd, name, version)
        }
        (["UNMET"], _) => (Ecosystem::Npm, "", ""),
        _ if first.get(1..)?.contains('@') => {
            // An alias is `name@npm:real@version`.
            let name = &first[..=first[1..].find('@')?];
            let version = first.rsplit('@').next()?.trim_start_matches("npm:");
            let is_range = version.starts_with(['^', '~', '>', '*']) && tree_ecosystem.is_some();
            (is_version(version) || is_range).then_some((Ecosystem::Npm, name, version))?
        }
        // Maven's verbose tree has parentheses around each version that it omitted.
        _ if first.starts_with('(') => return None,
        ([group, artifact, _, .., version, "compile" | "test" | "runtime" | "provided" | "system"], _) => {
            (Ecosystem::Maven, &first[..=group.len() + artifact.len()], *version)
        }
        ([group, artifact, ..], _) if tree_ecosystem == Some(Ecosystem::Maven) && fields.len() <= 3 => {
            // Gradle marks a dependency that is unresolved with `(n)` or `FAILED`.
            if entry.ends_with("(n)") || entry.ends_with(" FAILED") {
                return None;
            }
            let resolved_version = entry.split_once(" -> ").and_then(|(_, rest)| rest.split(' ').next());
            (Ecosystem::Maven, &first[..=group.len() + artifact.len()], resolved_version.or(fields.get(2).copied())?)
        }
        (_, "[required:") => (Ecosystem::Pypi, first, entry.split_once("installed: ")?.1.split([']', ',']).next()?),
        // Other members of the Cargo workspace are the project's source, not dependencies.
        _ if tree_ecosystem == Some(Ecosystem::Cargo) && entry.contains(" (/") => return None,
        _ if is_version(second.trim_start_matches('v')) => {
            (tree_ecosystem?, first.split('[').next()?, second.trim_start_matches('v'))
        }
        _ => return None,
    })
}
