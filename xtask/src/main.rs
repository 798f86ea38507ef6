//! Development tasks. Run them with `cargo xtask`.

mod bisect;
mod causes;
mod fit;
mod generate;
mod record;
mod root_errors;
mod tables;
mod vary;

use clap::Parser;

/// Development tasks for envdiff
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Count the trials of `envdiff bisect` and of plain ddmin on real dependency drift
    Bisect(bisect::BisectArguments),
    /// Fit the model that ranks causes, and print its cross-validated precision and calibration
    Causes(causes::CausesArguments),
    /// Fit a model's weights to labelled examples, and print its cross-validated accuracy
    Fit(fit::FitArguments),
    /// Build and test real projects in changing environments, and save labelled pairs of logs
    Generate(generate::GenerateArguments),
    /// Run real tools on small projects, and rewrite their logs in fixtures/formats
    Record(record::RecordArguments),
    /// Extract the root error model's training examples from a corpus of labelled logs
    RootErrors(root_errors::RootErrorArguments),
    /// Regenerate the tables of file owners, Python import names and Python dependencies from APT's indexes
    Tables,
    /// Count the builds of `envdiff vary` and of reprotest on real projects, and check the leaks that envdiff finds
    Vary(vary::VaryArguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bisect(arguments) => bisect::run_task(&arguments),
        Task::Causes(arguments) => causes::run_task(&arguments),
        Task::Fit(arguments) => fit::run_task(&arguments),
        Task::Generate(arguments) => generate::run_task(&arguments),
        Task::RootErrors(arguments) => root_errors::run_task(&arguments),
        Task::Tables => tables::run_task(),
        Task::Vary(arguments) => vary::run_task(&arguments),
        Task::Record(arguments) => record::run_task(&arguments),
    }
}
