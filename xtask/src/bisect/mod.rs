//! Benchmarks `envdiff bisect` against plain delta debugging, on PyPI releases that newer dependencies break.
//!
//! Needs uv, curl, tar, and the Python versions that the cases name. It runs the releases' tests, so use a disposable
//! machine.

mod ddmin;
mod project;

use anyhow::{Context, Result, ensure};
use ddmin::{Outcome, minimize_changes};
use project::{Project, Versions};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const CASES_FILE: &str = "xtask/data/bisect-cases.toml";
const MIN_CHANGE_COUNT: usize = 20;
/// The limit on the median of envdiff's trial count divided by ddmin's.
const MAX_MEDIAN_RATIO: f64 = 0.5;

#[derive(clap::Args)]
pub struct BisectArguments {
    /// Names of the cases to run [default: all]
    cases: Vec<String>,
    /// The envdiff binary
    #[arg(long, default_value = "target/release/envdiff")]
    binary: PathBuf,
    /// Keeps each case's source, logs and ddmin results, which later runs reuse
    #[arg(long, default_value = "target/bisect-benchmark")]
    work_directory: PathBuf,
}

/// One table of `CASES_FILE`, which describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    release: String,
    python: String,
    requirements: Vec<String>,
    #[serde(default)]
    constraints: Vec<String>,
    dates: [String; 2],
    pytest: Vec<String>,
    culprits: BTreeSet<String>,
}

/// The fields of `envdiff bisect --format json` that the benchmark uses.
#[derive(Deserialize)]
struct Bisection {
    culprits: Vec<Culprit>,
    runs: Vec<Trial>,
}

#[derive(Deserialize)]
struct Culprit {
    name: String,
}

#[derive(Deserialize)]
struct Trial {
    /// Set in the version search.
    version: Option<String>,
}

struct Measurement {
    change_count: usize,
    culprits: BTreeSet<String>,
    envdiff_trial_count: usize,
    ddmin_trial_count: usize,
}

/// Reads the tables of the TOML file at `path` that `names` selects, or all of them if it is empty.
pub fn read_cases<T: DeserializeOwned>(path: &str, names: &[String]) -> Result<BTreeMap<String, T>> {
    let mut cases: BTreeMap<String, T> = toml::from_str(&fs_err::read_to_string(path)?)?;
    for name in names {
        ensure!(cases.contains_key(name), "{path} has no case `{name}`");
    }
    cases.retain(|name, _| names.is_empty() || names.contains(name));
    Ok(cases)
}

pub fn compute_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some(values[values.len().checked_sub(1)? / 2].midpoint(values[values.len() / 2]))
}

/// Prints a row for each case. Fails if a case fails, a culprit is wrong, or the median ratio exceeds its limit.
pub fn run_task(arguments: &BisectArguments) -> Result<()> {
    let cases: BTreeMap<String, Case> = read_cases(CASES_FILE, &arguments.cases)?;
    let (mut measurements, mut failed_cases) = (Vec::new(), Vec::new());
    println!("| Case | Changes | envdiff | ddmin | Culprits |\n|---|--:|--:|--:|---|");
    for (name, case) in &cases {
        match measure_case(name, case, arguments) {
            Ok(measurement) => {
                let Measurement { change_count, culprits, envdiff_trial_count, ddmin_trial_count } = &measurement;
                println!("| {name} | {change_count} | {envdiff_trial_count} | {ddmin_trial_count} | {culprits:?} |");
                failed_cases.extend((*culprits != case.culprits).then_some(name));
                measurements.push(measurement);
            }
            Err(error) => {
                eprintln!("error: {name}: {error:#}");
                failed_cases.push(name);
            }
        }
    }
    ensure!(failed_cases.is_empty(), "these cases did not give the expected culprits: {failed_cases:?}");
    let compute_median =
        |get_value: fn(&Measurement) -> f64| compute_median(measurements.iter().map(get_value)).unwrap_or(f64::NAN);
    let ratio = compute_median(|row| row.envdiff_trial_count as f64 / row.ddmin_trial_count as f64);
    println!(
        "\nMedians of {} cases: {} trials with envdiff, {} with ddmin, ratio {ratio:.2}",
        measurements.len(),
        compute_median(|row| row.envdiff_trial_count as f64),
        compute_median(|row| row.ddmin_trial_count as f64),
    );
    ensure!(ratio <= MAX_MEDIAN_RATIO, "the median ratio ({ratio:.2}) exceeds {MAX_MEDIAN_RATIO}");
    Ok(())
}

/// Both trial counts include the two endpoints, and exclude the combinations that the resolver rejects.
fn measure_case(name: &str, case: &Case, arguments: &BisectArguments) -> Result<Measurement> {
    let project = Project::fetch(case, &arguments.work_directory, name)?;
    let (good, bad) = (project.resolve_versions(&case.dates[0])?, project.resolve_versions(&case.dates[1])?);
    let names: BTreeSet<&String> = good.keys().chain(bad.keys()).collect();
    let changes: Vec<&String> = names.into_iter().filter(|name| good.get(*name) != bad.get(*name)).collect();
    ensure!(changes.len() >= MIN_CHANGE_COUNT, "{} packages changed, fewer than {MIN_CHANGE_COUNT}", changes.len());
    // A package that one side lacks is still installed if another package requires it.
    let constraints: Versions = bad.clone().into_iter().chain(good.clone()).collect();
    let mut outcomes = BTreeMap::new();
    let mut run_trial = |applied: &[&String]| {
        let reverted = good.iter().filter(|(name, _)| !applied.contains(name));
        let changed = bad.iter().filter(|(name, _)| applied.contains(name));
        let versions: Versions = reverted.chain(changed).map(|(name, value)| (name.clone(), value.clone())).collect();
        let is_endpoint = applied.is_empty() || applied.len() == changes.len();
        let (outcome, log) = project.run_trial(&versions, &constraints, is_endpoint)?;
        outcomes.insert(versions, outcome);
        anyhow::Ok((outcome, log))
    };
    let ((good_outcome, good_log), (bad_outcome, bad_log)) = (run_trial(&[])?, run_trial(&changes)?);
    ensure!(good_outcome == Outcome::Passed, "the good build did not pass; log: {}", good_log.display());
    ensure!(bad_outcome == Outcome::Failed, "the bad build did not fail; log: {}", bad_log.display());
    minimize_changes(changes.clone(), |applied| Ok(run_trial(applied)?.0))?;
    let output = project.run_bisect(&fs_err::canonicalize(&arguments.binary)?, [&good_log, &bad_log])?;
    let bisection: Bisection = serde_json::from_str(&output).context("cannot parse the output of envdiff")?;
    Ok(Measurement {
        change_count: changes.len(),
        culprits: bisection.culprits.iter().map(|culprit| culprit.name.clone()).collect(),
        envdiff_trial_count: bisection.runs.iter().filter(|trial| trial.version.is_none()).count(),
        ddmin_trial_count: outcomes.values().filter(|outcome| **outcome != Outcome::Unresolved).count(),
    })
}
