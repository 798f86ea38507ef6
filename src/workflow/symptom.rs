//! Groups the errors of several builds, and summarizes an error on one line.

use crate::failure::{compute_signature, get_identifying_text, normalize_message};
use crate::model::Failure;
use crate::text::pattern::pattern;

/// The signature of an error, which is equal for two builds that failed in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symptom(String);

impl Symptom {
    pub fn from_failure(failure: &Failure) -> Self {
        Symptom(compute_signature(failure))
    }

    pub fn from_text(text: &str) -> Self {
        Symptom(normalize_message(text))
    }

    /// Removes quoted names, so that errors that differ only in those are equal.
    pub fn strip_quoted_names(&self) -> Self {
        Symptom(pattern!(r#"'[^']*'|"[^"]*""#).replace_all(&self.0, "''"))
    }
}

/// Returns the first line of the error, joined with the second if it ends in a colon.
pub fn format_headline(failure: &Failure) -> String {
    let mut lines = get_identifying_text(failure).lines().map(str::trim);
    match (lines.next().unwrap_or_default(), lines.next()) {
        (first, Some(second)) if first.ends_with(':') => format!("{first} {second}"),
        (first, _) => first.to_owned(),
    }
}
