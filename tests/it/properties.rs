//! Properties that hold for any log, checked on fixtures that are spliced and mutated with a fixed seed.

use envdiff::{Change, Manifest, Reader, Verdict, compare};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

/// `PROPTEST_CASES=5000 cargo test --test it properties::` runs more cases.
fn create_config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn list_fixture_paths() -> Vec<String> {
    let directories = crate::support::list_fixtures("pairs").into_iter().chain(crate::support::list_fixtures("repro"));
    let paths = directories.flat_map(|directory| ["good", "bad"].map(|side| format!("{directory}/{side}.log")));
    paths.filter(|path| std::fs::exists(path).unwrap()).collect()
}

/// Generates a fixture with a chunk of another fixture and a few special characters inserted.
fn arbitrary_log() -> impl Strategy<Value = Vec<u8>> {
    let insertions =
        select(vec!["\"", "'", " ", "\n", "\r", ": ", " #", "=", "\\", "é", "\u{85}", "\u{feff}", "\x1b[1m", "\t"]);
    let edits = prop::collection::vec((any::<Index>(), insertions), 0..20);
    (select(list_fixture_paths()), select(list_fixture_paths()), any::<[Index; 2]>(), edits).prop_map(
        |(path, other, [from, to], edits)| {
            let [mut log, other] = [path, other].map(|path| std::fs::read(path).unwrap());
            let (from, to) = (from.index(other.len()), to.index(log.len()));
            log.splice(to..to, other[from..].iter().copied().take(1000));
            for (offset, insertion) in edits {
                let offset = offset.index(log.len());
                log.splice(offset..offset, insertion.bytes());
            }
            log
        },
    )
}

fn read_manifest(log: &[u8]) -> Option<Manifest> {
    Reader::default().read_from("log", log).ok()
}

fn arbitrary_manifest() -> impl Strategy<Value = Manifest> {
    arbitrary_log().prop_filter_map("no build", |log| read_manifest(&log))
}

fn collect_value_pairs(changes: &[Change], is_swapped: bool) -> BTreeSet<(String, Option<&str>, Option<&str>)> {
    let values = changes.iter().map(|change| (change.kind.to_string(), change.good.as_deref(), change.bad.as_deref()));
    values.map(|(kind, good, bad)| if is_swapped { (kind, bad, good) } else { (kind, good, bad) }).collect()
}

proptest! {
    #![proptest_config(create_config())]

    #[test]
    fn log_has_no_changes_against_itself(manifest in arbitrary_manifest()) {
        let report = compare(&manifest, &manifest);
        prop_assert!(matches!(report.verdict, Verdict::Same | Verdict::Unclear), "{:?}", report.verdict);
        for differences in [report.changes, report.circumstances, report.source, report.unseen] {
            prop_assert!(differences.is_empty(), "{differences:?}");
        }
    }

    #[test]
    fn swapping_the_logs_mirrors_the_changes(one in arbitrary_manifest(), other in arbitrary_manifest()) {
        let (forward, backward) = (compare(&one, &other), compare(&other, &one));
        let (forward, backward) = (collect_value_pairs(&forward.changes, false), collect_value_pairs(&backward.changes, true));
        prop_assert_eq!(forward.symmetric_difference(&backward).next(), None);
    }

    #[test]
    fn truncation_reports_no_removal(path in select(list_fixture_paths()), length: Index) {
        let log = std::fs::read(path).unwrap();
        let length = length.index(log.len());
        if let (Some(whole), Some(part)) = (read_manifest(&log), read_manifest(&log[..length])) {
            let removed = compare(&whole, &part).changes.into_iter().find(|change| change.bad.is_none());
            prop_assert!(removed.is_none(), "truncated to {length} bytes: {removed:?}");
        }
    }

    #[test]
    fn manifest_round_trips_through_json_and_yaml(manifest in arbitrary_manifest()) {
        let to_json = |manifest: &Manifest| serde_json::to_string(manifest).unwrap();
        for saved in [to_json(&manifest), serde_yaml::to_string(&manifest).unwrap()] {
            let reloaded = Reader::default().read_from("saved", saved.as_bytes()).unwrap();
            prop_assert_eq!(to_json(&reloaded), to_json(&manifest));
        }
    }
}

#[test]
fn truncation_reports_no_removal_if_the_complete_log_also_ends_in_the_list() {
    let read_list = |names: &str| {
        let entries: String = names.chars().map(|name| format!("installed = lib{name}-1.0-1-any\n")).collect();
        read_manifest(format!("format = 2\n{entries}").as_bytes()).unwrap()
    };
    let count_changes = |names| compare(&read_list("abcdefghij"), &read_list(names)).changes.len();
    assert_eq!([count_changes("ab"), count_changes("abcdefghi"), count_changes("aj")], [0, 1, 8]);
    let get_notes = |names| compare(&read_list("abcdefghij"), &read_list(names)).notes.concat();
    assert!(get_notes("abcdefghi").contains("the bad log ends inside a list, before libj"));
    assert_eq!(get_notes("aj"), "");
}
