//! Runs the programs that deadlock under libfaketime without it.
//!
//! jemalloc reads the clock while it initializes, and libfaketime allocates memory when the clock is first read.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// These are linked with jemalloc.
const PROGRAMS: [&str; 3] = ["rustc", "rustdoc", "clippy-driver"];

/// A directory of scripts that replace `PROGRAMS` on `PATH`.
pub struct RealClockWrappers {
    directory: PathBuf,
    /// The build's `PATH`, with `directory` first.
    pub search_path: OsString,
}

impl RealClockWrappers {
    /// Writes a script to `directory` for each installed program.
    pub fn create(directory: &Path) -> io::Result<Self> {
        let search_path = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        fs_err::create_dir_all(directory)?;
        for name in PROGRAMS {
            let Some(program) = search_path.iter().map(|entry| entry.join(name)).find(|path| path.is_file()) else {
                continue;
            };
            let program = shlex::try_quote(&program.to_string_lossy()).map_err(io::Error::other)?.into_owned();
            let script = directory.join(name);
            fs_err::write(&script, format!("#!/bin/sh\n: >\"$0.used\"\nunset LD_PRELOAD\nexec {program} \"$@\"\n"))?;
            #[cfg(unix)]
            fs_err::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        let search_path = std::env::join_paths(std::iter::once(directory.to_owned()).chain(search_path));
        Ok(RealClockWrappers { directory: directory.to_owned(), search_path: search_path.map_err(io::Error::other)? })
    }

    /// Returns the programs that any build has run.
    pub fn list_used_programs(&self) -> impl Iterator<Item = &'static str> {
        PROGRAMS.into_iter().filter(|name| self.directory.join(format!("{name}.used")).exists())
    }
}
