//! Properties of the machine and of this process.

use super::Section;
use crate::model::Kind;
use crate::process::query::{map_in_parallel, run_query};

/// Each fact's name, and the POSIX shell script that prints its value. A fact is omitted if its script fails or prints
/// nothing.
const QUERY_SCRIPTS: &[(&str, &str)] = &[
    ("os", r#"(. /etc/os-release && echo "$PRETTY_NAME") || (v=$(sw_vers -productVersion) && echo "macOS $v")"#),
    ("kernel", "uname -r"),
    ("arch", "uname -m"),
    ("hostname", "uname -n"),
    ("user", "id -un"),
    ("umask", "umask"),
    ("date", "date"),
    ("build_path", "pwd -P"),
    ("timezone", r#"z=${TZ:-$(readlink /etc/localtime || date +%Z)}; echo "${z#*zoneinfo/}""#),
    ("shell", r#"s=$(readlink -f /bin/sh) && echo "${s##*/}""#),
    ("merged_usr", "if [ -L /bin ]; then echo yes; else echo no; fi"),
    ("cpu", "sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo || sysctl -n machdep.cpu.brand_string"),
    ("limit_open_files", "ulimit -n"),
    ("limit_stack_size", "ulimit -s"),
    ("limit_virtual_memory", "ulimit -v"),
    ("limit_container_memory", "cat /sys/fs/cgroup/memory.max"),
];

pub fn collect() -> Vec<Section> {
    let queried = map_in_parallel(QUERY_SCRIPTS, |(name, script)| {
        (*name, run_query(&["sh", "-c", &format!("exec 2>/dev/null; {script}")]).into_output())
    });
    let computed = [
        ("locale", Some(get_locale())),
        ("cpus", std::thread::available_parallelism().ok().map(|count| count.to_string())),
    ];
    let facts = queried.into_iter().chain(computed).filter_map(|(name, value)| Some((name, value?)));
    let entries = facts.map(|(name, value)| (name.to_owned(), value.trim().to_owned()));
    let entries = entries.filter(|(_, value)| !value.is_empty()).collect();
    vec![Section::new(Kind::System, entries, false)]
}

fn get_locale() -> String {
    let mut settings = ["LC_ALL", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    settings.find(|value| !value.is_empty()).unwrap_or("C".into())
}
