//! Reads and rewrites a weights file. `envdiff::scoring::Weights` documents the format.

use anyhow::{Context, Result, bail};
use std::ops::RangeInclusive;

/// The training settings of one weight.
pub struct Parameter {
    pub feature: String,
    pub prior: f64,
    /// The values that the sign constraint allows.
    pub bounds: RangeInclusive<f64>,
}

pub struct WeightsFile {
    text: String,
    /// One per feature row, in file order.
    pub parameters: Vec<Parameter>,
}

fn is_feature_row(line: &str) -> bool {
    line.split_ascii_whitespace().next().is_some_and(|column| !column.starts_with('#'))
}

fn parse_row(row: &str) -> Result<Parameter> {
    let [feature, _, prior, sign, ..] = row.split_ascii_whitespace().collect::<Vec<_>>()[..] else {
        bail!("expected the columns `feature weight prior sign` in row {row:?}");
    };
    let bounds = match sign {
        "+" => 0.0..=f64::INFINITY,
        "-" => f64::NEG_INFINITY..=0.0,
        "any" => f64::NEG_INFINITY..=f64::INFINITY,
        _ => bail!("sign {sign:?} of feature {feature} is not `+`, `-` or `any`"),
    };
    let prior = prior.parse().with_context(|| format!("prior {prior:?} of feature {feature} is not a number"))?;
    Ok(Parameter { feature: feature.to_owned(), prior, bounds })
}

/// Replaces the second column of `row`, and keeps the position of its last character where `weight` fits.
fn replace_weight(row: &str, weight: f64) -> String {
    let old_weight = row.split_ascii_whitespace().nth(1).expect("parse_row has checked the columns");
    let end = row.substr_range(old_weight).expect("the column is a slice of the row").end;
    let feature = row[..end - old_weight.len()].trim_end();
    // Adding zero converts a negative zero.
    let weight = (weight * 100.0).round() / 100.0 + 0.0;
    format!("{feature} {weight:width$.2}{}", &row[end..], width = end - feature.len() - 1)
}

impl WeightsFile {
    pub fn parse(text: &str) -> Result<Self> {
        let parameters = text.lines().filter(|line| is_feature_row(line)).map(parse_row).collect::<Result<_>>()?;
        Ok(WeightsFile { text: text.to_owned(), parameters })
    }

    /// Returns the file's text with `weights`, which has one value per parameter, in the weight column.
    pub fn format_with_weights(&self, weights: &[f64]) -> String {
        let mut weights = weights.iter();
        let format_line = |line: &str| match is_feature_row(line).then(|| weights.next()).flatten() {
            Some(weight) => replace_weight(line, *weight) + "\n",
            None => format!("{line}\n"),
        };
        self.text.lines().map(format_line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_weight_column_is_rewritten() {
        let file = WeightsFile::parse("# header\nnamed    1.00  2 +  # comment\n\nnoise 0 -1 -\n").unwrap();
        let expected = "# header\nnamed   12.35  2 +  # comment\n\nnoise 0.00 -1 -\n";
        assert_eq!(file.format_with_weights(&[12.345_6, -0.001]), expected);
    }
}
