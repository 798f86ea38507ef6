//! The arguments that `pin`, `judge` and `bisect` share.

use super::ensure_single_stdin;
use envdiff::workflow::Runner;
use envdiff::workflow::judge::ExpectedFailure;
use envdiff::workflow::read::Reader;
use envdiff::{Manifest, Pair, Reason};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The status that a shell reports for SIGINT. It also aborts `git bisect run`.
pub const EXIT_INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct LogArguments {
    /// The log, manifest or lock file of the build that passed
    good: PathBuf,
    /// The log, manifest or lock file of the build that failed
    bad: PathBuf,
}

#[derive(clap::Args)]
pub struct BuildOptions {
    /// Terminate a build and its child processes after this long: 90s, 20m, 3h
    #[arg(long, value_name = "TIME", default_value = "2h", value_parser = parse_duration)]
    timeout: Duration,
    /// Count every failure as bad, not only the error of the bad log
    #[arg(long)]
    any_error: bool,
    /// Run the command up to N times; one matching failure makes the result bad
    #[arg(long, value_name = "N", default_value = "1")]
    pub repeat: NonZeroUsize,
}

impl LogArguments {
    pub fn read(&self, reader: &Reader) -> anyhow::Result<Pair<Manifest>> {
        read_inputs(Pair::new(&self.good, &self.bad), reader)
    }

    /// Like `read`, but a good log in which nothing is recognized yields an empty manifest.
    pub fn read_with_optional_good(&self, reader: &Reader) -> anyhow::Result<Pair<Manifest>> {
        ensure_single_stdin([self.good.as_path(), self.bad.as_path()])?;
        let good = match reader.read(&self.good) {
            Err(error) if matches!(error.reason, Reason::Empty | Reason::NoBuild) => Manifest::default(),
            good => good?,
        };
        Ok(Pair::new(good, reader.read(&self.bad)?))
    }
}

impl BuildOptions {
    pub fn get_expected_failure(&self, manifests: Pair<&Manifest>) -> Option<ExpectedFailure> {
        if self.any_error { Some(ExpectedFailure::Any) } else { ExpectedFailure::from_logs(manifests) }
    }

    pub fn create_runner(&self, reader: &Reader) -> io::Result<Runner> {
        Ok(Runner::new(self.timeout)?.with_secrets(reader.create_secrets()))
    }
}

pub fn read_inputs(inputs: Pair<&Path>, reader: &Reader) -> anyhow::Result<Pair<Manifest>> {
    ensure_single_stdin(inputs.into_array())?;
    Ok(reader.read_pair(inputs)?)
}

/// Writes `text` to standard error. Standard output is reserved for the result.
pub fn print_status(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds =
        units.iter().find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds));
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number followed by s, m or h")
}
