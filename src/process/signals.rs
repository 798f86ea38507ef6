//! Defers termination signals, so that child processes and temporary files are cleaned up before envdiff exits.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The number of the last termination signal received, or 0.
pub struct SignalFlag(Arc<AtomicUsize>);

impl SignalFlag {
    /// Installs handlers for SIGINT, SIGTERM, SIGQUIT and SIGHUP. The caller must poll `get_signal` and exit.
    pub fn register() -> io::Result<Self> {
        let flag = Arc::default();
        let signals = signal_hook::consts::TERM_SIGNALS.iter().copied();
        #[cfg(unix)]
        let signals = signals.chain(Some(signal_hook::consts::SIGHUP).filter(|signal| !is_ignored(*signal)));
        for signal in signals {
            signal_hook::flag::register_usize(signal, Arc::clone(&flag), signal as usize)?;
        }
        Ok(SignalFlag(flag))
    }

    pub fn get_signal(&self) -> Option<i32> {
        Some(self.0.load(Ordering::Relaxed) as i32).filter(|signal| *signal != 0)
    }
}

/// Whether this process inherited `signal` as ignored, which is how `nohup` works. Only Linux reports it.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}
