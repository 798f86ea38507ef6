//! Explains why two times differ: by the time zone, by `SOURCE_DATE_EPOCH` or by the clock.

use super::MatchStrength::{Exact, Hint, Indirect, Likely};
use super::{Trace, in_both_orders, remove_spans};
use crate::model::Pair;
use crate::text::pattern::pattern;
use crate::variation::Variation::{Date, Locale, SourceDateEpoch, Timezone};
use crate::variation::VariationTable;
use crate::variation::timestamp::{DAY, TimeRange, find_times, has_english_month};
use foldhash::HashSet;

const HOUR: i64 = 3600;
/// A log shows when its build started or ended, so any step may be this far from that time.
const MAX_BUILD_DURATION: i64 = 12 * HOUR;
/// From UTC-12 to UTC+14.
const MAX_ZONE_DIFFERENCE: i64 = 26 * HOUR;

/// Removes from `texts` the times whose difference a variation explains.
pub fn remove_times(table: &VariationTable, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
    for day_first in [false, true] {
        let good_times = find_times(&texts.good, day_first);
        if good_times.is_empty() {
            return;
        }
        let bad_times = find_times(&texts.bad, day_first);
        if good_times.len() != bad_times.len() {
            return;
        }
        let (mut explained, mut has_unexplained) = (Pair::<Vec<_>>::default(), false);
        for (good, bad) in good_times.iter().zip(&bad_times) {
            let values = Pair::new(get_source_text(&texts.good, good), get_source_text(&texts.bad, bad));
            if values.good == values.bad {
                continue;
            }
            // A bare number may be a hash or a serial number, unless the text calls it a time.
            let may_be_other_number = values.good.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !pattern!(r"(?i)time|date|modified|stamp|epoch|buil[dt]|created|generated").is_match(&texts.good);
            let first_new = traces.len();
            for mut trace in explain_times(table, Pair::new(good, bad)) {
                if may_be_other_number && trace.strength < Exact && trace.cause.0 == Date {
                    trace.strength = Hint;
                }
                traces.push(trace.with_values(values));
            }
            let languages = values.map(has_english_month).transpose();
            if languages.is_some_and(|is_english| is_english.good != is_english.bad) && table.may_have_varied(Locale) {
                let strength = if table.is_varied(Locale) { Exact } else { Likely };
                traces.push(Trace::new(Locale, strength, "names a month in two languages").with_values(values));
            }
            if traces[first_new..].iter().any(Trace::is_explanation) {
                explained.good.extend_from_slice(&good.spans);
                explained.bad.extend_from_slice(&bad.spans);
            } else {
                has_unexplained = true;
            }
        }
        remove_spans(texts, explained);
        if !has_unexplained {
            return;
        }
    }
}

fn get_source_text<'t>(text: &'t str, time: &TimeRange) -> &'t str {
    let start = time.spans.iter().map(|span| span.start).min().unwrap_or(0);
    text.get(start..time.spans.iter().map(|span| span.end).max().unwrap_or(0)).unwrap_or_default()
}

/// Explains two texts that each contain one time.
pub fn explain_time_texts(table: &VariationTable, texts: Pair<&str>) -> Vec<Trace> {
    let Some(times) = texts.map(|text| find_times(text, false).into_iter().next()).transpose() else {
        return Vec::new();
    };
    explain_times(table, times.as_ref()).into_iter().map(|trace| trace.with_values(texts)).collect()
}

/// Explains two sets of times whose correspondence is unknown, by the latest time that only each has.
pub fn explain_time_sets(table: &VariationTable, texts: Pair<HashSet<&str>>) -> Vec<Trace> {
    let get_start = |text: &&str| find_times(text, false).first().map(|time| time.start);
    let [good, bad] =
        in_both_orders(texts.as_ref()).map(|sets| sets.good.difference(sets.bad).copied().max_by_key(get_start));
    Pair::new(good, bad).transpose().map(|latest| explain_time_texts(table, latest)).unwrap_or_default()
}

pub fn explain_times(table: &VariationTable, times: Pair<&TimeRange>) -> Vec<Trace> {
    let Pair { good, bad } = times;
    let offsets = times.map(|time| time.offset).transpose().filter(|offsets| offsets.good != offsets.bad);
    if offsets.is_some_and(|offsets| good.start - offsets.good == bad.start - offsets.bad) {
        return vec![Trace::new(Timezone, Exact, "has one instant in two time zones")];
    }
    if good.start == bad.start {
        let strength = if table.is_varied(Locale) { Exact } else { Hint };
        return vec![Trace::new(Locale, strength, "has one date in two formats")];
    }
    let mut matches = in_both_orders(times).into_iter().map(|times| TimePair { table, times }.match_logged_clocks());
    matches.find(|traces| !traces.is_empty()).unwrap_or_else(|| {
        let mut traces = TimePair { table, times }.classify_shift();
        // A one-hour difference in offset may be daylight saving time in one zone.
        let has_two_zones =
            offsets.is_some_and(|offsets| (offsets.good - offsets.bad).abs() > HOUR || offsets.good * offsets.bad == 0);
        if has_two_zones && table.may_have_varied(Timezone) {
            traces.push(Trace::new(Timezone, Likely, "has times in two time zones"));
        }
        traces
    })
}

struct TimePair<'a> {
    table: &'a VariationTable<'a>,
    times: Pair<&'a TimeRange>,
}

impl TimePair<'_> {
    fn get_shift(&self) -> i64 {
        self.times.bad.start - self.times.good.start
    }

    fn has_time_of_day(&self) -> bool {
        self.times.good.length < DAY
    }

    /// Returns the builds' UTC offsets at the time in the text, which may be in another season than the build.
    fn get_zone_offsets(&self) -> Option<Pair<i64>> {
        let instant = (!self.times.good.is_time_of_day).then_some(self.times.good.start);
        let clocks = self.table.clocks.as_ref();
        clocks.map(|clock| instant.map_or(clock.get_offset(), |instant| clock.get_offset_at(instant))).transpose()
    }

    fn get_zone_difference(&self) -> Option<i64> {
        self.get_zone_offsets().map(|offsets| offsets.bad - offsets.good).filter(|difference| *difference != 0)
    }

    /// Returns `None` unless the times are `instants`, within `tolerance` seconds; and `Some(true)` if they are in local time.
    fn match_instants(&self, instants: Option<Pair<i64>>, tolerance: i64) -> Option<bool> {
        let instants = instants.filter(|instants| instants.good != instants.bad)?;
        let offsets = self.get_zone_offsets().unwrap_or_default();
        let matches_with = |offsets: Pair<i64>| {
            let overlaps = |time: &TimeRange, instant: i64| time.overlaps(instant - tolerance..instant + tolerance + 1);
            overlaps(self.times.good, instants.good + offsets.good)
                && overlaps(self.times.bad, instants.bad + offsets.bad)
        };
        match (matches_with(Pair::default()), matches_with(offsets)) {
            (true, true) => {
                let residual = self.get_shift() - (instants.bad - instants.good);
                let is_closer_in_local_time = (residual - (offsets.bad - offsets.good)).abs() < residual.abs();
                Some(self.has_time_of_day() && !self.times.good.is_time_of_day && is_closer_in_local_time)
            }
            (in_utc, in_local_time) => {
                (in_utc || in_local_time).then_some(in_local_time && offsets.good != offsets.bad)
            }
        }
    }

    fn match_logged_clocks(&self) -> Vec<Trace> {
        let Pair { good, bad } = self.times;
        let clocks = self.table.clocks.as_ref();
        let build_times = clocks.map(|clock| clock.now).transpose();
        let tolerance = match (self.has_time_of_day(), good.is_time_of_day) {
            (false, _) => 0,
            (true, true) => HOUR / 2,
            (true, false) => MAX_BUILD_DURATION,
        };
        let epoch_match = self.match_instants(clocks.map(|clock| clock.epoch).transpose(), 0);
        let clock_match = self.match_instants(build_times, tolerance);
        let zone_match = self
            .get_zone_difference()
            .filter(|shift| bad.overlaps(good.start + shift..good.start + good.length + shift));
        // Two dates that match the clocks in UTC would differ in any zone.
        let is_clock_sufficient = !self.has_time_of_day() && clock_match == Some(false);
        let (trace, is_local) = match (epoch_match, zone_match, clock_match) {
            (Some(is_local), ..) => {
                (Trace::new(SourceDateEpoch, Exact, "has each build's SOURCE_DATE_EPOCH as a date"), is_local)
            }
            (_, Some(difference), _) if !is_clock_sufficient => {
                return vec![self.create_zone_trace(difference, build_times.is_some())];
            }
            (.., Some(is_local)) => {
                let strength = if good.is_time_of_day { Likely } else { Exact };
                (Trace::new(Date, strength, "has the time at which each build ran"), is_local)
            }
            _ => return Vec::new(),
        };
        let zone_trace =
            is_local.then(|| Trace::new(Timezone, Likely, "has the build time in each build's local time zone"));
        [trace].into_iter().chain(zone_trace).collect()
    }

    fn create_zone_trace(&self, zone_difference: i64, are_clocks_logged: bool) -> Trace {
        let hours = zone_difference.abs() as f64 / HOUR as f64;
        if self.has_time_of_day() {
            return Trace::new(
                Timezone,
                Exact,
                format!("has times that are {hours} hours apart, as the two zones are"),
            );
        }
        let strength = match self.times.good.length {
            DAY if are_clocks_logged && zone_difference.abs() >= DAY / 2 => Exact,
            length if length <= 31 * DAY => Likely,
            _ => Hint,
        };
        Trace::new(Timezone, strength, format!("has the dates of one instant in zones that are {hours} hours apart"))
    }

    /// Classifies times that match no logged clock or zone by the size of their difference.
    fn classify_shift(&self) -> Vec<Trace> {
        let (shift, time) = (self.get_shift().abs(), self.times.good);
        let has_date_and_time = self.has_time_of_day() && !time.is_time_of_day;
        if has_date_and_time && self.get_zone_difference().is_some_and(|zones| (shift - zones.abs()).abs() < HOUR / 2) {
            let description = "has times that differ by the zones' offsets plus the interval between the builds";
            return vec![Trace::new(Date, Likely, description), Trace::new(Timezone, Likely, description)];
        }
        let may_be_zone =
            self.get_zone_offsets().is_none() && self.table.may_have_varied(Timezone) && time.offset.is_none();
        // Zones with a half-hour offset are too rare to infer from a time without seconds.
        let is_zone_shift = shift <= MAX_ZONE_DIFFERENCE && shift % if time.length == 1 { HOUR / 2 } else { HOUR } == 0;
        let are_clocks_logged = self.table.clocks.as_ref().into_array().iter().all(|clock| clock.now.is_some());
        let trace = if may_be_zone && self.has_time_of_day() && is_zone_shift {
            let description =
                format!("has times that are exactly {} hours apart, as in two zones", shift as f64 / HOUR as f64);
            Trace::new(Timezone, if has_date_and_time { Likely } else { Hint }, description)
        } else if may_be_zone && time.length == DAY && shift <= 2 * DAY {
            Trace::new(Timezone, Hint, "has dates at most two days apart, as in two zones or on consecutive days")
        } else if has_date_and_time && shift < HOUR {
            // The kernel stamps files with the real time, whatever clock a log shows.
            Trace::new(Date, Likely, "has times that are less than an hour apart, as consecutive builds are")
        } else if are_clocks_logged {
            Trace::new(Date, Hint, "has different times that match neither the logs' clocks nor their zones")
        } else {
            let strength = match time.length {
                1 if time.is_time_of_day => Indirect,
                length if length <= DAY && !time.is_time_of_day => Likely,
                _ => Hint,
            };
            Trace::new(Date, strength, "has a different time in each build")
        };
        vec![trace]
    }
}
