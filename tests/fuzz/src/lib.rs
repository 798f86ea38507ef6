//! The checks that the fuzz targets share. CONTRIBUTING.md has the command that runs a target.

use envdiff::report::{Comparison, View, html, markdown, text};
use envdiff::{Manifest, Pair, Reader, compare};
use std::io::Write;
use tempfile::NamedTempFile;

pub fn write_temporary_file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Checks that `manifest` equals itself, that its saved form opens, and that its comparison with `baseline` renders.
pub fn check_manifest(manifest: &Manifest, baseline: &Manifest) {
    assert_eq!(compare(manifest, manifest).changes, []);
    let saved = serde_json::to_vec(manifest).unwrap();
    let reopened = Reader::default().read_from("saved.json", &saved[..]).unwrap();
    assert_eq!((reopened.facts.len(), reopened.status), (manifest.facts.len(), manifest.status));

    let report = compare(baseline, manifest);
    let comparison =
        Comparison { report: &report, names: Pair::new("good", "bad"), manifests: Pair::new(baseline, manifest) };
    let view = View { all: true, verbose: true, width: Some(80) };
    assert_has_only_style_sequences(&text::render_comparison(comparison, view));
    assert_has_only_style_sequences(&markdown::render_comparison(comparison, view));
    assert_has_only_style_sequences(&html::render_comparison(comparison).to_string());
}

/// Checks that `output` has no control character other than newlines and the report's own colors.
pub fn assert_has_only_style_sequences(output: &str) {
    for (offset, _) in output.match_indices(|character: char| character.is_control() && character != '\n') {
        let parameters = output[offset..].strip_prefix("\x1b[");
        let command = parameters.map(|rest| rest.trim_start_matches(|next: char| next.is_ascii_digit() || next == ';'));
        assert!(command.is_some_and(|command| command.starts_with('m')), "control character at {offset}: {output:?}");
    }
}
