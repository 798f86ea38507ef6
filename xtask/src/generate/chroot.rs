//! Runs commands in the root file system of a Debian release, with overlays that hold additional packages.

use super::workspace::{CommandOutput, Workspace, recreate_directory, summarize_log};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

const BASE_PACKAGES: &str = "build-essential,debhelper,cmake,meson,pkg-config";
/// The releases whose root also has clang.
const CLANG_RELEASES: [&str; 2] = ["bookworm", "trixie"];
/// The mounts are private to the mount namespace of this script, and end with it.
const ENTER_SCRIPT: &str = r#"set -e; cd "$MOUNTS"
    mount -t overlay overlay -o "lowerdir=$LOWER,upperdir=$UPPER,workdir=work" merged
    mkdir -p merged/source merged/var/cache/apt/archives ../archives
    mount --bind ../checkout merged/source; mount --bind ../archives merged/var/cache/apt/archives
    mount --rbind /dev merged/dev; mount -t proc proc merged/proc
    exec chroot merged env -i HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        PATH=/usr/sbin:/usr/bin:/sbin:/bin bash -ec "$SCRIPT""#;

/// A stack of overlay directories, topmost first. The checkout is mounted at `/source`.
#[derive(Clone)]
pub struct Chroot {
    layers: Vec<PathBuf>,
}

impl Chroot {
    /// Returns the root of `release`, which is bootstrapped on first use from the mirror of the host.
    pub fn open(workspace: &Workspace, release: &str) -> Result<Self> {
        let root = workspace.root.join("roots").join(release);
        if !root.exists() {
            let sources = workspace.check_script("apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'", &[])?;
            let mirror = sources.lines().next().context("APT has no Debian mirror; run `apt-get update`")?;
            let partial = root.with_extension("partial");
            recreate_directory(&partial)?;
            let clang = if CLANG_RELEASES.contains(&release) { ",clang" } else { "" };
            let output = Command::new("mmdebstrap")
                .args(["--variant=apt", "--skip=cleanup/apt/lists", "--dpkgopt=force-unsafe-io"])
                .args([r#"--aptopt=Acquire::Check-Valid-Until "false""#, &format!("--include={BASE_PACKAGES}{clang}")])
                .arg(release)
                .arg(&partial)
                .args(["deb", "deb-src"].map(|kind| format!("{kind} {mirror} {release} main")))
                .output()?;
            let log = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "mmdebstrap {release} failed: {}", summarize_log(&log));
            fs_err::rename(partial, &root)?;
        }
        Ok(Chroot { layers: vec![root] })
    }

    /// Runs `script` without network access, and discards its changes to the root.
    pub fn run_script(&self, workspace: &Workspace, script: &str) -> Result<CommandOutput> {
        self.enter(workspace, &workspace.root.join("mounts/upper"), "--net", script)
    }

    /// Runs `script` with network access. Returns a root that keeps its changes in `directory`, and its output.
    pub fn add_layer(&self, workspace: &Workspace, directory: PathBuf, script: &str) -> Result<(Self, String)> {
        let log = self.enter(workspace, &directory, "", script)?.check_success()?;
        Ok((Chroot { layers: [vec![directory], self.layers.clone()].concat() }, log))
    }

    fn enter(&self, workspace: &Workspace, upper: &Path, options: &str, script: &str) -> Result<CommandOutput> {
        let mounts = workspace.root.join("mounts");
        for directory in [upper, &mounts.join("work"), &mounts.join("merged")] {
            recreate_directory(directory)?;
        }
        let lower = Vec::from_iter(self.layers.iter().map(|layer| layer.to_string_lossy())).join(":");
        let (mounts, upper) = (mounts.to_string_lossy(), upper.to_string_lossy());
        let variables =
            [("MOUNTS", &*mounts), ("LOWER", &lower), ("UPPER", &upper), ("SCRIPT", script), ("ENTER", ENTER_SCRIPT)];
        workspace
            .run_script(&format!(r#"exec unshare --mount --pid --kill-child {options} sh -c "$ENTER""#), &variables)
    }
}
