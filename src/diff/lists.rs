//! Compares values that are lists, by their entries and order.

use super::noise::NoiseFilter;
use crate::model::Pair;
use crate::text::flags::{format_flag, parse_options};

/// The differences between two lists.
pub struct ListDiff {
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// Two entries whose order is reversed, in the order of the bad list.
    pub swapped: Option<(String, String)>,
}

/// A longer list is compared as text, because the comparison of entries is quadratic.
const MAX_ENTRIES: usize = 500;

/// Compares the entries of the variable `name`. Returns `None` if it is not a list.
pub fn compare_list_variable(name: &str, values: Pair<&str>, noise: &NoiseFilter) -> Option<ListDiff> {
    let is_search_path = name.ends_with("PATH")
        || name.ends_with("_DIRS")
        || matches!(name, "LOADEDMODULES" | "_LMFILES_" | "PERL5LIB" | "LD_PRELOAD");
    let is_options =
        name.ends_with("FLAGS") && values.into_array().iter().all(|value| value.is_empty() || value.starts_with('-'));
    let entries = values.map(|value| -> Vec<String> {
        if is_search_path {
            value.split(if value.contains(';') { ';' } else { ':' }).map(String::from).collect()
        } else if is_options {
            parse_options(value).iter().map(|(name, value)| format_flag(name, value)).collect()
        } else {
            value.split_whitespace().map(String::from).collect()
        }
    });
    let entry_count = entries.good.len().max(entries.bad.len());
    if !(2..=MAX_ENTRIES).contains(&entry_count) || !(is_search_path || is_options || entry_count > 2) {
        return None;
    }
    let order_matters =
        |entry: &str| is_search_path || ["-I", "-L", "-isystem"].iter().any(|option| entry.starts_with(option));
    Some(compare_entries(&entries, noise, order_matters))
}

/// Compares two lists. Only entries for which `order_matters` returns `true` can be reported as swapped.
pub fn compare_entries(
    entries: &Pair<Vec<String>>,
    noise: &NoiseFilter,
    order_matters: impl Fn(&str) -> bool,
) -> ListDiff {
    let are_equal = |good: &str, bad: &str| good == bad || noise.is_noise(Pair::new(good, bad));
    let find_index = |good: &String| {
        entries
            .bad
            .iter()
            .position(|bad| bad == good)
            .or_else(|| entries.bad.iter().position(|bad| are_equal(good, bad)))
    };
    // The set drops repeated entries, which have no effect.
    let bad_indices: indexmap::IndexSet<usize> =
        entries.good.iter().filter(|entry| order_matters(entry)).filter_map(find_index).collect();
    let swapped = bad_indices.iter().zip(bad_indices.iter().skip(1)).find(|(earlier, later)| earlier > later);
    ListDiff {
        removed: entries.good.iter().filter(|entry| find_index(entry).is_none()).cloned().collect(),
        added: entries
            .bad
            .iter()
            .filter(|bad| !entries.good.iter().any(|good| are_equal(good, bad)))
            .cloned()
            .collect(),
        swapped: swapped.map(|(earlier, later)| (entries.bad[*later].clone(), entries.bad[*earlier].clone())),
    }
}

impl ListDiff {
    /// Describes the differences. Returns `None` if the lists are equivalent.
    pub fn format_summary(&self) -> Option<String> {
        let format_entries =
            |verb: &str, entries: &[String]| (!entries.is_empty()).then(|| format!("{verb} {}", entries.join(" ")));
        let swapped = self.swapped.as_ref().map(|(first, second)| format!("now has {first} before {second}"));
        let parts: Vec<String> =
            [format_entries("gains", &self.added), format_entries("loses", &self.removed), swapped]
                .into_iter()
                .flatten()
                .collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}
