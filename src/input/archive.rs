//! Reads the files of a directory, zip archive or tar archive in the order in which a build wrote them.

use super::compression_ratio::RatioLimiter;
use super::{Visit, decode_text, decompress, transcode};
use crate::limits::{MAX_MEMBERS, MAX_SPOOLED_BYTES};
use crate::model::Reason;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub fn is_zip(header: &[u8]) -> bool {
    header.starts_with(b"PK\x03\x04")
}

pub fn is_tar(header: &[u8]) -> bool {
    header.len() == size_of::<tar::Header>() && {
        let header = tar::Header::from_byte_slice(header);
        header.as_ustar().is_some() || header.as_gnu().is_some()
    }
}

/// Copies an archive to a temporary file, because reading its members in sorted order requires seeking.
pub fn spool(bytes: impl Read) -> Result<File, Reason> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut bytes.take(MAX_SPOOLED_BYTES + 1), &mut file)? > MAX_SPOOLED_BYTES {
        return Err(Reason::LimitExceeded {
            quantity: "the archive's size".into(),
            limit: format!("{} MB", MAX_SPOOLED_BYTES >> 20),
            hint: Some("extract the archive and pass the directory"),
        });
    }
    file.rewind()?;
    Ok(file)
}

pub fn visit_directory(directory: &Path, visit: &mut Visit) -> Result<(), Reason> {
    let mut members = MemberList::default();
    let entries = walkdir::WalkDir::new(directory).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            let relative_path = entry.path().strip_prefix(directory).unwrap_or(entry.path());
            let name = relative_path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            members.add(&name, entry.into_path())?;
        }
    }
    for (name, path) in members.into_sorted() {
        visit_member(name, File::open(path).map_err(Reason::from).and_then(decode_text), visit)?;
    }
    Ok(())
}

pub fn visit_zip(file: File, visit: &mut Visit) -> Result<(), Reason> {
    let limiter = RatioLimiter::default();
    let mut archive = zip::ZipArchive::new(limiter.count_input(BufReader::new(file))).map_err(io::Error::other)?;
    let mut members = MemberList::default();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(io::Error::other)?;
        if member.is_file() {
            members.add(&String::from_utf8_lossy(member.name_raw()), index)?;
        }
    }
    for (name, index) in members.into_sorted() {
        let member = archive.by_index(index).map_err(|error| io::Error::other(error).into());
        visit_member(name, member.and_then(|member| decompress(member, &limiter)).map(transcode), visit)?;
    }
    Ok(())
}

/// `limiter` holds the counts from decompressing the archive, so that compressed members share its limit.
pub fn visit_tar(mut file: &File, limiter: &RatioLimiter, visit: &mut Visit) -> Result<(), Reason> {
    let archive_size = file.metadata()?.len();
    let mut members = MemberList::default();
    for entry in tar::Archive::new(file).entries_with_seek()? {
        let entry = entry?;
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if entry.raw_file_position().saturating_add(entry.size()) > archive_size {
                let message = format!("the tar archive is truncated in {name}");
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message).into());
            }
            members.add(name.trim_start_matches("./"), (entry.raw_file_position(), entry.size()))?;
        }
    }
    for (name, (offset, size)) in members.into_sorted() {
        file.seek(SeekFrom::Start(offset))?;
        visit_member(name, decompress(file.take(size), limiter).map(transcode), visit)?;
    }
    Ok(())
}

fn visit_member(member: String, text: Result<impl Read, Reason>, visit: &mut Visit) -> Result<(), Reason> {
    log::debug!("reading member {member:?}");
    let result = match text {
        Ok(mut text) => visit(Some(&member), Ok(&mut text)),
        Err(reason) => visit(Some(&member), Err(reason)),
    };
    result.map_err(|reason| Reason::InMember { member, reason: Box::new(reason) })
}

/// Member names, each with the handle `T` that opens the member.
struct MemberList<T>(Vec<(String, T)>);

impl<T> Default for MemberList<T> {
    fn default() -> Self {
        MemberList(Vec::new())
    }
}

impl<T> MemberList<T> {
    fn add(&mut self, name: &str, handle: T) -> Result<(), Reason> {
        if self.0.len() == MAX_MEMBERS {
            return Err(Reason::LimitExceeded {
                quantity: "the file count".into(),
                limit: MAX_MEMBERS.to_string(),
                hint: Some("pass a directory or archive that contains only one build's logs and lock files"),
            });
        }
        self.0.push((name.to_owned(), handle));
        Ok(())
    }

    /// Sorts numerically by prefix (step 2 before step 10), with mock's build.log after its root.log.
    fn into_sorted(mut self) -> Vec<(String, T)> {
        self.0.sort_by_cached_key(|(name, _)| {
            let components = name.split('/').map(|component| {
                let digit_count = component.bytes().take_while(u8::is_ascii_digit).count();
                (component[..digit_count].parse().unwrap_or(0u64), component.to_owned())
            });
            let is_build_log = name.rsplit('/').next().is_some_and(|file_name| file_name.starts_with("build.log"));
            (is_build_log, components.collect::<Vec<_>>())
        });
        self.0
    }
}
