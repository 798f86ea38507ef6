//! Finds dates and times in text, in any common format.

use crate::text::pattern::{Captures, pattern};
use jiff::civil::Date;
use jiff::tz::Offset;
use std::ops::Range;

pub const DAY: i64 = 86_400;

/// Prefixes of month names in the languages that rebuilders use. The longest matching prefix wins.
const MONTH_PREFIXES: [&[&str]; 12] = [
    &["jan", "jaan", "ene", "gen"],
    &["feb", "fév", "fev", "veebr"],
    &["mar", "mär", "mrt", "maart"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "juun", "giu"],
    &["jul", "jui", "juul", "lug"],
    &["aug", "aoû", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "déc", "dez", "dic", "dets"],
];
const ENGLISH_MONTHS: &str = "January February March April May June July August September October November December";
/// Offsets in hours of the unambiguous zone abbreviations.
const ZONE_OFFSETS: &[(&str, i64)] = &[
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("JST", 9),
    ("EST", -5),
    ("EDT", -4),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];
/// Unix times from 2001 to 2096. Other ten-digit numbers are not treated as times.
pub const PLAUSIBLE_TIMES: Range<i64> = 1_000_000_000..4_000_000_000;

/// The interval that a text denotes, in seconds since 1970 as if its zone were UTC.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeRange {
    pub start: i64,
    /// In seconds: 60 for `12:30`, a day for a date.
    pub length: i64,
    /// Whether the text has no date.
    pub is_time_of_day: bool,
    /// Seconds east of UTC, if the text has a zone.
    pub offset: Option<i64>,
    /// The byte ranges of the date and the time in the text.
    pub spans: Vec<Range<usize>>,
}

impl TimeRange {
    /// Whether the interval overlaps `range`. A time of day recurs every day.
    pub fn overlaps(&self, range: Range<i64>) -> bool {
        let days = if self.is_time_of_day { (range.start - self.start).div_euclid(DAY) } else { 0 };
        let overlaps_on_day =
            |day: i64| self.start + day * DAY < range.end && range.start < self.start + day * DAY + self.length;
        overlaps_on_day(days) || self.is_time_of_day && overlaps_on_day(days + 1)
    }
}

/// Finds the dates and times in `text`. `day_first` resolves ambiguous dates such as `03/04/2024`.
pub fn find_times(text: &str, day_first: bool) -> Vec<TimeRange> {
    if text.bytes().filter(u8::is_ascii_digit).count() < 4 {
        return Vec::new();
    }
    // Times of day are captures and overwritten first, because `date` prints one between the day and the year.
    let times = find_times_of_day(text);
    let mut rest = text.to_owned();
    overwrite_spans(&mut rest, &times, " ");
    let mut ranges = find_dates(&rest, day_first);
    if ranges.len() != times.len() || ranges.iter().any(|date| date.length != DAY) {
        ranges.extend(times);
        return ranges;
    }
    for (date, time) in ranges.iter_mut().zip(times) {
        (date.start, date.length, date.offset) = (date.start + time.start, time.length, time.offset);
        date.spans.extend(time.spans);
    }
    ranges
}

/// Parses `+14`, `-0330` or `+05:45` into seconds east of UTC.
pub fn parse_utc_offset(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['+', '-'])?.replace(':', "");
    let (hours, minutes) = digits.split_at_checked(2).filter(|(_, minutes)| matches!(minutes.len(), 0 | 2))?;
    let minutes = if minutes.is_empty() { 0 } else { minutes.parse::<u8>().ok()? };
    let seconds = i64::from(hours.parse::<u8>().ok()?) * 3600 + i64::from(minutes) * 60;
    Some(if text.starts_with('-') { -seconds } else { seconds })
}

fn parse_number(digits: &str) -> i64 {
    digits.parse().unwrap_or(0)
}

fn find_times_of_day(text: &str) -> Vec<TimeRange> {
    if !text.contains(':') {
        return Vec::new();
    }
    let regex = pattern!(
        r"(?:\b|T)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?(?: ?([AP]M))?(?: ?((?:GMT|UTC)?[+-][01]\d(?::?[0-5]\d)?|Z|UTC|[A-Z]{2,3}T))?\b"
    );
    let parse_time = |captures: Captures| {
        let hour = match &captures[4] {
            "" => parse_number(&captures[1]),
            half => parse_number(&captures[1]) % 12 + if half == "PM" { 12 } else { 0 },
        };
        TimeRange {
            start: hour * 3600 + parse_number(&captures[2]) * 60 + parse_number(&captures[3]),
            length: if captures[3].is_empty() { 60 } else { 1 },
            is_time_of_day: true,
            offset: parse_utc_offset(captures[5].trim_start_matches(char::is_alphabetic))
                .or_else(|| ZONE_OFFSETS.iter().find(|(name, _)| *name == &captures[5]).map(|(_, hours)| hours * 3600)),
            spans: vec![captures.range()],
        }
    };
    regex.captures_iter(text).map(parse_time).collect()
}

fn find_dates(text: &str, day_first: bool) -> Vec<TimeRange> {
    let may_contain_date = |text: &str| pattern!(r"(?:19|20)\d\d|\d\d(?:/|\. )\d|\d-[A-Z]|\d{10}").is_match(text);
    if !may_contain_date(text) {
        return Vec::new();
    }
    // A manual page writes its hyphens as `\-`.
    let regexes = [
        pattern!(r"(?<y>(?:19|20)\d\d)\\?[-/.](?<m>\d\d?)\\?[-/.](?<d>\d\d?)\b"),
        pattern!(
            r"(?<y>20\d\d)(?<m>[01]\d)(?<d>[0-3]\d)(?:[T_.-]?(?<h>[0-2]\d)(?<n>[0-5]\d)(?<s>[0-5]\d)?)?(?:\b|Z|_)"
        ),
        pattern!(r"\b(?<y>(?:19|20)\d\d)[ -](?<m>[A-Z][a-z]{2})[ -](?<d>\d\d?)\b"),
        pattern!(r"\b(?<unix>[1-3]\d{9})(?:\d{3}|L|UL)?\b"),
        pattern!(r"\b(?<a>\d\d?)[/.-](?<b>\d\d?)[/.-](?<y>(?:19|20)\d\d)\b"),
        pattern!(r"\b(?<a>\d\d)(?:/|\. )(?<b>\d\d)(?:/|\. )(?<y>\d\d)\b"),
        pattern!(r"\b(?<y>\d\d)-(?<m>[A-Z][a-z]{2})-(?<d>\d\d)\b"),
        pattern!(
            r"\b(?<d>\d\d?)(?:\.|st|nd|rd|th)?[ -]+(?:de )?(?<m>[A-Za-z][A-Za-z\x80-\xff]{2,9})[.,]?[ -]+(?:de )?(?<y>(?:19|20)\d\d)\b"
        ),
        pattern!(
            r"\b(?<m>[A-Za-z][A-Za-z\x80-\xff]{2,9})\.? +(?<d>\d\d?)(?:st|nd|rd|th)?,?[ \x00]+(?<y>(?:19|20)\d\d)\b"
        ),
        pattern!(r"\b(?<m>[A-Za-z][A-Za-z\x80-\xff]{2,9}),? (?<y>(?:19|20)\d\d)\b"),
        pattern!(r"\b(?<y>20\d\d)\\?[-.](?<m>[01]\d)\b"),
        pattern!(r"\b(?<y>20\d\d)\b"),
    ];
    let (mut ranges, mut rest) = (Vec::new(), text.to_owned());
    for regex in regexes {
        let is_after_digit =
            |captures: &Captures| rest.as_bytes()[..captures.range().start].last().is_some_and(u8::is_ascii_digit);
        let matches: Vec<TimeRange> = regex
            .captures_iter(&rest)
            .filter(|captures| !is_after_digit(captures))
            .filter_map(|captures| parse_date(&captures, day_first))
            .collect();
        // The regexes are in descending order of precision, and no text is matched twice.
        overwrite_spans(&mut rest, &matches, "#");
        let is_done = !matches.is_empty() && !may_contain_date(&rest);
        ranges.extend(matches);
        if is_done {
            break;
        }
    }
    ranges.sort_by_key(|time| time.spans[0].start);
    ranges
}

fn overwrite_spans(text: &mut String, ranges: &[TimeRange], filler: &str) {
    for span in ranges.iter().flat_map(|time| &time.spans) {
        text.replace_range(span.clone(), &filler.repeat(span.len()));
    }
}

fn parse_date(captures: &Captures, day_first: bool) -> Option<TimeRange> {
    let create_range = |start, length, offset| TimeRange {
        start,
        length,
        is_time_of_day: false,
        offset,
        spans: vec![captures.range()],
    };
    let get_group = |name| Some(captures.named(name)).filter(|text| !text.is_empty());
    if let Some(seconds) = get_group("unix").map(parse_number) {
        return PLAUSIBLE_TIMES.contains(&seconds).then(|| create_range(seconds, 1, Some(0)));
    }
    let (month, day) = match get_group("a").map(parse_number).zip(get_group("b").map(parse_number)) {
        Some((a, b)) if a > 12 || day_first && b <= 12 => (Some(b), Some(a)),
        Some((a, b)) => (Some(a), Some(b)),
        None => (get_group("m").map(parse_month), get_group("d").map(parse_number)),
    };
    let year = parse_number(captures.named("y"));
    let year = if year < 100 { 1980 + (year + 20) % 100 } else { year };
    let first = Date::new(year as i16, month.unwrap_or(1) as i8, day.unwrap_or(1) as i8).ok()?;
    let length = match (month, day) {
        _ if get_group("s").is_some() => 1,
        _ if get_group("n").is_some() => 60,
        (_, Some(_)) => DAY,
        (Some(_), None) => i64::from(first.days_in_month()) * DAY,
        (None, None) => i64::from(first.days_in_year()) * DAY,
    };
    let time = parse_number(captures.named("h")) * 3600
        + parse_number(captures.named("n")) * 60
        + parse_number(captures.named("s"));
    Some(create_range(Offset::UTC.to_timestamp(first.into()).ok()?.as_second() + time, length, None))
}

/// Returns the month from 1 to 12, or 0 if `word` is not a month.
fn parse_month(word: &str) -> i64 {
    let lower = word.to_lowercase();
    let names = MONTH_PREFIXES.iter().zip(1..).flat_map(|(names, month)| names.iter().map(move |name| (name, month)));
    let named = names.filter(|(name, _)| lower.starts_with(**name)).max_by_key(|(name, _)| name.len());
    named.map_or_else(|| parse_number(word), |(_, month)| month)
}

/// Returns whether the month in the date `text` is written as in the C locale, or `None` if it is a number.
pub fn has_english_month(text: &str) -> Option<bool> {
    let month = text.split(|character: char| !character.is_alphabetic()).find(|word| parse_month(word) > 0)?;
    Some(ENGLISH_MONTHS.split(' ').any(|name| name.starts_with(month)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: i64 = 1_710_504_000;
    const MIDNIGHT: i64 = NOON - DAY / 2;

    #[test]
    fn finds_one_instant_in_every_format() {
        for (text, start, length) in [
            ("built 2024-03-15T12:00:00Z", NOON, 1),
            ("Fri Mar 15 12:00:00 CET 2024", NOON, 1),
            ("Fri, 15 Mar 2024 12:00:00 +0000", NOON, 1),
            ("ven 15 mars 2024 12:00:00 +14", NOON, 1),
            ("stor 24-Mar-15 12:00 a.txt", NOON, 60),
            ("2024 Mar 15 12:00:00 local", NOON, 1),
            ("03/15/24 12:00 PM", NOON, 60),
            ("v1.0+20240315120000", NOON, 1),
            ("#define WHEN 1710504000L", NOON, 1),
            (r#".TH A 1 "2024\-03\-15""#, MIDNIGHT, DAY),
            ("March 15th, 2024", MIDNIGHT, DAY),
            ("15.03.2024", MIDNIGHT, DAY),
            ("March 2024", MIDNIGHT - 14 * DAY, 31 * DAY),
        ] {
            let captures: Vec<_> = find_times(text, false).iter().map(|time| (time.start, time.length)).collect();
            assert_eq!(captures, [(start, length)], "{text}");
        }
    }

    #[test]
    fn versions_and_sizes_are_not_dates() {
        assert_eq!(find_times("gcc 12.2.0-14, 15960 bytes, id 9876543210, 120240315", false), []);
    }

    #[test]
    fn time_of_day_recurs_daily() {
        let [late] = &find_times("at 23:59:30", false)[..] else { panic!() };
        assert!(late.overlaps(MIDNIGHT - 40..MIDNIGHT + 40));
        assert!(!late.overlaps(MIDNIGHT..NOON));
    }
}
