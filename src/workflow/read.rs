//! Reads an input (logs, lock files or a saved manifest) into a `Manifest`.

use crate::diff::diff;
use crate::inventory::lock;
use crate::log::{CustomPattern, Extractor};
use crate::model::{Error, Manifest, Pair, Reason, Side, is_manifest};
use crate::text::Secrets;
use crate::{input, limits};
use std::io::Read;
use std::path::Path;

/// The number of leading bytes that distinguish a log from a manifest, a lock file or binary data.
const HEAD_BYTES: u64 = 4096;

/// Reads logs and saved manifests. `Reader::default()` applies every built-in format.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(crate) custom_patterns: Vec<CustomPattern>,
    pub(crate) secret_names: Vec<String>,
    /// Whether each fact keeps the preceding log lines, for the HTML report.
    pub(crate) excerpts: bool,
    /// Whether text that has only generic facts is accepted.
    accepts_unrecognized: bool,
}

impl Reader {
    /// Creates a reader with the settings of `.envdiff.yaml`.
    #[doc(hidden)]
    pub fn with_options(custom_patterns: Vec<CustomPattern>, secret_names: Vec<String>, excerpts: bool) -> Self {
        Reader { custom_patterns, secret_names, excerpts, accepts_unrecognized: false }
    }

    /// Creates a masker that knows the configured secret names.
    #[doc(hidden)]
    pub fn create_secrets(&self) -> Secrets {
        Secrets::new(&self.secret_names)
    }

    /// Reads a log, lock file or saved manifest from a file, a directory, an archive, an http(s) URL, or `-` for
    /// standard input.
    pub fn read(&self, input: impl AsRef<Path>) -> Result<Manifest, Error> {
        let input = input.as_ref();
        let name = format_input_name(input);
        log::debug!("reading {name}");
        self.read_members(&name, |visit| input::visit_members(input, visit)).map_err(|reason| reason.with_input(&name))
    }

    /// Reads a log or saved manifest from memory or any other stream. `name` identifies the input in errors.
    pub fn read_from(&self, name: &str, bytes: impl Read) -> Result<Manifest, Error> {
        self.read_members(name, |visit| visit(None, Ok(&mut input::decode_text(bytes)?)))
            .map_err(|reason| reason.with_input(name))
    }

    /// Reads both inputs at once, each on its own thread.
    ///
    /// Unlike [`Reader::read`], this accepts text that no rule recognizes if a comparison of its lines finds a change.
    pub fn read_pair(&self, inputs: Pair<&Path>) -> Result<Pair<Manifest>, Error> {
        let reader = Reader { accepts_unrecognized: true, ..self.clone() };
        let (good, bad) = std::thread::scope(|scope| {
            let good = scope.spawn(|| reader.read(inputs.good));
            let bad = reader.read(inputs.bad);
            (good.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), bad)
        });
        let manifests = Pair::new(good?, bad?);
        let has_only_generic_facts = |side: &Side| {
            let manifest = manifests.side(*side);
            !manifest.is_recognized() && !manifest.generic_facts.is_empty()
        };
        match [Side::Good, Side::Bad].into_iter().find(has_only_generic_facts) {
            Some(side) if diff(manifests.as_ref()).changes.is_empty() => {
                Err(Reason::NoBuild.with_input(&format_input_name(inputs.side(side))))
            }
            _ => Ok(manifests),
        }
    }

    pub(super) fn read_members(
        &self,
        name: &str,
        visit_members: impl FnOnce(&mut input::Visit) -> Result<(), Reason>,
    ) -> Result<Manifest, Reason> {
        let mut extractor = Extractor::new(&self.custom_patterns, self.create_secrets(), self.excerpts);
        let (mut saved, mut lock_files, mut lock_file_error) = (None, Vec::new(), None);
        visit_members(&mut |member, text| {
            let read = text.and_then(|text| {
                let head = read_head(text)?;
                let mut text = head.chain(text);
                // A manifest can quote the signature of a lock file, so it is tested first.
                if member.is_none() && is_manifest(&head) {
                    saved = Some(read_manifest_file(text)?);
                    return Ok(());
                }
                if let Some(format) = lock::detect_format(member.unwrap_or(name), &head) {
                    lock_files.push(format.read(member, text, self.create_secrets())?);
                    return Ok(());
                }
                Ok(extractor.read(member, &mut text)?)
            });
            match (read, member) {
                // A results directory contains packages and empty files beside its logs.
                (Err(reason @ (Reason::Empty | Reason::Binary)), Some(member)) => {
                    extractor.add_note(format!("{member} was not read: {reason}"))
                }
                // The logs remain useful, and a corrupt lock file may be why the build failed.
                (Err(reason @ (Reason::InvalidLockFile { .. } | Reason::NoExactVersions)), Some(member)) => {
                    extractor.add_note(format!("{member} was not read: {reason}"));
                    lock_file_error = Some(Reason::InMember { member: member.to_owned(), reason: reason.into() });
                }
                (read, _) => read?,
            }
            Ok(())
        })?;
        let reject_unrecognized = |manifest: Manifest| {
            (self.accepts_unrecognized || manifest.is_recognized()).then_some(manifest).ok_or(Reason::NoBuild)
        };
        let Some(mut manifest) = saved else {
            let mut manifest = match extractor.finish().and_then(reject_unrecognized) {
                Err(Reason::NoBuild) if !lock_files.is_empty() => {
                    let notes = lock_file_error.iter().map(|error| self.create_secrets().mask_text(&error.to_string()));
                    Manifest { notes: notes.collect(), ..Manifest::default() }
                }
                Err(Reason::NoBuild) => return Err(lock_file_error.unwrap_or(Reason::NoBuild)),
                result => result?,
            };
            lock::merge_lock_files(&mut manifest, lock_files);
            return Ok(manifest);
        };
        // The file may have been edited since it was saved, so it is masked again.
        self.create_secrets().mask_manifest(&mut manifest)?;
        Ok(manifest)
    }
}

/// Formats `input` for messages, with secrets masked and control characters escaped.
pub fn format_input_name(input: &Path) -> String {
    let name = input.to_string_lossy();
    let name = if input::is_url(&name) { Secrets::default().mask_text(&name).into() } else { name };
    crate::text::escape_control_characters(&name).into_owned()
}

fn read_head(text: &mut dyn Read) -> Result<Vec<u8>, Reason> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    text.take(HEAD_BYTES).read_to_end(&mut head)?;
    let control_count = head.iter().filter(|byte| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    match head.trim_ascii() {
        [] if head.len() < HEAD_BYTES as usize => Err(Reason::Empty),
        _ if control_count * 20 > head.len() => Err(Reason::Binary),
        _ => Ok(head),
    }
}

fn read_manifest_file(text: impl Read) -> Result<Manifest, Reason> {
    let mut bytes = Vec::new();
    if text.take(limits::MAX_MANIFEST_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::MAX_MANIFEST_BYTES {
        let limit = format!("{} MB", limits::MAX_MANIFEST_BYTES >> 20);
        return Err(Reason::LimitExceeded { quantity: "the manifest's size".into(), limit, hint: None });
    }
    Manifest::from_saved(&String::from_utf8_lossy(&bytes))
}
