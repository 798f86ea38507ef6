//! Generates labelled pairs of build logs by running the tests of real projects in changing environments.
//!
//! This task runs third-party code, so use a disposable machine. [`Ecosystem`] lists the programs that it needs,
//! besides `unshare` and `prlimit`.

mod cargo;
mod changes;
mod chroot;
mod conda;
mod debian;
mod debian_changes;
mod environment;
mod experiment;
mod language;
mod mutation;
mod npm;
mod pytest;
mod python;
mod toolchain;
mod upgrades;
mod workspace;

use anyhow::{Context, Result, ensure};
use cargo::CargoProject;
use conda::CondaProject;
use debian::DebianProject;
use environment::Month;
use experiment::Experiment;
use npm::NpmProject;
use python::PythonProject;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use workspace::Workspace;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Ecosystem {
    /// Python projects with later dependencies. Needs uv and Python 3.8 to 3.13
    Pypi,
    /// C and C++ projects with other flags, compilers and libraries. Needs root and mmdebstrap
    Native,
    /// Debian source packages in later releases. Needs root and mmdebstrap
    Debian,
    /// npm packages with later dependencies and Node.js versions. Needs npm, micromamba and ip
    Npm,
    /// Crates with later dependencies, toolchains and other flags. Needs micromamba and ip
    Cargo,
    /// Python projects with later conda-forge packages. Needs uv, Python 3.10 and micromamba
    Conda,
}

impl Ecosystem {
    fn parse_releases(self) -> Result<Vec<Release>> {
        let table = match self {
            Ecosystem::Pypi => include_str!("../../data/projects.txt"),
            Ecosystem::Native => include_str!("../../data/native-projects.txt"),
            Ecosystem::Debian => include_str!("../../data/debian-projects.txt"),
            Ecosystem::Npm => include_str!("../../data/npm-projects.txt"),
            Ecosystem::Cargo => include_str!("../../data/cargo-projects.txt"),
            Ecosystem::Conda => include_str!("../../data/conda-projects.txt"),
        };
        let rows = table.lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
        rows.map(|row| parse_release(row).with_context(|| format!("expected `NAME BASELINE` in row {row:?}"))).collect()
    }

    fn generate_pairs(self, release: &Release, workspace: Workspace, output_directory: &Path) -> Result<()> {
        let name = release.name;
        match self {
            Ecosystem::Pypi => {
                let (experiment, original) =
                    Experiment::start(name, output_directory, |rng| PythonProject::prepare(release, workspace, rng))?;
                upgrades::generate_pairs(experiment, original, release.parse_month()?)
            }
            Ecosystem::Native | Ecosystem::Debian => changes::generate_pairs(name, output_directory, |rng| {
                DebianProject::prepare(release, workspace, self == Ecosystem::Debian, rng)
            }),
            Ecosystem::Npm => {
                changes::generate_pairs(name, output_directory, |rng| NpmProject::prepare(release, workspace, rng))
            }
            Ecosystem::Cargo => {
                changes::generate_pairs(name, output_directory, |rng| CargoProject::prepare(release, workspace, rng))
            }
            Ecosystem::Conda => {
                changes::generate_pairs(name, output_directory, |rng| CondaProject::prepare(release, workspace, rng))
            }
        }
    }
}

#[derive(clap::Args)]
pub struct GenerateArguments {
    /// Receives one directory for each pair
    output_directory: PathBuf,
    /// The source of the projects
    #[arg(long, value_enum, default_value_t = Ecosystem::Pypi)]
    ecosystem: Ecosystem,
    /// Holds the checkout and the caches. Its content is replaced
    #[arg(long, default_value = "target/generate")]
    work_directory: PathBuf,
    /// The number of projects that run at a time
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// The projects of the ecosystem's table in xtask/data to run [default: all]
    projects: Vec<String>,
}

/// A row of a table of projects.
struct Release {
    name: &'static str,
    /// The Debian release of the passing build, or the month at whose start its packages were the latest.
    baseline: &'static str,
    /// The remaining columns, which the header of each table describes.
    arguments: Vec<&'static str>,
}

impl Release {
    fn parse_month(&self) -> Result<Month> {
        let parse = |(year, month): (&str, &str)| Some(Month::new(year.parse().ok()?, month.parse().ok()?));
        let month = self.baseline.split_once('-').and_then(parse);
        month.with_context(|| format!("expected `YEAR-MONTH`, found {:?}", self.baseline))
    }
}

fn parse_release(row: &'static str) -> Option<Release> {
    let mut columns = row.split_whitespace();
    Some(Release { name: columns.next()?, baseline: columns.next()?, arguments: columns.collect() })
}

/// Runs each selected project. A project that cannot be built or tested is reported, and the next one starts.
pub fn run_task(arguments: &GenerateArguments) -> Result<()> {
    let releases = arguments.ecosystem.parse_releases()?;
    for name in &arguments.projects {
        ensure!(
            releases.iter().any(|release| release.name == name),
            "project {name:?} is not in the ecosystem's table"
        );
    }
    let is_selected = |release: &&Release| {
        arguments.projects.is_empty() || arguments.projects.iter().any(|name| name == release.name)
    };
    let queue = Mutex::new(releases.iter().filter(is_selected));
    let take_release = || queue.lock().expect("taking a release does not panic").next();
    std::thread::scope(|scope| {
        for job in 0..arguments.jobs {
            let work_directory = arguments.work_directory.join(job.to_string());
            scope.spawn(move || {
                while let Some(release) = take_release() {
                    run_project(release, &work_directory, arguments);
                }
            });
        }
    });
    Ok(())
}

fn run_project(release: &Release, work_directory: &Path, arguments: &GenerateArguments) {
    let start = std::time::Instant::now();
    let result = Workspace::create(work_directory)
        .and_then(|workspace| arguments.ecosystem.generate_pairs(release, workspace, &arguments.output_directory));
    let status = result.map_or_else(|error| format!("stopped: {error:#}"), |()| "done".into());
    println!("{} ({} s): {status}", release.name, start.elapsed().as_secs());
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;

    #[test]
    fn every_project_row_has_a_month_or_a_debian_release() {
        for ecosystem in Ecosystem::value_variants() {
            for release in ecosystem.parse_releases().unwrap() {
                let is_valid = match ecosystem {
                    Ecosystem::Native | Ecosystem::Debian => debian_changes::RELEASES.contains(&release.baseline),
                    _ => release.parse_month().is_ok(),
                };
                assert!(is_valid, "{} {}", release.name, release.baseline);
            }
        }
    }

    #[test]
    fn a_month_needs_a_year_and_a_number() {
        assert_eq!(parse_release("app 2021-12 mock").unwrap().parse_month().unwrap().to_string(), "2021-12-01");
        assert!(parse_release("app 2021").unwrap().parse_month().is_err());
        assert!(parse_release("app").is_none());
    }
}
