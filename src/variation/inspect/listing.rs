//! Compares the member lists of archives by member name, one metadata field at a time.

use super::lines::remove_shared_lines;
use super::{
    BOTH_SIDES, FileFindings, Inspector, MatchStrength, Trace, get_changed_lines, get_side_lines, order, times,
};
use crate::diffoscope::Section;
use crate::model::{Pair, Side};
use crate::text::pattern::pattern;
use crate::variation::Variation::{Date, Timezone, User};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// One row of a member list. `owner` is empty for zip archives.
struct Member<'a> {
    line: &'a str,
    name: &'a str,
    mode: &'a str,
    owner: &'a str,
    size: i64,
    time: &'a str,
}

pub fn is_member_list(view: &str) -> bool {
    view == "file list" || view.starts_with("zipinfo") && !view.contains(" -v")
}

/// Whether `view` dumps a zip archive's headers, which repeat the member list with extra fields.
pub fn is_zip_structure(view: &str) -> bool {
    ["zipinfo -v", "zipdetails", "zipnote", "bsdtar"].iter().any(|program| view.starts_with(program))
}

/// The regexes have no capture groups, because resolving those would dominate the time for a large report.
fn parse_member(line: &str) -> Option<Member<'_>> {
    let tar_row = pattern!(r"^\S[-rwxsStT]{9} +\d+ +\S.*? +\d+ \d{4}-\d\d-\d\d [\d:]{8}");
    let zip_row = pattern!(r"^\S{7,10} +\d\.\d \w+ +\d+ \S\S \S{4} \S+ \d\d:\d\d");
    let zip_match = zip_row.captures(line);
    let is_zip = zip_match.is_some();
    let row = zip_match.or_else(|| tar_row.captures(line))?;
    let ([mode, link_count, _, zip_size], [date, clock]) = (row.words(), row.last_words());
    let (fields, time) = row.get(0).split_at_checked(row.range().end.checked_sub(date.len() + 1 + clock.len())?)?;
    let (owner, size) = match is_zip {
        true => ("", zip_size),
        false => fields.strip_prefix(mode)?.trim_start().strip_prefix(link_count)?.trim().rsplit_once(' ')?,
    };
    // A fraction of a second may follow the time.
    let (_, name) = row.rest().split_once(' ')?;
    Some(Member { line, name: name.trim_end(), mode, owner: owner.trim_end(), size: size.parse().ok()?, time })
}

impl Inspector<'_> {
    pub(super) fn inspect_member_list(&self, section: &Section, findings: &mut FileFindings) {
        let members = BOTH_SIDES.map(|side| get_side_lines(section, side).filter_map(parse_member).collect::<Vec<_>>());
        if members.good.is_empty() && members.bad.is_empty() {
            return self.inspect_text_view(section, findings);
        }
        let by_name = members
            .as_ref()
            .map(|members| members.iter().map(|member| (member.name, member)).collect::<HashMap<_, _>>());
        let pairs = members.good.iter().filter_map(|good| Some(Pair::new(good, *by_name.bad.get(good.name)?)));
        self.compare_members(pairs, findings);

        let names = members.as_ref().map(|members| members.iter().map(|member| member.name).collect());
        let unpaired_names = self.compare_member_order(names, findings);
        if section.is_partial {
            findings.mark_opaque(&section.view);
        } else {
            self.compare_unpaired_names(unpaired_names, findings);
        }
    }

    /// Compares the order of the `names` that both sides have, and returns the other names.
    fn compare_member_order<'n>(&self, names: Pair<Vec<&'n str>>, findings: &mut FileFindings) -> Pair<Vec<&'n str>> {
        let sets = names.as_ref().map(|names| names.iter().copied().collect::<HashSet<_>>());
        let (good_shared, good_only): (Vec<&str>, _) = names.good.iter().partition(|name| sets.bad.contains(**name));
        let (bad_shared, bad_only): (Vec<&str>, _) = names.bad.iter().partition(|name| sets.good.contains(**name));
        if good_shared != bad_shared && good_shared.len() == bad_shared.len() {
            let traces = order::explain_order(self.table, Pair::new(&good_shared, &bad_shared), "members", true);
            if !findings.add_traces(traces, Pair::default()) {
                findings.mark_unexplained("order of members", Pair::default());
            }
        }
        Pair::new(good_only, bad_only)
    }

    fn compare_members<'m>(&self, pairs: impl Iterator<Item = Pair<&'m Member<'m>>>, findings: &mut FileFindings) {
        let (mut seen, mut time_traces) = (HashSet::default(), Vec::new());
        let mut is_new_difference = |values: Pair<&'m str>| values.good != values.bad && seen.insert(values);
        for pair in pairs {
            let lines = pair.map(|member| member.line);
            if pair.good.size != pair.bad.size {
                let name = pair.bad.name.trim_start_matches("./").to_owned();
                findings.member_size_deltas.push((name, pair.bad.size - pair.good.size));
            }
            let modes = pair.map(|member| member.mode);
            if is_new_difference(modes) && !findings.add_traces(self.explain_listed_modes(modes), lines) {
                findings.mark_unexplained("member modes", lines);
            }
            let owners = pair.map(|member| member.owner);
            if is_new_difference(owners) {
                let owners = owners.map(|owner| owner.split_whitespace().collect::<Vec<_>>().join(" "));
                let trace = Trace::new(
                    User,
                    self.get_form_strength(User),
                    "records a different owner for its members in each build",
                );
                findings.add_traces(
                    (owners.good != owners.bad).then(|| trace.with_values(owners.as_ref().map(String::as_str))),
                    lines,
                );
            }
            let member_times = pair.map(|member| member.time);
            if is_new_difference(member_times) {
                time_traces.push((times::explain_time_texts(self.table, member_times), lines));
            }
        }
        add_time_traces(time_traces, findings);
    }

    /// A name may contain a variation's value. Otherwise the member exists in one artifact only.
    fn compare_unpaired_names(&self, names: Pair<Vec<&str>>, findings: &mut FileFindings) {
        let names =
            names.map(|names| names.into_iter().filter(|name| !name.contains("/.build-id/")).collect::<Vec<_>>());
        let is_renamed =
            |(good, bad): (&&str, &&str)| self.explain_lines(Pair::new(good, bad), false, findings).is_none();
        if names.good.len() != names.bad.len() || !names.good.iter().zip(&names.bad).all(is_renamed) {
            let first_names = names.map(|names| names.first().copied().unwrap_or_default());
            findings.mark_unexplained("members in one artifact only", first_names);
        }
    }

    /// Reads the order and the modes from `zipinfo -v`, which replaces the member list if extra fields differ.
    fn inspect_central_directory(&self, section: &Section, findings: &mut FileFindings) {
        let lines = BOTH_SIDES.map(|side| get_side_lines(section, side).map(str::trim).collect::<Vec<_>>());
        let names = lines.as_ref().map(|lines| {
            let entries =
                lines.array_windows().filter(|[rule, blank, _]| rule.starts_with("-----") && blank.is_empty());
            entries.map(|[.., name]| *name).collect()
        });
        self.compare_member_order(names, findings);
        let modes = remove_shared_lines(lines.map(|lines| {
            let attributes = lines.into_iter().filter(|line| line.starts_with("Unix file attributes"));
            attributes.filter_map(|line| line.rsplit(' ').next()).collect()
        }));
        if let Some(modes) = modes.map(|modes| modes.into_iter().min()).transpose() {
            findings.add_traces(self.explain_listed_modes(modes), modes);
        }
    }

    /// Reads owners and times by field name, because reordered members misalign the lines.
    pub(super) fn inspect_zip_structure(&self, section: &Section, findings: &mut FileFindings) {
        if section.view.starts_with("zipinfo") {
            self.inspect_central_directory(section, findings);
        }
        let changed_lines = get_changed_lines(&section.lines);
        let mut fields: BTreeMap<&str, Pair<Vec<&str>>> = BTreeMap::new();
        let field =
            pattern!(r"\b([UG]ID|\w+ (?:Date/)?Time)  +(?:\w+ (?:\(\d+\) )?'(.*)'|(\w+))|modified on (\(.*\)): +(.*)");
        for (side, lines) in [(Side::Good, changed_lines.good), (Side::Bad, changed_lines.bad)] {
            let candidates =
                lines.into_iter().filter(|line| ["ID ", "Time ", "modified"].iter().any(|word| line.contains(word)));
            for captures in candidates.filter_map(|line| field.captures(line)) {
                let get_first = |groups: [usize; 3]| {
                    groups.map(|group| captures.get(group)).into_iter().find(|text| !text.is_empty())
                };
                let values = fields.entry(get_first([1, 4, 4]).unwrap_or_default()).or_default();
                if side == Side::Good { &mut values.good } else { &mut values.bad }.extend(get_first([2, 3, 5]));
            }
        }
        // zipinfo names the owner field on one line, and dumps its bytes on the next.
        let mut has_different_owner = section
            .lines
            .windows(2)
            .any(|lines| lines[0].text.contains("UID/GID") && lines[0].only_in.is_none() && lines[1].only_in.is_some());
        let mut time_traces = Vec::new();
        for (name, mut values) in fields.into_iter().filter(|(_, values)| values.good.len() == values.bad.len()) {
            values.good.sort_unstable();
            values.bad.sort_unstable();
            if name.ends_with("ID") {
                has_different_owner |= values.good != values.bad;
            } else if values.good != values.bad {
                let distinct = values.map(|values| values.into_iter().collect::<HashSet<_>>());
                time_traces.extend(times::explain_time_sets(self.table, distinct));
            }
        }
        if has_different_owner {
            let trace = Trace::new(
                User,
                self.get_form_strength(User),
                "records a different user ID for its members in each build",
            );
            findings.add_trace(trace, Pair::default());
        }
        // The member list has already marked unexplained times.
        time_traces.into_iter().for_each(|trace| findings.add_trace(trace, Pair::default()));
        if section.view.starts_with("zipdetails") && findings.member_size_deltas.is_empty() {
            findings.mark_opaque(&section.view);
        }
    }
}

/// Among many members whose times differ, a few differ by whole hours by chance.
fn add_time_traces(time_traces: Vec<(Vec<Trace>, Pair<&str>)>, findings: &mut FileFindings) {
    let count_with = |variation| {
        time_traces.iter().filter(|(traces, _)| traces.iter().any(|trace| trace.cause.0 == variation)).count()
    };
    let is_zone_coincidental = count_with(Timezone) < count_with(Date);
    for (mut traces, lines) in time_traces {
        let is_explained = traces.iter().any(Trace::is_explanation);
        traces.retain(|trace| {
            !(is_zone_coincidental && trace.cause.0 == Timezone && trace.strength < MatchStrength::Exact)
        });
        findings.add_traces(traces, lines);
        if !is_explained {
            findings.mark_unexplained("member times", lines);
        }
    }
}
