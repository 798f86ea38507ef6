//! `envdiff GOOD BAD`

use super::output::Document;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings, ensure_single_stdin};
use anyhow::{Context, ensure};
use envdiff::report::{self, Comparison, View};
use envdiff::workflow::Selector;
use envdiff::workflow::compare::Report;
use envdiff::workflow::diffoscope::{explain_diffoscope_report, inspect_report, read_diffoscope_report};
use envdiff::workflow::jobs::select_jobs;
use envdiff::workflow::read::format_input_name;
use envdiff::workflow::repository::add_repository_facts;
use envdiff::workflow::single_input::{SingleInput, TwoBuilds, read_single_input};
use envdiff::{Manifest, Pair, Status, Verdict};
use std::path::{Path, PathBuf};
use std::str::FromStr;

const EMPTY_REPORT: &str = "the diffoscope report is empty, as it is both for identical files and after a failed run";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The log or manifest of the build that worked: a file, a directory, an archive, an http(s) URL, or -
    #[arg(required_unless_present = "diffoscope")]
    good: Option<PathBuf>,
    /// The log or manifest of the build to explain. With only one input, that log is explained alone, unless it has two builds, as reprotest's output does
    bad: Option<PathBuf>,
    /// diffoscope's report on the two builds' artifacts, text or JSON: names the variation that leaked. The logs are then optional
    #[arg(long, value_name = "REPORT")]
    diffoscope: Option<PathBuf>,
    /// Exit 1 only for these: changes in the syntax of --only, `cause` if one is named, `artifact` if one differs, or `never`
    #[arg(long, value_name = "WHICH", value_delimiter = ',')]
    fail_on: Vec<FailCondition>,
    #[command(flatten)]
    repository: super::repository::RepositoryOptions,
}

/// A condition under which the exit status is 1.
#[derive(Clone)]
enum FailCondition {
    Changes(Selector),
    Cause,
    Artifact,
    Never,
}

impl FromStr for FailCondition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "cause" => Ok(FailCondition::Cause),
            "artifact" | "artifacts" => Ok(FailCondition::Artifact),
            "never" => Ok(FailCondition::Never),
            "" => Err("name a kind, a change, `cause` or `never`".into()),
            selector => selector.parse().map(FailCondition::Changes),
        }
    }
}

impl FailCondition {
    fn is_met(&self, report: &Report) -> bool {
        match self {
            FailCondition::Changes(selector) => {
                report.changes.iter().chain(&report.source).any(|change| selector.matches(change))
            }
            FailCondition::Cause => report.has_blamed_suspect(),
            FailCondition::Artifact => report.artifacts_differ(),
            FailCondition::Never => false,
        }
    }
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let Some(good) = arguments.good.as_deref() else {
        return run_report_only(
            arguments,
            arguments.diffoscope.as_deref().expect("clap requires one of them"),
            &settings,
        );
    };
    let inputs = [Some(good), arguments.bad.as_deref(), arguments.diffoscope.as_deref()];
    ensure_single_stdin(inputs.into_iter().flatten())?;
    let TwoBuilds { mut manifests, diffoscope_report, mut notes } = match &arguments.bad {
        Some(bad) => {
            let manifests = settings.reader.read_pair(Pair::new(good, bad))?;
            TwoBuilds { manifests, diffoscope_report: None, notes: Vec::new() }
        }
        None => match read_single_input(&settings.reader, good)? {
            SingleInput::TwoBuilds(builds) => *builds,
            SingleInput::OneBuild(manifest) => {
                return run_single_log(arguments, &manifest, &format_input_name(good), &settings);
            }
        },
    };
    notes.extend(add_repository_facts(&settings.reader, arguments.repository.get_choice(), &mut manifests)?);
    let diff = settings.comparer.diff(manifests.as_ref());
    let secrets = settings.reader.create_secrets();
    let inspection = match (&arguments.diffoscope, diffoscope_report) {
        (Some(path), _) => read_diffoscope_report(path, manifests.as_ref(), &diff, &secrets)?,
        (None, Some(file)) => {
            Some(inspect_report(file, manifests.as_ref(), &diff, &secrets).with_context(|| format_input_name(good))?)
        }
        (None, None) => None,
    };
    let empty_report = arguments.diffoscope.as_deref().filter(|_| inspection.is_none());
    let mut report = settings.comparer.report_with(manifests.as_ref(), diff, inspection);
    if let Some(path) = empty_report {
        let needs_report = arguments.fail_on.iter().any(|condition| matches!(condition, FailCondition::Artifact))
            && report.reproduction.as_ref().is_some_and(|reproduction| reproduction.differs.is_none());
        ensure!(!needs_report, create_empty_report_error(path));
        notes.push(format!("{EMPTY_REPORT}, so it was not used."));
    }
    report.notes.splice(..0, notes);
    let names = Pair::new(good, arguments.bad.as_deref().unwrap_or(good)).map(format_input_name);
    settings.output.print(&Comparison {
        report: &report,
        names: names.as_ref().map(String::as_str),
        manifests: select_jobs(manifests.as_ref()),
    })?;
    let fails = match &arguments.fail_on[..] {
        [] => !report.changes.is_empty(),
        conditions => conditions.iter().any(|condition| condition.is_met(&report)),
    };
    Ok(if fails { EXIT_CHANGES } else { EXIT_NO_CHANGES })
}

fn run_single_log(arguments: &Arguments, manifest: &Manifest, name: &str, settings: &Settings) -> anyhow::Result<u8> {
    let conditions = &arguments.fail_on;
    let needs_two_builds =
        |condition: &FailCondition| matches!(condition, FailCondition::Changes(_) | FailCondition::Artifact);
    ensure!(
        arguments.diffoscope.is_none() && !conditions.iter().any(needs_two_builds),
        "{name}: the input has one build, but --diffoscope or --fail-on needs two\nhint: pass both <GOOD> and <BAD>"
    );
    let report = super::diagnose::print_report(manifest, name, settings)?;
    let fails = match &conditions[..] {
        [] => report.build.status != Status::Success,
        _ => {
            report.diagnosis.verdict == Verdict::Environment
                && conditions.iter().any(|condition| matches!(condition, FailCondition::Cause))
        }
    };
    Ok(if fails { EXIT_CHANGES } else { EXIT_NO_CHANGES })
}

fn create_empty_report_error(path: &Path) -> anyhow::Error {
    let hint = "check diffoscope's exit status, or write the report with `diffoscope --output-empty --json REPORT`";
    anyhow::anyhow!("{}: {EMPTY_REPORT}\nhint: {hint}", format_input_name(path))
}

/// `envdiff --diffoscope REPORT`
fn run_report_only(arguments: &Arguments, path: &Path, settings: &Settings) -> anyhow::Result<u8> {
    let report = explain_diffoscope_report(path, &settings.reader.create_secrets())?;
    let report = report.ok_or_else(|| create_empty_report_error(path))?;
    let manifest = Manifest::default();
    let (names, manifests) = (Pair::new("first artifact", "second artifact"), Pair::new(&manifest, &manifest));
    settings.output.print(&ReportOnly(Comparison { report: &report, names, manifests }))?;
    let fails = match &arguments.fail_on[..] {
        [] => report.artifacts_differ(),
        conditions => conditions.iter().any(|condition| condition.is_met(&report)),
    };
    Ok(if fails { EXIT_CHANGES } else { EXIT_NO_CHANGES })
}

/// A comparison of two artifacts that has no logs.
struct ReportOnly<'a>(Comparison<'a>);

impl Document for ReportOnly<'_> {
    fn get_data(&self) -> impl serde::Serialize {
        self.0.report
    }

    fn render_text(&self, view: View) -> String {
        report::repro::render_report_only(self.0, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        self.0.render_markdown(view)
    }

    fn render_html(&self) -> Option<impl std::fmt::Display> {
        self.0.render_html()
    }
}

impl Document for Comparison<'_> {
    fn get_data(&self) -> impl serde::Serialize {
        self.report
    }

    fn render_text(&self, view: View) -> String {
        report::text::render_comparison(*self, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        Some(report::markdown::render_comparison(*self, view))
    }

    fn render_html(&self) -> Option<impl std::fmt::Display> {
        Some(report::html::render_comparison(*self))
    }
}
