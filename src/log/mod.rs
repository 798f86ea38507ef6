//! Extracts facts from log text. All formats are active at once, because one tool's output can contain another's.

mod context;
mod custom;
mod derived;
mod errors;
mod excerpt;
mod formats;
mod generic;
mod jobs;
mod line_cache;
mod matcher;
mod outcome;
mod prefilter;
mod ring_buffer;
mod rule;
pub mod scanner;
#[cfg(test)]
mod tests;

pub use custom::CustomPattern;
pub use excerpt::find_fact;
pub use outcome::{Features, ROOT_ERROR_WEIGHTS};

use crate::limits;
use crate::model::{Failure, Manifest, Reason};
use crate::text::Secrets;
use context::RuleContext;
use jobs::JobTracker;
use line_cache::LineCache;
use matcher::{ALL_RULES, RuleSet};
use scanner::{Line, Sink};
use std::io::Read;

/// Builds one manifest from one or more texts.
pub struct Extractor<'a> {
    rules: &'a RuleSet,
    line_cache: LineCache,
    custom_patterns: &'a [CustomPattern],
    with_excerpts: bool,
    /// The state of the current CI job. A log without jobs counts as one job.
    context: RuleContext,
    job_tracker: JobTracker,
    finished_jobs: Vec<Manifest>,
    finished_fact_count: usize,
    /// A run's zip has each job twice: as one file, and as a directory with a file for each step.
    job_hashes: foldhash::HashSet<u64>,
}

impl<'a> Extractor<'a> {
    pub fn new(custom_patterns: &'a [CustomPattern], secrets: Secrets, with_excerpts: bool) -> Self {
        Extractor {
            rules: &ALL_RULES,
            line_cache: LineCache::default(),
            custom_patterns,
            with_excerpts,
            job_tracker: JobTracker::default(),
            finished_jobs: Vec::new(),
            finished_fact_count: 0,
            job_hashes: Default::default(),
            context: RuleContext::new(secrets, with_excerpts),
        }
    }

    /// Creates an extractor that applies only the generic mechanisms.
    #[cfg(test)]
    pub fn without_rules() -> Self {
        static NO_RULES: std::sync::LazyLock<RuleSet> = std::sync::LazyLock::new(|| RuleSet::new(Vec::new()));
        Extractor { rules: &NO_RULES, ..Extractor::new(&[], Secrets::default(), false) }
    }

    pub fn read(&mut self, member: Option<&str>, text: &mut dyn Read) -> std::io::Result<()> {
        self.context.begin_member(member);
        scanner::scan_lines(text, scanner::BUFFER_BYTES, self)
    }

    pub fn add_note(&mut self, note: String) {
        self.context.add_note(note);
    }

    /// Returns every candidate for the root error with its features. Secrets are not masked.
    pub fn list_error_candidates(&self) -> Vec<(Failure, Features)> {
        self.context.outcome.list_candidates()
    }

    pub fn finish(mut self) -> Result<Manifest, Reason> {
        self.finish_job();
        if self.finished_jobs.is_empty() {
            return Err(Reason::NoBuild);
        }
        if self.finished_jobs.iter().any(Manifest::is_recognized) {
            self.finished_jobs.retain(Manifest::is_recognized);
        }
        // The jobs are masked together, because one job may print a secret that only another one names.
        let mut run = Manifest { jobs: self.finished_jobs, ..Manifest::default() };
        self.context.secrets.mask_manifest(&mut run)?;
        Ok(Manifest::from_jobs(run.jobs))
    }

    /// Moves the current job's manifest to `finished_jobs`, and resets the state for the next job.
    fn finish_job(&mut self) {
        self.context.end_text();
        for format in &self.rules.formats {
            (format.finish)(&mut self.context);
        }
        derived::add_derived_facts(&mut self.context);
        let member = self.context.location.member.clone();
        let (manifest, secrets) = std::mem::take(&mut self.context).into_manifest();
        let job = std::mem::take(&mut self.job_tracker).into_name();
        log::debug!(
            "job {} ended with status {:?}",
            self.finished_jobs.len() + 1,
            manifest.as_ref().map(|job| job.status)
        );
        let manifest = manifest.map(|manifest| Manifest { job, ..manifest });
        // Unnamed jobs are paired by their position, so none of them is dropped.
        let is_new =
            |manifest: &Manifest| manifest.job.is_none() || self.job_hashes.insert(manifest.compute_job_hash());
        if let Some(manifest) = manifest.filter(is_new) {
            self.finished_fact_count += manifest.facts.len() + manifest.generic_facts.len();
            self.finished_jobs.push(manifest);
        }
        self.context = RuleContext::new(secrets, self.with_excerpts);
        self.context.begin_member(member.as_deref());
    }
}

impl Sink for Extractor<'_> {
    fn process_line(&mut self, line: &Line) {
        if self.job_tracker.is_next_job(line) {
            if self.finished_jobs.len() + 1 < limits::MAX_JOBS && self.finished_fact_count < limits::MAX_JOB_FACTS {
                self.finish_job();
            } else {
                self.add_note(format!(
                    "the jobs after the first {} were read as one job (limits: {} jobs, {} facts)",
                    self.finished_jobs.len(),
                    limits::MAX_JOBS,
                    limits::MAX_JOB_FACTS
                ));
            }
        }
        self.job_tracker.record_line(line);
        let properties = self.line_cache.get_properties(line.text, &self.rules.prefilter);
        self.context.begin_line(line, properties);
        if !self.custom_patterns.is_empty() {
            custom::apply_patterns(self.custom_patterns, line, &mut self.context);
        }
        if !self.context.feed_block(line) && !line.text.is_empty() {
            self.rules.apply_rules(line, properties.rule_indices, &mut self.context);
        }
    }

    fn match_record_start(&self, text: &[u8]) -> Option<usize> {
        self.rules.match_record_start(text)
    }

    fn is_recognized_line(&self, text: &[u8]) -> bool {
        self.rules.is_recognized_line(text)
    }

    fn report_wrapping(&mut self, width: usize) {
        self.context.add_note(format!("the log is hard-wrapped at {width} columns; its lines were rejoined"));
    }

    fn report_oversized_record(&mut self, line_number: u64) {
        self.context.invalidate_lists();
        self.context.add_note(format!(
            "line {line_number} exceeds {} MB without a record boundary, and was read in chunks",
            limits::MAX_RECORD_BYTES >> 20
        ));
    }
}
