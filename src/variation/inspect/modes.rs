//! Matches differences in file modes to the umask.

use super::{Inspector, MatchStrength, Trace, in_both_orders, remove_spans};
use crate::model::Pair;
use crate::text::pattern::pattern;
use crate::variation::Variation::Umask;

/// A three-digit number is read as a mode only if it is one of these.
const COMMON_MODES: [u32; 8] = [0o644, 0o664, 0o755, 0o775, 0o600, 0o700, 0o640, 0o750];

impl Inspector<'_> {
    /// Explains two modes of the form `-rw-r--r--`.
    pub(super) fn explain_listed_modes(&self, modes: Pair<&str>) -> Option<Trace> {
        self.explain_modes(modes.map(|mode| mode.get(1..).filter(|bits| bits.len() == 9)).transpose()?)
    }

    /// Removes from `texts` the modes whose difference the umask explains.
    pub(super) fn remove_modes(&self, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
        let mode = pattern!(r"(?:[-r][-w][-xsS]){2}[-r][-w][-xtT]|\b(?:0o|0?[014]0?0?)?[67][0-7]{2}\b");
        let spans =
            texts.as_ref().map(|text| mode.captures_iter(text).map(|captures| captures.range()).collect::<Vec<_>>());
        let mut explained: Pair<Vec<_>> = Pair::default();
        for (good, bad) in spans.good.iter().zip(&spans.bad).filter(|_| spans.good.len() == spans.bad.len()) {
            if let Some(trace) = self.explain_modes(Pair::new(&texts.good[good.clone()], &texts.bad[bad.clone()])) {
                traces.push(trace);
                explained.good.push(good.clone());
                explained.bad.push(bad.clone());
            }
        }
        remove_spans(texts, explained);
    }

    fn explain_modes(&self, modes: Pair<&str>) -> Option<Trace> {
        let bits = modes.map(parse_permissions);
        let is_symbolic = modes.good.len() == 9;
        if bits.good == bits.bad || !is_symbolic && !bits.into_array().iter().all(|bits| COMMON_MODES.contains(bits)) {
            return None;
        }
        let requested = bits.good | bits.bad;
        let masks = self.table.get_logged_values(Umask).map(|mask| u32::from_str_radix(mask?, 8).ok()).transpose();
        let strength = match masks {
            Some(masks) if (bits.good ^ bits.bad) & !(masks.good ^ masks.bad) != 0 => return None,
            Some(masks) if is_symbolic && in_both_orders(bits).contains(&masks.map(|mask| requested & !mask)) => {
                MatchStrength::Exact
            }
            // A later `chmod` may have removed part of the difference.
            Some(_) => MatchStrength::Likely,
            // A umask leaves the owner's bits alone, and one of two usual umasks includes the other.
            None if (bits.good ^ bits.bad) & 0o700 != 0 || !bits.into_array().contains(&requested) => return None,
            // Three digits alone may be a size or a count.
            None if modes.good.len() == 3 => MatchStrength::Hint,
            None => MatchStrength::Likely,
        };
        let description = format!("has modes that differ as under two umasks: {} and {}", modes.good, modes.bad);
        Some(Trace::new(Umask, strength, description).with_values(modes))
    }
}

/// Parses `rw-r--r--` or `100644`.
fn parse_permissions(mode: &str) -> u32 {
    let octal = mode.get(mode.len() - 3..).and_then(|digits| u32::from_str_radix(digits, 8).ok());
    octal.unwrap_or_else(|| {
        mode.bytes().fold(0, |bits, flag| bits << 1 | u32::from(!matches!(flag, b'-' | b'S' | b'T')))
    })
}
