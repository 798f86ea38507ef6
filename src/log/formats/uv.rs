use super::prelude::*;
use super::{PendingPackage, add_pending_packages};

pub const FORMAT: Format = Format::new(
    "uv",
    "`uv sync`, `lock`, `tree` and `pip`: the interpreter, the packages and resolution errors",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:DEBUG )?Using (?:CPython|Python|PyPy) (\d[\w.]+)", |context, captures| {
        context.add_tool("python", &captures[1])
    })
    .sample("Using CPython 3.9.18 interpreter at: /usr/bin/python", "tool python 3.9.18"),
    Rule::at_start(r"(Resolved|Installed) (\d+) packages? in ", |context, captures| {
        let package_count = captures[2].parse().unwrap_or(0);
        let record = context.record;
        let sync = context.get_state::<SyncState>();
        if &captures[1] == "Resolved" {
            (sync.resolved_count, sync.resolved_record) = (package_count, Some(record));
        } else {
            // In an existing environment, uv lists only the packages that it changes.
            sync.is_new_environment = package_count >= sync.resolved_count / 2;
            context.outcome.mark_passed();
        }
    })
    .sample(
        "Resolved 1 package in 4ms\nInstalled 1 package in 2ms\n + arrow==1.2.3\n\n",
        "package arrow 1.2.3; lists pypi; success",
    ),
    Rule::at_start(r"[+~] ([\w.-]+)==(\d\S*)( \(from file:)?", |context, captures| {
        if !captures[3].is_empty() {
            context.set_subject(&captures[1], &captures[2]);
        }
        context.add_package(Ecosystem::Pypi, &captures[1], &captures[2]);
        if context.get_state::<SyncState>().is_new_environment {
            context.mark_package_list(Ecosystem::Pypi, &Scope::GLOBAL);
        }
    })
    .sample(" + Flask==2.2.2", "package Flask 2.2.2"),
    // Changes to the lock file.
    Rule::at_start(r"(?:Added ([\w.-]+)|Updated ([\w.-]+) v\S+ ->) v(\d[\w.!+]*)$", |context, captures| {
        if context.get_state::<SyncState>().resolved_record.is_some() {
            context.add_package(Ecosystem::Pypi, captures.any(), &captures[3]);
        }
    })
    .sample("Resolved 2 packages in 4ms\nUpdated six v1.16.0 -> v1.17.0", "package six 1.17.0"),
    // The setup-uv action.
    Rule::at_start(r"Successfully installed uv version (\d\S*)", |context, captures| {
        context.add_tool("uv", &captures[1])
    })
    .sample("Successfully installed uv version 0.12.21", "tool uv 0.12.21"),
    Rule::at_start(r"(?:×|error:) No solution found", add_resolver_error::<2>)
        .sample("× No solution found when resolving dependencies:", "failure resolver"),
    Rule::at_start(r"(?:error: )?The lockfile at \S+ needs to be updated", add_resolver_error::<0>).sample(
        "error: The lockfile at `uv.lock` needs to be updated, but `--locked` was provided.",
        "failure resolver",
    ),
];

#[derive(Default)]
struct SyncState {
    resolved_count: usize,
    /// The record of the last `Resolved` line.
    resolved_record: Option<u64>,
    is_new_environment: bool,
}

/// Consecutive `name v1.2.3` lines. They are packages only if they adjoin a branch of a tree of Python packages.
#[derive(Default)]
struct TreeRoots {
    pending: Vec<PendingPackage>,
    /// The record of the last root or branch.
    last_record: u64,
    is_confirmed: bool,
}

/// Handles a line that may be a root of `uv tree` or `uv pip tree`.
pub fn add_tree_root(context: &mut RuleContext, name: &str, version: &str) {
    let (record, package) = (context.record, PendingPackage::new(context, name, version));
    // Only `uv tree` resolves first, and its root is the project.
    if context.get_state::<SyncState>().resolved_record == Some(record - 1) {
        return context.set_subject(name, version);
    }
    let roots = context.get_state::<TreeRoots>();
    if record - roots.last_record > 1 {
        *roots = TreeRoots::default();
    }
    roots.last_record = record;
    if roots.pending.len() < crate::limits::MAX_FACTS_PER_KIND {
        roots.pending.push(package);
    }
    if roots.is_confirmed {
        confirm_tree_roots(context);
    }
}

/// Records the pending roots, because the current line belongs to their tree.
pub fn confirm_tree_roots(context: &mut RuleContext) {
    let record = context.record;
    let roots = context.get_state::<TreeRoots>();
    if record - roots.last_record <= 1 {
        (roots.last_record, roots.is_confirmed) = (record, true);
        let packages = std::mem::take(&mut roots.pending);
        add_pending_packages(context, Ecosystem::Pypi, packages);
    }
}
