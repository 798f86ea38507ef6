use super::add_package_with_build;
use super::prelude::*;

pub const FORMAT: Format = Format::new("conan", "Conan 2: packages with their recipe revisions, and errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"([\w+.-]+)/([\w+.-]+)(?:@\S+)?#([0-9a-f]{32}) - [A-Z]", |context, captures| {
        add_package_with_build(context, Ecosystem::Conan, &Scope::GLOBAL, &captures[1], &captures[2], &captures[3])
    })
    .sample(
        "    zlib/1.3.1#ffba199dc5664a7ae0103104796de660 - Cache",
        "package zlib 1.3.1 ffba199dc5664a7ae0103104796de660",
    ),
    Rule::at_start(r"Install finished successfully", mark_passed).sample("Install finished successfully", "success"),
    Rule::at_start(r"ERROR: (?:Package '[^']+' not resolved|Version conflict: )", add_resolver_error::<0>)
        .sample("ERROR: Package 'zlib/9.0.0' not resolved: No remote defined.", "failure resolver"),
];
