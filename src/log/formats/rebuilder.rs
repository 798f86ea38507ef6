use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "rebuilder",
    "Other tools' output under a rebuilder's variations: a translated date or directory message, an unmerged /bin",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"make\[1\](?:(?: |\xc2\xa0): on entre|: Verzeichnis)[^/]{1,60}(/[\x21\x23-\x26\x28-\x7e]+)",
        |context, captures| context.add_system_hint("build_path", &captures[1]),
    )
    .sample("make[1] : on entre dans le répertoire « /build/a-1.0 »", "system build_path /build/a-1.0"),
    Rule::at_start(r"\+ date$", |context, _| {
        context.open_block(|context, line| {
            if pattern!(r"^\S+ +\d\d?\.? +\S+ +\d{4} +\d\d:\d\d:\d\d").is_match(line) {
                super::machine::add_date(context, line);
            }
            false
        })
    })
    .sample("+ date\nsam 05 fév 2028 22:03:55 +14", "system date sam 05 fév 2028 22:03:55 +14; system timezone +14"),
    Rule::at_start(r"drwxr-xr-x +\d+ root root .{10,40} /bin$", |context, _| context.add_system("merged_usr", "no"))
        .sample("drwxr-xr-x 2 root root 1160  3 jan  2027 /bin", "system merged_usr no"),
];
