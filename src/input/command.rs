//! Runs `git`, `gh` or `glab`, and collects its output within a size limit and a timeout.

use super::FetchError;
use crate::limits::DOWNLOAD_TIMEOUT;
use crate::text::Secrets;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use tempfile::SpooledTempFile;

/// Larger output is stored in a temporary file.
const MAX_MEMORY_BYTES: usize = 4 << 20;
const MAX_STDERR_BYTES: u64 = 4096;

/// Runs `command` and returns its standard output. A nonzero exit status gives [`FetchError::CommandFailed`].
pub fn read_output(command: &mut Command, max_bytes: u64) -> Result<SpooledTempFile, FetchError> {
    let program = command.get_program().to_string_lossy().into_owned();
    let mut stderr = tempfile::tempfile()?;
    let mut child = match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(stderr.try_clone()?).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(FetchError::NotInstalled { program }),
        result => result?,
    };
    let pipe = child.stdout.take().expect("standard output is piped");
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut output = SpooledTempFile::new(MAX_MEMORY_BYTES);
        sender.send(io::copy(&mut pipe.take(max_bytes + 1), &mut output).map(|byte_count| (output, byte_count)))
    });
    let mut output = match receiver.recv_timeout(DOWNLOAD_TIMEOUT).ok().transpose()? {
        Some((output, byte_count)) if byte_count <= max_bytes => output,
        result => {
            child.kill()?;
            child.wait()?;
            let timeout = format!("{} seconds", DOWNLOAD_TIMEOUT.as_secs());
            let limit = result.map_or(timeout, |_| format!("{} MB of output", max_bytes >> 20));
            return Err(FetchError::LimitExceeded { program, limit });
        }
    };
    let status = child.wait()?;
    if status.success() {
        output.rewind()?;
        return Ok(output);
    }
    let mut bytes = Vec::new();
    stderr.rewind()?;
    stderr.take(MAX_STDERR_BYTES).read_to_end(&mut bytes)?;
    let words = String::from_utf8_lossy(&bytes).split_whitespace().collect::<Vec<_>>().join(" ");
    Err(FetchError::CommandFailed { program, exit_code: status.code(), stderr: Secrets::default().mask_text(&words) })
}

pub fn read_bytes(mut output: impl Read) -> Result<Vec<u8>, FetchError> {
    let mut bytes = Vec::new();
    output.read_to_end(&mut bytes)?;
    Ok(bytes)
}
