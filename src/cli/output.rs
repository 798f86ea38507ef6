//! Prints a command's result in the requested format.

use super::destination::Destination;
use anyhow::Context;
use envdiff::report::View;
use serde::Serialize;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Json,
    #[value(alias = "yml")]
    Yaml,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
}

impl std::fmt::Display for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl Format {
    /// Returns the format that the extension of `path` names.
    pub fn from_extension(path: &Path) -> Option<Format> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

/// A command's result.
pub trait Document {
    /// The value that JSON and YAML output serializes.
    fn get_data(&self) -> impl Serialize;
    fn render_text(&self, view: View) -> String;

    /// Returns `None` for results without Markdown output.
    fn render_markdown(&self, _: View) -> Option<String> {
        None
    }

    /// Returns `None` for results without HTML output.
    fn render_html(&self) -> Option<impl Display> {
        None::<String>
    }
}

pub struct Output {
    pub format: Format,
    pub view: View,
    pub destination: Destination,
}

impl Output {
    pub fn print(&self, document: &impl Document) -> anyhow::Result<()> {
        let (destination, format_unsupported) =
            (&self.destination, || format!("this result has no {} output", self.format));
        match self.format {
            Format::Text => destination.write(destination.apply_color_choice(document.render_text(self.view))),
            Format::Json => destination.write_with(&|file| {
                serde_json::to_writer_pretty(&mut *file, &document.get_data())?;
                writeln!(file)
            }),
            Format::Yaml => destination.write(serde_yaml::to_string(&document.get_data())?),
            Format::Markdown => {
                destination.write(document.render_markdown(self.view).with_context(format_unsupported)?)
            }
            Format::Html => destination.write(document.render_html().with_context(format_unsupported)?),
        }
    }
}
