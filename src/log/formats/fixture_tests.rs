//! Checks that the fixtures cover the formats.

use super::FORMATS;
use crate::log::{ALL_RULES, Extractor};
use crate::text::Secrets;
use std::collections::BTreeSet;

/// The directories whose logs come from real tools or from their source.
const FIXTURE_DIRECTORIES: [&str; 3] = ["fixtures/formats", "fixtures/pairs", "fixtures/reprotest"];

#[test]
fn each_format_matches_a_fixture() {
    let mut unmatched_formats: BTreeSet<_> = FORMATS.iter().map(|format| format.name).collect();
    let paths = FIXTURE_DIRECTORIES.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "log")) {
        let mut extractor = Extractor::new(&[], Secrets::default(), false);
        extractor.read(None, &mut fs_err::read(path).unwrap().as_slice()).unwrap();
        for &rule_index in &extractor.context.fired {
            unmatched_formats.remove(ALL_RULES.entries[rule_index].format_name);
        }
    }
    assert!(unmatched_formats.is_empty(), "no fixture for {unmatched_formats:?}\nhint: see fixtures/formats/README.md");
}
