//! Detects the sources of nondeterminism that a single log can show.

use super::prelude::*;
use crate::limits;
use crate::model::{Fact, Hazard, HazardKind, Link, LogLine};
use bstr::ByteSlice;

pub const FORMAT: Format = Format::new(
    "hazards",
    "Sources of nondeterminism: an unmapped build path, `-march=native`, `__DATE__`, \
     `$srcdir`, downloads, the order of link inputs, the commands that write archives",
    RULES,
)
.with_finish(add_flag_hazards);

const RULES: &[Rule] = &[
    Rule::anywhere(
        r"warning: (?:macro .{1,3}__(?:DATE|TIME|TIMESTAMP)__|expansion of date or time)",
        |context, captures| add_line_hazard(context, HazardKind::DateMacro, captures.text()),
    )
    .sample(
        "a.c:4:9: warning: macro \"__DATE__\" might prevent reproducible builds [-Wdate-time]",
        "warning; hazard DateMacro",
    ),
    Rule::at_start(r"==> WARNING: Package contains reference to \$(?:src|pkg)dir", |context, captures| {
        add_line_hazard(context, HazardKind::SourceDirectory, captures.text())
    })
    .sample("==> WARNING: Package contains reference to $srcdir", "hazard SourceDirectory"),
    // Before and after these lines, a harness is expected to download dependencies and linters.
    Rule::at_start(r"debian/rules b(?:uild|inary)|==> Starting build\(\)|Executing\(%build\)", |context, _| {
        context.get_state::<BuildPhase>().is_running = true
    })
    .sample(" debian/rules build\nCloning into 'vendor/a'...", "hazard Download"),
    Rule::at_start(r"dpkg-genbuildinfo|==> Tidying install|Processing files: \S+", |context, _| {
        context.get_state::<BuildPhase>().is_running = false
    })
    .sample(" debian/rules build\n dpkg-genbuildinfo\nCloning into 'a'...", ""),
    Rule::at_start(
        r"(?:go: d|\[INFO\] D|D)ownloading |-- Downloading|Cloning into |Saving to: |npm http fetch GET",
        |context, captures| {
            if context.get_state::<BuildPhase>().is_running {
                add_line_hazard(context, HazardKind::Download, captures.text());
            }
        },
    )
    .sample("==> Starting build()...\nSaving to: 'data.bin'", "hazard Download"),
    Rule::anywhere(r"(?:^|[ /])(?:gzip [\w./-]|tar (?:-?[a-zA-Z]{0,4}c[a-zA-Z]{0,4} |--[a-z]|-C |-H)|zip -[a-zA-Z@\d]|jar (?:-?c[a-zA-Z0]{0,4} |--(?:create|date))|-m compileall )", |context, captures| {
        add_output_command(context, captures.text().as_bytes(), limits::MAX_OUTPUT_COMMANDS)
    })
    .sample("cd out && tar -czf a.tar.gz a\ntar -Hustar -cf a.tar a", "")
    .negative_sample("tar -xzf a.tar.gz\nunzip -q a.zip\nBuilding jar for a.jar"),
    Rule::at_start(r"(?:\+ )?(?:sed|echo|printf|date|cat|ls|find|sort|pod2man|help2man) [^>]*>>? ?[\w.][\w./-]*$", |context, captures| {
        add_output_command(context, captures.text().as_bytes(), limits::MAX_OUTPUT_COMMANDS / 2)
    })
    .sample("date +%F > src/stamp.h", "")
    .negative_sample("echo done >/dev/null"),
    Rule::at_start(r"(?:\+ )?(?:/usr/bin/)?ar -?[cqr][a-zA-Z]{0,4} (\S+\.a) ", |context, captures| {
        add_output_command(context, captures.text().as_bytes(), limits::MAX_OUTPUT_COMMANDS);
        add_link(context, Some(&captures[1]), captures.rest().as_bytes())
    })
    .sample("ar rcs lib/libx.a b.o src/a.o", "link libx.a b.o a.o"),
];

#[derive(Default)]
struct BuildPhase {
    /// Whether the package's own build steps are running.
    is_running: bool,
}

fn add_line_hazard(context: &mut RuleContext, kind: HazardKind, line: &str) {
    let location = context.location.clone();
    add_hazard(context, kind, || LogLine { location, text: crate::log::ring_buffer::format_quote(line.as_bytes()) });
}

fn add_hazard(context: &mut RuleContext, kind: HazardKind, quote: impl FnOnce() -> LogLine) {
    if context.hazards.iter().all(|hazard| hazard.kind != kind) {
        context.hazards.push(Hazard { kind, quote: quote() });
    }
}

/// Records `command` unless the manifest already has `max_count` output commands.
fn add_output_command(context: &mut RuleContext, command: &[u8], max_count: usize) {
    if context.output_commands.len() < max_count {
        let (location, text) = (context.location.clone(), crate::log::ring_buffer::format_quote(command));
        context.output_commands.push(LogLine { location, text });
    }
}

/// Records the order of the inputs in `command`. `output` defaults to the argument of `-o`.
pub fn add_link(context: &mut RuleContext, output: Option<&str>, command: &[u8]) {
    if output.is_none() {
        add_output_command(context, command, limits::MAX_OUTPUT_COMMANDS / 2);
    }
    if context.links.len() >= limits::MAX_LINKS || command.len() > limits::MAX_VALUE_BYTES {
        return;
    }
    fn get_base_name(path: &[u8]) -> &[u8] {
        &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..]
    }
    let words = || command.fields_with(|character| character.is_ascii_whitespace());
    let is_input = |word: &&[u8]| {
        let extensions = [".o", ".lo", ".obj", ".c", ".cc", ".cpp"];
        !word.starts_with(b"-") && extensions.iter().any(|extension| word.ends_with_str(extension))
    };
    let inputs: Vec<&[u8]> = words().filter(is_input).map(get_base_name).collect();
    let output = || output.map(str::as_bytes).or_else(|| words().skip_while(|word| *word != b"-o").nth(1));
    if inputs.len() > 1
        && let Some(output) = output().filter(|output| !is_input(output))
    {
        let (output, inputs) =
            (get_base_name(output).to_str_lossy().into_owned(), inputs.join(&b' ').to_str_lossy().into_owned());
        context.links.push(Link { output, inputs, location: context.location.clone() });
    }
}

fn add_flag_hazards(context: &mut RuleContext) {
    let flags = || {
        context.get_facts().iter().filter(|fact| fact.kind == Kind::Flag && matches!(&*fact.scope, "compile" | "link"))
    };
    let format_flag = |flag: &Fact, separator| LogLine {
        location: flag.location.clone(),
        text: format!("{}{separator}{}", flag.name, flag.value),
    };
    let native = flags()
        .find(|flag| flag.value == "native" && matches!(&*flag.name, "-march" | "-mcpu" | "-mtune" | "-Ctarget-cpu"));
    let debug = flags().find(|flag| matches!(&*flag.name, "-g" | "-ggdb") && flag.value != "0");
    let build_path = context.get_facts().iter().find(|fact| fact.kind == Kind::System && fact.name == "build_path");
    let covers_build_path = |map: &Fact| {
        let from = map.value.split('=').next().unwrap_or_default();
        // The mapped prefix may be an ancestor or a descendant of the build directory.
        build_path.is_none_or(|path| path.value.starts_with(from) || from.starts_with(&path.value))
    };
    let is_mapped = flags().any(|flag| {
        matches!(&*flag.name, "-ffile-prefix-map" | "-fdebug-prefix-map" | "--remap-path-prefix")
            && covers_build_path(flag)
    });
    let hazards = [
        (HazardKind::UnmappedPath, debug.filter(|_| !is_mapped).map(|flag| format_flag(flag, ""))),
        (HazardKind::NativeCpu, native.map(|flag| format_flag(flag, "="))),
    ];
    for (kind, quote) in hazards {
        quote.into_iter().for_each(|quote| add_hazard(context, kind, || quote));
    }
}
