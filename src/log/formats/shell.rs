//! Environment variables in shell output: dumps, exports and traces.

use super::prelude::*;
use crate::log::scanner::{Line, parse_assigned_name};
use crate::model::Location;
use bstr::ByteSlice;
use std::borrow::Cow;

/// Fewer consecutive assignments belong to a script or a makefile, not to an environment dump.
const MIN_DUMP_LENGTH: usize = 4;
/// The number of assignments that are buffered before they are known to be a dump.
const MAX_PENDING_ASSIGNMENTS: usize = 50;

pub const FORMAT: Format =
    Format::new("shell", "Variables from `env`, `printenv`, `set`, `export -p` and `set -x`", RULES);

const RULES: &[Rule] = &[
    // Only conventional names start a record in a log without newlines.
    Rule::parse_at_start(r"(?:[A-Z_][A-Z0-9_]+|_|\w+_proxy|UNAME_\w+)=", parse_assignment).sample(
        "BASH_VERSION='5.2'\nCFLAGS=-g\nOPTS='a b'\nPATH=/bin\nno_proxy=a b\nmake",
        "env CFLAGS -g; env OPTS a b; env PATH /bin; env no_proxy a b; flag -g; lists env",
    ),
    Rule::parse_anywhere(r"^[A-Za-z_]\w*=", parse_assignment)
        .sample("db_password=hunter2\n+ export ARGS=hunter2", "env ARGS ***"),
    Rule::at_start(r"(?:declare -x|typeset -x|export) \w+=", |context, captures| {
        let [name] = captures.last_words();
        let assignment = &captures.text()[captures.range().end - name.len()..];
        let quoted = captures.rest().starts_with(['"', '\'']);
        if assignment.contains(r"='\''") {
            // The quoted argument of a traced `eval`. The shell traces it again when it runs.
        } else if !captures[0].starts_with("export") || quoted {
            buffer_assignment(context, assignment);
        } else {
            add_assignments(context, &Scope::SCRIPT, assignment);
        }
    })
    .sample("declare -x CC=\"clang\"", "env CC clang"),
    Rule::at_start(r"(?:\++|\$) (?:export |env |declare -x )?['A-Z_][A-Za-z0-9_]*=", |context, captures| {
        let [name] = captures.last_words();
        let text = &captures.text()[captures.range().end - name.len()..];
        // dash traces `A='x y'` without its quotes.
        let unquoted = text.split_once('=').filter(|(name, _)| !name.starts_with('\''));
        match unquoted.filter(|(name, value)| is_unquoted_flags(name, value) || value.starts_with("$(")) {
            Some((name, value)) => add_variable(context, &Scope::SCRIPT, name, value),
            None => add_assignments(context, &Scope::SCRIPT, text),
        }
    })
    .sample(
        "+ export LANG=C 'OPTS=a b'\n+ LDFLAGS=-s -static\n+ export 'CFLAGS=-g -pipe'",
        "env CFLAGS -g -pipe; env LANG C; env LDFLAGS -s -static; env OPTS a b; flag -g; flag -pipe; flag -s; \
         flag -static; system locale C",
    ),
    // A command line may be the only evidence that a word which is quoted later is a secret.
    Rule::at_start(r"(?:\++|\$) ", |context, captures| context.secrets.record_secrets_in(captures.text()))
        .sample("+ deploy --token hunter2\n+ export ARGS=hunter2", "env ARGS ***"),
    Rule::at_start(r"Picked up (\w+): (-\S+(?: -\S+)*)", |context, captures| {
        context.add_env(&Scope::SCRIPT, &captures[1], &captures[2])
    })
    .sample("Picked up JAVA_TOOL_OPTIONS: -Xmx1g", "env JAVA_TOOL_OPTIONS -Xmx1g"),
    Rule::at_start(r#"Script started on .*\[COMMAND=""#, |context, _| context.get_state::<HasScriptCommand>().0 = true)
        .sample(
            "Script started on 2025-01-02 [COMMAND=\"make\"]\nScript done on 2025-01-02 [COMMAND_EXIT_CODE=\"0\"]",
            "success",
        ),
    Rule::at_start(r#"Script done on .{0,40}\[COMMAND_EXIT_CODE="(\d+)"\]"#, |context, captures| {
        if context.get_state::<HasScriptCommand>().0 {
            context.set_result(&captures[1] == "0", captures);
        } else {
            context.outcome.mark_ci_marker();
        }
    })
    .sample("Script done on 2025-01-02 03:04:05+00:00 [COMMAND_EXIT_CODE=\"0\"]", ""),
];

/// Whether `script` ran a command. Otherwise the exit status that it records is an interactive shell's.
#[derive(Default)]
struct HasScriptCommand(bool);

/// Consecutive assignments, buffered until it is known whether they are an environment dump.
#[derive(Default)]
struct AssignmentSequence {
    pending: Vec<(Location, String)>,
    /// The number of uppercase names. Keys in configuration files and structured logs are lowercase.
    uppercase_count: usize,
    last_record: u64,
    /// A dump that was filtered through grep usually has no `PATH`, and is incomplete.
    has_path: bool,
}

fn is_conventional_name(name: &str) -> bool {
    name.len() > 1 && !name.contains(|character: char| character.is_ascii_lowercase())
        || name.ends_with("_proxy")
        || name.starts_with("UNAME_")
}

fn parse_assignment(context: &mut RuleContext, line: &Line) -> bool {
    let text = line.text.to_str_lossy();
    let (name, value) = text.split_once('=').unwrap_or_default();
    if value.starts_with('=') || name == "depbase" || is_os_release_field(name, value) {
        return false;
    }
    match text.strip_suffix(" \\") {
        // One line of a longer command.
        Some(start) if is_conventional_name(name) => add_assignments(context, &Scope::SCRIPT, start),
        Some(_) => context.secrets.record_secrets_in(&text),
        // Spack and Lmod write `A=1; export A`.
        None => buffer_assignment(
            context,
            text.strip_suffix(name).and_then(|start| start.strip_suffix("; export ")).unwrap_or(&text),
        ),
    }
    true
}

/// Whether the assignment is from /etc/os-release, which has the syntax of a dump.
fn is_os_release_field(name: &str, value: &str) -> bool {
    matches!(name, "PRETTY_NAME" | "ID_LIKE" | "VERSION_CODENAME" | "UBUNTU_CODENAME" | "ANSI_COLOR" | "CPE_NAME")
        || value.starts_with('"') && (matches!(name, "NAME" | "VERSION" | "VERSION_ID") || name.ends_with("_URL"))
        || name == "ID" && !value.contains(char::is_numeric)
}

fn is_unquoted_flags(name: &str, value: &str) -> bool {
    name.ends_with("FLAGS") && value.starts_with('-')
}

fn buffer_assignment(context: &mut RuleContext, assignment: &str) {
    let (record, location) = (context.record, context.location.clone());
    let sequence = context.get_state::<AssignmentSequence>();
    // A multiline value, such as a shell function, interrupts a dump without ending it.
    if record - sequence.last_record > if sequence.uppercase_count >= MIN_DUMP_LENGTH { 4 } else { 1 } {
        (sequence.uppercase_count, sequence.has_path) = (0, false);
    }
    sequence.pending.push((location, assignment.to_owned()));
    let name = assignment.split('=').next().unwrap_or_default();
    sequence.has_path |= name == "PATH" || name == "Path";
    (sequence.uppercase_count, sequence.last_record) =
        (sequence.uppercase_count + usize::from(is_conventional_name(name) || name.len() == 1), record);
    let (is_dump, has_path) = (sequence.uppercase_count >= MIN_DUMP_LENGTH, sequence.has_path);
    if !is_dump && sequence.pending.len() > MAX_PENDING_ASSIGNMENTS {
        flush_assignments(context, false);
    } else if is_dump {
        flush_assignments(context, true);
        context.mark_list(Kind::Env, None, "", if has_path { 1 } else { usize::MAX });
    } else {
        context.open_block(|context, next| {
            let continues =
                parse_assigned_name(next.trim_start_matches("declare -x ").trim_start_matches("export ").as_bytes())
                    .is_some();
            if !continues {
                flush_assignments(context, false);
            }
            false
        });
    }
}

fn flush_assignments(context: &mut RuleContext, is_dump: bool) {
    let current_location = context.location.clone();
    for (location, assignment) in std::mem::take(&mut context.get_state::<AssignmentSequence>().pending) {
        context.location = location;
        match assignment.split_once('=') {
            // `emerge --info` prints USE and related variables on one line.
            Some(("USE", value)) if value.starts_with('"') => add_assignments(context, "", &assignment),
            Some((name, value)) if is_dump => add_variable(context, "", name, &unquote_value(value)),
            // In a log without newlines, a single assignment may be part of any command or sentence.
            // With a comma, it is a keyword argument in quoted source code.
            _ if context.location.column.is_some() || assignment.ends_with(',') => {
                context.secrets.record_secrets_in(&assignment)
            }
            Some((name, value)) if is_conventional_name(name) && is_unquoted_flags(name, value) => {
                add_variable(context, &Scope::SCRIPT, name, value)
            }
            Some((name, _)) if is_conventional_name(name) => {
                add_assignments(context, &Scope::SCRIPT, assignment.trim_end_matches(';'))
            }
            Some((name, value)) => drop(context.secrets.record_if_secret(name, &unquote_value(value))),
            None => {}
        }
    }
    context.location = current_location;
}

/// Removes shell quoting from `value`. `set` and `export -p` quote values; `env` does not.
pub fn unquote_value(value: &str) -> Cow<'_, str> {
    let split_single_word = || {
        let [only]: [String; 1] = shlex::split(value)?.try_into().ok()?;
        Some(only.into())
    };
    let word =
        value.starts_with(['"', '\'']).then(|| parse_simple_word(value).map(Cow::from).or_else(split_single_word));
    word.flatten().unwrap_or(value.into())
}

/// Returns `text` without its outer quotes if it is one shell word with no escapes. This is a fast path before `shlex`.
fn parse_simple_word(text: &str) -> Option<&str> {
    match text.as_bytes() {
        [open @ (b'"' | b'\''), inner @ .., close] if open == close => {
            inner.find_byteset([*open, b'\\']).is_none().then(|| &text[1..text.len() - 1])
        }
        unquoted_word => unquoted_word.find_byteset(b" \t\"'\\").is_none().then_some(text),
    }
}

/// Adds the assignments at the start of `text`, as in `A=1 B="x y" command`.
pub fn add_assignments(context: &mut RuleContext, scope: &str, text: &str) {
    if let Some(name) = parse_assigned_name(text.as_bytes()).map(<[u8]>::len)
        && let Some(value) = parse_simple_word(&text[name + 1..])
    {
        return add_variable(context, scope, &text[..name], value);
    }
    for word in shlex::Shlex::new(text) {
        let Some(name) = parse_assigned_name(word.as_bytes()) else { return };
        add_variable(context, scope, &word[..name.len()], &word[name.len() + 1..]);
    }
}

/// Adds an environment variable, unless the shell or a compiler driver set it.
pub fn add_variable(context: &mut RuleContext, scope: &str, name: &str, value: &str) {
    const SHELL_VARIABLES: &[&str] = &[
        "_",
        "BASH",
        "BASHOPTS",
        "BASHPID",
        "DIRSTACK",
        "EUID",
        "FUNCNAME",
        "GROUPS",
        "HOSTTYPE",
        "IFS",
        "MACHTYPE",
        "OPTERR",
        "OPTIND",
        "OSTYPE",
        "PIPESTATUS",
        "PPID",
        "PS1",
        "PS2",
        "PS4",
        "RANDOM",
        "SECONDS",
        "SHELLOPTS",
    ];
    // `gcc -v` prints `COLLECT_` and `OFFLOAD_TARGET_` variables, which it sets for its child processes.
    let is_set_by_tool = ["BASH_", "COLLECT_", "OFFLOAD_TARGET_"].iter().any(|start| name.starts_with(start));
    if !(SHELL_VARIABLES.contains(&name) || is_set_by_tool && name != "BASH_ENV") {
        context.add_env(scope, name, value);
        if name == "PATH" && value.contains("toolcache") {
            super::banners::add_cached_tools(context, value);
        }
    }
}
