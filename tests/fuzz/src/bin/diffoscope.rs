//! diffoscope reports, as text or JSON.

#![no_main]

use envdiff::report::{Comparison, View, repro};
use envdiff::workflow::diffoscope::explain_diffoscope_report;
use envdiff::{Manifest, Pair, Reader};
use envdiff_fuzz::{assert_has_only_style_sequences, write_temporary_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, manifest) = (write_temporary_file(bytes), Manifest::default());
    if let Ok(Some(report)) = explain_diffoscope_report(file.path(), &Reader::default().create_secrets()) {
        let comparison =
            Comparison { report: &report, names: Pair::new("a", "b"), manifests: Pair::new(&manifest, &manifest) };
        assert_has_only_style_sequences(&repro::render_report_only(comparison, View { all: true, ..View::default() }));
    }
});
