//! Fits the model that ranks the causes of a failure, and derives its confidence thresholds.

mod evaluation;
mod extraction;

use crate::fit::{FitOptions, fit_model, read_examples, write_examples};
use anyhow::Result;
use evaluation::{Prediction, Thresholds};
use extraction::PairSource;
use std::path::Path;

const EXAMPLES_PATH: &str = "xtask/data/causes.jsonl.xz";
const WEIGHTS_PATH: &str = "src/rank/weights/failure.txt";
const THRESHOLDS_PATH: &str = "src/rank/weights/confidence.txt";

#[derive(clap::Args)]
pub struct CausesArguments {
    /// Replace the saved feature vectors of SOURCE with those of the labelled pairs whose path starts with PREFIX.
    /// A pair belongs to the first source that matches it
    #[arg(value_name = "SOURCE=PREFIX")]
    sources: Vec<PairSource>,
    /// Print each example that cross-validation gets wrong
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    options: FitOptions,
}

pub fn run_task(arguments: &CausesArguments) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut examples = read_examples(&root.join(EXAMPLES_PATH))?;
    if !arguments.sources.is_empty() {
        examples.retain(|example| arguments.sources.iter().all(|source| source.name != example.source));
        examples.extend(extraction::extract_examples(&arguments.sources)?);
        examples.sort_by(|left, right| (&left.source, &left.id).cmp(&(&right.source, &right.id)));
        write_examples(&root.join(EXAMPLES_PATH), &examples)?;
    }
    let probabilities = fit_model(&root.join(WEIGHTS_PATH), &examples, arguments.options)?;
    let predictions: Vec<Prediction> = examples
        .iter()
        .zip(&probabilities)
        .map(|(example, probabilities)| Prediction::new(example, probabilities))
        .collect();
    let thresholds = Thresholds::derive(&predictions);
    fs_err::write(root.join(THRESHOLDS_PATH), thresholds.format_file())?;
    if arguments.verbose {
        evaluation::print_misses(&predictions, thresholds);
    }
    evaluation::print_metrics(&predictions, thresholds);
    evaluation::print_calibration(&predictions);
    Ok(())
}
