//! Classifies the files of a repository by their effect on a build.

use globset::{GlobBuilder, GlobSet};
use std::sync::LazyLock;

/// What a change to a file can affect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    /// Records resolved package versions.
    LockFile,
    /// Selects dependencies, toolchains, container images or CI steps.
    Environment,
    /// Is not an input of a typical build.
    Documentation,
    /// Any other file.
    Source,
}

/// Space-separated globs that match the end of a path. The first row that matches applies.
const GLOBS_BY_KIND: [(PathKind, &str); 4] = [
    // A lock file or Dockerfile in these directories is test data or third-party code.
    (PathKind::Source, "{fixtures,__fixtures__,testdata,test-data,node_modules,vendor,third_party}/**"),
    (
        PathKind::LockFile,
        "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock uv.lock poetry.lock pdm.lock \
         pylock.toml pylock.*.toml *requirements*.txt requirements/*.txt constraints*.txt Cargo.lock go.mod \
         Gemfile.lock gems.locked composer.lock *gradle.lockfile packages.lock.json pixi.lock flake.lock",
    ),
    (
        PathKind::Environment,
        "package.json pnpm-workspace.yaml .npmrc .yarnrc .yarnrc.yml bun.lockb .nvmrc .node-version \
         pyproject.toml *requirements*.in Pipfile Pipfile.lock .python-version environment.{yml,yaml} pixi.toml \
         Cargo.toml rust-toolchain rust-toolchain.toml go.sum go.work.sum Gemfile .ruby-version composer.json \
         pom.xml libs.versions.toml {gradle,maven}-wrapper.properties Directory.Packages.props global.json \
         .tool-versions {.,}mise.toml flake.nix .pre-commit-config.yaml \
         {Docker,Container}file {Docker,Container}file.* *.{D,d}ockerfile {docker-,}compose*.{yml,yaml} \
         .github/workflows/* .gitlab-ci.yml .circleci/* .travis.yml azure-pipelines.yml Jenkinsfile",
    ),
    (PathKind::Documentation, "*.md *.rst LICENSE* COPYING* AUTHORS CODEOWNERS"),
];

/// Classifies `path`, which is relative to the repository's root and uses `/` as its separator.
pub fn classify_path(path: &str) -> PathKind {
    static GLOB_SETS: LazyLock<[(PathKind, GlobSet); 4]> =
        LazyLock::new(|| GLOBS_BY_KIND.map(|(kind, globs)| (kind, compile_globs(globs))));
    GLOB_SETS.iter().find(|(_, globs)| globs.is_match(path)).map_or(PathKind::Source, |(kind, _)| *kind)
}

fn compile_globs(globs: &str) -> GlobSet {
    let compile = |glob| GlobBuilder::new(&format!("**/{glob}")).literal_separator(true).empty_alternates(true).build();
    GlobSet::new(globs.split(' ').map(|glob| compile(glob).expect("the glob is valid"))).expect("the globs are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_by_file_name_in_any_directory() {
        assert_eq!(classify_path("uv.lock"), PathKind::LockFile);
        assert_eq!(classify_path("web/package-lock.json"), PathKind::LockFile);
        assert_eq!(classify_path("requirements/dev.txt"), PathKind::LockFile);
        assert_eq!(classify_path(".github/workflows/ci.yml"), PathKind::Environment);
        assert_eq!(classify_path("docker/Dockerfile.test"), PathKind::Environment);
        assert_eq!(classify_path("mise.toml"), PathKind::Environment);
        assert_eq!(classify_path("docs/usage.md"), PathKind::Documentation);
        assert_eq!(classify_path("src/package.json.rs"), PathKind::Source);
    }

    #[test]
    fn lock_file_in_test_data_is_source() {
        assert_eq!(classify_path("tests/fixtures/old/Cargo.lock"), PathKind::Source);
    }
}
