//! `envdiff completions SHELL` and `envdiff man`

use super::output::Document;
use super::{EXIT_NO_CHANGES, Settings};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use envdiff::report::View;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

/// A completion script or man page.
#[derive(serde::Serialize)]
struct GeneratedFile {
    text: String,
}

pub fn print_completions(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    // The positional arguments are omitted, because zsh would otherwise offer subcommands only after GOOD and BAD.
    let full_command = super::build_command();
    let options = full_command.get_arguments().filter(|argument| !argument.is_positional()).cloned();
    let mut command = clap::Command::new("envdiff").args(options).subcommands(full_command.get_subcommands().cloned());
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "envdiff", &mut script);
    let mut text = String::from_utf8(script)?;
    if arguments.shell == clap_complete::Shell::Zsh {
        text = text.replacen(":_envdiff_commands", ":{_envdiff_commands; _files}", 1);
        text = text.replacen("case $line[1] in", "[[ -e $line[1] ]] && _files && ret=0\n        case $line[1] in", 1);
    }
    settings.output.print(&GeneratedFile { text })?;
    Ok(EXIT_NO_CHANGES)
}

/// Prints a single page that covers every subcommand.
pub fn print_man_page(settings: Settings) -> anyhow::Result<u8> {
    let command = super::build_command();
    let commands: Vec<_> = command.get_subcommands().cloned().collect();
    let mut page = Vec::new();
    let main = Man::new(command.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    let synopsis = command.clone().render_usage().to_string().replace("Usage:", "");
    render_verbatim(Roff::new().control("SH", ["SYNOPSIS"]), synopsis.lines().map(str::trim)).to_writer(&mut page)?;
    main.render_options_section(&mut page)?;
    render_examples(&command).to_writer(&mut page)?;
    for command in commands {
        let mut command = command.clone().bin_name(format!("envdiff {}", command.get_name())).disable_help_flag(true);
        let mut heading = Roff::new();
        heading.control("SH", [format!("ENVDIFF {}", command.get_name().to_uppercase()).as_str()]);
        heading.text([roman(command.render_usage().to_string())]).control("PP", []);
        heading.text([roman(command.get_long_about().or(command.get_about()).unwrap_or_default().to_string())]);
        heading.to_writer(&mut page)?;
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        page.extend(String::from_utf8(options)?.replace(".SH OPTIONS\n", "").bytes());
        render_examples(&command).to_writer(&mut page)?;
    }
    settings.output.print(&GeneratedFile { text: String::from_utf8(page)? })?;
    Ok(EXIT_NO_CHANGES)
}

fn render_examples(command: &clap::Command) -> Roff {
    let examples = command.get_after_help().unwrap_or_default().to_string();
    std::mem::take(render_verbatim(Roff::new().control("PP", []), examples.lines()))
}

fn render_verbatim<'r, 't>(roff: &'r mut Roff, lines: impl Iterator<Item = &'t str>) -> &'r mut Roff {
    lines.fold(roff.control("nf", []), |roff, line| roff.text([roman(line)])).control("fi", [])
}

impl Document for GeneratedFile {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, _: View) -> String {
        self.text.clone()
    }
}
