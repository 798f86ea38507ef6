//! The lists of differences. Each row expands to an excerpt of both logs.

use super::highlight::MarkedText;
use super::render_prose;
use crate::diff::group_changes;
use crate::model::{Change, Kind, Location, LogLine, Pair, Side};
use crate::report::Comparison;
use crate::report::outline::{self, ChangeList};
use askama::Template;
use std::collections::BTreeMap;

/// A longer value may be clipped in its row, so the expanded row repeats it in full.
const MAX_ROW_VALUE_BYTES: usize = 60;

#[derive(Template)]
#[template(path = "differences.html", config = "src/report/html/askama.toml")]
pub struct Differences<'a> {
    comparison: Comparison<'a>,
    lists: Vec<ChangeList<'a>>,
}

impl<'a> Differences<'a> {
    pub fn new(comparison: Comparison<'a>) -> Self {
        Differences { comparison, lists: outline::get_lists(comparison.report).collect() }
    }

    /// Returns each kind that occurs in any list, with its count in `report.changes`.
    fn count_kinds(&self) -> BTreeMap<Kind, usize> {
        let mut kinds: BTreeMap<Kind, usize> =
            self.lists.iter().flat_map(|list| list.changes).map(|change| (change.kind, 0)).collect();
        self.comparison.report.changes.iter().for_each(|change| *kinds.entry(change.kind).or_default() += 1);
        kinds
    }
}

fn iter_groups(changes: &[Change]) -> impl Iterator<Item = Vec<&Change>> {
    group_changes(changes).into_values()
}

/// One change as each log shows it.
#[derive(Template)]
#[template(path = "excerpts.html", config = "src/report/html/askama.toml")]
pub struct Excerpts<'a> {
    change: &'a Change,
    sides: [Excerpt<'a>; 2],
}

struct Excerpt<'a> {
    /// `good` or `bad`.
    side: &'static str,
    value: Option<&'a str>,
    differences: Option<MarkedText>,
    location: Option<&'a Location>,
    lines: Vec<(u64, MarkedText)>,
}

impl<'a> Excerpts<'a> {
    pub fn new(comparison: Comparison<'a>, change: &'a Change) -> Self {
        let differences = change.values().transpose().and_then(MarkedText::mark_differences);
        let sides = [(Side::Good, "good"), (Side::Bad, "bad")].map(|(side, label)| {
            let value = *change.values().side(side);
            let location = change.at.side(side).as_ref();
            let quotes = find_excerpt(comparison, change, side);
            let lines = quotes.iter().map(|quote| {
                let mark = || MarkedText::mark_fact(&quote.text, change.get_name(side), value.unwrap_or_default());
                (
                    quote.location.line,
                    if Some(&quote.location) == location { mark() } else { MarkedText::unmarked(&quote.text) },
                )
            });
            let differences = differences.as_ref().map(|both: &Pair<MarkedText>| both.side(side).clone());
            Excerpt { side: label, value, differences, location, lines: lines.collect() }
        });
        Excerpts { change, sides }
    }

    fn has_long_value(&self) -> bool {
        self.change.values().into_array().iter().flatten().any(|value| value.len() > MAX_ROW_VALUE_BYTES)
    }
}

/// Returns the log lines of one side of `change`. A fact derived from a variable uses that variable's lines.
fn find_excerpt<'a>(Comparison { manifests, .. }: Comparison<'a>, change: &Change, side: Side) -> &'a [LogLine] {
    let Some(fact) = change.find_fact(side, manifests) else { return &[] };
    let variables =
        manifests.side(side).of_kind(Kind::Env).iter().filter(|variable| variable.location == fact.location);
    let mut excerpts = std::iter::once(fact).chain(variables).map(|fact| &fact.details().excerpt[..]);
    excerpts.find(|excerpt| !excerpt.is_empty()).unwrap_or_default()
}
