//! Benchmarks `envdiff vary` against `reprotest --auto-build`, on real projects whose leaks are established separately.
//!
//! Needs Debian 12 with reprotest, faketime, disorderfs, locales-all, debhelper, help2man, lzip, libbsd-dev, npm and cargo. It runs the
//! projects' builds, so use a disposable machine.

mod project;
mod reference;
mod reprotest;

use crate::bisect::compute_median;
use anyhow::{Context, Result, ensure};
use project::{Case, Project};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const CASES_FILE: &str = "xtask/data/vary-cases.toml";

/// The names of variations.
type Leaks = BTreeSet<String>;

#[derive(clap::Args)]
pub struct VaryArguments {
    /// Names of the cases to run [default: all]
    cases: Vec<String>,
    /// The envdiff binary
    #[arg(long, default_value = "target/release/envdiff")]
    binary: PathBuf,
    /// Keeps each case's source, logs, true leaks and reprotest result, which later runs reuse. It must be outside any
    /// git repository, or the builds would treat the sources as part of that checkout
    #[arg(long, default_value_os_t = std::env::temp_dir().join("envdiff-benchmark"))]
    work_directory: PathBuf,
}

/// The fields of `envdiff vary --format json` that the benchmark uses.
#[derive(Deserialize)]
struct VaryReport {
    deterministic: bool,
    trials: usize,
    suspects: Vec<Suspect>,
}

#[derive(Deserialize)]
struct Suspect {
    name: String,
}

/// The result of one tool on one project.
struct ToolResult {
    leaks: Leaks,
    build_count: usize,
}

struct Measurement {
    true_leaks: Leaks,
    envdiff: ToolResult,
    reprotest: ToolResult,
}

/// Prints a row for each case. Fails if a case fails or envdiff's leaks are wrong.
pub fn run_task(arguments: &VaryArguments) -> Result<()> {
    let cases: BTreeMap<String, Case> = crate::bisect::read_cases(CASES_FILE, &arguments.cases)?;
    let binary = fs_err::canonicalize(&arguments.binary)?;
    let (mut measurements, mut failed_cases) = (Vec::new(), Vec::new());
    println!(
        "| Case | True leaks | envdiff's leaks | Builds | reprotest's leaks | Builds |\n|---|---|---|--:|---|--:|"
    );
    for (name, case) in &cases {
        match Project::fetch(name, case, &arguments.work_directory).and_then(|project| measure_case(&project, &binary))
        {
            Ok(row) => {
                let cells = [&row.envdiff, &row.reprotest]
                    .map(|result| format!("{} | {}", format_leaks(&result.leaks), result.build_count));
                println!("| {name} | {} | {} |", format_leaks(&row.true_leaks), cells.join(" | "));
                failed_cases.extend((row.envdiff.leaks != row.true_leaks).then_some(name));
                measurements.push(row);
            }
            Err(error) => {
                eprintln!("error: {name}: {error:#}");
                failed_cases.push(name);
            }
        }
    }
    println!(
        "\nenvdiff found exactly the true leaks in {} of {} cases.",
        cases.len() - failed_cases.len(),
        cases.len()
    );
    let (reproducible, leaking): (Vec<_>, Vec<_>) = measurements.iter().partition(|row| row.true_leaks.is_empty());
    print_medians("leaking", &leaking);
    print_medians("reproducible", &reproducible);
    print_medians("measured", &Vec::from_iter(&measurements));
    ensure!(failed_cases.is_empty(), "these cases did not give the true leaks: {failed_cases:?}");
    Ok(())
}

fn format_leaks(leaks: &Leaks) -> String {
    if leaks.is_empty() { "none".into() } else { Vec::from_iter(leaks.iter().map(String::as_str)).join(", ") }
}

fn print_medians(label: &str, rows: &[&Measurement]) {
    let counts = rows.iter().map(|row| (row.envdiff.build_count as f64, row.reprotest.build_count as f64));
    if let Some(ratio) = compute_median(counts.clone().map(|(envdiff, reprotest)| envdiff / reprotest))
        && let Some(envdiff) = compute_median(counts.clone().map(|(envdiff, _)| envdiff))
        && let Some(reprotest) = compute_median(counts.map(|(_, reprotest)| reprotest))
    {
        let case_count = rows.len();
        println!(
            "Medians of {case_count} {label} cases: {envdiff} builds with envdiff, {reprotest} with reprotest, ratio {ratio:.2}"
        );
    }
}

fn measure_case(project: &Project, binary: &Path) -> Result<Measurement> {
    Ok(Measurement {
        true_leaks: reference::find_true_leaks(project)?,
        envdiff: run_envdiff(project, binary)?,
        reprotest: reprotest::run_reprotest(project)?,
    })
}

fn run_envdiff(project: &Project, binary: &Path) -> Result<ToolResult> {
    let Case { command, artifact, .. } = project.case;
    let script = r#"rm -rf ../envdiff && mkdir ../envdiff
        export TMPDIR=$PWD/../envdiff
        "$1" vary --format=json --timeout=60 --artifact "$2" -- sh -c "$3" >../envdiff/report.json || [ $? = 1 ]
        cat ../envdiff/report.json"#;
    let output = project.run_script("envdiff", script, &[&binary.to_string_lossy(), artifact, command])?;
    let report: VaryReport = serde_json::from_str(&output).context("cannot parse the output of envdiff")?;
    let leaks = report.suspects.into_iter().map(|suspect| suspect.name);
    let leaks = leaks.chain((!report.deterministic).then(|| reference::NONDETERMINISTIC.into()));
    Ok(ToolResult { leaks: leaks.collect(), build_count: report.trials })
}
