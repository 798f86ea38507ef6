//! Any file that the command accepts: a log, a manifest, or a compressed file or archive of them.

#![no_main]

use envdiff::{Manifest, Reader};
use envdiff_fuzz::{check_manifest, write_temporary_file};
use std::sync::LazyLock;

static BASELINE: LazyLock<Manifest> = LazyLock::new(|| {
    let log = include_bytes!("../../../../fixtures/pairs/make-tiler/good.log");
    Reader::default().read_from("good.log", &log[..]).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(manifest) = Reader::default().read(write_temporary_file(bytes)) {
        check_manifest(&manifest, &BASELINE);
    }
});
