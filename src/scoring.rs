//! A log-linear model: each candidate's score is the dot product of its features and their weights, and a softmax
//! over the scores gives probabilities. `cargo xtask fit` estimates the weights from [`Example`]s.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The weights of one model, by feature name.
///
/// A weights file has one row per feature, with the whitespace-separated columns `feature weight prior sign`.
/// Only `cargo xtask fit` reads the last two. Empty lines and lines that start with `#` are ignored.
#[derive(Debug)]
pub struct Weights(HashMap<&'static str, f64>);

impl Weights {
    /// Parses a weights file that is compiled into the program.
    ///
    /// # Panics
    /// If the second column of a row is not a number.
    pub fn parse(text: &'static str) -> Self {
        let parse_row = |row: &'static str| {
            let mut columns = row.split_ascii_whitespace();
            let feature = columns.next().filter(|feature| !feature.starts_with('#'))?;
            let weight = columns.next().and_then(|weight| weight.parse().ok());
            Some((feature, weight.unwrap_or_else(|| panic!("feature {feature} has no numeric weight"))))
        };
        Weights(text.lines().filter_map(parse_row).collect())
    }

    /// Returns the weight of `feature`.
    ///
    /// # Panics
    /// If the weights file has no row for `feature`.
    pub fn get_weight(&self, feature: &str) -> f64 {
        *self.0.get(feature).unwrap_or_else(|| panic!("the weights file has no row for feature {feature}"))
    }

    /// Returns the dot product of `(feature, value)` pairs and the weights.
    pub fn compute_score<'f>(&self, features: impl IntoIterator<Item = (&'f str, f64)>) -> f64 {
        features.into_iter().map(|(feature, value)| self.get_weight(feature) * value).sum()
    }
}

/// Converts `scores` to probabilities that sum to 1.
pub fn compute_softmax(scores: &[f64]) -> Vec<f64> {
    let max_score = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = scores.iter().map(|score| (score - max_score).exp()).sum();
    scores.iter().map(|score| (score - max_score).exp() / total).collect()
}

/// One labelled choice among candidates. A training file has one as JSON on each line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Identifies the example in evaluation output.
    pub id: String,
    /// The data set. Fitting weights the examples so that no source dominates.
    pub source: String,
    /// Cross-validation keeps the examples of one project in the same fold.
    pub project: String,
    /// The alternatives. The likelihood of the example is the total probability of the correct ones.
    pub candidates: Vec<ExampleCandidate>,
}

/// One alternative of an [`Example`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExampleCandidate {
    /// Identifies the candidate in evaluation output.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Whether the label accepts this candidate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub correct: bool,
    /// The non-zero feature values, by feature name.
    pub features: BTreeMap<String, f64>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn score_is_the_dot_product() {
        let weights = Weights::parse("# feature weight prior sign\n\nnamed 2.5 2 +\nnoise -1 -1 -\n");
        assert_eq!(weights.compute_score([("named", 2.0), ("noise", 0.5)]), 4.5);
    }

    #[test]
    fn softmax_does_not_overflow() {
        let probabilities = compute_softmax(&[1000.0, 1000.0 + 3f64.ln()]);
        assert!((probabilities[0] - 0.25).abs() < 1e-9 && (probabilities[1] - 0.75).abs() < 1e-9);
    }
}
