use super::prelude::*;
use crate::model::Location;

pub const FORMAT: Format = Format::new(
    "homebrew",
    "`brew config`, a formula's build environment, and the formulae that Homebrew installs",
    RULES,
)
.with_finish(rename_apple_clang);

const RULES: &[Rule] = &[
    Rule::at_start(r"(HOMEBREW_\w+): >?(\S+(?: -\S+)*)", |context, captures| match &captures[1] {
        "HOMEBREW_VERSION" => context.add_tool("homebrew", &captures[2]),
        name => context.add_env(&Scope::GLOBAL, name, &captures[2]),
    })
    .sample(
        "HOMEBREW_VERSION: 4.2.0\nHOMEBREW_PREFIX: /opt/homebrew",
        "env HOMEBREW_PREFIX /opt/homebrew; tool homebrew 4.2.0",
    ),
    Rule::at_start(r"==> ENV$", |context, _| {
        context.open_block(|context, line| {
            let variable = pattern!(r"^([A-Z][A-Z0-9_]+): (.*)").captures(line);
            variable.map(|variable| context.add_env(&Scope::GLOBAL, &variable[1], &variable[2])).is_some()
        })
    })
    .sample("==> ENV\nPATH: /usr/bin:/bin", "env PATH /usr/bin:/bin"),
    Rule::at_start(
        r"(?:(Clang|Git|Curl|Xcode|CLT)|(?:OS |Host |/usr/bin/)(gcc|glibc)|Homebrew (Ruby)): (?<version>\d[\d.]*)",
        |context, captures| match captures.any() {
            "glibc" => context.add_package(Ecosystem::Homebrew, "glibc", captures.named("version")),
            name => {
                if name == "Clang" {
                    context.get_state::<Configuration>().clang_location = Some(context.location.clone());
                }
                context.add_tool(name, captures.named("version"))
            }
        },
    )
    .sample("Git: 2.43.0 => /usr/bin/git", "tool git 2.43.0"),
    Rule::at_start(r"OS: (\w+ [\w/ ]*\d[\d.]*(?: LTS)?)|(?:macOS|OS X): (\d[\d.]*)(?:-(\w+))?", |context, captures| {
        context.get_state::<Configuration>().is_macos = captures[1].is_empty();
        context.add_system(
            "os",
            &if captures[1].is_empty() { format!("macOS {}", &captures[2]) } else { captures[1].to_owned() },
        );
        context.add_system("arch", &captures[3]);
    })
    .sample("macOS: 15.2-arm64", "system os macOS 15.2; system arch arm64"),
    Rule::at_start(r"==> Pouring (\S+?)--?(\d\S*?)\.[a-z]\w+\.bottle", |context, captures| {
        context.add_package(Ecosystem::Homebrew, &captures[1], &captures[2])
    })
    .sample("==> Pouring openssl@3--3.2.0_1.arm64_sonoma.bottle.tar.gz", "package openssl@3 3.2.0_1"),
    Rule::at_start(r"🍺 +\S+/Cellar/([^/]+)/(\S+): ", |context, captures| {
        context.add_package(Ecosystem::Homebrew, &captures[1], &captures[2]);
        context.outcome.mark_passed();
    })
    .sample("🍺  /usr/local/Cellar/xz/5.4.5: 163 files, 2.6MB, built in 23 seconds", "package xz 5.4.5; success"),
    Rule::at_start(r"READ THIS: \S*brew|If reporting this issue please do so ", set_failed)
        .sample("READ THIS: https://docs.brew.sh/Troubleshooting", "failure wrapper"),
];

/// The state of the output of `brew config`, which names the operating system after the compiler.
#[derive(Default)]
struct Configuration {
    clang_location: Option<Location>,
    is_macos: bool,
}

/// On macOS, `Clang:` is Apple's compiler, whose versions are not LLVM's.
fn rename_apple_clang(context: &mut RuleContext) {
    if let Configuration { clang_location: Some(location), is_macos: true } = std::mem::take(context.get_state()) {
        context.retain(|fact| {
            if fact.name == "clang" && fact.location == location {
                fact.name = "apple-clang".into();
            }
            true
        });
    }
}
