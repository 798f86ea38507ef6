//! Stores the trials of a bisection, so that it can resume after an interruption.

use super::Trial;
use super::search::ChangeSet;
use crate::workflow::judge::ExpectedFailure;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Deleted when a bisection finishes, because the user may then edit the command's script and run it again.
const JOURNAL_FILE: &str = "unfinished.json";

/// Identifies a trial within one bisection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialKey {
    pub bad_set: ChangeSet,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Search,
    /// A second run of a set that failed.
    Confirmation,
    /// A run with the package `name` at an intermediate `version`.
    Version {
        name: String,
        version: String,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Journal {
    /// A hash of the command and its inputs.
    fingerprint: u64,
    /// Set by the trial in which every change has its bad value.
    pub expected: Option<ExpectedFailure>,
    pub trials: Vec<(TrialKey, Trial)>,
    #[serde(skip)]
    pub directory: PathBuf,
}

impl Journal {
    /// Resumes the last numbered directory in `root` if it is unfinished and has `fingerprint`, or creates the next.
    pub fn open(root: &Path, fingerprint: u64, restart: bool) -> io::Result<Self> {
        fs_err::create_dir_all(root)?;
        let numbers = fs_err::read_dir(root)?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
        let last_number = numbers.max().unwrap_or(0);
        let directory = root.join(last_number.to_string());
        let saved = fs_err::read(directory.join(JOURNAL_FILE)).ok();
        let saved = saved.and_then(|json| serde_json::from_slice::<Journal>(&json).ok());
        if let Some(saved) = saved.filter(|saved| saved.fingerprint == fingerprint && !restart) {
            return Ok(Journal { directory, ..saved });
        }
        let directory = root.join((u64::from(last_number) + 1).to_string());
        fs_err::create_dir(&directory)?;
        #[cfg(unix)]
        fs_err::set_permissions(&directory, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        fs_err::write(directory.join(".gitignore"), "*\n")?;
        Ok(Journal { fingerprint, expected: None, trials: Vec::new(), directory })
    }

    pub fn find_trial(&self, key: &TrialKey) -> Option<&Trial> {
        self.trials.iter().find(|(saved_key, _)| saved_key == key).map(|(_, trial)| trial)
    }

    pub fn save(&self) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.directory)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.persist(self.directory.join(JOURNAL_FILE))?;
        Ok(())
    }

    /// Marks the bisection as finished.
    pub fn close(&self) -> io::Result<()> {
        if self.trials.is_empty() { Ok(()) } else { fs_err::remove_file(self.directory.join(JOURNAL_FILE)) }
    }
}
