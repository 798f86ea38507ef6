//! Makes text from inside an artifact safe to show.

use crate::model::{Manifest, Pair};
use crate::text::pattern::{pattern, replace_spans};
use crate::text::{MASK, Secrets, escape_control_characters};

/// Characters kept before the first difference.
const LEADING_CONTEXT: usize = 50;
const MAX_QUOTE_LENGTH: usize = 160;

pub struct Quoter<'a> {
    secrets: &'a Secrets,
    /// A manifest does not keep the secrets that it masks, so they cannot be recognized in an
    /// artifact. If this is set, no line is quoted.
    builds_have_secrets: bool,
}

impl<'a> Quoter<'a> {
    pub fn new(manifests: Pair<&Manifest>, secrets: &'a Secrets) -> Self {
        let mut facts = manifests.into_array().into_iter().flat_map(|manifest| &manifest.facts);
        Quoter { secrets, builds_have_secrets: facts.any(|fact| fact.value.contains(MASK)) }
    }

    pub fn sanitize(&self, text: &str) -> String {
        escape_control_characters(&self.secrets.mask_text(text)).chars().take(crate::limits::MAX_QUOTE_BYTES).collect()
    }

    /// Returns `values`, which occur in `lines`, unless masking would hide any part of those lines.
    pub fn quote_values(&self, values: Pair<&str>, lines: Pair<&str>) -> Pair<Option<String>> {
        let is_safe = lines.into_array().iter().all(|line| self.mask_line(line) == *line);
        if is_safe { self.quote_lines(values) } else { Pair::default() }
    }

    /// Returns the first line of each text, starting shortly before the first difference.
    pub fn quote_lines(&self, texts: Pair<&str>) -> Pair<Option<String>> {
        if self.builds_have_secrets {
            return Pair::default();
        }
        let lines = texts
            .map(|text| self.mask_line(text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()));
        let shared = lines.good.chars().zip(lines.bad.chars()).take_while(|(good, bad)| good == bad).count();
        let is_long = lines.as_ref().into_array().iter().any(|line| line.chars().count() > MAX_QUOTE_LENGTH);
        let skipped = if is_long { shared.saturating_sub(LEADING_CONTEXT) } else { 0 };
        lines.map(|line| {
            let mut characters = line.chars().skip(skipped);
            let kept: String = characters.by_ref().take(MAX_QUOTE_LENGTH).collect();
            let get_ellipsis = |is_truncated: bool| if is_truncated { "..." } else { "" };
            (!kept.is_empty()).then(|| {
                format!(
                    "{}{}{}",
                    get_ellipsis(skipped > 0),
                    escape_control_characters(&kept),
                    get_ellipsis(characters.next().is_some())
                )
            })
        })
    }

    /// Masks more than in logs: generated keys are a common reason for artifacts to differ, and
    /// configuration files have more assignment syntaxes.
    fn mask_line(&self, line: &str) -> String {
        let line = self.secrets.mask_text(line);
        let mut names = pattern!(r#"([\w.-]+)["'\]>]? *[:=> ]\s*"#).captures_iter(&line);
        let secret_start = names.find(|name| self.secrets.is_secret_name(&name[1])).map(|name| name.range().end);
        let line = secret_start.map_or(line.clone(), |start| format!("{}{MASK}", &line[..start]));
        let is_random = |word: &str| {
            let transitions = word.as_bytes().windows(2).filter(|pair| {
                pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                    || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
            });
            let is_unbroken = word.matches(['/', '_', '-']).count() * 16 <= word.len();
            transitions.count() * 5 >= word.len()
                || is_unbroken && word.contains(|character: char| character.is_ascii_digit())
        };
        let random = pattern!(r"[A-Za-z0-9+/_-]{20,}").captures_iter(&line).filter(|word| is_random(&word[0]));
        replace_spans(&line, random.map(|word| word.range()).collect(), MASK)
    }
}
