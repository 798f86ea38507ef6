//! Extracts the features of each variation from a diffoscope report and from the logs.

use super::suspect::{create_evidence, create_suspect};
use crate::model::{HazardKind, LogLine, Side};
use crate::rank::{Evidence, Suspect};
use crate::variation::Variation::{self, *};
use crate::variation::{MatchStrength, VariationMatch, VariationTable};

/// `(variation, feature value, reason)` for the per-run differences that artifacts often contain.
const OFTEN_EMBEDDED: [(Variation, f64, &str); 4] = [
    (Date, 1.0, "Archives and generated files often record their creation time."),
    (BuildPath, 0.95, "Debug information and generated files often record the build path."),
    (Hostname, 0.85, "Build stamps sometimes record the host name."),
    (Cpu, 0.8, "A build may select code for the processor that it runs on."),
];
/// The variations for which a log can show a hazard.
const HAZARD_VARIATIONS: [Variation; 5] = [LinkOrder, BuildPath, Cpu, Date, Dependencies];

/// Scores a variation that the diffoscope report has traces of.
pub fn score_match(table: &VariationTable, entry: &VariationMatch) -> Suspect {
    let feature = match entry.strength {
        MatchStrength::Exact => "artifact_exact_match",
        MatchStrength::Likely => "artifact_likely_match",
        MatchStrength::Indirect => "artifact_indirect_match",
        MatchStrength::Hint => "artifact_hint",
    };
    let mut trace = create_evidence(feature, 1.0, &entry.description);
    let source = entry.sources.first();
    trace.fix = source.map(|source| source.fix.clone());
    if let Some(command) = source.and_then(|source| source.command.as_ref()) {
        trace = trace.with_citation(Side::Bad, command);
    }
    let mut reasons = vec![trace];
    if entry.file_count > 1 {
        let value = (entry.file_count as f64).log2().min(3.0);
        reasons.push(create_evidence("artifact_file_count", value, format!("It shows in {} files.", entry.file_count)));
    }
    // A reordered link or a download does not corroborate a hint from an unrelated file.
    reasons.extend(
        find_hazard(table, entry.variation)
            .filter(|_| entry.strength > MatchStrength::Hint || entry.variation == BuildPath),
    );
    let mut suspect = create_suspect(table, entry.variation, entry.change.as_ref(), reasons);
    if suspect.change.unseen && entry.values.good.is_some() && entry.values.bad.is_some() {
        suspect.change.good.clone_from(&entry.values.good);
        suspect.change.bad.clone_from(&entry.values.bad);
    }
    suspect
}

/// Returns the variations that differ and have a hazard.
pub fn find_varied_hazards<'a>(table: &'a VariationTable) -> impl Iterator<Item = Suspect> + 'a {
    let varied = HAZARD_VARIATIONS.into_iter().filter(|variation| table.is_varied(*variation));
    varied.filter_map(|variation| Some(create_suspect(table, variation, None, vec![find_hazard(table, variation)?])))
}

/// Scores the variations of builds whose checksums differ, when there is no diffoscope report.
pub fn score_circumstances(table: &VariationTable, has_changes: bool, has_few_alternatives: bool) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for variation in HAZARD_VARIATIONS.into_iter().filter(|variation| table.may_have_varied(*variation)) {
        let Some(hazard) = find_hazard(table, variation) else { continue };
        let text = "The artifacts differ, and the logs show few other changes.";
        let reasons =
            [hazard].into_iter().chain(has_few_alternatives.then(|| create_evidence("few_alternatives", 1.0, text)));
        suspects.push(create_suspect(table, variation, None, reasons.collect()));
    }
    for (variation, value, text) in OFTEN_EMBEDDED {
        // Two builds ran at different times, whether or not the logs show them.
        if table.is_varied(variation) || variation == Date && !has_changes && table.may_have_varied(Date) {
            suspects.push(create_suspect(table, variation, None, vec![create_evidence("often_embedded", value, text)]));
        }
    }
    suspects
}

/// Returns the first log line that shows how `variation` can affect the output.
fn find_hazard(table: &VariationTable, variation: Variation) -> Option<Evidence> {
    if variation == LinkOrder {
        let links = table.reordered_links.first()?;
        let text = format!("{} was linked from the same files in a different order.", links.bad.output);
        return Some([Side::Good, Side::Bad].into_iter().fold(
            create_evidence("hazard", 1.0, text),
            |evidence, side| {
                let link = links.side(side);
                evidence.with_citation(side, &LogLine { location: link.location.clone(), text: link.inputs.clone() })
            },
        ));
    }
    let side = if table.manifests.bad.hazards.is_empty() { Side::Good } else { Side::Bad };
    table.manifests.side(side).hazards.iter().find_map(|hazard| {
        let (affected, text) = match hazard.kind {
            HazardKind::UnmappedPath => {
                (BuildPath, "The compiler writes debug information, and no -ffile-prefix-map covers the build path.")
            }
            HazardKind::SourceDirectory => (BuildPath, "makepkg found the build path in the package."),
            HazardKind::NativeCpu => (Cpu, "The code is compiled for the build machine's processor."),
            HazardKind::DateMacro => (Date, "The compiler warns that the code embeds the date or time."),
            HazardKind::Download => (Dependencies, "The build downloads files, which may have changed."),
        };
        (affected == variation).then(|| create_evidence("hazard", 1.0, text).with_citation(side, &hazard.quote))
    })
}
