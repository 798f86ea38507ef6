//! The ddmin algorithm of Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input" (2002).

use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// The packages cannot be installed together.
    Unresolved,
}

/// Returns a 1-minimal failing subset of `changes`, which must fail together. `run_trial` should cache its results.
pub fn minimize_changes<T: Copy>(
    mut changes: Vec<T>,
    mut run_trial: impl FnMut(&[T]) -> Result<Outcome>,
) -> Result<Vec<T>> {
    let mut part_count = 2;
    'reduce: while changes.len() > 1 {
        let length = changes.len();
        let ranges = (0..part_count).map(|index| index * length / part_count..(index + 1) * length / part_count);
        let subsets = ranges.clone().map(|range| (changes[range].to_vec(), 2));
        let complements =
            ranges.map(|range| ([&changes[..range.start], &changes[range.end..]].concat(), part_count - 1));
        for (candidate, next_part_count) in subsets.chain(complements).collect::<Vec<_>>() {
            if run_trial(&candidate)? == Outcome::Failed {
                (changes, part_count) = (candidate, next_part_count.max(2));
                continue 'reduce;
            }
        }
        if part_count == length {
            break;
        }
        part_count = length.min(part_count * 2);
    }
    Ok(changes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_the_interacting_changes() {
        for expected in [&[0][..], &[24], &[3, 17], &[1, 2, 23]] {
            let run_trial = |applied: &[i32]| {
                let has_all = expected.iter().all(|change| applied.contains(change));
                Ok(if has_all { Outcome::Failed } else { Outcome::Passed })
            };
            assert_eq!(minimize_changes((0..25).collect(), run_trial).unwrap(), expected);
        }
    }
}
