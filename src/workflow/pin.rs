//! Generates a script that restores the good environment, or a part of it.

use crate::diff::{diff, group_changes, is_per_run};
use crate::ecosystem::revert::{
    InstallerChoice, Package, PinScript, Setting, UnappliedChange, format_tool_switch, is_project_ecosystem,
};
use crate::installer::select_installer;
use crate::model::{Change, Ecosystem, Kind, Manifest, Pair, Side, name_key};
use crate::rank::{Suspect, Verdict};
use crate::text::pattern::pattern;
use crate::workflow::compare::{Comparer, Report};
use foldhash::HashSet;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

/// The example script of devscripts that builds a source package.
const DEBBISECT_SCRIPT: &str = "/usr/share/doc/devscripts/examples/debbisect_buildsrc.sh";
/// Variables of the user's account. They are restored only if they changed.
const ACCOUNT_VARIABLES: &[&str] = &["HOME", "USER", "LOGNAME", "SHELL", "MAIL", "TERM"];

/// How much of the good environment to restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinExtent {
    /// The top suspect, and the packages that must move with it.
    TopSuspect,
    /// Every change, and nothing else.
    Changed,
    /// Everything that the good log shows.
    All,
}

/// The commands that restore the good environment, or a part of it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Pin {
    /// Whether the whole environment is restored.
    pub all: bool,
    /// Whether every change is reverted.
    pub changed: bool,
    /// The verdict of the comparison.
    pub verdict: Verdict,
    /// The top suspect.
    pub suspect: Option<Suspect>,
    /// Lines for a POSIX shell, in order.
    pub commands: Vec<String>,
    /// The changes that the commands do not revert.
    pub not_restored: Vec<UnappliedChange>,
    /// For Debian builds, the command that bisects the archive between the dates of the two logs.
    pub debbisect: Option<String>,
}

pub fn create_pin(report: &Report, manifests: Pair<&Manifest>, comparer: &Comparer, extent: PinExtent) -> Pin {
    let suspect = report.suspects.first().map(|suspect| &suspect.change);
    let is_selected =
        |change: &&Change| extent != PinExtent::TopSuspect || suspect.is_some_and(|top| top.group == change.group);
    let (mut selected, mut unselected): (Vec<&Change>, Vec<_>) = report.changes.iter().partition(is_selected);
    // The suspect may be a circumstance, or a fact that only one log shows.
    selected.extend(suspect.filter(|top| !report.changes.iter().any(|change| change.group == top.group)));
    move_dependents(&mut unselected, &mut selected, manifests);
    // The logs of conda, mamba and micromamba have one format, so the program on this machine is used.
    let has_conda_packages = selected.iter().any(|change| change.ecosystem == Some(Ecosystem::Conda));
    let conda_installer = has_conda_packages.then(|| select_installer(Ecosystem::Conda, manifests)).flatten();
    let mut script = PinScript {
        settings: Vec::new(),
        tool_commands: IndexSet::new(),
        constraints: Vec::new(),
        installers: InstallerChoice { manifest: manifests.bad, preferred: conda_installer },
    };
    let groups = group_changes(selected.iter().copied());
    let not_restored = groups.values().flat_map(|changes| add_group(&mut script, changes, manifests)).collect();
    if extent == PinExtent::All && comparer.only.is_empty() {
        add_unchanged(&mut script.settings, &diff(manifests).changes, manifests.good);
    }
    let is_python_package =
        |package: &Package| package.manager.ecosystem == Ecosystem::Pypi && package.get_project_directory().is_some();
    let is_python = |change: &&Change| change.kind == Kind::Tool && change.get_name(Side::Good) == "python";
    let python_switch = selected.iter().copied().find(is_python).and_then(format_tool_switch);
    if python_switch.is_some_and(|command| script.tool_commands.contains(&command)) {
        // The new virtual environment is empty.
        script.settings.retain(|setting| !setting.get_package().is_some_and(|package| is_python_package(&package)));
        script.settings.extend(list_dependencies(manifests.good).filter(is_python_package).map(Setting::Install));
    } else if unselected.iter().any(|change| change.ecosystem == Some(Ecosystem::Pypi)) {
        // Unchanged packages are included, or the resolver would select their latest versions.
        script.constraints = list_dependencies(manifests.good).filter(is_python_package).collect();
    }
    let has_debs = selected.iter().any(|change| change.ecosystem == Some(Ecosystem::Deb));
    Pin {
        all: extent == PinExtent::All,
        changed: extent != PinExtent::TopSuspect,
        verdict: report.verdict,
        suspect: report.suspects.first().cloned(),
        commands: script.format(),
        not_restored,
        debbisect: format_debbisect_command(manifests).filter(|_| has_debs),
    }
}

/// Moves from `unselected` to `selected` each upgraded package that depends on a selected one in the bad build,
/// because it may require the newer version. System package managers resolve that by themselves.
fn move_dependents<'m>(unselected: &mut Vec<&'m Change>, selected: &mut Vec<&'m Change>, manifests: Pair<&Manifest>) {
    let mut index = 0;
    while let Some(change) = selected.get(index) {
        index += 1;
        let fact = change.find_fact(Side::Bad, manifests);
        let Some(fact) = fact.filter(|fact| fact.ecosystem.is_some_and(is_project_ecosystem)) else { continue };
        let is_dependent = |other: &mut &Change| {
            let key = name_key(&other.name, other.ecosystem);
            other.ecosystem == fact.ecosystem
                && other.values().transpose().is_some()
                && fact.details().needed_by.iter().any(|name| name_key(name, fact.ecosystem) == key)
        };
        selected.extend(unselected.extract_if(.., is_dependent));
    }
}

/// Adds to `script` the operations that revert one group of `changes`, and returns the changes that remain.
fn add_group<'m>(
    script: &mut PinScript<'m>,
    changes: &[&'m Change],
    manifests: Pair<&'m Manifest>,
) -> Vec<UnappliedChange> {
    let results: Vec<_> = changes.iter().map(|change| Setting::from_change(change, Side::Good, manifests)).collect();
    let has_setting = results.iter().any(Result::is_ok);
    let has_install = results.iter().any(|result| matches!(result, Ok(Setting::Install(_))));
    let tool_command = changes.iter().find_map(|change| format_tool_switch(change)).filter(|_| !has_setting);
    let mut unapplied = Vec::new();
    for (change, result) in changes.iter().zip(results) {
        match result {
            // The installer removes conflicting packages, and an explicit removal could also remove dependents.
            Ok(Setting::Remove(_)) if has_install => {}
            Ok(setting) => script.settings.push(setting),
            Err(error) if error.is_resolved_by_group() && (has_setting || tool_command.is_some()) => {}
            Err(error) => unapplied.push(error.attach_to(change)),
        }
    }
    script.tool_commands.extend(tool_command);
    unapplied
}

/// Returns the packages of `manifest` other than the project that it builds.
fn list_dependencies(manifest: &Manifest) -> impl Iterator<Item = Package<'_>> {
    let is_subject =
        |package: &Package| manifest.subject.as_ref().is_some_and(|subject| subject.name == package.fact.name);
    Package::list_unique(manifest).filter(move |package| !is_subject(package))
}

/// Adds the packages and variables of `good` that are not in `changes`.
fn add_unchanged<'m>(settings: &mut Vec<Setting<'m>>, changes: &[Change], good: &'m Manifest) {
    let mut handled: HashSet<(Kind, &str)> =
        changes.iter().map(|change| (change.kind, change.get_name(Side::Good))).collect();
    let is_unchanged = |package: &Package| !handled.contains(&(Kind::Package, &*package.fact.name));
    settings.extend(list_dependencies(good).filter(is_unchanged).map(Setting::Install));
    for fact in good.of_kind(Kind::Env) {
        let is_portable = !is_per_run(Kind::Env, &fact.name) && !ACCOUNT_VARIABLES.contains(&&*fact.name);
        if is_portable && handled.insert((Kind::Env, &fact.name)) {
            settings.extend(Setting::from_variable(&fact.name, Some(&fact.value)));
        }
    }
}

fn format_debbisect_command(manifests: Pair<&Manifest>) -> Option<String> {
    let package = &manifests.bad.subject.as_ref()?.name;
    let dates = manifests.map(|manifest| normalize_date(manifest.value(Kind::System, "date")?)).transpose()?;
    let is_debian_name = pattern!(r"^[a-z0-9][a-z0-9+.-]+$").is_match(package);
    is_debian_name.then(|| {
        format!("DEBIAN_BISECT_SRCPKG={package} debbisect '{}' '{}' {DEBBISECT_SCRIPT}", dates.good, dates.bad)
    })
}

/// Returns `date` in ISO 8601 or RFC 2822 format. debbisect misreads the time zone in the output of `date`.
fn normalize_date(date: &str) -> Option<String> {
    let standard =
        pattern!(r"^(?:\d{4}-\d\d-\d\d(?:T[\d:]+(?:Z|[+-][\d:]+)?)?|\w{3}, \d+ \w{3} \d{4} [\d:]+ [+-]\d{4})$");
    if standard.is_match(date) {
        return Some(date.to_owned());
    }
    let fields = pattern!(r"^\w{3} (\w{3}) (\d+) ([\d:]{8}) (?:([+-]\d+)|([A-Z]+)) (\d{4})$").captures(date)?;
    let zone = if fields[4].is_empty() { fields[5].to_owned() } else { format!("{:0<5}", &fields[4]) };
    Some(format!("{} {} {} {} {zone}", &fields[2], &fields[1], &fields[6], &fields[3]))
}
