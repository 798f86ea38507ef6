//! Explains why two builds have the same items in a different order.

use super::{MatchStrength, Trace, in_both_orders};
use crate::model::Pair;
use crate::variation::Variation::{Jobs, LinkOrder, Locale};
use crate::variation::VariationTable;
use foldhash::HashMap;

pub fn is_permutation(mut items: Pair<Vec<&str>>) -> bool {
    if items.good.len() != items.bad.len() {
        return false;
    }
    items.good.sort_unstable();
    items.bad.sort_unstable();
    items.good == items.bad
}

/// Explains two permutations of `items`. `noun` names them, and `are_files` is set if they are file names.
pub fn explain_order(table: &VariationTable, items: Pair<&[&str]>, noun: &str, are_files: bool) -> Vec<Trace> {
    let first_difference = items.good.iter().zip(items.bad).find(|(good, bad)| good != bad);
    let values = first_difference.map(|(good, bad)| Pair::new(good, bad).map(|item| format!("{} first", item.trim())));
    let create_trace = |variation, strength, reason: &str| {
        let trace = Trace::new(variation, strength, format!("has the same {noun} in a different order{reason}"));
        Trace { values: values.clone().filter(|_| are_files), ..trace }
    };
    let collated_count = in_both_orders(items).into_iter().find_map(count_collation_inversions).unwrap_or(0);
    let is_locale_varied = table.is_varied(Locale);
    // One pair of items is in collation order by chance too often, unless the locale is known to differ.
    let is_conclusive = collated_count > usize::from(!is_locale_varied)
        || collated_count > 0 && in_both_orders(items).into_iter().any(is_range_sorted_two_ways);
    if table.may_have_varied(Locale) && is_conclusive {
        let strength =
            if is_locale_varied && items.good.len() > 3 { MatchStrength::Exact } else { MatchStrength::Likely };
        return vec![create_trace(
            Locale,
            strength,
            ": byte order in one build, and a locale's collation in the other",
        )];
    }
    if table.is_varied(LinkOrder) || are_files && table.may_have_varied(LinkOrder) {
        return vec![create_trace(LinkOrder, MatchStrength::Likely, ", as when a directory listing is not sorted")];
    }
    let is_one_sorted = items.good.is_sorted() != items.bad.is_sorted() && items.good.len() > 3;
    let hints = [
        (Jobs, table.is_varied(Jobs), ", as when parallel jobs write in order of completion"),
        (Locale, is_locale_varied && is_one_sorted, ", as when a locale has its own alphabetical order"),
        (LinkOrder, true, ", as when they come from a directory listing or a hash table"),
    ];
    let possible = hints.into_iter().filter(|(_, is_possible, _)| *is_possible);
    possible.map(|(variation, _, reason)| create_trace(variation, MatchStrength::Hint, reason)).collect()
}

/// Counts the adjacent items of `items.bad` that `items.good` has in the opposite order. Returns `None`
/// unless each such pair is in collation order in `items.bad`, and in byte order in `items.good`.
/// Unlike a test for sortedness, this accepts a concatenation of sorted lists.
fn count_collation_inversions(items: Pair<&[&str]>) -> Option<usize> {
    let mut unique_indexes: HashMap<&str, Option<usize>> = HashMap::default();
    for (index, item) in items.good.iter().enumerate() {
        unique_indexes.entry(item).and_modify(|existing| *existing = None).or_insert(Some(index));
    }
    let indexed = items.bad.iter().filter_map(|item| Some((*item, (*unique_indexes.get(item)?)?)));
    let indexed: Vec<(&str, usize)> = indexed.collect();
    let mut count = 0;
    for [(first, _), (second, _)] in indexed.array_windows().filter(|[first, second]| first.1 > second.1) {
        let components = first.split('/').zip(second.split('/')).find(|(first, second)| first != second);
        let is_collated =
            |(first, second): (&str, &str)| first > second && to_collation_key(first).le(to_collation_key(second));
        (is_collated((first, second)) || components.is_some_and(is_collated)).then_some(())?;
        count += 1;
    }
    (count > 0).then_some(count)
}

/// Whether the range in which `items` differ has more than three items, and is in byte order in `items.good` and in
/// collation order in `items.bad`.
fn is_range_sorted_two_ways(items: Pair<&[&str]>) -> bool {
    let is_different = |index: &usize| items.good[*index] != items.bad[*index];
    let mut indexes = (0..items.good.len().min(items.bad.len())).filter(is_different);
    let Some((first, last)) = indexes.next().zip(indexes.next_back()) else { return false };
    let range = items.map(|items| &items[first..=last]);
    range.good.len() > 3
        && range.good.is_sorted()
        && range.bad.is_sorted_by(|first, second| to_collation_key(first).le(to_collation_key(second)))
}

/// Approximates most locales' collation, which ignores case and punctuation.
fn to_collation_key(item: &str) -> impl Iterator<Item = char> {
    item.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}
