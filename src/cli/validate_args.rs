//! Rejects argument combinations that clap accepts, or for which its message is unhelpful.

use super::Cli;
use super::output::Format;
use anyhow::{bail, ensure};
use clap::{ArgMatches, CommandFactory};
use std::path::PathBuf;

/// The subcommands that support Markdown and HTML output.
const MARKUP_COMMANDS: &[&str] = &["history", "triage", "why"];
/// The similarity, from 0 to 1, above which an argument is treated as a misspelled subcommand.
const MIN_TYPO_SIMILARITY: f32 = 0.75;

pub fn validate_args(matches: &ArgMatches, format: Format) -> anyhow::Result<()> {
    let Some(name) = matches.subcommand_name() else { return validate_comparison_args(matches) };
    let command = Cli::command();
    let mut comparison_arguments = command.get_arguments().filter(|argument| !argument.is_global_set());
    match comparison_arguments.find(|argument| matches.contains_id(argument.get_id().as_str())).map(clap::Arg::get_long)
    {
        Some(Some(option)) => bail!("--{option} is for comparing two builds, not for `envdiff {name}`"),
        Some(None) => bail!("an input precedes the command `{name}`\nhint: put `{name}` first, before any log"),
        None => (),
    }
    let supports_format = MARKUP_COMMANDS.contains(&name) || !matches!(format, Format::Markdown | Format::Html);
    ensure!(supports_format, "`envdiff {name}` has no {format} output\nhint: use --format text, json or yaml");
    Ok(())
}

fn validate_comparison_args(matches: &ArgMatches) -> anyhow::Result<()> {
    let missing = matches.get_one::<PathBuf>("good").filter(|path| !path.exists() && path.extension().is_none());
    if let Some(word) = missing.and_then(|path| path.to_str()) {
        let command = Cli::command();
        let names: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        if let [suggestion] = similar::get_close_matches(word, &names, 1, MIN_TYPO_SIMILARITY)[..] {
            bail!("`{word}` is neither a file nor a command\nhint: did you mean `envdiff {suggestion}`?");
        }
    }
    ensure!(
        !matches.contains_id("extra_inputs"),
        "expected at most two inputs\n\
         hint: use `envdiff history` for a series; for one build in several files, pass their directory"
    );
    Ok(())
}
