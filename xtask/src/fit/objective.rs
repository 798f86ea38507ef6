//! The regularized log loss of a softmax model, and its minimization with L-BFGS.

use super::weights_file::Parameter;
use anyhow::{Context, Result};
use argmin::core::{CostFunction, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use envdiff::scoring::{Example, ExampleCandidate, compute_softmax};
use std::cell::RefCell;
use std::collections::HashMap;

/// L-BFGS has no bounds, so a weight of the wrong sign gets this quadratic penalty, and is clamped at the end.
const SIGN_PENALTY: f64 = 200.0;
/// A smaller source is weighted as if it had this many examples, so that one of its examples cannot dominate.
const MIN_SOURCE_SIZE: f64 = 100.0;
const LBFGS_HISTORY_LENGTH: usize = 20;
const MAX_ITERATIONS: u64 = 300;
const COST_TOLERANCE: f64 = 1e-5;

struct IndexedCandidate {
    is_correct: bool,
    /// `(parameter_index, value)` pairs.
    features: Vec<(usize, f64)>,
}

/// An [`Example`] whose feature names are replaced with parameter indexes.
pub struct IndexedExample {
    candidates: Vec<IndexedCandidate>,
    /// The factor on this example's loss. The mean over all examples is 1.
    sample_weight: f64,
}

impl IndexedExample {
    /// Indexes `examples`. A source's total sample weight is proportional to the square root of its example count.
    pub fn index_all(examples: &[Example], parameters: &[Parameter]) -> Result<Vec<Self>> {
        let indexes: HashMap<&str, usize> = parameters.iter().map(|parameter| &*parameter.feature).zip(0..).collect();
        let index_feature = |(feature, value): (&String, &f64)| {
            let index = indexes.get(&**feature).with_context(|| format!("no weights row for feature {feature}"))?;
            Ok((*index, *value))
        };
        let index_candidate = |candidate: &ExampleCandidate| {
            let features = candidate.features.iter().map(index_feature).collect::<Result<_>>()?;
            Ok(IndexedCandidate { is_correct: candidate.correct, features })
        };
        let mut source_sizes: HashMap<&str, f64> = HashMap::new();
        examples.iter().for_each(|example| *source_sizes.entry(&example.source).or_default() += 1.0);
        let get_raw_weight = |example: &Example| source_sizes[&*example.source].max(MIN_SOURCE_SIZE).sqrt().recip();
        let scale = examples.len() as f64 / examples.iter().map(get_raw_weight).sum::<f64>();
        let index_example = |example: &Example| {
            let candidates = example.candidates.iter().map(index_candidate).collect::<Result<_>>()?;
            Ok(IndexedExample { candidates, sample_weight: scale * get_raw_weight(example) })
        };
        examples.iter().map(index_example).collect()
    }

    /// Returns the probability of each candidate.
    pub fn predict(&self, weights: &[f64]) -> Vec<f64> {
        let compute_score = |candidate: &IndexedCandidate| {
            candidate.features.iter().map(|&(index, value)| weights[index] * value).sum()
        };
        compute_softmax(&self.candidates.iter().map(compute_score).collect::<Vec<_>>())
    }

    /// Returns the weighted negative log of the correct candidates' total probability, and adds to its `gradient`.
    fn accumulate_loss(&self, weights: &[f64], gradient: &mut [f64]) -> f64 {
        let probabilities = self.predict(weights);
        let candidates = self.candidates.iter().zip(probabilities.iter().copied());
        let correct = candidates.clone().filter(|(candidate, _)| candidate.is_correct);
        let likelihood = correct.map(|(_, probability)| probability).sum::<f64>().max(f64::MIN_POSITIVE);
        for (candidate, probability) in candidates {
            let posterior = if candidate.is_correct { probability / likelihood } else { 0.0 };
            let factor = self.sample_weight * (probability - posterior);
            candidate.features.iter().for_each(|&(index, value)| gradient[index] += factor * value);
        }
        -self.sample_weight * likelihood.ln()
    }
}

#[derive(Clone, Default)]
struct Evaluation {
    weights: Vec<f64>,
    cost: f64,
    gradient: Vec<f64>,
}

pub struct Objective<'a> {
    examples: Vec<&'a IndexedExample>,
    parameters: &'a [Parameter],
    l2_strength: f64,
    /// The solver requests the cost and the gradient of the same point separately.
    last_evaluation: RefCell<Evaluation>,
}

impl<'a> Objective<'a> {
    /// Examples without a correct candidate have no finite loss, and are omitted.
    pub fn new(
        examples: impl Iterator<Item = &'a IndexedExample>,
        parameters: &'a [Parameter],
        l2_strength: f64,
    ) -> Self {
        let examples = examples.filter(|example| example.candidates.iter().any(|candidate| candidate.is_correct));
        Objective { examples: examples.collect(), parameters, l2_strength, last_evaluation: RefCell::default() }
    }

    /// Returns one weight per parameter. The search starts at the priors, so the result is reproducible.
    pub fn minimize(self) -> Result<Vec<f64>> {
        let parameters = self.parameters;
        let priors: Vec<f64> = parameters.iter().map(|parameter| parameter.prior).collect();
        let solver =
            LBFGS::new(MoreThuenteLineSearch::new(), LBFGS_HISTORY_LENGTH).with_tolerance_cost(COST_TOLERANCE)?;
        let result =
            Executor::new(self, solver).configure(|state| state.param(priors).max_iters(MAX_ITERATIONS)).run()?;
        let weights = result.state.best_param.context("the optimizer returned no weights")?;
        Ok(weights.iter().zip(parameters).map(|(weight, parameter)| clamp_weight(*weight, parameter)).collect())
    }

    fn evaluate(&self, weights: &[f64]) -> Evaluation {
        let mut evaluation = self.last_evaluation.borrow_mut();
        if evaluation.weights != weights {
            let mut gradient = vec![0.0; weights.len()];
            let mut cost: f64 =
                self.examples.iter().map(|example| example.accumulate_loss(weights, &mut gradient)).sum();
            for ((weight, parameter), derivative) in weights.iter().zip(self.parameters).zip(&mut gradient) {
                let (deviation, violation) = (weight - parameter.prior, weight - clamp_weight(*weight, parameter));
                cost += (self.l2_strength * deviation.powi(2) + SIGN_PENALTY * violation.powi(2)) / 2.0;
                *derivative += self.l2_strength * deviation + SIGN_PENALTY * violation;
            }
            *evaluation = Evaluation { weights: weights.to_vec(), cost, gradient };
        }
        evaluation.clone()
    }
}

fn clamp_weight(weight: f64, parameter: &Parameter) -> f64 {
    weight.clamp(*parameter.bounds.start(), *parameter.bounds.end())
}

impl CostFunction for Objective<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, weights: &Vec<f64>) -> Result<f64> {
        Ok(self.evaluate(weights).cost)
    }
}

impl Gradient for Objective<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, weights: &Vec<f64>) -> Result<Vec<f64>> {
        Ok(self.evaluate(weights).gradient)
    }
}
