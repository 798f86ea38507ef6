//! A built-in YAML list whose entries are deserialized on first use.

use serde::de::DeserializeOwned;
use std::sync::OnceLock;

/// One entry of a list. Its first line has the form `- FIELD: [KEY, KEY]`.
///
/// A comparison needs few entries, and deserializing all of them would take longer than a typical run.
pub struct LazyEntry<T> {
    text: &'static str,
    parsed: OnceLock<T>,
}

impl<T: DeserializeOwned> LazyEntry<T> {
    /// Splits `file` into its entries, which empty lines separate.
    pub fn split_file(file: &'static str) -> impl Iterator<Item = Self> {
        file.split("\n\n").filter(|text| text.starts_with("- ")).map(|text| LazyEntry { text, parsed: OnceLock::new() })
    }

    /// Returns the keys on the first line, without deserializing the entry.
    pub fn list_keys(&self) -> impl Iterator<Item = &'static str> + use<T> {
        let list = self.text.lines().next().and_then(|line| line.split_once(": [")).map_or("", |(_, list)| list);
        list.trim_end_matches(']').split(", ").map(|key| key.trim_matches('\''))
    }

    pub fn get(&self) -> &T {
        self.parsed.get_or_init(|| {
            let [entry]: [T; 1] = serde_yaml::from_str(self.text).expect("tests deserialize every built-in entry");
            entry
        })
    }
}
