//! The options that every command takes.

use super::destination::Destination;
use super::output::{Format, Output};
use clap::builder::{NonEmptyStringValueParser, TypedValueParser};
use envdiff::report::View;
use envdiff::workflow::Catalogue;
use envdiff::workflow::Selector;
use envdiff::workflow::compare::Comparer;
use envdiff::workflow::config::Config;
use envdiff::workflow::read::Reader;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The output format [default: from the extension of -o, or text]
    #[arg(long, global = true, value_enum)]
    format: Option<Format>,
    /// Write the output to this file, replacing it atomically
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List every change, not only the most relevant
    #[arg(long, global = true)]
    all: bool,
    /// Show how each suspect was scored
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Consider only these changes: KIND, KIND:NAME or NAME, where * is a wildcard
    #[arg(long, global = true, value_name = "WHICH", value_delimiter = ',', value_parser = create_selector_parser())]
    only: Vec<Selector>,
    /// Ignore these changes; same syntax as --only
    #[arg(long, global = true, value_name = "WHICH", value_delimiter = ',', value_parser = create_selector_parser())]
    ignore: Vec<Selector>,
    /// Rank without the built-in catalogue of known breakages
    #[arg(long, global = true)]
    no_catalogue: bool,
    /// Read settings from this file [default: the nearest .envdiff.yaml in this repository]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Rejects an empty selector, so that `--only "$UNSET"` cannot filter out every change.
fn create_selector_parser() -> impl TypedValueParser<Value = Selector> {
    NonEmptyStringValueParser::new().try_map(|text| text.parse::<Selector>())
}

/// The reader, comparer and output, configured from the options and `.envdiff.yaml`.
pub struct Settings {
    pub reader: Reader,
    pub comparer: Comparer,
    pub output: Output,
}

impl Settings {
    /// `inputs` are the files and directories that the command will read.
    pub fn new(options: Options, mut inputs: Vec<PathBuf>) -> anyhow::Result<Self> {
        let config_file = options.config.or_else(Config::find);
        let config = config_file.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        inputs.extend(config_file);
        let destination = Destination::new(options.output.as_deref(), &inputs)?;
        let format =
            options.format.or_else(|| Format::from_extension(options.output.as_deref()?)).unwrap_or(Format::Text);
        let view = View { all: options.all, verbose: options.verbose, width: destination.get_width() };
        Ok(Settings {
            reader: Reader::with_options(config.patterns, config.secrets, format == Format::Html),
            comparer: Comparer {
                only: options.only,
                ignore: [options.ignore, config.ignore].concat(),
                catalogue: Catalogue { custom_breakages: config.catalogue, without_built_in: options.no_catalogue },
            },
            output: Output { format, view, destination },
        })
    }
}
