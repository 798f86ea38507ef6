//! Decides whether a log proves that a fact is absent from its build, or merely does not mention it.

use crate::model::{Coverage, Fact, Kind, Manifest, Scope, Status};
use crate::text::template::LineTemplate;

/// A list that ends at most this many lines before its counterpart is taken to be shorter, and not truncated.
const MAX_REMOVED_LAST_ENTRIES: u64 = 3;

/// Whether the log `other` would contain `fact`, which is from the log `own`, if its build had it.
///
/// The first `unmatched_line_count` lines of `own` precede the start of `other`.
pub fn proves_absence(other: &Manifest, fact: &Fact, own: &Manifest, unmatched_line_count: u64) -> bool {
    if let (Some(command_count), Some(first_command)) = (fact.details().commands, fact.details().first_command) {
        let count_commands = |manifest| find_lists(manifest, fact).find_map(|list| list.commands).unwrap_or(0);
        // Parallel jobs run in any order, so only a log with as many commands proves that a rare flag is absent.
        let is_rare = command_count * 2 <= count_commands(own);
        return count_commands(other) >= if is_rare { count_commands(own).max(first_command) } else { first_command };
    }
    if fact.kind == Kind::Flag
        && let variables @ [variable, ..] = own.named(Kind::Env, &fact.scope)
    {
        let is_truncated = |manifest| find_lists(manifest, fact).any(|list| list.open);
        let has_variable = other.named(Kind::Env, &fact.scope).len() >= variables.len();
        return (!is_truncated(other) || is_truncated(own))
            && (has_variable || proves_absence(other, variable, own, unmatched_line_count));
    }
    if fact.kind == Kind::Env && fact.scope == Scope::SCRIPT {
        return has_traced_past(other, fact, own);
    }
    if fact.kind == Kind::Package && other.is_build_record() && !own.is_build_record() {
        // A build record lists the build dependencies, and not every installed package.
        return false;
    }
    // `other` must have the counterpart of the list that contains `fact`.
    let is_earlier = |list: &&Coverage| list.end < fact.location && list.end.line >= unmatched_line_count;
    let earlier_list_count = find_lists(own, fact).filter(is_earlier).count();
    let is_own_list_open = find_lists(own, fact).any(|list| list.open);
    let is_complete = |list: &&Coverage| !list.open || is_own_list_open && open_list_reaches(other, list, fact, own);
    find_lists(other, fact).filter(is_complete).count() > earlier_list_count
}

/// Whether `other` traces the assignments of its script, and ran past the point where `own` assigns `variable`.
fn has_traced_past(other: &Manifest, variable: &Fact, own: &Manifest) -> bool {
    let is_assigned_later = |traced: &Fact| {
        let assignments = own.named(Kind::Env, &traced.name);
        !assignments.is_empty() && assignments.iter().all(|assignment| assignment.location > variable.location)
    };
    let mut traced = other.of_kind(Kind::Env).iter().filter(|traced| traced.scope == Scope::SCRIPT);
    traced.any(|traced| other.status == Status::Success || is_assigned_later(traced))
        || has_traced_failed_command(other, variable, own)
}

/// Whether `other` traces the command that failed in `own` after the assignment of `variable`.
fn has_traced_failed_command(other: &Manifest, variable: &Fact, own: &Manifest) -> bool {
    let failure = own.failure.as_ref().filter(|failure| variable.location < failure.location);
    // Without facts, a log that lacks its beginning cannot be aligned with a complete one.
    let may_be_complete = other.status != Status::Failure && !other.facts.is_empty();
    let command = failure.and_then(|failure| failure.step.as_deref()).filter(|_| may_be_complete);
    command.is_some_and(|command| other.templates.contains(LineTemplate::new(format!("+ {command}").as_bytes())))
}

/// Whether the open `list` of `other` extends to the position of `fact`.
///
/// An open list is ambiguous: the file may consist of the complete list, or may be truncated inside it.
fn open_list_reaches(other: &Manifest, list: &Coverage, fact: &Fact, own: &Manifest) -> bool {
    let sorts_after_fact = |last: &Fact| last.name.to_lowercase() > fact.name.to_lowercase();
    fact.location.line < list.end.line
        || find_lists(own, fact)
            .all(|own_list| own_list.end.line.saturating_sub(list.end.line) <= MAX_REMOVED_LAST_ENTRIES)
        || fact.kind == Kind::Package && other.of_kind(Kind::Package).last().is_some_and(sorts_after_fact)
}

/// Iterates over the lists of `manifest` that have the kind, ecosystem and scope of `fact`.
fn find_lists<'m>(manifest: &'m Manifest, fact: &'m Fact) -> impl Iterator<Item = &'m Coverage> {
    let lists = manifest.coverage.iter();
    lists.filter(|list| list.kind == fact.kind && list.ecosystem == fact.ecosystem && list.scope == fact.scope)
}
