use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "machine",
    "`uname -a`, `umask`, `date`, `id`, `ulimit -a`, `lscpu`, `lsb_release`, `sw_vers`, os-release, and the \
     target of /bin/sh",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:Kernel version: )?(?:Linux|FreeBSD|Darwin) (\S+) (\d+\.\d+\S*) (?:#|FreeBSD|Darwin)",
        |context, captures| {
            // Launchpad prints the full host name later.
            if captures[0].starts_with("Kernel") {
                context.add_system_hint("hostname", &captures[1])
            } else {
                context.add_system("hostname", &captures[1])
            }
            context.add_system("kernel", &captures[2]);
            if let Some(machine) =
                pattern!(r" (x86_64|amd64|i[3-6]86|aarch64|arm64|armv\w+|ppc64\w*|s390x|riscv64|loongarch64)(?: |$)")
                    .captures(captures.rest())
            {
                context.add_system_hint("arch", &machine[1]);
            }
        },
    )
    .sample(
        "Linux node1 6.1.0-18-amd64 #1 SMP Thu Feb  1 00:00:00 UTC 2024 x86_64 GNU/Linux",
        "system arch x86_64; system hostname node1; system kernel 6.1.0-18-amd64",
    ),
    Rule::at_start(r"(?:Kernel:(?: \w+)?|Runtime kernel version:|Kernel Version:) (\d\S+)", |context, captures| {
        context.add_system("kernel", &captures[1])
    })
    .sample("Kernel: Linux 6.4.0-4-amd64 #1 SMP", "system kernel 6.4.0-4-amd64"),
    Rule::at_start(r"(?:I: |\+ |\$ )?umask(?:[ :]+(0[0-7]{2,3})\b|$)", |context, captures| match &captures[1] {
        "" => expect_system_value(context, "umask"),
        mask => context.add_system("umask", &format!("{mask:0>4}")),
    })
    .sample("+ umask\n0027", "system umask 0027"),
    Rule::at_start(r"(?:[+$] (hostname|whoami|nproc|uname -[rm])|Linux Version)$", |context, captures| {
        let names = [("hostname", "hostname"), ("whoami", "user"), ("nproc", "cpus"), ("uname -m", "arch")];
        expect_system_value(
            context,
            names.iter().find(|(command, _)| *command == &captures[1]).map_or("kernel", |(_, name)| name),
        )
    })
    .sample("+ uname -m\naarch64\n+ whoami\n+ true", "system arch aarch64"),
    Rule::at_start(
        r"(open files|stack size|max memory size|virtual memory|max user processes) +\([^)]*-\w\) +(\w+)",
        |context, captures| context.add_system(&format!("limit_{}", captures[1].replace(' ', "_")), &captures[2]),
    )
    .sample("open files                          (-n) 1024", "system limit_open_files 1024"),
    Rule::at_start(r"Architecture: {2,}(\w+)", |context, captures| context.add_system_hint("arch", &captures[1]))
        .sample("Architecture:        aarch64", "system arch aarch64"),
    Rule::at_start(r"ProductVersion:\s+(\d[\d.]*)", |context, captures| {
        context.add_system("os", &format!("macOS {}", &captures[1]))
    })
    .sample("ProductVersion:\t\t14.4.1", "system os macOS 14.4.1"),
    Rule::at_start(r"lrwxrwxrwx .{10,60}? (?:/usr)?(/bin/sh|/bin) -> (\S+)", |context, captures| match &captures[1] {
        "/bin" => context.add_system("merged_usr", "yes"),
        _ => context.add_system("shell", &captures[2]),
    })
    .sample("lrwxrwxrwx 1 root root 4 Jan  5  2023 /bin/sh -> dash", "system shell dash"),
    Rule::at_start(r"((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \w{3} +\d+ [\d:]{8} \S+ \d{4})", |context, captures| {
        add_date(context, &captures[1])
    })
    .sample("Sun Jan  3 06:49:13 CET 2027", "system date Sun Jan 3 06:49:13 CET 2027; system timezone CET"),
    Rule::at_start(r"uid=\d+\((\S+?)\) gid=", |context, captures| context.add_system("user", &captures[1]))
        .sample("uid=1000(builder) gid=1000(builder)", "system user builder"),
    Rule::at_start(
        concat!(
            r"Description:\s+((?:Ubuntu|Debian|Fedora|CentOS|Red Hat|Rocky|Alma|Alpine",
            r"|openSUSE) [A-Za-z/ ]*\d[\d.]*(?: LTS)?)"
        ),
        |context, captures| context.add_system("os", &captures[1]),
    )
    .sample("Description:\tUbuntu 22.04.4 LTS", "system os Ubuntu 22.04.4 LTS"),
    Rule::at_start(r#"(?:\+\+? )?PRETTY_NAME=["']([^"']+)"#, |context, captures| {
        context.add_system("os", &captures[1])
    })
    .sample("PRETTY_NAME=\"Arch Linux\"\nNAME=\"Arch Linux\"\nID=arch", "system os Arch Linux"),
    Rule::at_start(r"[Mm]odel name\s*: +(.{1,60})", |context, captures| context.add_system("cpu", &captures[1]))
        .sample("Model name:   AMD EPYC 7763", "system cpu AMD EPYC 7763"),
];

/// The name of the system fact that the previous command queried.
#[derive(Default)]
struct QueriedFact(&'static str);

/// Records the next line as the system fact `name`, if that line is a single word.
fn expect_system_value(context: &mut RuleContext, name: &'static str) {
    context.get_state::<QueriedFact>().0 = name;
    context.open_block(|context, line| {
        let name = context.get_state::<QueriedFact>().0;
        if line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
            && (name != "umask" || line.starts_with('0'))
        {
            context.add_system(name, line);
        }
        false
    });
}

/// Records `timestamp`, in the format of the `date` command, and its time zone if it has one.
pub fn add_date(context: &mut RuleContext, timestamp: &str) {
    let words: Vec<&str> = timestamp.split_whitespace().collect();
    context.add_system("date", &words.join(" "));
    let is_zone = |word: &&&str| {
        !matches!(**word, "AM" | "PM")
            && (word.starts_with(['+', '-']) || word.bytes().all(|byte| byte.is_ascii_uppercase()))
    };
    if let Some(zone) = words.iter().find(is_zone) {
        context.add_system_hint("timezone", zone);
    }
}
