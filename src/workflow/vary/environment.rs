//! The two values of each variation, and the command that applies them.

use super::real_clock::RealClockWrappers;
use crate::model::Pair;
use crate::process::query::run_query;
use crate::variation::Variation::{self, *};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::UNIX_EPOCH;

/// In the order in which they are tested. `Jobs` is last, because a race would make every later result differ.
pub const VARIATIONS: [Variation; 9] = [Date, Timezone, Umask, BuildPath, User, LinkOrder, Locale, Hostname, Jobs];

/// 26 hours apart, so that their dates always differ. In POSIX syntax a minus sign means east.
const TIME_ZONES: Pair<&str> = Pair { good: "GMT+12", bad: "GMT-14" };
/// UTC, and the lowest western and eastern offsets that a program may read from `TIME_ZONES`. Java reverses their signs.
pub const ZONE_OFFSETS: [Offset; 3] = [Offset::UTC, Offset::constant(-14), Offset::constant(12)];
/// Both clocks are ahead of the real time, so that make sees no file from the future.
const CLOCK_OFFSETS: Pair<SignedDuration> =
    Pair { good: SignedDuration::from_hours(3 * 24), bad: SignedDuration::from_secs(401 * 86_400 + 23_017) };
/// One adds a permission and removes others, because a tool may normalize modes in one direction only, as npm does.
const UMASKS: Pair<u32> = Pair { good: 0o022, bad: 0o007 };
const JOB_COUNTS: Pair<u32> = Pair { good: 1, bad: 4 };
const BASE_LOCALE: &str = "C.UTF-8";
/// Prefixes of locale names, in order of preference. The first ones also translate messages and change the decimal separator.
const VARIED_LOCALES: [&str; 4] = ["fr_CH", "fr_", "de_", ""];
const VARIED_HOSTNAME: &str = "envdiff-varied-host";
/// `nobody`, or `daemon` if the current user is `nobody`.
const VARIED_USER_IDS: [&str; 2] = ["65534", "1"];
/// Freezes the clock at the modification time of the file that `CLOCK_FILE_VARIABLE` names, so that the duration of a
/// build has no effect. A time in the command line would shift by the zone's offset in a program that sets `TZ`.
const FREEZE_CLOCK: [&str; 5] = ["faketime", "-m", "--exclude-monotonic", "-f", "% i0"];
const CLOCK_FILE_VARIABLE: &str = "FAKETIME_FOLLOW_FILE";
/// Sets the host name `$1` as root of a user namespace, then runs the remaining arguments.
const SET_HOSTNAME: [&str; 7] =
    ["unshare", "--map-root-user", "--uts", "sh", "-c", r#"hostname "$1" && shift && exec "$@""#, "sh"];

/// A variation that could not be applied, or only in part.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SkippedVariation {
    /// The variation.
    pub variation: Variation,
    /// What is missing, or how the build failed.
    pub reason: String,
}

/// What this machine can vary.
pub struct Environment {
    pub start_time: Timestamp,
    has_faketime: bool,
    clock_files: Pair<PathBuf>,
    wrappers: RealClockWrappers,
    varied_locale: String,
    has_user_namespaces: bool,
    has_hostname_namespace: bool,
    hostname: String,
    /// `(user ID, group ID, name)`
    users: Pair<(String, String, String)>,
    pub skipped: Vec<SkippedVariation>,
}

/// Returns whole seconds.
fn compute_clocks(start_time: Timestamp) -> Pair<Timestamp> {
    let start_time = start_time - SignedDuration::from_nanos(start_time.subsec_nanosecond().into());
    CLOCK_OFFSETS.map(|offset| start_time + offset)
}

fn query_line(arguments: &[&str]) -> Option<String> {
    run_query(arguments).into_output().map(|output| output.trim().to_owned())
}

impl Environment {
    /// Tests each tool by running it. Creates `directory`, for files that the builds need.
    pub fn probe(directory: &Path) -> std::io::Result<Self> {
        let (start_time, wrappers) = (Timestamp::now(), RealClockWrappers::create(&directory.join("bin"))?);
        let clock_files = Pair::new("base-clock", "varied-clock").map(|name| directory.join(name));
        let clocks = compute_clocks(start_time);
        for (path, clock) in [(&clock_files.good, clocks.good), (&clock_files.bad, clocks.bad)] {
            fs_err::File::create(path)?.file().set_modified(UNIX_EPOCH + clock.as_duration().unsigned_abs())?;
        }
        let clock_variable = format!("{CLOCK_FILE_VARIABLE}={}", clock_files.good.display());
        let faked_time = query_line(&[&["env", &clock_variable], &FREEZE_CLOCK[..], &["date", "+%s"]].concat());
        let user_id = query_line(&["id", "-u"]).unwrap_or_default();
        let varied_id = VARIED_USER_IDS[usize::from(user_id == VARIED_USER_IDS[0])];
        let get_name = |id: &str| query_line(&["id", "-nu", id]).unwrap_or_else(|| format!("user{id}"));
        let own_user = (user_id.clone(), query_line(&["id", "-g"]).unwrap_or_default(), get_name(&user_id));
        let locales = query_line(&["locale", "-a"]).unwrap_or_default();
        let is_usable = |name: &&str| name.contains('_') && name.to_lowercase().replace('-', "").ends_with(".utf8");
        let locale = VARIED_LOCALES
            .iter()
            .find_map(|prefix| locales.lines().filter(is_usable).find(|name| name.starts_with(prefix)));
        let map_user = ["unshare", "--map-user=1", "--map-group=1", "id", "-u"];
        let mut environment = Environment {
            start_time,
            has_faketime: faked_time == Some(clocks.good.as_second().to_string()),
            clock_files,
            wrappers,
            varied_locale: locale.unwrap_or("C").to_owned(),
            has_user_namespaces: query_line(&map_user).is_some(),
            has_hostname_namespace: query_line(&[&SET_HOSTNAME[..], &[VARIED_HOSTNAME], &map_user].concat()).is_some(),
            hostname: query_line(&["uname", "-n"]).unwrap_or_default(),
            users: Pair::new(own_user, (varied_id.into(), varied_id.into(), get_name(varied_id))),
            skipped: Vec::new(),
        };
        let requirements = [
            (
                Date,
                environment.has_faketime,
                "`faketime` is missing or too old, so the clock differs only by the seconds between builds",
            ),
            (Locale, locale.is_some(), "no UTF-8 language locale is installed, so only the character set differs"),
            (User, environment.has_user_namespaces, "`unshare --map-user` failed, so only USER and LOGNAME differ"),
            (Hostname, environment.has_hostname_namespace, "`unshare --uts` failed, so only HOSTNAME differs"),
        ];
        let unmet = requirements.into_iter().filter(|(_, is_met, _)| !is_met);
        environment
            .skipped
            .extend(unmet.map(|(variation, _, reason)| SkippedVariation { variation, reason: reason.into() }));
        Ok(environment)
    }

    /// Returns `skipped`, and an entry for each program that has run with the real clock.
    pub fn list_skipped(&self) -> Vec<SkippedVariation> {
        let unfaked = self.wrappers.list_used_programs().map(|name| SkippedVariation {
            variation: Date,
            reason: format!("`{name}` ran with the real clock, because it deadlocks under libfaketime"),
        });
        self.skipped.iter().cloned().chain(unfaked).collect()
    }

    /// Runs later builds with the real clock. Returns whether earlier ones had a frozen clock.
    pub fn disable_faketime(&mut self) -> bool {
        let reason = "the build fails under libfaketime, so the clock differs only by the seconds between builds";
        self.skipped.extend(self.has_faketime.then(|| SkippedVariation { variation: Date, reason: reason.into() }));
        std::mem::take(&mut self.has_faketime)
    }

    /// Returns the base value and the varied value of `variation`. The build path depends on the workspace.
    pub fn format_values(&self, variation: Variation, build_paths: Pair<&Path>) -> Pair<String> {
        match variation {
            Date if !self.has_faketime => Pair::new("earlier", "later").map(String::from),
            Date => compute_clocks(self.start_time).map(|clock| clock.strftime("%F %T UTC").to_string()),
            Timezone => TIME_ZONES.map(String::from),
            Umask => UMASKS.map(|mask| format!("{mask:04o}")),
            BuildPath => build_paths.map(|path| path.display().to_string()),
            User => self.users.as_ref().map(|(.., name)| name.clone()),
            Locale => Pair::new(BASE_LOCALE, &self.varied_locale).map(String::from),
            Hostname => Pair::new(&*self.hostname, VARIED_HOSTNAME).map(String::from),
            Jobs => JOB_COUNTS.map(|count| count.to_string()),
            _ => Pair::new("native", "reversed").map(String::from),
        }
    }

    pub fn get_umask(varied: &[Variation]) -> u32 {
        select(UMASKS, Umask, varied)
    }

    /// Creates the command that runs `arguments` in `directory` with the `varied` values, and the base values of the rest.
    pub fn create_command(&self, arguments: &[OsString], directory: &Path, varied: &[Variation]) -> Command {
        let (user_id, group_id, user_name) = select(self.users.as_ref(), User, varied);
        let sets_hostname = varied.contains(&Hostname) && self.has_hostname_namespace;
        let mut words: Vec<OsString> = Vec::new();
        if self.has_faketime {
            words.extend(FREEZE_CLOCK.map(OsString::from));
        }
        if sets_hostname {
            words.extend(SET_HOSTNAME.into_iter().chain([VARIED_HOSTNAME]).map(OsString::from));
        }
        if sets_hostname || varied.contains(&User) && self.has_user_namespaces {
            words.extend(
                ["unshare".into(), format!("--map-user={user_id}"), format!("--map-group={group_id}"), "--".into()]
                    .map(OsString::from),
            );
        }
        words.extend_from_slice(arguments);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(directory).env("PWD", directory).env_remove("LANGUAGE");
        command.envs(self.has_faketime.then_some(("PATH", &self.wrappers.search_path)));
        let locale = select(Pair::new(BASE_LOCALE, &self.varied_locale), Locale, varied);
        let job_count = select(JOB_COUNTS, Jobs, varied).to_string();
        let append = |name: &str, value: String| {
            [std::env::var(name).unwrap_or_default(), value].join(" ").trim_start().to_owned()
        };
        command.envs([
            ("TZ", select(TIME_ZONES, Timezone, varied)),
            ("LANG", locale),
            ("LC_ALL", locale),
            ("USER", user_name),
            ("LOGNAME", user_name),
            ("HOSTNAME", select(Pair::new(&self.hostname, VARIED_HOSTNAME), Hostname, varied)),
            ("MAKEFLAGS", &append("MAKEFLAGS", format!("-j{job_count}"))),
            ("DEB_BUILD_OPTIONS", &append("DEB_BUILD_OPTIONS", format!("parallel={job_count}"))),
            ("CMAKE_BUILD_PARALLEL_LEVEL", &job_count),
            ("CARGO_BUILD_JOBS", &job_count),
            // `nproc` prints this value.
            ("OMP_NUM_THREADS", &job_count),
            // In a user namespace, the chown that fakeroot attempts fails with an error that it does not expect.
            ("FAKEROOTDONTTRYCHOWN", "1"),
        ]);
        command.envs([("NO_FAKE_STAT", "1"), ("FAKETIME_FORCE_MONOTONIC_FIX", "0")]);
        command.env(CLOCK_FILE_VARIABLE, select(self.clock_files.as_ref(), Date, varied));
        command
    }
}

/// Returns `values.bad` if `variation` is among `varied`, and otherwise `values.good`.
pub fn select<T>(values: Pair<T>, variation: Variation, varied: &[Variation]) -> T {
    if varied.contains(&variation) { values.bad } else { values.good }
}
