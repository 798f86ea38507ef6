//! Establishes a project's true leaks without envdiff: one variation for each build, and a comparison of every byte.

use super::Leaks;
use super::project::Project;
use anyhow::Result;

/// Replaces the leaks of a project whose artifacts differ with nothing varied.
pub const NONDETERMINISTIC: &str = "nondeterministic";
const VARIATIONS: [&str; 9] =
    ["date", "timezone", "locale", "umask", "build_path", "user", "hostname", "jobs", "link_order"];

pub fn find_true_leaks(project: &Project) -> Result<Leaks> {
    let compile = r#"printf %s "$1" | cc -shared -fPIC -x c -o ../file_times.so -"#;
    project.run_script("compile", compile, &[include_str!("file_times.c")])?;
    let compute_checksums = |variation: &str| {
        let arguments = [variation, &project.case.command, &project.case.artifact];
        project.run_script_once(&format!("reference-{variation}"), include_str!("reference.sh"), &arguments)
    };
    let baseline = compute_checksums("baseline")?;
    let mut leaks = Leaks::new();
    for variation in VARIATIONS {
        if compute_checksums(variation)? != baseline {
            leaks.insert(variation.into());
        }
    }
    Ok(if compute_checksums("control")? == baseline { leaks } else { [NONDETERMINISTIC.into()].into() })
}
