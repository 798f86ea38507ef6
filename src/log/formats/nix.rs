use super::prelude::*;
use super::{find_suffixes, split_before_number, split_package_token};
use crate::model::Location;

pub const FORMAT: Format =
    Format::new("nix", "Nix: the derivation, the store paths that it uses, and its phases", RULES)
        .with_finish(set_last_derivation_as_subject);

const RULES: &[Rule] = &[
    Rule::at_start(r"nix \(Nix\) (\d\S*)", |context, captures| context.add_tool("nix", &captures[1]))
        .sample("nix (Nix) 2.34.8", "tool nix 2.34.8"),
    Rule::at_start(r"building (?:'|path\(s\) [^/]*)/nix/store/([\w.+-]+)", add_derivation).sample(
        "building '/nix/store/qq5s3x9045ck7xr4l01s58n47yp8qhjn-zlib-1.3.drv'...\n\
         building '/nix/store/2h1il2pyfh20kc5rh7vnp5a564alxr21-hello-2.12.drv'...",
        "package zlib 1.3; subject hello 2.12; source version 2.12",
    ),
    Rule::anywhere("/nix/store/", |context, captures| {
        for (name, version) in find_suffixes("/nix/store/", captures.text()).filter_map(parse_store_path) {
            if Some(name) != context.get_subject_name() {
                context.add_package(Ecosystem::Nix, name, version);
            }
        }
    })
    .sample("using /nix/store/2h1il2pyfh20kc5rh7vnp5a564alxr21-icu4c-59.1-dev/include", "package icu4c 59.1"),
    Rule::at_start(r"Running phase: (\w+)|post-installation fixup", |context, captures| {
        match &captures[1] {
            "" | "fixupPhase" => context.outcome.mark_finished(),
            phase => {
                context.outcome.start_phase();
                // Only these phases are always followed by `fixupPhase`, which marks success.
                if matches!(phase, "buildPhase" | "checkPhase" | "installPhase") {
                    context.outcome.clear_success();
                }
            }
        }
    })
    .sample("hello> Running phase: fixupPhase", "success"),
    Rule::at_start(
        concat!(
            r"(?:(?:error: )?builder for |error: (?:Cannot build |\d+ dependencies of derivation )')",
            r"(?:\W*/nix/store/([\w.+-]+))?"
        ),
        |context, captures| {
            add_derivation(context, captures);
            context.set_failed(captures)
        },
    )
    .sample(
        "error: builder for '/nix/store/qq5s3x9045ck7xr4l01s58n47yp8qhjn-a-1.0.drv' failed;\n       \
         > sh: 1: cc: not found",
        "subject a 1.0; source version 1.0; failure missing",
    ),
];

/// The name, version and location of the last derivation that started or failed.
#[derive(Default)]
struct LastDerivation(Option<(String, String, Location)>);

/// Records the derivation whose file name is in group 1, unless it has no version or fetches a source file.
fn add_derivation(context: &mut RuleContext, captures: &Captures) {
    if let Some((name, version)) = parse_store_path(captures[1].trim_end_matches(".drv")) {
        context.add_package(Ecosystem::Nix, name, version);
        context.get_state::<LastDerivation>().0 = Some((name.into(), version.into(), context.location.clone()));
    }
}

/// Nix builds a derivation, or reports its failure, after all of its dependencies, so the last one is the subject.
fn set_last_derivation_as_subject(context: &mut RuleContext) {
    let Some((name, version, location)) = context.get_state::<LastDerivation>().0.take() else { return };
    (context.format, context.location) = (FORMAT.name, location);
    context.set_subject(&name, &version);
    if context.get_subject_name() == Some(&name) {
        context.retain(|fact| fact.ecosystem != Some(Ecosystem::Nix) || fact.name != name);
    }
}

/// Returns the name and version in a path such as `<hash>-icu4c-59.1-dev/include`, unless it is not a package.
fn parse_store_path(path: &str) -> Option<(&str, &str)> {
    const HASH_BYTES: usize = 32;
    let (entry, _) = split_package_token(path.get(HASH_BYTES..)?.strip_prefix('-')?);
    let (name, rest) = split_before_number(entry)?;
    let is_derivation_or_source = [".drv", ".tar", ".patch"].iter().any(|suffix| rest.contains(suffix));
    (name.starts_with(char::is_alphabetic) && !is_derivation_or_source).then_some((name, rest.split('-').next()?))
}
