use super::prelude::*;

pub const FORMAT: Format = Format::new("vcpkg", "Ports that vcpkg installs", RULES);

const RULES: &[Rule] =
    &[Rule::at_start(r"Installing \d+/\d+ ([\w-]+)(?:\[\S*\])?:[\w-]+@(\S+?)\.\.\.", |context, captures| {
        context.add_package(Ecosystem::Library, &captures[1], &captures[2])
    })
    .sample("Installing 2/3 zlib:x64-linux@1.3.1...", "package zlib 1.3.1")];
