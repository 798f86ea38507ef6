//! Argument parsing, dispatch and exit status. The library prints nothing: all output starts in this module tree.

mod bisect;
mod build;
mod capture;
mod compare;
mod destination;
mod diagnose;
mod examples;
mod extract;
mod history;
mod judge;
mod manual;
mod output;
mod pin;
mod repository;
mod schema;
mod settings;
mod triage;
mod validate_args;
mod vary;
mod why;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use envdiff::workflow::escape_control_characters;
use settings::Settings;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

// The exit statuses of diff(1).
const EXIT_NO_CHANGES: u8 = 0;
const EXIT_CHANGES: u8 = 1;
const EXIT_ERROR: u8 = 2;

/// Compares two build logs and names the change in the environment that is to blame.
#[derive(Parser)]
#[command(name = "envdiff", version, subcommand_negates_reqs = true, arg_required_else_help = true)]
#[command(override_usage = "envdiff [OPTIONS] [GOOD] <BAD>\n       envdiff [OPTIONS] <COMMAND>", max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compare: compare::Arguments,
    /// Accepted only so that `validate_args` can reject them with a specific message.
    #[arg(hide = true)]
    extra_inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: settings::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Explain a failed CI run by comparing each failed job with its last passing run
    Why(why::Arguments),
    /// Print the environment that one log shows, as a manifest
    Extract(extract::Arguments),
    /// Find the first bad build of a series, and the changes that came with it
    History(history::Arguments),
    /// For `git bisect run`: exit 0 if a build passes, 1 if it fails as BAD did, 125 if it fails differently
    Judge(judge::Arguments),
    /// Find the changes that break the build, by running it
    Bisect(bisect::Arguments),
    /// Print the commands that restore the good environment
    Pin(pin::Arguments),
    /// Group the failures of a mass rebuild by cause
    Triage(triage::Arguments),
    /// Build under varied environments, and prove which variations change the artifacts
    Vary(vary::Arguments),
    /// Print this machine's environment into a log, and optionally run a command
    Capture(capture::Arguments),
    /// Print the JSON Schema of a manifest or a report
    Schema(schema::Arguments),
    /// Print a shell completion script
    Completions(manual::Arguments),
    /// Print the manual page
    Man,
}

/// Runs the `envdiff` command with the arguments of this process.
pub fn run() -> ExitCode {
    ExitCode::from(match build_command().try_get_matches() {
        Ok(matches) => dispatch(&matches).unwrap_or_else(|error| {
            print_error(&error);
            get_error_status()
        }),
        Err(message) => {
            let _ = message.print();
            if message.use_stderr() { get_error_status() } else { EXIT_NO_CHANGES }
        }
    })
}

/// Prints `error` on one line, and its `hint:`, if it has one, on a second.
fn print_error(error: &anyhow::Error) {
    let message = format!("{error:#}");
    let lines: Vec<_> = message.splitn(2, "\nhint: ").map(escape_control_characters).collect();
    let _ = writeln!(std::io::stderr(), "envdiff: {}", lines.join("\nhint: "));
}

/// `git bisect run` treats status 2 as a bad commit, so `judge` has its own error status.
fn get_error_status() -> u8 {
    let matches = Cli::command().ignore_errors(true).try_get_matches();
    if matches.is_ok_and(|matches| matches.subcommand_name() == Some("judge")) { judge::EXIT_ERROR } else { EXIT_ERROR }
}

fn build_command() -> clap::Command {
    examples::add_examples(Cli::command())
}

fn dispatch(matches: &ArgMatches) -> anyhow::Result<u8> {
    let cli = Cli::from_arg_matches(matches)?;
    let settings = Settings::new(cli.options, collect_input_paths(matches))?;
    validate_args::validate_args(matches, settings.output.format)?;
    match cli.command {
        None => compare::run(&cli.compare, settings),
        Some(Command::Why(arguments)) => why::run(&arguments, settings),
        Some(Command::Extract(arguments)) => extract::run(&arguments, settings),
        Some(Command::History(arguments)) => history::run(&arguments, settings),
        Some(Command::Judge(arguments)) => judge::run(&arguments, settings),
        Some(Command::Bisect(arguments)) => bisect::run(&arguments, settings),
        Some(Command::Pin(arguments)) => pin::run(&arguments, settings),
        Some(Command::Triage(arguments)) => triage::run(&arguments, settings),
        Some(Command::Vary(arguments)) => vary::run(&arguments, settings),
        Some(Command::Capture(arguments)) => capture::run(&arguments, settings),
        Some(Command::Schema(arguments)) => schema::run(&arguments, settings),
        Some(Command::Completions(arguments)) => manual::print_completions(&arguments, settings),
        Some(Command::Man) => manual::print_man_page(settings),
    }
}

/// Returns every path argument except `--output`, so that no command can overwrite one of its inputs.
fn collect_input_paths(matches: &ArgMatches) -> Vec<PathBuf> {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    let arguments = matches.ids().filter(|id| *id != "output");
    arguments.filter_map(|id| matches.try_get_many::<PathBuf>(id.as_str()).ok()?).flatten().cloned().collect()
}

fn ensure_single_stdin<'a>(inputs: impl IntoIterator<Item = &'a std::path::Path>) -> anyhow::Result<()> {
    let stdin_count = inputs.into_iter().filter(|input| input.as_os_str() == "-").count();
    anyhow::ensure!(
        stdin_count < 2,
        "standard input can be only one of the inputs, but `-` was given {stdin_count} times"
    );
    Ok(())
}
