//! The registry of formats. Order matters only for rules that match the same error line: specific formats come first.

mod apk;
mod apt;
mod autoconf;
mod azure;
mod banners;
mod bazel;
mod buildinfo;
mod bun;
mod bundler;
mod cabal;
mod capture;
mod cargo;
mod cmake;
mod cocoapods;
mod compiler;
mod composer;
mod conan;
mod conda;
mod dart;
mod deno;
mod dnf;
mod docker;
mod dotnet;
mod dpkg_buildpackage;
mod easybuild;
#[cfg(test)]
mod fixture_tests;
mod git;
mod github;
mod gitlab;
mod go;
mod gradle;
mod hazards;
mod homebrew;
mod jenkins;
mod julia;
mod listings;
mod machine;
mod make;
mod makepkg;
mod maven;
mod meson;
mod mix;
mod mock;
mod modules;
mod msbuild;
mod nix;
mod npm;
mod obs;
mod opam;
mod pacman;
mod pbuilder;
mod pdm;
mod pip;
mod pip_lists;
mod pixi;
mod pkg_config;
mod pnpm;
mod poetry;
mod portage;
mod poudriere;
mod pubgrub;
mod python_tools;
mod r;
mod rebuilder;
mod reprotest;
mod rpmbuild;
mod sbt;
mod sbuild;
mod shared;
mod shell;
mod spack;
mod stack;
mod swift;
mod terraform;
mod travis;
mod tree;
mod uv;
mod vcpkg;
mod yarn;
mod yocto;

use super::errors;
use super::rule::Format;
use shared::*;

pub const FORMATS: &[&Format] = &[
    &apk::FORMAT,
    &apt::FORMAT,
    &autoconf::FORMAT,
    &azure::FORMAT,
    &banners::FORMAT,
    &bazel::FORMAT,
    &buildinfo::FORMAT,
    &bun::FORMAT,
    &bundler::FORMAT,
    &cabal::FORMAT,
    &capture::FORMAT,
    &cargo::FORMAT,
    &cmake::FORMAT,
    &cocoapods::FORMAT,
    &compiler::FORMAT,
    &composer::FORMAT,
    &conan::FORMAT,
    &conda::FORMAT,
    &dart::FORMAT,
    &deno::FORMAT,
    &dnf::FORMAT,
    &docker::FORMAT,
    &dotnet::FORMAT,
    &dpkg_buildpackage::FORMAT,
    &easybuild::FORMAT,
    &git::FORMAT,
    &github::FORMAT,
    &gitlab::FORMAT,
    &go::FORMAT,
    &gradle::FORMAT,
    &hazards::FORMAT,
    &homebrew::FORMAT,
    &jenkins::FORMAT,
    &julia::FORMAT,
    &listings::FORMAT,
    &machine::FORMAT,
    &make::FORMAT,
    &makepkg::FORMAT,
    &maven::FORMAT,
    &meson::FORMAT,
    &mix::FORMAT,
    &mock::FORMAT,
    &modules::FORMAT,
    &msbuild::FORMAT,
    &nix::FORMAT,
    &npm::FORMAT,
    &obs::FORMAT,
    &opam::FORMAT,
    &pacman::FORMAT,
    &pbuilder::FORMAT,
    &pdm::FORMAT,
    &pip::FORMAT,
    &pip_lists::FORMAT,
    &pixi::FORMAT,
    &pkg_config::FORMAT,
    &pnpm::FORMAT,
    &poetry::FORMAT,
    &portage::FORMAT,
    &poudriere::FORMAT,
    &pubgrub::FORMAT,
    &python_tools::FORMAT,
    &r::FORMAT,
    &rebuilder::FORMAT,
    &reprotest::FORMAT,
    &rpmbuild::FORMAT,
    &sbt::FORMAT,
    &sbuild::FORMAT,
    &shell::FORMAT,
    &spack::FORMAT,
    &stack::FORMAT,
    &swift::FORMAT,
    &terraform::FORMAT,
    &travis::FORMAT,
    &tree::FORMAT,
    &uv::FORMAT,
    &vcpkg::FORMAT,
    &yarn::FORMAT,
    &yocto::FORMAT,
    &errors::infrastructure::FORMAT,
    &errors::test_runners::FORMAT,
    &errors::native::FORMAT,
    &errors::languages::FORMAT,
    &errors::general::FORMAT,
];

/// The imports that every format module uses.
pub mod prelude {
    pub use super::shared::{mark_passed, set_failed};
    pub use crate::log::context::RuleContext;
    pub use crate::log::errors::actions::*;
    pub use crate::log::outcome::Specificity;
    pub use crate::log::rule::Format;
    pub use crate::log::rule::Rule;
    pub use crate::model::Ecosystem;
    pub use crate::model::ErrorCategory;
    pub use crate::model::Kind;
    pub use crate::model::Scope;
    pub use crate::text::pattern::Captures;
    pub(crate) use crate::text::pattern::pattern;

    pub fn starts_with_digit(text: &str) -> bool {
        text.starts_with(|letter: char| letter.is_ascii_digit())
    }
}
