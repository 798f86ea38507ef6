//! `envdiff pin GOOD BAD`

use super::build::LogArguments;
use super::output::Document;
use super::repository::RepositoryOptions;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings};
use envdiff::report::{self, View};
use envdiff::workflow::jobs::select_jobs;
use envdiff::workflow::pin::{Pin, PinExtent, create_pin};
use envdiff::workflow::repository::add_repository_facts;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    logs: LogArguments,
    /// Revert every change, not only the top suspect; --all also pins what did not change
    #[arg(long)]
    changed: bool,
    #[command(flatten)]
    repository: RepositoryOptions,
}

pub fn run(arguments: &Arguments, Settings { reader, comparer, output, .. }: Settings) -> anyhow::Result<u8> {
    let mut manifests = arguments.logs.read(&reader)?;
    add_repository_facts(&reader, arguments.repository.get_choice(), &mut manifests)?;
    let manifests = select_jobs(manifests.as_ref());
    let report = comparer.compare(manifests);
    let extent = match (output.view.all, arguments.changed) {
        (true, _) => PinExtent::All,
        (false, true) => PinExtent::Changed,
        (false, false) => PinExtent::TopSuspect,
    };
    output.print(&create_pin(&report, manifests, &comparer, extent))?;
    Ok(if report.changes.is_empty() { EXIT_NO_CHANGES } else { EXIT_CHANGES })
}

impl Document for Pin {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::pin::format_script(self, view)
    }
}
