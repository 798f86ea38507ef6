//! Runs a process and reads its resource usage from the kernel.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use wait4::Wait4;

/// Commands are repeated until this much time has passed, or for `max_runs` runs.
const REPEAT_DURATION: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Usage {
    /// User and system time of all threads.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_megabytes: f64,
}

/// Returns the median usage of each command. The commands alternate, so that other load affects all of them equally.
pub fn measure_commands<const N: usize>(directory: &Path, commands: [&[&str]; N], max_runs: usize) -> [Usage; N] {
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < max_runs && start.elapsed() < REPEAT_DURATION * N as u32 {
        runs.push(commands.map(|command| run_command(directory, command)));
    }
    std::array::from_fn(|index| {
        let get_median = |field: fn(&Usage) -> f64| compute_percentile(runs.iter().map(|run| field(&run[index])), 50);
        Usage {
            cpu_seconds: get_median(|usage| usage.cpu_seconds),
            wall_seconds: get_median(|usage| usage.wall_seconds),
            peak_megabytes: get_median(|usage| usage.peak_megabytes),
        }
    })
}

pub fn compute_percentile(values: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

/// A child's peak memory starts at its parent's, so the benchmark must never hold a large input in memory.
pub fn run_command(directory: &Path, command: &[&str]) -> Usage {
    let start = Instant::now();
    let child = Command::new(command[0]).args(&command[1..]).current_dir(directory).stdout(Stdio::null()).spawn();
    let result = child.and_then(Wait4::wait4).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    if !matches!(result.status.code(), Some(0 | 1)) {
        eprintln!("warning: {command:?} in {}: {}", directory.display(), result.status);
    }
    Usage {
        cpu_seconds: (result.rusage.utime + result.rusage.stime).as_secs_f64(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_megabytes: result.rusage.maxrss as f64 / 1e6,
    }
}
