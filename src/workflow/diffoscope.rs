//! Reads the report that `--diffoscope` names, with or without the logs of the two builds.

use super::compare::{Comparer, Report};
use super::read::format_input_name;
use crate::diff::Diff;
use crate::input::visit_members;
use crate::model::{Error, Manifest, Pair, Reason};
use crate::rank::reproducibility::explain_artifacts;
use crate::rank::{Explanation, Verdict};
use crate::text::Secrets;
use crate::variation::Inspection;
pub use crate::variation::inspect_report;
use std::io;
use std::path::Path;

/// Reads the diffoscope report at `input`, which may be compressed, a URL or `-`.
///
/// Returns `None` if it is empty, which shows nothing: diffoscope prints no text for identical files or if it fails.
pub fn read_diffoscope_report(
    input: &Path,
    manifests: Pair<&Manifest>,
    diff: &Diff,
    secrets: &Secrets,
) -> Result<Option<Inspection>, Error> {
    let mut inspection = None;
    let result = visit_members(input, &mut |_, text| {
        if inspection.is_some() {
            return Err(io::Error::other("expected one diffoscope report, but found a second file").into());
        }
        inspection = Some(inspect_report(text?, manifests, diff, secrets)?);
        Ok(())
    });
    let create_no_file_error = || io::Error::other("expected one diffoscope report, but found no file").into();
    match result.and_then(|()| inspection.ok_or_else(create_no_file_error)) {
        Err(Reason::Empty) => Ok(None),
        result => result.map(Some).map_err(|reason| reason.with_input(&format_input_name(input))),
    }
}

/// Explains the diffoscope report at `input` from its own content. Returns `None` if it is empty.
pub fn explain_diffoscope_report(input: &Path, secrets: &Secrets) -> Result<Option<Report>, Error> {
    let (manifest, diff) = (Manifest::default(), Diff::default());
    let manifests = Pair::new(&manifest, &manifest);
    let Some(inspection) = read_diffoscope_report(input, manifests, &diff, secrets)? else { return Ok(None) };
    let mut explanation = Explanation {
        verdict: Verdict::Same,
        summary: String::new(),
        failure: None,
        suspects: Vec::new(),
        next_steps: Vec::new(),
        notes: Vec::new(),
        not_shown: Vec::new(),
    };
    let reproduction = explain_artifacts(manifests, &diff, Some(inspection), &mut explanation);
    let Explanation { verdict, summary, suspects, next_steps, notes, not_shown, .. } = explanation;
    Ok(Some(Report {
        verdict,
        summary,
        suspects,
        next_steps,
        notes,
        not_shown,
        reproduction,
        ..Comparer::default().compare(manifests)
    }))
}
