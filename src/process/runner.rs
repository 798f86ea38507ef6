//! Runs a build in its own process group, which is terminated on a timeout or a signal.

use super::group::{POLL_INTERVAL, ProcessGroup};
use super::signals::SignalFlag;
use crate::text::Secrets;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The most output that is copied between two checks of the timeout.
const COPY_CHUNK_BYTES: u64 = 1 << 20;

/// Why a command stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The command exited, or died of a signal that envdiff did not send.
    Exited(ExitStatus),
    /// The timeout elapsed.
    TimedOut,
    /// envdiff received a termination signal.
    Interrupted,
}

/// The result of `Runner::read_output`.
pub struct CommandOutput {
    pub termination: Termination,
    pub stdout: String,
    /// Has secrets masked.
    pub stderr: String,
}

/// Runs commands with a timeout.
pub struct Runner {
    timeout: Duration,
    signals: SignalFlag,
    secrets: Secrets,
}

impl Runner {
    /// Installs the signal handlers. From then on, the caller must exit after `Termination::Interrupted`.
    pub fn new(timeout: Duration) -> io::Result<Self> {
        let runner = Runner { timeout, signals: SignalFlag::register()?, secrets: Secrets::default() };
        Ok(runner.with_secrets(Secrets::default()))
    }

    /// Uses the secret names of `secrets`. The secrets in this process's environment are always masked.
    pub fn with_secrets(self, mut secrets: Secrets) -> Self {
        secrets.record_process_environment();
        Runner { secrets, ..self }
    }

    /// Masks `text` as the output of a command would be masked.
    pub fn mask(&self, text: &[u8]) -> io::Result<Vec<u8>> {
        let mut masked = Vec::new();
        let mut writer = self.secrets.clone().into_writer(&mut masked)?;
        writer.write_all(text)?;
        writer.finish()?;
        Ok(masked)
    }

    /// Runs `command`, and copies its standard output and standard error, with secrets masked, to `echo` and to the
    /// file `log_path`. Only the user can read that file.
    pub fn run(
        &self,
        command: Command,
        umask: Option<u32>,
        log_path: &Path,
        echo: &mut dyn Write,
    ) -> io::Result<Termination> {
        let mut options = fs_err::OpenOptions::new();
        #[cfg(unix)]
        fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let log = options.write(true).create(true).truncate(true).open(log_path)?;
        self.run_masked(command, None, umask, BufWriter::new(Tee { log, echo }))
    }

    /// Runs `command` and returns its output. Standard output is not masked, because it is meant to be parsed.
    pub fn read_output(&self, command: Command) -> io::Result<CommandOutput> {
        let (mut stdout, mut stderr) = (tempfile::tempfile()?, Vec::new());
        let termination = self.run_masked(command, Some(stdout.try_clone()?), None, &mut stderr)?;
        let mut bytes = Vec::new();
        stdout.rewind()?;
        stdout.read_to_end(&mut bytes)?;
        let [stdout, stderr] = [bytes, stderr].map(String::from_utf8_lossy_owned);
        Ok(CommandOutput { termination, stdout, stderr })
    }

    /// Copies standard error to `output`, and standard output too unless `stdout` is given.
    fn run_masked(
        &self,
        mut command: Command,
        stdout: Option<File>,
        umask: Option<u32>,
        output: impl Write,
    ) -> io::Result<Termination> {
        // The unmasked output goes to a file that is unlinked at once. Unlike a pipe, it never blocks the command.
        let buffer = tempfile::NamedTempFile::new()?;
        let (mut reader, writer) = (buffer.reopen()?, buffer.into_file());
        command.stdin(Stdio::null()).stdout(stdout.map_or_else(|| writer.try_clone(), Ok)?).stderr(writer);
        let mut output = self.secrets.clone().into_writer(output)?;
        let mut group = with_umask(umask, || ProcessGroup::spawn(command))?;
        let start = Instant::now();
        let termination = loop {
            match group.try_wait()? {
                _ if self.signals.get_signal().is_some() => return Ok(Termination::Interrupted),
                Some(status) => break Termination::Exited(status),
                None if start.elapsed() >= self.timeout => break Termination::TimedOut,
                None if io::copy(&mut (&mut reader).take(COPY_CHUNK_BYTES), &mut output)? > 0 => output.flush()?,
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        drop(group);
        io::copy(&mut reader, &mut output)?;
        output.finish()?;
        Ok(termination)
    }

    /// Runs `command` with inherited standard streams and no timeout, and forwards a termination signal to it.
    ///
    /// A background process group cannot read the terminal, so the command gets its own group only if standard input
    /// is not a terminal. Otherwise the terminal itself sends SIGINT and SIGHUP to the command's descendants.
    pub fn run_in_foreground(mut command: Command) -> io::Result<ExitStatus> {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            let signals = SignalFlag::register()?;
            if !io::IsTerminal::is_terminal(&io::stdin()) {
                let mut group = ProcessGroup::spawn(command)?;
                loop {
                    if let Some(signal) = signals.get_signal() {
                        group.request_exit(signal);
                        return Ok(std::os::unix::process::ExitStatusExt::from_raw(signal));
                    }
                    if let Some(status) = group.try_wait()? {
                        // A daemon that the command started keeps running, as it would without envdiff.
                        std::mem::forget(group);
                        return Ok(status);
                    }
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
            let mut child = command.spawn()?;
            while child.try_wait()?.is_none() {
                let signal = signals.get_signal().and_then(Signal::from_named_raw);
                if let Some(signal) = signal.filter(|signal| [Signal::TERM, Signal::HUP].contains(signal)) {
                    kill_process(Pid::from_child(&child), signal)?;
                    break;
                }
                std::thread::sleep(POLL_INTERVAL);
            }
            child.wait()
        }
        #[cfg(not(unix))]
        command.status()
    }
}

/// Calls `spawn` with the process's umask set to `umask`. No other thread may create files meanwhile.
fn with_umask<T>(umask: Option<u32>, spawn: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    if let Some(umask) = umask {
        let previous = rustix::process::umask(rustix::fs::Mode::from_bits_truncate(umask as _));
        let result = spawn();
        rustix::process::umask(previous);
        return result;
    }
    spawn()
}

/// Writes to a log and to the user's terminal.
struct Tee<'a> {
    log: fs_err::File,
    echo: &'a mut dyn Write,
}

impl Write for Tee<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.log.write_all(bytes)?;
        // A closed terminal must not stop the build.
        let _ = self.echo.write_all(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.log.flush()
    }
}
