//! The time at which a build ran, and its time zone.

use super::table::find_variable;
use super::timestamp::{self, TimeRange};
use crate::model::{Kind, Manifest};
use jiff::Timestamp;
use jiff::tz::TimeZone;

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// In seconds since 1970, at some point of the build.
    pub now: Option<i64>,
    /// `SOURCE_DATE_EPOCH`
    pub epoch: Option<i64>,
    zone: Option<TimeZone>,
}

impl Clock {
    pub fn from_manifest(manifest: &Manifest) -> Self {
        let printed =
            manifest.value(Kind::System, "date").and_then(|date| timestamp::find_times(date, true).into_iter().next());
        let printed = printed.filter(|time| !time.is_time_of_day && time.length <= timestamp::DAY);
        let epoch = find_variable(manifest, "SOURCE_DATE_EPOCH").and_then(|epoch| epoch.value.parse::<u32>().ok());
        let mut clock = Clock {
            now: None,
            epoch: epoch.map(i64::from),
            zone: manifest.value(Kind::System, "timezone").and_then(parse_zone),
        };
        clock.now =
            printed.map(|TimeRange { start, offset, .. }| start - offset.or(clock.get_offset_at(start)).unwrap_or(0));
        clock
    }

    /// Returns the offset in seconds east of UTC at `instant`.
    pub fn get_offset_at(&self, instant: i64) -> Option<i64> {
        Some(self.zone.as_ref()?.to_offset(Timestamp::from_second(instant).ok()?).seconds().into())
    }

    /// Returns the offset while the build ran.
    pub fn get_offset(&self) -> Option<i64> {
        self.get_offset_at(self.now.or(self.epoch).unwrap_or(timestamp::PLAUSIBLE_TIMES.start))
    }
}

/// Parses a value of `TZ`, or a zone that `date` prints. In `Etc/GMT-14` and `GMT-14`, as in all of
/// POSIX, a minus means east.
fn parse_zone(name: &str) -> Option<TimeZone> {
    if let Some(seconds) = timestamp::parse_utc_offset(name) {
        return jiff::tz::Offset::from_seconds(seconds as i32).ok().map(TimeZone::fixed);
    }
    let name = match name.trim_start_matches(':').rsplit("zoneinfo/").next()? {
        "UTC" | "Etc/UTC" => return Some(TimeZone::UTC),
        "CEST" => "CET",
        "EEST" => "EET",
        "EDT" => "EST5EDT",
        "PST" | "PDT" => "PST8PDT",
        other => other,
    };
    TimeZone::posix(name).or_else(|_| TimeZone::get(name)).ok()
}

/// Formats an offset as `+14` or `+05:30`.
pub fn format_utc_offset(seconds: i64) -> String {
    let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
    match minutes % 60 {
        0 => format!("{sign}{:02}", minutes / 60),
        rest => format!("{sign}{:02}:{rest:02}", minutes / 60),
    }
}

/// Formats a Unix time as `2024-03-15 12:00:00 UTC`.
pub fn format_instant(seconds: i64) -> Option<String> {
    Some(Timestamp::from_second(seconds).ok()?.strftime("%F %T UTC").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_zone_names_and_offsets() {
        let get_january_offset = |name| {
            Clock { zone: parse_zone(name), ..Clock::default() }.get_offset_at(1_704_100_000).map(format_utc_offset)
        };
        for (name, offset) in [
            ("Etc/GMT-14", "+14"),
            ("/usr/share/zoneinfo/Etc/GMT+12", "-12"),
            ("GMT-14", "+14"),
            ("-1200", "-12"),
            (":Asia/Kolkata", "+05:30"),
            ("CET", "+01"),
            ("UTC0", "+00"),
        ] {
            assert_eq!(get_january_offset(name).as_deref(), Some(offset), "{name}");
        }
        assert_eq!(get_january_offset("Nowhere/Land"), None);
    }
}
