//! Checks the built-in catalogue against the scanner and the root error selection.

use envdiff::Reader;
use envdiff::workflow::Catalogue;
use envdiff::workflow::diagnose::diagnose;

#[test]
fn each_entry_matches_the_root_error_of_its_sample() {
    let mut mismatches = Vec::new();
    for breakage in Catalogue::default().list_breakages() {
        let sample = breakage.sample.as_deref().unwrap_or_default();
        // A log of one line would be read as a log that has lost its newlines.
        let log = format!("export LANG=C.UTF-8\n{sample}\n");
        let manifest = Reader::default().read_from("sample", log.as_bytes()).unwrap();
        // A generic entry is reported only with a version, which a sample does not show.
        let mut entry = breakage.clone();
        entry.generic = false;
        let catalogue = Catalogue { custom_breakages: vec![entry], without_built_in: true };
        let diagnosis = diagnose(&manifest, &catalogue).diagnosis;
        if diagnosis.known_breakages.is_empty() {
            let (component, since) = (&breakage.component[0], &breakage.since);
            let root_error = diagnosis.failure.map(|failure| failure.text);
            mismatches.push(format!("{component} {since}: sample {sample:?} has root error {root_error:?}"));
        }
    }
    assert!(mismatches.is_empty(), "`error` does not match the root error:\n{}", mismatches.join("\n"));
}
