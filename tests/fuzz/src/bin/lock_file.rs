//! Lock files and SBOMs. The format is detected from the content, or else from one of `NAMES`.

#![no_main]

use envdiff::{Manifest, Reader};
use envdiff_fuzz::check_manifest;

const NAMES: [&str; 8] = [
    "requirements.txt",
    "go.mod",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "uv.lock",
    "Gemfile.lock",
    "Cargo.lock",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(manifest) = Reader::default().read_from(NAMES[bytes.len() % NAMES.len()], bytes) {
        check_manifest(&manifest, &Manifest::default());
    }
});
