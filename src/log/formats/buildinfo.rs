use super::prelude::*;
use super::{apt, machine, shell, split_version};

pub const FORMAT: Format = Format::new(
    "buildinfo",
    "Debian and JVM .buildinfo and Arch .BUILDINFO records, signed or not, alone or quoted in a log",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"Installed-Build-Depends:|Build-Environment:", |context, captures| {
        // The taints precede this field, and a record without any omits theirs.
        if let Some(taints) = context.get_state::<RecordHeader>().taints.take() {
            context.add_system("build_taints", &if taints.is_empty() { "none".into() } else { taints.join(" ") });
        }
        parse_installed_packages(context, captures.rest());
        context.open_block(parse_installed_packages);
    })
    .sample(
        "Installed-Build-Depends:\n m4 (= 1.4.19-3),\n zlib1g (= 1:1.2)\n\n",
        "package m4 1.4.19-3; package zlib1g 1:1.2; lists deb",
    ),
    Rule::at_start(r"Environment:$", |context, _| {
        context.open_block(|context, line| {
            let is_variable = line.contains("=\"");
            if is_variable {
                shell::add_assignments(context, "recorded", line);
                context.mark_list(Kind::Env, None, "recorded", 1);
            }
            is_variable
        })
    })
    .sample("Environment:\n DEB_BUILD_PROFILES=\"nocheck\"\n\n", "env DEB_BUILD_PROFILES nocheck; lists env"),
    // A binary-only rebuild has the source version in parentheses.
    Rule::at_start(r"Source: ([a-z0-9]\S*)(?: \((\d[^)\s]*)\))?", |context, captures| {
        let header = context.get_state::<RecordHeader>();
        (header.name, header.source_version) = (captures[1].to_owned(), captures[2].to_owned());
    })
    .sample(
        "Source: hello (2.1)\nVersion: 2.1+b1\nBuild-Architecture: i386",
        "subject hello 2.1; source version 2.1; system arch i386",
    ),
    Rule::at_start(r"Version: (\d\S*)", |context, captures| {
        context.get_state::<RecordHeader>().version = captures[1].to_owned()
    })
    .sample(
        "Source: hello\nVersion: 2.2\nBuild-Architecture: i386",
        "subject hello 2.2; source version 2.2; system arch i386",
    ),
    Rule::at_start(
        r"Build-(?:(Architecture|Path|Kernel-Version): (\S+)|Date: ([^+-]+ [+-]\d{4}))",
        |context, captures| match &captures[1] {
            "Architecture" => {
                let RecordHeader { name, version, source_version, .. } = std::mem::take(context.get_state::<RecordHeader>());
                if !name.is_empty() {
                    context.set_subject(&name, if source_version.is_empty() { &version } else { &source_version });
                }
                context.get_state::<RecordHeader>().taints = Some(Vec::new());
                context.add_system("arch", &captures[2]);
            }
            "Path" => context.add_system("build_path", &captures[2]),
            "Kernel-Version" => context.add_system("kernel", &captures[2]),
            _ => machine::add_date(context, &captures[3]),
        },
    )
    .sample("Build-Path: /build/hello-2.1", "system build_path /build/hello-2.1"),
    Rule::at_start(r"(?:[0-9a-f]{64}|[0-9A-F]{64}) +(?:\d+ )?\*?[\w./]\S*", |context, captures| {
        let ([checksum], [file]) = (captures.words(), captures.last_words());
        let file = file.trim_start_matches('*');
        let is_source = [".dsc", ".orig.", ".debian.tar", ".diff.gz"].iter().any(|part| file.contains(part));
        let is_build_record = file.ends_with(".buildinfo") || file.ends_with(".changes");
        let is_native_source = file.contains(".tar.") && file.contains('_');
        if is_source {
            context.add_source("checksum", checksum);
        } else if !is_build_record && !is_native_source {
            context.add_artifact(file, checksum);
        }
    })
    .sample(
        " d92faf8ba6217f98020db1ed5e60a39a8f25ab4a95ecae1d9b88d91f9d788d04 2700 a_1_all.deb",
        "artifact a_1_all.deb d92faf8ba6217f98020db1ed5e60a39a8f25ab4a95ecae1d9b88d91f9d788d04",
    ),
    Rule::at_start(r"Build-Tainted-By:", |context, _| {
        context.open_block(|context, taint| {
            let is_taint = pattern!(r"^[a-z]+(?:-[a-z]+)+$").is_match(taint);
            if taint.starts_with("merged-usr") {
                context.add_system("merged_usr", "yes");
            } else if let Some(taints) = &mut context.get_state::<RecordHeader>().taints {
                taints.extend((is_taint && taints.len() < crate::limits::MAX_MESSAGES).then(|| taint.to_owned()));
            }
            is_taint
        })
    })
    .sample("Build-Architecture: i386\nBuild-Tainted-By:\n merged-usr-via-aliased-dirs\n usr-local-has-includes\nInstalled-Build-Depends:", "system arch i386; system build_taints usr-local-has-includes; system merged_usr yes"),
    Rule::at_start(r"buildinfo\.version=\d", |context, _| context.open_block(parse_jvm_property))
    .sample("buildinfo.version=1.0-SNAPSHOT\n\nartifact-id=app\nversion=1.2\n\n# environment\njava.version=17.0.2\nmvn.version=Apache Maven 3.9.6\noutputs.0.filename=app.jar\noutputs.0.checksums.sha512=ab12", "subject app 1.2; tool java 17.0.2; tool maven 3.9.6; source version 1.2; artifact app.jar ab12"),
    // Version 1 of .BUILDINFO has no architecture after the version.
    Rule::at_start(r"installed = \S+(?:$| )", |context, captures| {
        let [_, _, package] = captures.words();
        let with_architecture = split_version(package, 1).filter(|(_, last)| last.starts_with(char::is_lowercase));
        if let Some((name, version)) = split_version(with_architecture.map_or(package, |(rest, _)| rest), 2) {
            context.add_package(Ecosystem::Pacman, name, version);
            context.mark_package_list(Ecosystem::Pacman, "");
        }
    })
    .sample(
        "installed = zlib-1:1.3.1-2-x86_64\ninstalled = acl-2.2.52-3\n\n",
        "package zlib 1:1.3.1-2; package acl 2.2.52-3; lists pacman",
    ),
    Rule::at_start(
        r"(pkg(?:name|base|ver|arch|build_sha256sum)|build(?:tool|toolver|dir|date|env)|options) = ([\w!/]\S*)(?:$| )",
        |context, captures| match &captures[1] {
            "pkgname" | "pkgbase" => context.get_state::<RecordHeader>().name = captures[2].to_owned(),
            _ if context.get_state::<RecordHeader>().name.is_empty() => {}
            "pkgver" => {
                let name = context.get_state::<RecordHeader>().name.clone();
                context.set_subject(&name, &captures[2]);
            }
            "buildtool" => context.get_state::<RecordHeader>().tool = captures[2].to_owned(),
            "buildtoolver" => {
                let tool = std::mem::take(&mut context.get_state::<RecordHeader>().tool);
                context.add_tool(&tool, &captures[2]);
            }
            "pkgarch" if &captures[2] == "any" => {}
            "pkgarch" => context.add_system("arch", &captures[2]),
            "builddir" => context.add_system("build_path", &captures[2]),
            "builddate" => context.add_system("date", &captures[2]),
            "pkgbuild_sha256sum" => context.add_source("checksum", &captures[2]),
            _ => drop(context.add_fact(
                Kind::Flag,
                None,
                "makepkg",
                captures[2].trim_start_matches('!'),
                if captures[2].starts_with('!') { "off" } else { "on" },
            )),
        },
    )
    .sample(
        "pkgbase = hello\npkgver = 2.1-1\noptions = !lto",
        "subject hello 2.1-1; flag lto off; source version 2.1-1",
    ),
];

#[derive(Default)]
struct RecordHeader {
    name: String,
    version: String,
    source_version: String,
    tool: String,
    /// `Some` once the text is known to be a Debian record.
    taints: Option<Vec<String>>,
    /// The file that the next checksum of a JVM record belongs to.
    output_name: String,
}

/// Parses one line of a JVM .buildinfo, which is a Java properties file. Returns whether the record continues.
fn parse_jvm_property(context: &mut RuleContext, line: &str) -> bool {
    let Some((key, value)) = line.split_once('=').filter(|(key, _)| !key.contains(' ')) else {
        return line.is_empty() || line.starts_with('#');
    };
    match key {
        "artifact-id" => context.get_state::<RecordHeader>().name = value.to_owned(),
        "version" => {
            let name = std::mem::take(&mut context.get_state::<RecordHeader>().name);
            context.set_subject(&name, value);
        }
        "java.version" => context.add_tool("java", value),
        "mvn.version" => {
            let version = value.split(' ').find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
            context.add_tool("maven", version.unwrap_or(value));
        }
        "java.vendor" => context.add_system("java_vendor", value),
        "os.name" => context.add_system("os", value),
        "os.arch" => context.add_system("arch", value),
        "os.version" => context.add_system("kernel", value),
        _ if key.ends_with(".filename") => context.get_state::<RecordHeader>().output_name = value.to_owned(),
        _ if key.ends_with(".sha512") => {
            let name = std::mem::take(&mut context.get_state::<RecordHeader>().output_name);
            if !name.is_empty() {
                context.add_artifact(&name, value);
            }
        }
        _ => {}
    }
    true
}

fn parse_installed_packages(context: &mut RuleContext, line: &str) -> bool {
    let mut has_packages = false;
    for (name, version) in line.split(',').map_while(parse_exact_dependency) {
        apt::add_deb_package(context, name, version);
        has_packages = true;
    }
    if has_packages {
        context.mark_package_list(Ecosystem::Deb, "");
    }
    has_packages
}

/// Parses `m4 (= 1.4.19-3)` into a name and a version.
fn parse_exact_dependency(entry: &str) -> Option<(&str, &str)> {
    let (name, rest) = entry.trim_start().split_once([' '])?;
    Some((name, rest.strip_prefix("(= ")?.split([')']).next()?))
}
