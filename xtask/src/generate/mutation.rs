//! Injects a bug into source code.

use regex::Regex;

/// The description of a kind of bug, the regex for a line that it applies to, and the replacement.
pub type MutationRule = (&'static str, &'static str, &'static str);

pub struct Mutation {
    pub description: String,
    pub file_index: usize,
    /// The whole file with the bug.
    pub text: String,
}

/// Returns one mutation of each kind that applies to any of `files`, in random order.
pub fn list_mutations(rules: &[MutationRule], files: &[String], rng: &mut fastrand::Rng) -> Vec<Mutation> {
    let mut mutations = Vec::new();
    for (kind, pattern, replacement) in rules.iter().copied() {
        let regex = Regex::new(&format!("(?m){pattern}")).expect("the patterns of the rules are valid");
        let find_sites = |(index, text)| regex.find_iter(text).map(move |site| (index, site));
        let sites: Vec<_> = files.iter().map(String::as_str).enumerate().flat_map(find_sites).collect();
        if let Some((file_index, site)) = rng.choice(sites) {
            let mut text = files[file_index].clone();
            text.replace_range(site.range(), &regex.replace(site.as_str(), replacement));
            mutations.push(Mutation { description: format!("{kind} at `{}`", site.as_str().trim()), file_index, text });
        }
    }
    rng.shuffle(&mut mutations);
    mutations
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::language::PYTHON;

    #[test]
    fn each_mutation_changes_one_site() {
        let files = ["import os\n".into(), "    if not ready:\n        pass\n".into()];
        let mutations = list_mutations(PYTHON.mutations, &files, &mut fastrand::Rng::with_seed(0));
        let mut results: Vec<_> = mutations.iter().map(|bug| (bug.file_index, bug.text.as_str())).collect();
        results.sort();
        assert_eq!(results, [(0, "\n"), (1, "    if ready:\n        pass\n")]);
    }
}
