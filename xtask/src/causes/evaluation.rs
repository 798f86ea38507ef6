//! Measures out-of-fold predictions.

use super::extraction::{INTERMITTENT_SUFFIX, SAME_REVISION_SUFFIX};
use envdiff::scoring::Example;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The target precision of each confidence level, and the range of its threshold in percent. The range keeps a few
/// mislabelled examples from moving a threshold to an extreme.
const MEDIUM_TARGET: (f64, RangeInclusive<u8>) = (0.955, 60..=80);
const HIGH_TARGET: (f64, RangeInclusive<u8>) = (0.975, 88..=97);
const REVISION_ROWS: [&str; 2] = ["all, new or unknown revision", "all, same revision"];
const TOTAL_ROW: &str = "all";
const CALIBRATION_BOUNDS: [f64; 7] = [0.0, 0.2, 0.4, 0.6, 0.8, 0.95, 1.0];

/// The most probable change of one example.
pub struct Prediction<'a> {
    example: &'a Example,
    name: &'a str,
    /// 0 if the example has no change that a report may name.
    probability: f64,
    is_correct: bool,
    /// The negative log-likelihood of the label.
    loss: f64,
}

impl<'a> Prediction<'a> {
    pub fn new(example: &'a Example, probabilities: &[f64]) -> Self {
        let candidates = || example.candidates.iter().zip(probabilities.iter().copied());
        let changes = candidates().filter(|(candidate, _)| !candidate.name.is_empty());
        let first = changes.min_by(|(_, left), (_, right)| right.total_cmp(left));
        let nameable = first.filter(|(candidate, _)| !candidate.features.contains_key("version_not_shown"));
        Prediction {
            example,
            name: first.map_or("", |(candidate, _)| &candidate.name),
            probability: nameable.map_or(0.0, |(_, probability)| probability),
            is_correct: first.is_some_and(|(candidate, _)| candidate.correct),
            loss: -candidates().filter(|(candidate, _)| candidate.correct).map(|(_, share)| share).sum::<f64>().ln(),
        }
    }

    fn has_label(&self, alternative: &str) -> bool {
        self.example
            .candidates
            .iter()
            .any(|candidate| candidate.correct && candidate.features.contains_key(alternative))
    }

    fn is_environment_failure(&self) -> bool {
        !self.is_code_bug() && !self.has_label("infrastructure")
    }

    fn is_code_bug(&self) -> bool {
        self.has_label("source") || self.example.id.ends_with(INTERMITTENT_SUFFIX)
    }

    /// Returns the rows of the table of metrics that include the prediction.
    fn list_rows(&self) -> [&'a str; 3] {
        let is_same_revision = self.example.id.ends_with(SAME_REVISION_SUFFIX);
        [&self.example.source, REVISION_ROWS[usize::from(is_same_revision)], TOTAL_ROW]
    }
}

/// The lowest probability of each confidence level.
#[derive(Clone, Copy)]
pub struct Thresholds {
    medium: f64,
    high: f64,
}

impl Thresholds {
    /// Returns the lowest thresholds at which the predictions reach the target precision.
    pub fn derive(predictions: &[Prediction]) -> Self {
        let find_threshold = |(min_precision, percents): (f64, RangeInclusive<u8>)| {
            let is_precise = |threshold: &f64| {
                let (correct_count, total_count) =
                    count(predictions, |p| p.probability >= *threshold, |p| p.is_correct);
                correct_count as f64 >= min_precision * total_count as f64
            };
            let max_threshold = f64::from(*percents.end()) / 100.0;
            percents.map(|percent| f64::from(percent) / 100.0).find(is_precise).unwrap_or(max_threshold)
        };
        Thresholds { medium: find_threshold(MEDIUM_TARGET), high: find_threshold(HIGH_TARGET) }
    }

    pub fn format_file(self) -> String {
        let Thresholds { medium, high } = self;
        let comment = "The lowest probability of each confidence level. `cargo xtask causes` derives them from out-of-fold precision.";
        format!("# {comment}\nmedium {medium}\nhigh {high}\n")
    }
}

/// Returns how many of the `included` predictions are hits, and how many are included.
fn count<'p, 'a: 'p>(
    predictions: impl IntoIterator<Item = &'p Prediction<'a>>,
    is_included: impl Fn(&Prediction) -> bool,
    is_hit: impl Fn(&Prediction) -> bool,
) -> (usize, usize) {
    let included: Vec<_> = predictions.into_iter().filter(|prediction| is_included(prediction)).collect();
    (included.iter().filter(|prediction| is_hit(prediction)).count(), included.len())
}

fn format_share((hit_count, total_count): (usize, usize)) -> String {
    match total_count {
        0 => String::new(),
        _ => format!("{:.0}% of {total_count}", 100.0 * hit_count as f64 / total_count as f64),
    }
}

/// Prints a Markdown table with one row per source and per state of the revision.
pub fn print_metrics(predictions: &[Prediction], Thresholds { medium, high }: Thresholds) {
    println!("Thresholds: medium {medium}, high {high}\n");
    println!(
        "| Source | Cause is a candidate | First | Named | Named is right | High | High is right | Code bug not blamed |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let sources: BTreeSet<&str> = predictions.iter().map(|prediction| prediction.example.source.as_str()).collect();
    for name in sources.into_iter().chain(REVISION_ROWS).chain([TOTAL_ROW]) {
        let rows = || predictions.iter().filter(|p| p.list_rows().contains(&name));
        let cells = [
            count(rows(), |p| p.is_environment_failure(), |p| !p.has_label("not_in_logs")),
            count(rows(), |p| p.is_environment_failure(), |p| p.is_correct),
            count(rows(), |p| p.is_environment_failure(), |p| p.is_correct && p.probability >= medium),
            count(rows(), |p| p.probability >= medium, |p| p.is_correct),
            count(rows(), |p| p.is_environment_failure(), |p| p.is_correct && p.probability >= high),
            count(rows(), |p| p.probability >= high, |p| p.is_correct),
            count(rows(), |p| p.is_code_bug(), |p| p.probability < medium),
        ];
        println!("| {name} | {} |", cells.map(format_share).join(" | "));
    }
    let total_loss: f64 = predictions.iter().map(|prediction| prediction.loss).sum();
    println!("\nMean log loss: {:.3}\n", total_loss / predictions.len() as f64);
}

/// Prints a Markdown table of the share of correct predictions in each range of probability.
pub fn print_calibration(predictions: &[Prediction]) {
    println!("| Probability of the first suspect | It is the cause |\n|---|--:|");
    for &[lower, upper] in CALIBRATION_BOUNDS.array_windows() {
        let share = count(predictions, |p| lower < p.probability && p.probability <= upper, |p| p.is_correct);
        println!("| {lower} to {upper} | {} |", format_share(share));
    }
}

pub fn print_misses(predictions: &[Prediction], thresholds: Thresholds) {
    for prediction @ Prediction { example, name, probability, .. } in predictions {
        let kind = match (*probability >= thresholds.medium, prediction.is_correct) {
            (true, false) => "wrongly named",
            (false, true) => "not named",
            (false, false) if prediction.is_environment_failure() => "not first",
            _ => continue,
        };
        println!("{kind}: {} {}: {name} {probability:.2}", example.source, example.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_exclude_the_imprecise_predictions() {
        let example = Example { id: String::new(), source: String::new(), project: String::new(), candidates: vec![] };
        let create =
            |(probability, is_correct)| Prediction { example: &example, name: "", probability, is_correct, loss: 0.0 };
        let thresholds = Thresholds::derive(&[(0.705, false), (0.8, true), (0.99, true)].map(create));
        assert_eq!((thresholds.medium, thresholds.high), (0.71, 0.88));
    }
}
