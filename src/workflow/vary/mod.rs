//! Builds a project under varied environments, and proves which variations change its artifacts.

mod digest;
mod environment;
mod real_clock;
mod search;
mod trials;
mod workspace;

pub use environment::SkippedVariation;

use crate::model::{Error, Pair};
use crate::rank::Suspect;
use crate::rank::reproducibility::create_proved_suspect;
use crate::variation::Variation::{Date, LinkOrder};
use crate::variation::{FileFormat, Inspection, LeakSource, MatchStrength, UnexplainedFile, Variation};
use crate::workflow::read::Reader;
use digest::Digest;
use environment::VARIATIONS;
use schemars::JsonSchema;
use search::find_effective;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use trials::TrialRunner;

/// These change fields of a zip archive that diffoscope does not always show.
const HIDDEN_IN_ZIP: [Variation; 2] = [Variation::Timezone, Variation::User];
/// Artifacts listed per leak when only checksums show it.
const MAX_CHECKSUM_SOURCES: usize = 3;

pub struct VaryOptions<'a> {
    pub source_directory: &'a Path,
    /// Relative to the source directory.
    pub artifact_globs: &'a [String],
    /// The program and its arguments. Must not be empty.
    pub command: &'a [OsString],
    /// For each build.
    pub timeout: Duration,
    /// Called before each build with its number and its variations.
    pub report_progress: &'a dyn Fn(usize, &[Variation]),
}

#[derive(Debug, thiserror::Error)]
pub enum VaryError {
    #[error("build {number} {failure}; log: {}\nhint: the command must build in a copy of the current directory, and --artifact is relative to that copy", log.display())]
    BuildFailed { number: usize, failure: String, log: PathBuf },
    #[error("interrupted")]
    Interrupted,
    #[error("invalid --artifact: {0}")]
    Glob(#[from] globset::Error),
    #[error(transparent)]
    Input(#[from] Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The result of `envdiff vary`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct VaryReport {
    /// Incremented only when a field is removed or changes its meaning.
    pub report_version: u64,
    /// Whether the artifacts were identical under every variation that was applied.
    pub reproducible: bool,
    /// False if two builds with nothing varied differ in more than file modification times.
    pub deterministic: bool,
    /// The number of builds.
    pub trials: usize,
    /// The variations that were proved to change an artifact.
    pub suspects: Vec<Suspect>,
    /// The affected files of each suspect.
    pub leaks: Vec<ProvedLeak>,
    /// Variations that diffoscope shows traces of, and that could not be tested because the build is not deterministic.
    pub unproved: Vec<Variation>,
    /// The first files that differ with nothing varied.
    pub unexplained: Vec<UnexplainedFile>,
    /// The variations that could not be applied, or only in part.
    pub skipped: Vec<SkippedVariation>,
    /// Whether diffoscope was available to describe the differences.
    pub used_diffoscope: bool,
    /// Contains the logs, artifacts and diffoscope reports. Null if the build is reproducible, in which case it is removed.
    pub output_directory: Option<PathBuf>,
}

/// The files that one variation changes.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ProvedLeak {
    /// The variation.
    pub variation: Variation,
    /// The file name of the log in `output_directory` that the sources' commands are from.
    pub log: String,
    /// The first affected file of each format.
    pub sources: Vec<LeakSource>,
}

/// What the builds showed.
#[derive(Default)]
struct Findings {
    /// For each leak, two trials that differ because of it.
    proofs: BTreeMap<Variation, Pair<usize>>,
    /// The comparison of the baseline with the trial in which everything is varied, and that trial's index.
    evidence: Option<(Inspection, usize)>,
    /// Set if the build is not deterministic.
    unexplained: Option<Vec<UnexplainedFile>>,
}

/// Builds `options.command` in copies of the source directory until every leak is proved.
pub fn vary_build(options: &VaryOptions, reader: &Reader) -> Result<VaryReport, VaryError> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let mut temporary = builder.prefix("envdiff-vary-").tempdir()?;
    let output_directory = fs_err::canonicalize(temporary.path())?;
    let mut runner = TrialRunner::new(options, reader, &output_directory)?;
    let report = find_leaks(&mut runner).and_then(|findings| create_report(&runner, findings, output_directory));
    temporary.disable_cleanup(matches!(
        report,
        Ok(VaryReport { reproducible: false, .. }) | Err(VaryError::BuildFailed { .. })
    ));
    report
}

fn find_leaks(runner: &mut TrialRunner) -> Result<Findings, VaryError> {
    let baseline = runner.run_baseline()?;
    let variations = select_variations(runner)?;
    let all_varied = runner.get_or_run(&variations)?;
    let is_equal = |runner: &TrialRunner, index: usize, select_checksum: fn(&Digest) -> u128| {
        Ok::<_, VaryError>(
            runner.require_success(index)?.get_checksums(select_checksum)
                == runner.trials[baseline].get_checksums(select_checksum),
        )
    };
    let mut findings = Findings::default();
    if is_equal(runner, all_varied, |digest| digest.exact)? {
        return Ok(findings);
    }
    let evidence = runner.inspect_artifacts(Pair::new(baseline, all_varied))?;
    let differing = find_differing_artifacts(runner, Pair::new(baseline, all_varied));
    let has_zip = differing.iter().any(|name| FileFormat::from_file_name(name) == FileFormat::Zip);
    let is_suspected = |variation: &Variation| {
        evidence.matches.iter().any(|entry| entry.variation == *variation)
            || has_zip && HIDDEN_IN_ZIP.contains(variation)
    };
    let (suspected, unsuspected): (Vec<Variation>, Vec<Variation>) = variations.iter().copied().partition(is_suspected);
    findings.evidence = Some((evidence, all_varied));

    // A second build with the baseline's content shows that differences are not random.
    let mut control = match is_equal(runner, all_varied, |digest| digest.content)? {
        true => all_varied,
        false => runner.get_or_run(&unsuspected)?,
    };
    let are_unsuspected_cleared = is_equal(runner, control, |digest| digest.content)?;
    if !are_unsuspected_cleared || control == baseline {
        control = runner.run_trial(&[])?;
    }
    if !is_equal(runner, control, |digest| digest.content)? {
        findings.add_nondeterminism(runner, Pair::new(baseline, control))?;
        return Ok(findings);
    }
    if !is_equal(runner, control, |digest| digest.times)? {
        findings.proofs.insert(Date, Pair::new(baseline, control));
    }
    if control != all_varied {
        let base = if are_unsuspected_cleared { &unsuspected[..] } else { &[] };
        findings.add_proofs(runner, &[], &unsuspected, |digest| digest.content)?;
        findings.add_proofs(runner, base, &suspected, |digest| digest.content)?;
    }
    // The difference needs a combination of variations, or is in the compression.
    if findings.proofs.is_empty() {
        findings.add_proofs(runner, &[], &variations, |digest| digest.exact)?;
    }
    Ok(findings)
}

/// Returns the variations that can be applied and under which the build succeeds, and records the others as skipped.
fn select_variations(runner: &mut TrialRunner) -> Result<Vec<Variation>, VaryError> {
    let mut variations = VARIATIONS.to_vec();
    let mut excluded = Vec::new();
    if !runner.workspace.can_vary_file_order() {
        excluded.push(SkippedVariation {
            variation: LinkOrder,
            reason: "`disorderfs` is not installed or cannot be mounted".into(),
        });
    }
    loop {
        variations.retain(|variation| excluded.iter().all(|skipped| skipped.variation != *variation));
        runner.environment.skipped.append(&mut excluded);
        let mut has_failed =
            |varied: &[Variation]| runner.get_or_run(varied).map(|index| runner.trials[index].failure.is_some());
        let Some((variation, mut varied)) = find_effective(&[], &variations, &mut has_failed)?.into_iter().next()
        else {
            return Ok(variations);
        };
        varied.push(variation);
        let index = runner.get_or_run(&varied)?;
        let failure = runner.trials[index].failure.as_deref().unwrap_or_default();
        excluded.push(SkippedVariation { variation, reason: format!("with it, build {} {failure}", index + 1) });
    }
}

impl Findings {
    /// Adds the members of `candidates` that change the selected checksum when they are varied in addition to `base`.
    fn add_proofs(
        &mut self,
        runner: &mut TrialRunner,
        base: &[Variation],
        candidates: &[Variation],
        select_checksum: fn(&Digest) -> u128,
    ) -> Result<(), VaryError> {
        let mut get_checksums = |varied: &[Variation]| {
            let index = runner.get_or_run(varied)?;
            runner.require_success(index).map(|trial| trial.get_checksums(select_checksum))
        };
        for (variation, without) in find_effective(base, candidates, &mut get_checksums)? {
            let with = [&without[..], &[variation]].concat();
            self.proofs.insert(variation, Pair::new(runner.get_or_run(&without)?, runner.get_or_run(&with)?));
        }
        Ok(())
    }

    /// Records that two `trials` with nothing varied differ. The real clock still advanced between them.
    fn add_nondeterminism(&mut self, runner: &TrialRunner, trials: Pair<usize>) -> Result<(), VaryError> {
        let Inspection { matches, mut unexplained, .. } = runner.inspect_artifacts(trials)?;
        if matches.iter().any(|entry| entry.variation == Date) && unexplained.is_empty() {
            self.proofs.insert(Date, trials);
        } else if unexplained.is_empty() {
            let names = find_differing_artifacts(runner, trials).into_iter().take(crate::limits::MAX_MESSAGES);
            unexplained.extend(names.map(|file| UnexplainedFile { file, view: None, good: None, bad: None }));
        }
        self.unexplained = Some(unexplained);
        Ok(())
    }
}

/// Returns the artifacts whose content differs between `trials`, or else those that differ at all.
fn find_differing_artifacts(runner: &TrialRunner, trials: Pair<usize>) -> Vec<String> {
    let digests = trials.map(|index| &runner.trials[index].digests);
    let names: std::collections::BTreeSet<&String> = digests.good.keys().chain(digests.bad.keys()).collect();
    let find_names = |select_checksum: fn(&Digest) -> u128| -> Vec<String> {
        let differs = |name: &&&String| {
            digests.good.get(**name).map(select_checksum) != digests.bad.get(**name).map(select_checksum)
        };
        names.iter().filter(differs).map(|name| name.to_string()).collect()
    };
    Some(find_names(|digest| digest.content))
        .filter(|names| !names.is_empty())
        .unwrap_or_else(|| find_names(|digest| digest.exact))
}

/// Locates `variation` with the existing diffoscope report if it is the only leak, and otherwise with the two `trials`
/// that prove it, because that report could attribute another leak's files to it.
fn locate_leak(
    runner: &TrialRunner,
    findings: &Findings,
    variation: Variation,
    trials: Pair<usize>,
) -> Result<ProvedLeak, VaryError> {
    let find_sources = |inspection: &Inspection| {
        Some(inspection.matches.iter().find(|entry| entry.variation == variation)?.sources.clone())
    };
    let evidence = findings.evidence.as_ref().filter(|_| findings.proofs.len() == 1);
    let (mut sources, index) = match evidence.and_then(|(evidence, index)| Some((find_sources(evidence)?, *index))) {
        Some(located) => located,
        None => {
            let (inspection, manifest) = (runner.inspect_artifacts(trials)?, runner.create_manifest(trials.bad)?);
            let locate = |file: &str, format| LeakSource::locate(variation, file, format, &manifest);
            let locate_unexplained = || {
                let file = inspection.unexplained.first()?;
                let format = file
                    .view
                    .as_ref()
                    .map_or(FileFormat::from_file_name(&file.file), |view| FileFormat::from_view(&file.file, view));
                Some(vec![locate(&file.file, format)])
            };
            let sources = find_sources(&inspection).or_else(locate_unexplained).unwrap_or_else(|| {
                let files = find_differing_artifacts(runner, trials).into_iter().take(MAX_CHECKSUM_SOURCES);
                files
                    .map(|file| LeakSource {
                        part: "checksum".into(),
                        ..locate(&file, FileFormat::from_file_name(&file))
                    })
                    .collect()
            });
            (sources, trials.bad)
        }
    };
    // diffoscope's names lack the directory of the artifact, and the archive that contains a member.
    let differing = find_differing_artifacts(runner, trials);
    for source in &mut sources {
        let mut names = runner.trials[index].digests.keys();
        if let Some(name) = names.find(|name| Path::new(name).ends_with(&source.file)) {
            source.file.clone_from(name);
        } else if let [archive] = &differing[..] {
            source.file = format!("{archive}/{}", source.file);
        }
    }
    Ok(ProvedLeak { variation, log: format!("build-{}.log", index + 1), sources })
}

fn create_report(runner: &TrialRunner, findings: Findings, output_directory: PathBuf) -> Result<VaryReport, VaryError> {
    let (mut suspects, mut leaks) = (Vec::new(), Vec::new());
    for (&variation, &trials) in &findings.proofs {
        let leak = locate_leak(runner, &findings, variation, trials)?;
        let text = format!(
            "The {} makes the artifacts of builds {} and {} differ.",
            variation.title(),
            trials.good + 1,
            trials.bad + 1
        );
        let fix = leak.sources.first().map(|source| source.fix.clone());
        suspects.push(create_proved_suspect(variation, runner.format_values(variation), text, fix));
        leaks.push(leak);
    }
    let reproducible = findings.evidence.is_none();
    let traced = findings
        .evidence
        .iter()
        .flat_map(|(evidence, _)| &evidence.matches)
        .filter(|entry| entry.strength > MatchStrength::Hint);
    let unproved = traced
        .map(|entry| entry.variation)
        .filter(|variation| findings.unexplained.is_some() && !findings.proofs.contains_key(variation));
    Ok(VaryReport {
        report_version: 1,
        reproducible,
        deterministic: findings.unexplained.is_none(),
        trials: runner.trials.len(),
        suspects,
        leaks,
        unproved: unproved.collect(),
        unexplained: findings.unexplained.unwrap_or_default(),
        skipped: runner.environment.list_skipped(),
        used_diffoscope: runner.has_diffoscope,
        output_directory: (!reproducible).then_some(output_directory),
    })
}
