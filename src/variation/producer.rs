//! Traces a differing file to the command that wrote it, and selects that tool's fix.

use super::Variation::{self, *};
use crate::diffoscope::get_base_name;
use crate::model::{LogLine, Manifest};
use crate::text::pattern::pattern;
use schemars::JsonSchema;
use serde::Serialize;

/// One file that a variation leaked into.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeakSource {
    /// The file, or the archive whose metadata differs.
    pub file: String,
    /// The part of the file that differs, such as `gzip header`.
    pub part: String,
    /// The line of the bad log that wrote the file, if the log shows it.
    pub command: Option<LogLine>,
    /// The fix for this file's format, or else the variation's generic fix.
    pub fix: String,
}

/// The layer of a file that contains a difference. It identifies the tool that wrote the layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FileFormat {
    Gzip,
    Tar,
    Zip,
    Jar,
    /// A zip archive that a packaging tool writes, so `zip` options do not apply.
    Wheel,
    Ar,
    Object,
    /// A library that rustc writes, or one of its members.
    Rust,
    Bytecode,
    #[default]
    Other,
}

use FileFormat::*;

/// `(format, variations, fix)`. `tests/it/repro/vary.rs` applies each fix and rebuilds.
const FIXES: &[(FileFormat, &[Variation], &str)] = &[
    (Gzip, &[Date], "Compress with `gzip -n`."),
    (Tar, &[Date], "Archive with `tar --mtime=@$SOURCE_DATE_EPOCH`."),
    (Tar, &[Umask], "Archive with `tar --mode=go=rX,u+rw`."),
    (Tar, &[User], "Archive with `tar --owner=0 --group=0 --numeric-owner`."),
    (Tar, &[LinkOrder], "Archive directories with `tar --sort=name`."),
    (Zip, &[Date], "Run `touch -d @$SOURCE_DATE_EPOCH` on the members, and archive with `zip -X`."),
    (Zip, &[Timezone], "Archive with `TZ=UTC zip`."),
    (Zip, &[User], "Archive with `zip -X`."),
    (Zip, &[LinkOrder, Locale], "Archive a sorted list: `| LC_ALL=C sort | zip -@`."),
    (Zip, &[Umask], "Run `chmod -R u=rwX,go=rX` on the members first."),
    (Jar, &[Date, Timezone], "Archive with `jar --date=2020-01-01T00:00:00Z`, or any fixed time."),
    (Ar, &[Date, User, Umask], "Archive in deterministic mode: `ar rcsD`."),
    (Object, &[BuildPath], "Compile with `-ffile-prefix-map=$PWD=.`"),
    (
        Object,
        &[Date, Timezone],
        "Compile with `SOURCE_DATE_EPOCH=` set to a fixed time, which GCC uses for __DATE__ and __TIME__.",
    ),
    (Rust, &[BuildPath], "Compile with `--remap-path-prefix=$PWD=.`, in RUSTFLAGS for Cargo."),
    (Bytecode, &[BuildPath], "Compile with `compileall -s $PWD`."),
    (Bytecode, &[Date], "Compile with `compileall --invalidation-mode checked-hash`."),
];

/// Follows a fix for `tar` or `gzip` if the log does not show that it ran. setuptools and npm have no such options.
const REPACK_ADVICE: &str = "If another tool writes the file, repack it that way.";

impl FileFormat {
    /// Infers the format from the extension of `file`. For a compressed tar archive it returns `Tar`.
    pub fn from_file_name(file: &str) -> Self {
        match file.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "tar" | "tgz" => Tar,
            _ if get_base_name(file).contains(".tar.") => Tar,
            "gz" => Gzip,
            "zip" => Zip,
            "jar" | "war" | "ear" => Jar,
            "whl" | "egg" => Wheel,
            "rlib" | "rmeta" => Rust,
            _ if file.ends_with(".rcgu.o") => Rust,
            "a" => Ar,
            "o" | "so" | "debug" => Object,
            "pyc" => Bytecode,
            _ => Other,
        }
    }

    /// Infers the format from the `view` in which diffoscope shows a difference in `file`.
    pub fn from_view(file: &str, view: &str) -> Self {
        let program = view.split(' ').next().unwrap_or_default();
        match (program, FileFormat::from_file_name(file)) {
            ("filetype", _) if file.ends_with("gz") => Gzip,
            ("file" | "nm", format @ (Tar | Ar)) => format,
            ("zipinfo" | "zipdetails" | "zipnote", format @ (Jar | Wheel)) => format,
            ("zipinfo" | "zipdetails" | "zipnote", _) => Zip,
            (_, Rust) => Rust,
            ("readelf" | "objdump" | "strings", _) => Object,
            (_, Bytecode) => Bytecode,
            _ => Other,
        }
    }

    fn describe_part(self, variation: Variation) -> &'static str {
        match (self, variation) {
            (Gzip, _) => "gzip header",
            (Object | Rust, _) => "compiled code",
            (Bytecode, _) => "Python bytecode",
            (Other, _) => "content",
            (_, Date | Timezone | SourceDateEpoch) => "member times",
            (_, Umask) => "member modes",
            (_, User) => "member owners",
            (_, LinkOrder | Locale) => "member order",
            _ => "member list",
        }
    }

    /// Whether `command` runs a tool that writes this format.
    fn is_written_by(self, command: &str) -> bool {
        let regex = match self {
            Gzip => pattern!(r"\b(?:gzip|pigz)\b"),
            // Automake runs `${TAR-tar}`.
            Tar => pattern!(r"(?:^|[\s/])tar |-tar\} "),
            Zip => pattern!(r"(?:^|[\s/])zip "),
            Jar => pattern!(r"(?:^|[\s/])jar "),
            Ar => pattern!(r"(?:^|[\s/-])ar "),
            Object => pattern!(r" -o "),
            Bytecode => pattern!(r"compileall|py_compile"),
            Wheel | Rust => return false,
            Other => return command.contains('>'),
        };
        regex.is_match(command)
    }
}

impl LeakSource {
    /// Finds the command in `manifest` that wrote `file`, and the fix for `variation` in its `format`.
    pub(crate) fn locate(variation: Variation, file: &str, format: FileFormat, manifest: &Manifest) -> Self {
        let fix = FIXES.iter().find(|(own, variations, _)| *own == format && variations.contains(&variation));
        let command = find_command(file, format, manifest).cloned();
        let fix = match fix {
            Some((Tar | Gzip, _, fix)) if command.is_none() => format!("{fix} {REPACK_ADVICE}"),
            // A linked file may come from either compiler.
            Some((Object, [BuildPath], fix)) if command.is_none() && !file.ends_with(".o") => {
                format!("{fix} (rustc: `--remap-path-prefix=$PWD=.`)")
            }
            Some((.., fix)) => fix.to_string(),
            None => variation.get_generic_fix().into(),
        };
        LeakSource { file: file.to_owned(), part: format.describe_part(variation).to_owned(), command, fix }
    }
}

/// Returns the last command of the right tool that names `file`, or else the input that `file` is named after.
fn find_command<'a>(file: &str, format: FileFormat, manifest: &'a Manifest) -> Option<&'a LogLine> {
    let name = get_base_name(file);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let commands: Vec<&LogLine> =
        manifest.output_commands.iter().filter(|command| format.is_written_by(&command.text)).collect();
    let find_by_argument = |is_match: &dyn Fn(&str) -> bool| {
        let has_match = |command: &&LogLine| command.text.split([' ', '/', '>', '=', '\'', '"', ';']).any(is_match);
        commands.iter().copied().rfind(has_match)
    };
    match format {
        Other => commands.iter().copied().rfind(|command| {
            let targets = pattern!(r#">\s*["']?([^\s"';]+)"#).captures_iter(&command.text);
            targets.map(|captures| get_base_name(captures.get(1))).any(|target| target == name)
        }),
        Object => find_by_argument(&|argument| argument == name),
        // An archiver often writes to standard output, which `set -x` does not show.
        _ => find_by_argument(&|argument| argument == name)
            .or_else(|| find_by_argument(&|argument| argument == stem))
            .or(commands
                .first()
                .copied()
                .filter(|command| commands.len() == 1 && !names_other_archive(&command.text, format))),
    }
}

/// Whether `command` has an argument with the extension of `format`, which is then its output.
fn names_other_archive(command: &str, format: FileFormat) -> bool {
    command.split(' ').any(|argument| FileFormat::from_file_name(argument) == format)
}
