//! Finds every variation that changes a result, with few builds.

/// Returns the members of `candidates` that change the result, each with the set that was varied without it.
///
/// `evaluate` returns the result of a build with the given set varied, and should cache it. The candidates are added to
/// `base` one by one, so two adjacent prefixes with different results prove one candidate. Equal results at both ends of
/// a range rule out the whole range, and any other range is halved.
pub fn find_effective<T: Copy, R: PartialEq, E>(
    base: &[T],
    candidates: &[T],
    evaluate: &mut impl FnMut(&[T]) -> Result<R, E>,
) -> Result<Vec<(T, Vec<T>)>, E> {
    if candidates.is_empty() || evaluate(base)? == evaluate(&[base, candidates].concat())? {
        return Ok(Vec::new());
    }
    if let [candidate] = candidates {
        return Ok(vec![(*candidate, base.to_vec())]);
    }
    let (first, second) = candidates.split_at(candidates.len() / 2);
    let mut effective = find_effective(base, first, evaluate)?;
    effective.extend(find_effective(&[base, first].concat(), second, evaluate)?);
    Ok(effective)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    proptest::proptest! {
        #[test]
        fn finds_exactly_the_effective_candidates(expected in proptest::collection::btree_set(0..9, 0..9)) {
            let mut builds = BTreeSet::new();
            let mut evaluate = |set: &[i32]| {
                builds.insert(set.to_vec());
                Ok::<_, ()>(set.iter().filter(|member| expected.contains(*member)).count())
            };
            let effective = find_effective(&[], &Vec::from_iter(0..9), &mut evaluate).unwrap();
            assert_eq!(effective.into_iter().map(|(member, _)| member).collect::<BTreeSet<_>>(), expected);
            assert!(builds.len() <= (2 + 4 * expected.len()).min(10));
        }
    }
}
