//! `envdiff extract LOG`

use super::output::Document;
use super::{EXIT_NO_CHANGES, Settings};
use envdiff::Manifest;
use envdiff::report::View;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, a directory, an archive, an http(s) URL, or - for standard input
    log: PathBuf,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    settings.output.print(&settings.reader.read(&arguments.log)?)?;
    Ok(EXIT_NO_CHANGES)
}

impl Document for Manifest {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, _: View) -> String {
        serde_yaml::to_string(self).expect("a manifest holds only strings, numbers and lists")
    }
}
