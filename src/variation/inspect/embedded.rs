//! Recognizes a variation's values from their form or their key, where the logs do not show them.

use super::{Inspector, MatchStrength, Trace, remove_spans};
use crate::model::Pair;
use crate::text::pattern::pattern;
use crate::variation::Variation::{self, *};
use std::ops::Range;

/// Top-level directories that contain working directories.
const WORKSPACE_ROOTS: &[&str] = &[
    "home",
    "Users",
    "root",
    "tmp",
    "private",
    "var",
    "build",
    "builds",
    "builddir",
    "startdir",
    "work",
    "workspace",
    "__w",
    "src",
    "srv",
    "mnt",
    "scratch",
];
/// Top-level directories that contain installed software.
const SYSTEM_ROOTS: &[&str] = &["usr", "bin", "sbin", "lib", "lib64", "etc", "opt", "Library", "Applications"];
/// Paths compared per text. Pairing them is quadratic.
const MAX_PATHS: usize = 50;
/// How many bytes before a difference are searched for its key.
const MAX_KEY_DISTANCE: usize = 80;

impl Inspector<'_> {
    /// Removes from `texts` the absolute paths that have different roots and a common tail.
    pub(super) fn remove_build_paths(&self, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
        if self.table.get_logged_values(BuildPath).transpose().is_some() {
            return;
        }
        let spans =
            Pair::new(find_unshared_paths(&texts.good, &texts.bad), find_unshared_paths(&texts.bad, &texts.good));
        let mut explained: Pair<Vec<_>> = Pair::default();
        for good in &spans.good {
            let get_paths = |bad: &Range<usize>| Pair::new(&texts.good[good.clone()], &texts.bad[bad.clone()]);
            let Some(bad) = spans.bad.iter().rev().max_by_key(|bad| get_common_tail_length(get_paths(bad))) else {
                break;
            };
            let (paths, tail_length) = (get_paths(bad), get_common_tail_length(get_paths(bad)));
            if !paths.into_array().iter().any(|path| WORKSPACE_ROOTS.contains(&get_top_directory(path))) {
                continue;
            }
            let roots = paths.map(|path| &path[..path.len() - tail_length]);
            // Tools keep their caches in dot directories directly below the home directory.
            let is_home =
                paths.into_array().iter().all(|path| path.split('/').take(4).any(|name| name.starts_with('.')));
            let trace = if tail_length == 0 {
                Trace::new(BuildPath, MatchStrength::Hint, "contains a different absolute path in each build")
            } else {
                explained.good.push(good.clone());
                explained.bad.push(bad.clone());
                let variation = if is_home { Home } else { BuildPath };
                Trace::new(
                    variation,
                    MatchStrength::Likely,
                    "contains the same path under a different root in each build",
                )
            };
            let trace = Trace { lines: Some(paths.map(String::from)), ..trace.with_values(roots) };
            traces.extend(self.table.may_have_varied(trace.cause.0).then_some(trace));
        }
        explained.bad.sort_by_key(|span| span.start);
        explained.bad.dedup();
        remove_spans(texts, explained);
    }

    /// Removes from `texts` a `user@host` whose two parts both differ.
    pub(super) fn remove_accounts(&self, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
        let is_unknown = |variation| self.table.get_logged_values(variation).transpose().is_none();
        // An e-mail address has a domain, a symbol version is in upper case, and an object's hash is hexadecimal.
        let account = pattern!(r"\b([a-z_][a-z0-9_-]*)@([a-f0-9-]*[g-z][a-z0-9-]*)(?:[^\w./@-]|$)");
        let Some(accounts) = texts.as_ref().map(|text| account.captures(text)).transpose() else { return };
        let [users, hosts] = [1, 2].map(|group| accounts.as_ref().map(|account| account.get(group)));
        let parts = [(User, users), (Hostname, hosts)];
        if parts.iter().all(|(variation, values)| values.good != values.bad && is_unknown(*variation)) {
            traces.extend(parts.map(|(variation, values)| {
                Trace::new(variation, MatchStrength::Likely, "has a different user@host in each build")
                    .with_values(values)
            }));
            let spans = accounts.map(|account| vec![account.range()]);
            remove_spans(texts, spans);
        }
    }

    /// Explains two copies of the string in which one GCC version records its options in debug information.
    pub(super) fn explain_recorded_flags(&self, texts: Pair<&str>) -> Option<Trace> {
        let producers = texts.map(|text| pattern!(r"^(GNU [A-Z]\S* \d\S*) (-.*)$").captures(text)).transpose()?;
        let flags = producers.as_ref().map(|producer| producer[2].split(' ').collect());
        let flags = super::lines::remove_shared_lines(flags).map(|flags| flags.join(" "));
        let is_unlogged = self.table.may_have_varied(Flags) && !self.table.is_varied(Flags);
        let trace = Trace::new(Flags, MatchStrength::Likely, "records different compiler options in each build");
        (is_unlogged && producers.good[1] == producers.bad[1] && flags.good != flags.bad)
            .then(|| trace.with_values(flags.as_ref().map(String::as_str)))
    }

    /// Returns the variation that the key before the first difference names, and the two values after the key.
    pub(super) fn find_keyed_values<'t>(&self, texts: Pair<&'t str>) -> Option<(Variation, Pair<&'t str>)> {
        let shared_length = texts.good.bytes().zip(texts.bad.bytes()).take_while(|(good, bad)| good == bad).count();
        let end = texts.good.floor_char_boundary(shared_length);
        let start = texts.good.floor_char_boundary(end.saturating_sub(MAX_KEY_DISTANCE));
        let prefix = texts.good[start..end].to_ascii_lowercase();
        let keys = pattern!(
            r#"(?x)(?:^|[^a-z])(?:
              (?<toolchain>build.jdk(?:.spec)?|(?:java|jdk|jvm|compiler|gcc|clang|rustc|go).(?:version|vendor)|major.version|gcc:|generator:|created.by)
                ["']?[\s:=>]+["']?(?<version>[^\n;=]{0,40})$
              |(?:
                (?<user>(?:built|compiled|packaged).by|build.?user|user.?name|builder|[ug]id)
               |(?<hostname>host.?name|build.?host|build.?machine)
               |(?<kernel>os.version|kernel(?:.version|.release)?)
               |(?<arch>(?:os|build|detected).arch)
               |(?<timezone>time.?zone|tz)
               |(?<locale>locale|lc_all|user.language|file.encoding)
               |(?<jobs>jobs?|threads|workers|parallel|nproc|n?cpus|cores)
               |(?<umask>umask)
              )["']?[\s:=>]+["']?(?<value>[^\s,;"']*)$)"#
        );
        let captures = keys.captures(&prefix)?;
        let mut variations = [Toolchain, User, Hostname, Kernel, Arch, Timezone, Locale, Jobs, Umask].into_iter();
        let variation = variations.find(|variation| !captures.named(&variation.to_string()).is_empty())?;
        let value_start = end - captures.named("version").len() - captures.named("value").len();
        let is_terminator =
            |character: char| "\n\"';<".contains(character) || " ,".contains(character) && variation != Toolchain;
        let values = texts.map(|text| text[value_start..].split(is_terminator).next().unwrap_or_default().trim());
        self.table.may_have_varied(variation).then_some((variation, values))
    }

    /// Explains two `values` that follow a key for `variation`.
    pub(super) fn explain_keyed_values(&self, variation: Variation, values: Pair<&str>) -> Trace {
        let is_logged = self.table.get_logged_values(variation).transpose().is_some();
        let are_all = |test: fn(&str) -> bool| values.into_array().into_iter().all(test);
        let is_plausible = match variation {
            _ if values.good == values.bad => false,
            // Logs show the user's name, and artifacts may have the ID.
            User if are_all(|value| value.parse::<u32>().is_ok()) => true,
            Jobs => are_all(|value| value.parse::<u8>().is_ok()),
            // A serial number or a hash is not a name.
            User | Hostname => !is_logged && are_all(|value| value.len() <= 64) && !are_all(|value| value.len() >= 20),
            _ => !is_logged && are_all(|value| !value.is_empty()),
        };
        let strength = if is_plausible { MatchStrength::Likely } else { MatchStrength::Hint };
        let trace =
            Trace::new(variation, strength, format!("has different values in a field for the {}", variation.title()));
        trace.with_values(values)
    }
}

/// Returns the spans of the absolute paths in `text` that are not system paths and do not occur in `other`.
fn find_unshared_paths(text: &str, other: &str) -> Vec<Range<usize>> {
    if !text.contains('/') {
        return Vec::new();
    }
    let paths =
        pattern!(r"(?:^|[^\w/.\x00-]|\x00|file:/*|-[IL])((?:/[\w.+@~-]+){2,})").captures_iter(text).take(MAX_PATHS);
    let unshared =
        paths.filter(|path| !SYSTEM_ROOTS.contains(&get_top_directory(&path[1])) && !other.contains(&path[1]));
    unshared.map(|path| path.range().end - path[1].len()..path.range().end).collect()
}

fn get_top_directory(path: &str) -> &str {
    path.split('/').nth(1).unwrap_or_default()
}

/// Returns the length in bytes of the trailing components that `paths` share.
fn get_common_tail_length(paths: Pair<&str>) -> usize {
    let components = paths.good.rsplit('/').zip(paths.bad.rsplit('/'));
    components.take_while(|(good, bad)| good == bad && !good.is_empty()).map(|(component, _)| component.len() + 1).sum()
}
