//! Determines each variation's state and values from the two manifests.

use super::Variation::{self, *};
use super::clock::{Clock, format_instant, format_utc_offset};
use super::kind::MARKERS;
use crate::diff::{Diff, normalize_architecture};
use crate::model::Scope;
use crate::model::{Change, Fact, Kind, Link, Location, Manifest, Pair, display_as_saved};
use schemars::JsonSchema;
use serde::Serialize;

/// The state and values of one variation.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct VariationSetting {
    /// The variation.
    pub variation: Variation,
    /// Whether it differed.
    pub state: VariationState,
    /// Its normalized value in the good build. For a set of changes, one member that differs.
    pub good: Option<String>,
    /// The corresponding value in the bad build.
    pub bad: Option<String>,
    /// Where each log shows it.
    pub at: Pair<Option<Location>>,
}

/// Whether a variation differed between the builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VariationState {
    /// The logs show that it differed.
    Varied,
    /// Both logs show one value.
    Same,
    /// At least one log does not show it.
    NotShown,
}
display_as_saved!(VariationState);

/// What the two logs show about the variations.
pub struct VariationTable<'a> {
    pub manifests: Pair<&'a Manifest>,
    pub clocks: Pair<Clock>,
    /// Indexed by variation.
    pub settings: Vec<VariationSetting>,
    /// The changes and circumstances, each with its variation.
    pub changes: Vec<(Variation, &'a Change)>,
    /// The commands that link the same files in another order.
    pub reordered_links: Vec<Pair<&'a Link>>,
}

impl<'a> VariationTable<'a> {
    pub fn new(manifests: Pair<&'a Manifest>, diff: &'a Diff) -> Self {
        let changes = diff.changes.iter().chain(&diff.circumstances);
        let mut table = VariationTable {
            manifests,
            clocks: manifests.map(Clock::from_manifest),
            settings: Vec::new(),
            changes: changes.filter_map(|change| Some((Variation::from_change(change)?, change))).collect(),
            reordered_links: find_shared_links(manifests)
                .filter(|links| links.good.inputs != links.bad.inputs)
                .collect(),
        };
        let compute_setting = |variation: Variation| match variation {
            LinkOrder => table.compute_link_order_setting(),
            _ if variation.is_change_set() => table.compute_change_set_setting(variation, diff),
            _ => table.compute_scalar_setting(variation),
        };
        table.settings = Variation::iter().map(compute_setting).collect();
        table
    }

    pub fn get_setting(&self, variation: Variation) -> &VariationSetting {
        &self.settings[variation as usize]
    }

    pub fn is_varied(&self, variation: Variation) -> bool {
        self.get_setting(variation).state == VariationState::Varied
    }

    pub fn may_have_varied(&self, variation: Variation) -> bool {
        self.get_setting(variation).state != VariationState::Same
    }

    /// Returns the values as the logs print them.
    pub fn get_logged_values(&self, variation: Variation) -> Pair<Option<&'a str>> {
        self.manifests.map(|manifest| find_fact(manifest, variation).map(|fact| fact.value.as_str()))
    }

    fn compute_scalar_setting(&self, variation: Variation) -> VariationSetting {
        let mut facts = self.manifests.map(|manifest| find_fact(manifest, variation));
        let is_logged_identically =
            self.get_logged_values(variation).transpose().is_some_and(|values| values.good == values.bad);
        // The fact is the target of /bin/sh. The login shell can differ independently.
        if variation == Shell && is_logged_identically && self.changes.iter().any(|(owner, _)| *owner == Shell) {
            facts = self.manifests.map(|manifest| find_variable(manifest, "SHELL"));
        }
        let values = Pair::new(
            facts.good.map(|fact| normalize_value(variation, fact, self.manifests.good, &self.clocks.good)),
            facts.bad.map(|fact| normalize_value(variation, fact, self.manifests.bad, &self.clocks.bad)),
        );
        let is_set_in_one_build = || {
            let variable_changes =
                self.changes.iter().filter(|(owner, change)| *owner == variation && change.kind == Kind::Env);
            variable_changes
                .map(|(_, change)| change)
                .any(|change| values.good.is_some() != values.bad.is_some() && change.values().transpose().is_none())
        };
        let state = match values.as_ref().map(Option::as_ref).transpose() {
            Some(values) if values.good == values.bad => VariationState::Same,
            // Daylight saving time changes the offset, not the zone.
            Some(_) if variation == Timezone && is_logged_identically => VariationState::Same,
            Some(_) => VariationState::Varied,
            None if is_set_in_one_build() => VariationState::Varied,
            None if self.has_rebuilder_marker(variation, facts.bad) => VariationState::Varied,
            None => VariationState::NotShown,
        };
        let at = facts.map(|fact| fact.map(|fact| fact.location.clone()));
        VariationSetting { variation, state, good: values.good, bad: values.bad, at }
    }

    /// Whether the bad build has a value that only a rebuilder sets.
    fn has_rebuilder_marker(&self, variation: Variation, bad: Option<&Fact>) -> bool {
        let is_faked = self.manifests.map(|manifest| find_variable(manifest, "FAKETIME").is_some());
        let contains = |marker: &str| bad.is_some_and(|fact| fact.value.contains(marker));
        variation == Date && is_faked.good != is_faked.bad
            || MARKERS.iter().any(|(owner, _, marker)| *owner == variation && contains(marker))
    }

    fn compute_link_order_setting(&self) -> VariationSetting {
        let links = self.reordered_links.first().copied().or_else(|| find_shared_links(self.manifests).next());
        let Some(links) = links else { return VariationSetting::without_values(LinkOrder, VariationState::NotShown) };
        let inputs = links.map(|link| link.inputs.split(' '));
        let common_prefix_length = inputs.good.zip(inputs.bad).take_while(|(good, bad)| good == bad).count();
        let state = if self.reordered_links.is_empty() { VariationState::Same } else { VariationState::Varied };
        let from_first_difference = links.map(|link| {
            let inputs =
                link.inputs.split(' ').skip(if state == VariationState::Same { 0 } else { common_prefix_length });
            Some(inputs.take(3).collect::<Vec<_>>().join(" "))
        });
        let Pair { good, bad } = from_first_difference;
        VariationSetting { variation: LinkOrder, state, good, bad, at: links.map(|link| Some(link.location.clone())) }
    }

    fn compute_change_set_setting(&self, variation: Variation, diff: &Diff) -> VariationSetting {
        let changes = diff.changes.iter().filter(|change| Variation::from_change(change) == Some(variation));
        let Some(first) = changes.min_by_key(|change| change.values().transpose().is_none()) else {
            let kind = match variation {
                Toolchain => Kind::Tool,
                Flags => Kind::Flag,
                Dependencies => Kind::Package,
                _ => Kind::Env,
            };
            let Pair { good, bad } = self.manifests;
            let is_shown = good.of_kind(kind).iter().any(|fact| !bad.named(kind, &fact.name).is_empty());
            // Without a complete dump, other variables may still differ.
            let is_complete = |log: &Manifest| kind != Kind::Env || log.coverage.iter().any(|list| list.kind == kind);
            return VariationSetting::without_values(
                variation,
                if is_shown && is_complete(good) && is_complete(bad) {
                    VariationState::Same
                } else {
                    VariationState::NotShown
                },
            );
        };
        let Pair { good, bad } =
            first.values().map(|value| Some(format!("{} {}", first.name, value?).trim_end().to_owned()));
        VariationSetting { variation, state: VariationState::Varied, good, bad, at: first.at.clone() }
    }
}

impl VariationSetting {
    fn without_values(variation: Variation, state: VariationState) -> Self {
        VariationSetting { variation, state, good: None, bad: None, at: Pair::default() }
    }
}

/// Returns the variable `name` as the build itself saw it. A hook prints its own environment, which
/// the harness may change for the build, and a script may set a variable for one command.
pub fn find_variable<'m>(manifest: &'m Manifest, name: &str) -> Option<&'m Fact> {
    let get_precedence = |fact: &&Fact| {
        [Scope::BUILD, Scope::RECORDED, Scope::GLOBAL].iter().position(|scope| *scope == fact.scope).unwrap_or(3)
    };
    manifest.named(Kind::Env, name).iter().min_by_key(get_precedence)
}

fn find_fact(manifest: &Manifest, variation: Variation) -> Option<&Fact> {
    let find_non_empty = |name| find_variable(manifest, name).filter(|fact| !fact.value.is_empty());
    match variation.get_fact_key() {
        (Kind::Env, name) => find_variable(manifest, &name),
        (kind, name) if variation == Locale => {
            let build_locale = ["LC_ALL", "LANG"].into_iter().find_map(find_non_empty);
            let build_locale = build_locale.filter(|fact| fact.scope != Scope::SCRIPT);
            build_locale.or(manifest.named(kind, &name).first()).or(find_non_empty("LANGUAGE"))
        }
        // pbuilder's hooks run as root, and its builds do not.
        _ if variation == User
            && has_hook_environment(manifest)
            && manifest.value(Kind::System, "user") == Some("root") =>
        {
            None
        }
        (kind, name) => manifest.named(kind, &name).first(),
    }
}

fn has_hook_environment(manifest: &Manifest) -> bool {
    find_variable(manifest, "PBUILDER_OPERATION").is_some()
}

/// Returns the same text for any two representations of one value.
fn normalize_value(variation: Variation, fact: &Fact, manifest: &Manifest, clock: &Clock) -> String {
    let value = fact.value.as_str();
    let normalized = match variation {
        Date => clock.now.and_then(format_instant),
        Timezone => clock
            .get_offset()
            .map(|offset| if offset == 0 { "UTC".into() } else { format!("UTC{}", format_utc_offset(offset)) }),
        Locale => Some(format_locale(fact, manifest)),
        BuildPath if value.len() > 1 => Some(value.trim_end_matches('/').into()),
        Arch => Some(normalize_architecture(value).into()),
        Shell => value.rsplit('/').next().map(String::from),
        _ => None,
    };
    normalized.unwrap_or_else(|| value.to_owned())
}

/// `LC_ALL` overrides `LANG` and the other `LC_` variables, but not `LANGUAGE`.
fn format_locale(main: &Fact, manifest: &Manifest) -> String {
    let normalize_name = |name: &str| name.replace(".utf8", ".UTF-8").replace(".utf-8", ".UTF-8").replace("POSIX", "C");
    let categories = ["LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME"];
    let others = categories.into_iter().filter(|_| main.name != "LC_ALL").chain(["LANGUAGE"]);
    let others = others.filter_map(|name| find_variable(manifest, name));
    let others =
        others.filter(|other| !other.value.is_empty() && other.value != main.value && other.scope != Scope::SCRIPT);
    others.fold(normalize_name(&main.value), |all, other| {
        format!("{all} {}={}", other.name, normalize_name(&other.value))
    })
}

/// Pairs the commands that create the same output from the same set of inputs.
fn find_shared_links(manifests: Pair<&Manifest>) -> impl Iterator<Item = Pair<&Link>> {
    fn to_sorted_key(link: &Link) -> (&str, Vec<&str>) {
        let mut inputs: Vec<&str> = link.inputs.split(' ').collect();
        inputs.sort_unstable();
        (&link.output, inputs)
    }
    let bad: foldhash::HashMap<_, _> = manifests.bad.links.iter().map(|link| (to_sorted_key(link), link)).collect();
    manifests.good.links.iter().filter_map(move |good| Some(Pair::new(good, *bad.get(&to_sorted_key(good))?)))
}
