//! Installs older interpreters and compilers from conda-forge.

use super::workspace::Workspace;
use anyhow::Result;

/// The version that stands for the toolchain on `PATH`.
pub const HOST_VERSION: &str = "host";

/// Returns a value of `PATH` that starts with `version` of the conda package `name`, which is installed on first use.
pub fn install_toolchain(workspace: &Workspace, name: &str, version: &str) -> Result<String> {
    let host_path = std::env::var("PATH")?;
    if version == HOST_VERSION {
        return Ok(host_path);
    }
    let prefix = workspace.root.join(format!("toolchains/{name}-{version}"));
    if !prefix.join("bin").exists() {
        let script = format!(r#"micromamba create -q -y -c conda-forge -p "$PREFIX" {name}={version}"#);
        workspace.check_script(&script, &[("PREFIX", &prefix.to_string_lossy())])?;
    }
    Ok(format!("{}/bin:{host_path}", prefix.display()))
}
