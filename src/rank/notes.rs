//! Caveats about the logs themselves.

use crate::diff::Diff;
use crate::failure::is_shared_failure;
use crate::model::{Change, Kind, Manifest, Pair, Side, Status};

pub fn list_notes(manifests: Pair<&Manifest>, diff: &Diff) -> Vec<String> {
    let Pair { good, bad } = manifests;
    let has_same_error = || bad.failure.as_ref().is_some_and(|failure| is_shared_failure(manifests, failure));
    let status_note = match (good.status, bad.status) {
        // The summary reports this case.
        (Status::Failure, Status::Failure) if has_same_error() => None,
        (Status::Failure, Status::Failure) => {
            Some("both builds failed, with different errors. This report explains the error of the bad log.")
        }
        (Status::Failure, _) => {
            Some("only the first log shows a failure. Are the arguments swapped? The good log comes first.")
        }
        _ => None,
    };
    let mut notes: Vec<String> = status_note.into_iter().map(String::from).collect();
    if let (Some(good), Some(bad)) = (&good.subject, &bad.subject)
        && !good.name.eq_ignore_ascii_case(&bad.name)
    {
        notes.push(format!("the logs are of different projects: {} and {}.", good.name, bad.name));
    }
    for (listing_side, other_side, other_name) in [(Side::Good, Side::Bad, "bad"), (Side::Bad, Side::Good, "good")] {
        if let Some(Change { name, .. }) = find_missing_last_entry(manifests, diff, listing_side, other_side) {
            notes.push(format!(
                "the {other_name} log ends inside a list, before {name}. If it is truncated, that is not a change."
            ));
        }
    }
    let has_common_fact = || good.facts.iter().any(|fact| !bad.named(fact.kind, &fact.name).is_empty());
    if diff.changes.is_empty() && diff.omitted_count == 0 && !has_common_fact() {
        notes.push("the two logs have no recognized fact in common.".into());
    }
    notes.extend(good.notes.iter().map(|note| format!("good log: {note}")));
    notes.extend(bad.notes.iter().map(|note| format!("bad log: {note}")));
    notes
}

/// If both logs end inside a list, returns the last entry of `listing_side` when `other_side` lacks it.
/// A removed last entry cannot be distinguished from a truncated log.
fn find_missing_last_entry<'d>(
    manifests: Pair<&Manifest>,
    diff: &'d Diff,
    listing_side: Side,
    other_side: Side,
) -> Option<&'d Change> {
    let find_open_list = |side| manifests.side(side).coverage.iter().find(|list| list.open);
    let (list, _) = find_open_list(listing_side).zip(find_open_list(other_side))?;
    let is_last =
        |change: &&Change| change.at.side(listing_side).as_ref() == Some(&list.end) && change.kind == list.kind;
    diff.changes.iter().filter(is_last).find(|change| change.values().side(other_side).is_none())
}

/// Lists the commonly relevant facts that neither log shows.
pub fn list_not_shown(manifests: Pair<&Manifest>) -> Vec<String> {
    let logs = manifests.into_array();
    let sections = [("variables", Kind::Env), ("packages", Kind::Package), ("tool versions", Kind::Tool)];
    let sections = sections.into_iter().filter(|(_, kind)| logs.iter().all(|log| log.of_kind(*kind).is_empty()));
    let settings = ["arch", "locale", "timezone", "umask"].into_iter();
    let settings = settings.filter(|name| logs.iter().all(|log| log.value(Kind::System, name).is_none()));
    sections.map(|(title, _)| title).chain(settings).map(String::from).collect()
}
