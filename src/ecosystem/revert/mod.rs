//! Generates the shell commands that revert changes.

mod commands;
mod installers;
mod managers;
mod script;
mod setting;

pub use commands::{format_tool_switch, quote_shell_word};
pub use installers::{Installer, InstallerChoice};
pub use script::PinScript;
pub use setting::{Package, Setting, SettingError, UnappliedChange};

use crate::model::{Change, Ecosystem, Manifest, Pair, Side};

/// The most packages in a command that a report shows.
const MAX_PACKAGE_COUNT: usize = 5;
const MAX_LINE_COUNT: usize = 2;

/// Whether `ecosystem` has installers that leave a package's dependents at their versions when it is reverted.
pub fn is_project_ecosystem(ecosystem: Ecosystem) -> bool {
    matches!(ecosystem, Ecosystem::Pypi | Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Gem)
}

/// Returns at most two shell lines that revert a group of changes. The first change represents the group.
pub fn format_revert_commands(changes: &[&Change], manifests: Pair<&Manifest>) -> Vec<String> {
    let mut settings: Vec<Setting> =
        changes.iter().filter_map(|change| Setting::from_change(change, Side::Good, manifests).ok()).collect();
    // Loading a module also sets its variables.
    let module = settings.iter().find(|setting| setting.get_ecosystem() == Some(Ecosystem::Module));
    let Some(primary) = module.or(settings.first()).copied() else {
        return changes.iter().find_map(|change| format_tool_switch(change)).into_iter().collect();
    };
    let is_install = |setting: &Setting| setting.get_installed_package().is_some();
    settings.retain(|setting| {
        setting.get_ecosystem() == primary.get_ecosystem() && (is_install(setting) || !is_install(&primary))
    });
    let is_truncated = settings.len() > MAX_PACKAGE_COUNT;
    settings.truncate(if is_truncated { 1 } else { MAX_PACKAGE_COUNT });
    let mut lines = commands::format_commands(&settings, InstallerChoice { manifest: manifests.bad, preferred: None });
    if is_truncated || lines.len() > MAX_LINE_COUNT {
        lines.truncate(1);
        lines[0] += "  # and related packages; envdiff pin lists all";
    }
    lines
}
