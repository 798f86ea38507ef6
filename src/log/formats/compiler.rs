//! Compiler and linker command lines.
//!
//! These make up most of a large log and repeat the same options, so each distinct option is parsed only once.

use super::prelude::*;
use crate::log::scanner::Line;
use crate::model::FactBudget;
use crate::text::flags::{Flag, get_override_key, is_option, is_per_command_option, parse_option, split_arguments};
use bstr::ByteSlice;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use memchr::memmem::Finder;
use std::ops::Range;
use std::sync::LazyLock;

pub const FORMAT: Format = Format::new(
    "compiler",
    "Flags of GCC, Clang, Fortran, CUDA, MSVC, rustc and javac commands, through ccache, distcc, \
     libtool, MPI wrappers and cross prefixes",
    RULES,
)
.with_finish(record_flag_counts);

const RULES: &[Rule] = &[Rule::parse_match_at_start(
    concat!(
        // Shell syntax and wrapper programs.
        r"(?:depbase=`[^`]*`; *)?",
        r"(?:(?:[:+]|if|cd +\S+|/bin/(?:ba)?sh|Running|configure:\S*|libtool:|\S*(?:cache|distcc|libtool)) +",
        r"(?:(?:&&|compile:|link:|--\S*) +)*)*",
        // The compiler's directory or cross prefix, its name, and its version suffix.
        r#"(?:"?C:\\Program Files[^":]*\\|[^\s=]*[/\\"'`-])?"#,
        r"(?:((?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?|gfortran|flang|ifort|ifx|icc|icpc|icx|icpx",
        r"|mpi(?:cc|cxx|c\+\+|f|fort|icc)|nvcc|nvc(?:\+\+)?|hipcc|emcc|em\+\+|ld(?:\.lld|\.bfd|\.gold)?|rustc|javac)",
        // An option must follow within two words.
        r#"[\d.-]*(?:\.exe)?["']?) +(?:\S+ +)??["']?-"#,
        r#"|((?:cl|CL)(?:\.exe)?"?) +(?:\S+ +)??[-/])"#,
    ),
    parse_command,
)
.sample(
    concat!(
        "/usr/bin/aarch64-linux-gnu-gcc-12 -O2 -fcommon -O3 -fno-common -c a.c -o a.o\n",
        "depbase=`echo a.o | sed 's|a|b|;s|c||'`; cc -pipe -c a.c\n",
        "libtool: compile:  ccache mpicc -march=native -c a.c\n",
        r"C:\Program Files\VS\VC\Tools\MSVC\14.40.33807\bin\CL.exe /c /W3 /D WIN32 /std:c++17 /Foa.obj a.cpp",
        "\n",
        r#""C:\Program Files\VS\bin\cl.exe" /c /MD b.c"#
    ),
    "flag -O 3; flag -fno-common; flag -pipe; flag -march native; hazard NativeCpu; \
     flag /W3; flag /DWIN32; flag /std c++17; flag /MD; tool msvc-toolset 14.40.33807",
)
.negative_sample("gcc (GCC) 14.2.0\nchecking for gcc... gcc -std=gnu11\nbuild -j4")];

const SCOPES: [&str; 3] = ["compile", "link", "probe"];
const COMPILE: usize = 0;
const LINK: usize = 1;
const PROBE: usize = 2;
static CMAKE_PROBE_TARGET: LazyLock<Finder> = LazyLock::new(|| Finder::new("/cmTC_"));
/// A command that is shorter than this up to its first argument has no path that could name a package.
const MIN_PACKAGE_PATH_LENGTH: usize = 24;

#[derive(Clone, Copy, Default)]
struct FlagCount {
    command_count: u64,
    /// The 1-based number of the first command with the flag, or 0.
    first_command: u64,
}

struct FlagUsage {
    /// An index into `CompilerState::override_keys`.
    key_index: usize,
    counts_by_scope: [FlagCount; 3],
}

#[derive(Default)]
struct CompilerState {
    /// For each option as written, its flags as a range of `option_flags`.
    options: HashMap<Box<[u8]>, Range<usize>>,
    /// Indices into `flags`.
    option_flags: Vec<usize>,
    flags: IndexMap<Flag, FlagUsage, RandomState>,
    override_keys: IndexSet<String, RandomState>,
    /// For each override key, the last value of `command_serial` at which it was seen.
    last_command_by_key: Vec<u64>,
    command_serial: u64,
    command_counts_by_scope: [u64; 3],
    budget: FactBudget,
    /// The current command's flags, as indices into `flags`.
    command_flags: Vec<usize>,
    /// The current command's flags that exceeded `budget`.
    omitted_flags: Vec<Flag>,
    /// The previous command up to its first argument.
    previous_program: Vec<u8>,
}

fn parse_command(context: &mut RuleContext, line: &Line, captures: &Captures) -> bool {
    let text = captures.text().as_bytes();
    let state = context.get_state::<CompilerState>();
    // Resolving the capture group costs as much as parsing the options, and most commands repeat the last program.
    let is_same_program = text.strip_prefix(&*state.previous_program).is_some_and(|rest| rest.starts_with(b" "));
    let program_end = match is_same_program {
        true => state.previous_program.len(),
        false => text.subslice_range(captures.any().as_bytes()).map_or(0, |range| range.end),
    };
    let (program, rest) = text.split_at(program_end);
    let is_msvc = is_msvc(program);
    if !rest.fields().take(2).any(|word| is_build_option(word) || is_msvc && word[0] == b'/') {
        return false;
    }
    program.clone_into(&mut state.previous_program);
    let known_option_count = state.options.len();
    let is_compile_only = state.parse_arguments(text, program_end, is_msvc);
    let scope = match () {
        _ if text.starts_with(b"configure:") || CMAKE_PROBE_TARGET.find(text).is_some() => PROBE,
        _ if is_compile_only || program.ends_with(b"rustc") || program.ends_with(b"javac") => COMPILE,
        _ => LINK,
    };
    // Other rules need to see the line only if it has a new path, which may name a package.
    let has_new_path =
        state.options.len() > known_option_count || !is_same_program && program_end >= MIN_PACKAGE_PATH_LENGTH;
    let omitted_flags = std::mem::take(&mut state.omitted_flags);
    for (name, value) in state.count_command(scope, line.is_truncated) {
        context.add_fact(Kind::Flag, None, SCOPES[scope], &name, &value);
    }
    if scope == LINK && !line.is_truncated {
        super::hazards::add_link(context, None, line.text);
    }
    if !is_same_program && has_new_path {
        record_version_from_path(context, program);
    }
    omitted_flags.iter().for_each(|(name, value)| context.record_omitted(Kind::Flag, name, value));
    !has_new_path
}

fn is_msvc(program: &[u8]) -> bool {
    let program = program.strip_suffix(b"\"").unwrap_or(program);
    matches!(program.strip_suffix(b".exe").unwrap_or(program), [.., b'c', b'l'] | [.., b'C', b'L'])
}

/// Whether `word` is an option other than a query such as `--version`.
fn is_build_option(word: &[u8]) -> bool {
    matches!(word, [b'-', b'-' | b'a'..=b'z' | b'A'..=b'Z', ..] | [b'\'' | b'"', b'-', ..])
        && !matches!(word, b"--version" | b"-version" | b"-v" | b"-V" | b"-vV" | b"-qversion" | b"--")
        && !word.starts_with(b"-print")
        && !word.starts_with(b"-dump")
}

/// An option such as `-I../src` describes the project's layout, not its environment.
fn is_relative_directory_option(option: &[u8]) -> bool {
    let [b'-', b'I' | b'L', directory @ ..] = option else { return false };
    let start = directory.iter().position(|byte| !matches!(byte, b' ' | b'"' | b'\'')).unwrap_or(0);
    !matches!(directory[start..], [b'/', ..] | [_, b':', ..])
}

/// Records the version in a path such as `/opt/gcc-13.2/bin/g++`, the last word of `command`.
fn record_version_from_path(context: &mut RuleContext, command: &[u8]) {
    let path = command.rsplit_str(" ").next().unwrap_or(command).to_str_lossy();
    let components = path.split(['/', '\\']);
    let toolset = components.clone().skip_while(|name| *name != "MSVC").nth(1).map(|version| ("msvc-toolset", version));
    let compiler = components.filter_map(|component| component.split_once('-')).rfind(|(name, version)| {
        matches!(*name, "gcc" | "clang" | "cuda")
            && version.contains('.')
            && version.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.'))
    });
    // Spack installs each package, even another compiler, under the name of the compiler that built it.
    if let Some((name, version)) = toolset.or(compiler).filter(|_| !path.contains("spack")) {
        context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, name, version);
    }
}

impl CompilerState {
    /// Fills `command_flags` from the arguments of `text` after `start`. Returns whether they include `-c`.
    fn parse_arguments(&mut self, text: &[u8], start: usize, is_msvc: bool) -> bool {
        self.command_flags.clear();
        let mut is_compile_only = false;
        for (argument, _) in split_arguments(text, start) {
            match argument {
                [b'-', b'o' | b'M', b' ' | b'F' | b'T' | b'Q', ..] => {}
                b"&&" | b"||" | b"|" | b";" => break,
                b"-c" | b"/c" => is_compile_only = true,
                [b'-' | b'"' | b'\'', ..] if !is_relative_directory_option(argument) => self.add_option(argument),
                [b'/', ..] if is_msvc => self.add_option(argument),
                _ => {}
            }
        }
        is_compile_only
    }

    fn add_option(&mut self, option: &[u8]) {
        let range = self.options.get(option).cloned().or_else(|| self.intern_option(option));
        self.command_flags.extend(self.option_flags[range.unwrap_or_default()].iter().copied());
    }

    /// Parses an option that is not in `options`. Returns `None` if it is irrelevant or exceeds `budget`.
    fn intern_option(&mut self, option: &[u8]) -> Option<Range<usize>> {
        if !(is_option(option) || option[0] == b'/' && !is_per_command_option(option)) {
            return None;
        }
        if !self.budget.try_reserve(Kind::Flag, option.len()) {
            self.omitted_flags.extend(parse_option(&option.to_str_lossy()));
            return None;
        }
        let start = self.option_flags.len();
        for flag in parse_option(option.to_str_lossy().trim_end_matches('`')) {
            let key_index = self.override_keys.insert_full(get_override_key(&flag)).0;
            let entry = self.flags.entry(flag);
            self.option_flags.push(entry.index());
            entry.or_insert(FlagUsage { key_index, counts_by_scope: Default::default() });
        }
        self.last_command_by_key.resize(self.override_keys.len(), 0);
        self.options.insert(option.into(), start..self.option_flags.len());
        Some(start..self.option_flags.len())
    }

    /// Counts the `command_flags` that no later flag overrides. Returns those that are new to `scope`.
    fn count_command(&mut self, scope: usize, is_truncated: bool) -> Vec<Flag> {
        let mut new_flags = Vec::new();
        self.command_serial += 1;
        for &index in self.command_flags.iter().rev() {
            let (flag, usage) = self.flags.get_index_mut(index).expect("flags are never removed");
            let last_command = std::mem::replace(&mut self.last_command_by_key[usage.key_index], self.command_serial);
            if last_command != self.command_serial {
                let count = &mut usage.counts_by_scope[scope];
                count.command_count += 1;
                if count.first_command == 0 {
                    count.first_command = self.command_counts_by_scope[scope] + 1;
                    new_flags.push(flag.clone());
                }
            }
        }
        // A truncated command does not show which flags are absent.
        self.command_counts_by_scope[scope] += u64::from(!is_truncated);
        new_flags.reverse();
        new_flags
    }
}

fn record_flag_counts(context: &mut RuleContext) {
    let state = std::mem::take(context.get_state::<CompilerState>());
    if state.command_serial == 0 {
        return;
    }
    context.retain(|fact| {
        if let Some(scope) = SCOPES.iter().position(|scope| fact.kind == Kind::Flag && **scope == *fact.scope)
            && let Some(usage) = state.flags.get(&(fact.name.clone(), fact.value.clone()))
        {
            let FlagCount { command_count, first_command } = usage.counts_by_scope[scope];
            let details = fact.details_mut();
            (details.commands, details.first_command) = (Some(command_count), Some(first_command));
        }
        true
    });
    for (scope, count) in SCOPES.into_iter().zip(state.command_counts_by_scope).filter(|(_, count)| *count > 0) {
        if let Some(coverage) = context.mark_list(Kind::Flag, None, scope, 1) {
            coverage.commands = Some(count);
        }
    }
}
