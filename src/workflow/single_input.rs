//! Reads the only input of `envdiff LOG`, which holds either one build or two.

use super::read::{Reader, format_input_name};
use crate::input;
use crate::model::{Error, Manifest, Pair, Reason};
use crate::variation::CombinedLog;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

/// The builds in one input.
pub enum SingleInput {
    OneBuild(Box<Manifest>),
    /// A file with two consecutive builds, as reprotest writes it.
    TwoBuilds(Box<TwoBuilds>),
}

pub struct TwoBuilds {
    pub manifests: Pair<Manifest>,
    /// The diffoscope report that follows the builds in the same file.
    pub diffoscope_report: Option<File>,
    /// Says where the file was split.
    pub notes: Vec<String>,
}

/// Reads `input` once, because it may be a pipe. Its first member is also copied to a temporary file, which is split
/// if it turns out to be the only member and to hold two builds.
pub fn read_single_input(reader: &Reader, input: &Path) -> Result<SingleInput, Error> {
    let name = format_input_name(input);
    let to_error = |error: io::Error| Reason::from(error).with_input(&name);
    let (mut copy, mut member_count) = (tempfile::tempfile().map_err(to_error)?, 0);
    let manifest = reader.read_members(&name, |visit| {
        input::visit_members(input, &mut |member, text| {
            member_count += 1;
            match text {
                Ok(text) if member_count == 1 => visit(member, Ok(&mut TeeReader { text, copy: &copy })),
                text => visit(member, text),
            }
        })
    });
    copy.rewind().map_err(to_error)?;
    let combined = if member_count == 1 { CombinedLog::split(copy).map_err(to_error)? } else { None };
    let Some(combined) = combined else {
        return Ok(SingleInput::OneBuild(manifest.map_err(|reason| reason.with_input(&name))?.into()));
    };
    let mut notes = vec![format!("the bad build is the second in the file, from line {}.", combined.second_start_line)];
    notes.extend(combined.third_start_line.map(|line| format!("the builds from line {line} on were omitted.")));
    let Pair { good, bad } = combined.logs.map(|log| reader.read_from(&name, log));
    let manifests = Pair::new(good?, bad?);
    Ok(SingleInput::TwoBuilds(TwoBuilds { manifests, diffoscope_report: combined.report, notes }.into()))
}

/// Writes everything that is read from `text` to `copy`.
struct TeeReader<'a> {
    text: &'a mut dyn Read,
    copy: &'a File,
}

impl Read for TeeReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.text.read(buffer)?;
        self.copy.write_all(&buffer[..byte_count])?;
        Ok(byte_count)
    }
}
