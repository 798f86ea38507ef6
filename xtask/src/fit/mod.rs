//! Fits the weights of a softmax model (`envdiff::scoring`) to labelled examples.

mod objective;
mod weights_file;

use anyhow::{Context, Result};
use envdiff::scoring::Example;
use liblzma::read::XzDecoder;
use liblzma::write::XzEncoder;
use objective::{IndexedExample, Objective};
use std::collections::BTreeMap;
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use weights_file::WeightsFile;

#[derive(clap::Args)]
pub struct FitArguments {
    /// The weights file to rewrite
    weights: PathBuf,
    /// The examples, as xz-compressed JSON lines
    examples: PathBuf,
    #[command(flatten)]
    options: FitOptions,
}

#[derive(Clone, Copy, clap::Args)]
pub struct FitOptions {
    /// The strength of the L2 penalty on each weight's distance from its prior, relative to the loss of one example
    #[arg(long, default_value_t = 2.0)]
    pub l2_strength: f64,
    /// The number of cross-validation folds
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..))]
    pub fold_count: u8,
}

pub fn run_task(arguments: &FitArguments) -> Result<()> {
    let examples = read_examples(&arguments.examples)?;
    let probabilities = fit_model(&arguments.weights, &examples, arguments.options)?;
    let mut counts_by_source: BTreeMap<&str, (usize, usize, usize)> = BTreeMap::new();
    for (example, probabilities) in examples.iter().zip(&probabilities) {
        let (hit_count, recall_count, total_count) = counts_by_source.entry(&example.source).or_default();
        let best = example.candidates.iter().zip(probabilities).rev().max_by(|a, b| a.1.total_cmp(b.1));
        *hit_count += usize::from(best.is_some_and(|(candidate, _)| candidate.correct));
        *recall_count += usize::from(example.candidates.iter().any(|candidate| candidate.correct));
        *total_count += 1;
    }
    println!("{:24} {:>8} {:>8} {:>8} {:>9}", "source", "examples", "recall", "correct", "accuracy");
    for (source, (hit_count, recall_count, total_count)) in counts_by_source {
        let percentage = 100.0 * hit_count as f64 / total_count as f64;
        println!("{source:24} {total_count:8} {recall_count:8} {hit_count:8} {percentage:8.1}%");
    }
    Ok(())
}

/// Fits the model to all `examples`, and rewrites the weight column of the file at `weights_path`.
///
/// Returns the out-of-fold probability of each candidate of each example. The examples of one project share a fold.
pub fn fit_model(weights_path: &Path, examples: &[Example], options: FitOptions) -> Result<Vec<Vec<f64>>> {
    let file = WeightsFile::parse(&fs_err::read_to_string(weights_path)?)
        .with_context(|| format!("invalid weights file {}", weights_path.display()))?;
    let (weights, probabilities) = cross_validate(&file, examples, options)?;
    fs_err::write(weights_path, file.format_with_weights(&weights))?;
    Ok(probabilities)
}

/// Returns the weights fitted to all `examples`, and the out-of-fold probabilities.
fn cross_validate(file: &WeightsFile, examples: &[Example], options: FitOptions) -> Result<(Vec<f64>, Vec<Vec<f64>>)> {
    let indexed = IndexedExample::index_all(examples, &file.parameters)?;
    let folds = assign_folds(examples, options.fold_count);
    let fit_without_fold = |excluded_fold: Option<u8>| {
        let included = indexed.iter().zip(&folds).filter(|(_, fold)| Some(**fold) != excluded_fold);
        Objective::new(included.map(|(example, _)| example), &file.parameters, options.l2_strength).minimize()
    };
    let fold_weights: Vec<_> = (0..options.fold_count).map(Some).map(fit_without_fold).collect::<Result<_>>()?;
    let predict = |(example, fold): (&IndexedExample, &u8)| example.predict(&fold_weights[usize::from(*fold)]);
    Ok((fit_without_fold(None)?, indexed.iter().zip(&folds).map(predict).collect()))
}

/// Returns the fold of each example. Projects are assigned round-robin, in order of first source and then name.
fn assign_folds(examples: &[Example], fold_count: u8) -> Vec<u8> {
    let mut projects: Vec<_> = examples.iter().map(|example| (&example.source, &example.project)).collect();
    projects.sort();
    let mut fold_by_project = BTreeMap::new();
    for (_, project) in projects {
        let next_fold = (fold_by_project.len() % usize::from(fold_count)) as u8;
        fold_by_project.entry(project).or_insert(next_fold);
    }
    examples.iter().map(|example| fold_by_project[&example.project]).collect()
}

/// Reads a file of xz-compressed JSON lines.
pub fn read_examples(path: &Path) -> Result<Vec<Example>> {
    let reader = BufReader::new(XzDecoder::new(fs_err::File::open(path)?));
    let examples: serde_json::Result<_> = serde_json::Deserializer::from_reader(reader).into_iter().collect();
    examples.with_context(|| format!("invalid examples file {}", path.display()))
}

/// Writes `examples` as xz-compressed JSON lines.
pub fn write_examples(path: &Path, examples: &[Example]) -> Result<()> {
    let mut writer = BufWriter::new(XzEncoder::new(fs_err::File::create(path)?, 1));
    for example in examples {
        serde_json::to_writer(&mut writer, example)?;
        writeln!(writer)?;
    }
    writer.into_inner().map_err(|error| error.into_error())?.finish()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use envdiff::scoring::ExampleCandidate;

    /// Creates an example of two candidates, of which only the first has `feature`.
    fn create_example(project: &str, feature: &str, is_first_correct: bool) -> Example {
        let create_candidate = |correct, features| ExampleCandidate { name: String::new(), correct, features };
        let candidates = vec![
            create_candidate(is_first_correct, BTreeMap::from([(feature.to_owned(), 1.0)])),
            create_candidate(!is_first_correct, BTreeMap::new()),
        ];
        Example { id: String::new(), source: "test".into(), project: project.into(), candidates }
    }

    fn fit(weights: &str, examples: &[Example], l2_strength: f64) -> (Vec<f64>, Vec<Vec<f64>>) {
        let file = WeightsFile::parse(weights).unwrap();
        cross_validate(&file, examples, FitOptions { l2_strength, fold_count: 2 }).unwrap()
    }

    #[test]
    fn weight_converges_to_the_log_odds() {
        let examples = [("a", true), ("a", true), ("b", true), ("b", false)];
        let examples = examples.map(|(project, is_correct)| create_example(project, "named", is_correct));
        let (weights, _) = fit("named 0 0 any", &examples, 1e-3);
        assert!((weights[0] - 3f64.ln()).abs() < 0.01, "{weights:?}");
    }

    #[test]
    fn sign_constraint_overrides_the_examples() {
        let examples = ["a", "b"].map(|project| create_example(project, "named", false));
        assert_eq!(fit("named 1 0 +", &examples, 1.0).0, [0.0]);
    }

    #[test]
    fn feature_of_one_project_has_its_prior_weight_out_of_fold() {
        let examples = [create_example("a", "rare", true), create_example("b", "other", true)];
        let (weights, probabilities) = fit("rare 0 0 any\nother 0 0 any", &examples, 1.0);
        assert!(weights[0] > 0.3);
        assert_eq!(probabilities[0], [0.5, 0.5]);
    }
}
