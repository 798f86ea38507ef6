//! `envdiff schema DOCUMENT`

use super::output::Document;
use super::{EXIT_NO_CHANGES, Settings};
use envdiff::Manifest;
use envdiff::report::View;
use envdiff::workflow::compare::Report;
use envdiff::workflow::diagnose::LogReport;
use envdiff::workflow::history::History;
use envdiff::workflow::triage::Triage;
use schemars::Schema;
use schemars::generate::SchemaSettings;

#[derive(clap::Args)]
pub struct Arguments {
    /// The document whose schema to print
    document: DocumentKind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DocumentKind {
    Manifest,
    Report,
    /// The report on a single log
    LogReport,
    History,
    Triage,
    Vary,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    // A manifest is also an input, in which fields with defaults are optional.
    let input_generator = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    let output_generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    settings.output.print(&match arguments.document {
        DocumentKind::Manifest => input_generator.into_root_schema_for::<Manifest>(),
        DocumentKind::Report => output_generator.into_root_schema_for::<Report>(),
        DocumentKind::LogReport => output_generator.into_root_schema_for::<LogReport>(),
        DocumentKind::History => output_generator.into_root_schema_for::<History>(),
        DocumentKind::Triage => output_generator.into_root_schema_for::<Triage>(),
        DocumentKind::Vary => output_generator.into_root_schema_for::<envdiff::workflow::vary::VaryReport>(),
    })?;
    Ok(EXIT_NO_CHANGES)
}

impl Document for Schema {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, _: View) -> String {
        serde_json::to_string_pretty(self).expect("a schema is JSON") + "\n"
    }
}
