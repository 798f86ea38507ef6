//! Masks the secrets and escapes the control characters in every string of a manifest.

use super::{Fact, Kind, Location, LogLine, Manifest};
use crate::text::{MASK, Secrets, escape_control_characters};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::LazyLock;

/// The key is random per process and is never saved, so a fingerprint cannot confirm a guess.
static FINGERPRINT_HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

type Visit<'a> = dyn FnMut(&mut String) + 'a;

impl Secrets {
    /// Masks every secret in `manifest`, escapes control characters, and sorts the facts.
    pub fn mask_manifest(mut self, manifest: &mut Manifest) -> io::Result<()> {
        visit_jobs(manifest, &mut |job| self.record_public_facts(job));
        visit_variables(manifest, &mut |fact| {
            let is_secret = self.record_if_secret(&fact.name, &fact.value);
            if is_secret || self.record_secrets_in_value(&fact.value) {
                set_fingerprint(fact);
            }
            if is_secret {
                fact.value = MASK.into();
            }
        });
        // The first pass records every secret, so that the second can mask it in strings that only repeat it.
        let (mut spans_by_index, mut string_index) = (VecDeque::new(), 0);
        visit_strings(manifest, &mut |text| {
            let spans = self.find_and_record(text);
            spans_by_index.extend((!spans.is_empty()).then_some((string_index, spans)));
            string_index += 1;
        });
        // In a package list, `passwd=1:4.13` is a version.
        visit_jobs(manifest, &mut |job| {
            for package in job.facts.iter().filter(|fact| fact.kind == Kind::Package) {
                if self.is_secret_name(&package.name) {
                    self.forget_value(&package.value);
                }
            }
        });
        let masker = self.build_masker()?;
        visit_variables(manifest, &mut |fact| {
            if masker.mask(&fact.value, Vec::new()).is_some() {
                set_fingerprint(fact);
            }
        });
        string_index = 0;
        visit_strings(manifest, &mut |text| {
            let (_, spans) = spans_by_index.pop_front_if(|(index, _)| *index == string_index).unwrap_or_default();
            string_index += 1;
            if let Some(masked) = masker.mask(text, spans) {
                *text = masked;
            }
            if let Cow::Owned(escaped) = escape_control_characters(text) {
                *text = escaped;
            }
        });
        visit_jobs(manifest, &mut Manifest::sort);
        Ok(())
    }

    /// Exempts the commits, checksums and versions in `manifest` from the entropy test.
    fn record_public_facts(&mut self, manifest: &Manifest) {
        for fact in manifest.facts.iter().chain(&manifest.generic_facts) {
            if is_variable_or_flag(fact) {
                self.record_public_variable(&fact.name, &fact.value);
            } else {
                let build = fact.details().build.as_ref();
                [&fact.name, &fact.value].into_iter().chain(build).for_each(|text| self.record_public(text));
            }
        }
    }
}

fn is_variable_or_flag(fact: &Fact) -> bool {
    matches!(fact.kind, Kind::Env | Kind::Flag)
}

/// Calls `visit` on each variable and flag of `manifest` and its jobs.
fn visit_variables(manifest: &mut Manifest, visit: &mut dyn FnMut(&mut Fact)) {
    visit_jobs(manifest, &mut |job| {
        let facts = job.facts.iter_mut().chain(&mut job.generic_facts);
        facts.filter(|fact| is_variable_or_flag(fact)).for_each(&mut *visit);
    });
}

/// Stores a hash of the unmasked value, so that a comparison in this process can detect that it changed.
fn set_fingerprint(fact: &mut Fact) {
    let fingerprint = FINGERPRINT_HASHER.hash_one(&fact.value);
    fact.details_mut().fingerprint.get_or_insert(fingerprint);
}

/// Calls `visit` on `manifest` and on the manifest of each of its jobs.
fn visit_jobs(manifest: &mut Manifest, visit: &mut dyn FnMut(&mut Manifest)) {
    visit(manifest);
    manifest.jobs.iter_mut().for_each(|job| visit_jobs(job, visit));
}

/// Calls `visit` on each line of each string that came from the log, in a deterministic order.
fn visit_strings(manifest: &mut Manifest, visit: &mut Visit) {
    // The pattern has no `..`, so that a new field fails to compile until it is handled here.
    let Manifest {
        changed_paths: _,
        formats,
        subject,
        status: _,
        failure,
        errors,
        steps,
        success_line,
        warnings,
        hazards,
        links,
        output_commands,
        facts,
        generic_facts,
        coverage,
        notes,
        templates: _,
        job,
        jobs,
    } = manifest;
    jobs.iter_mut().for_each(|job| visit_strings(job, visit));
    formats.iter_mut().chain(notes).chain(job).for_each(&mut *visit);
    if let Some(subject) = subject {
        visit(&mut subject.name);
        subject.version.iter_mut().for_each(&mut *visit);
    }
    for error in failure.iter_mut().chain(errors) {
        let mut lines: Vec<String> = error.text.split('\n').map(String::from).collect();
        lines.iter_mut().for_each(&mut *visit);
        error.text = lines.join("\n");
        visit_location(&mut error.location, visit);
        error.step.iter_mut().chain(&mut error.test).for_each(&mut *visit);
        visit_lines(&mut error.context, visit);
    }
    for step in steps {
        step.name.iter_mut().for_each(&mut *visit);
        visit_lines(&mut step.last_lines, visit);
    }
    visit_lines(success_line.as_mut_slice(), visit);
    visit_lines(warnings, visit);
    hazards.iter_mut().for_each(|hazard| visit_lines(std::slice::from_mut(&mut hazard.quote), visit));
    visit_lines(output_commands, visit);
    for link in links {
        [&mut link.output, &mut link.inputs].into_iter().for_each(&mut *visit);
        visit_location(&mut link.location, visit);
    }
    for fact in facts.iter_mut().chain(generic_facts) {
        [&mut fact.name, &mut fact.value].into_iter().chain(fact.scope.get_owned_mut()).for_each(&mut *visit);
        visit_location(&mut fact.location, visit);
        if let Some(details) = &mut fact.details {
            details.build.iter_mut().chain(&mut details.needed_by).for_each(&mut *visit);
            visit_lines(&mut details.excerpt, visit);
        }
    }
    for list in coverage {
        list.scope.get_owned_mut().into_iter().for_each(&mut *visit);
        visit_location(&mut list.end, visit);
    }
}

fn visit_location(location: &mut Location, visit: &mut Visit) {
    location.member.iter_mut().for_each(visit);
}

fn visit_lines(lines: &mut [LogLine], visit: &mut Visit) {
    for line in lines {
        visit(&mut line.text);
        visit_location(&mut line.location, visit);
    }
}
