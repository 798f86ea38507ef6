//! `envdiff capture [-- COMMAND]`

use super::destination::Destination;
use super::output::Format;
use super::{EXIT_NO_CHANGES, Settings};
use envdiff::workflow::{Runner, capture_environment, capture_machine, capture_project, escape_control_characters};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::{Command, ExitStatus};

/// The statuses that a shell uses, so that a script sees the same status as without `capture`.
const EXIT_NOT_EXECUTABLE: u8 = 126;
const EXIT_NOT_FOUND: u8 = 127;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run this command, then record the project's packages, and exit with the command's status
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let Settings { reader, output, .. } = &settings;
    let is_manifest = matches!(output.format, Format::Json | Format::Yaml);
    let print = |text: &str| {
        if is_manifest {
            output.print(&reader.read_from("capture", text.as_bytes())?)
        } else {
            output.destination.write(text)
        }
    };
    let Some((program, program_arguments)) = arguments.command.split_first() else {
        return print(&capture_environment(reader.create_secrets())?).map(|()| EXIT_NO_CHANGES);
    };
    let mut text = capture_machine(reader.create_secrets())? + "envdiff.run\n";
    let mut command = Command::new(program);
    command.args(program_arguments);
    match (&output.destination, is_manifest) {
        // The file is replaced after the command, and so has a block even if this process is killed.
        (Destination::File(_), _) => print(&text)?,
        (_, true) => _ = command.stdout(std::io::stderr()),
        (_, false) => print(&std::mem::take(&mut text))?,
    }
    let status = Runner::run_in_foreground(command).map(get_exit_code).unwrap_or_else(|error| {
        print_error(&error);
        if error.kind() == ErrorKind::NotFound { EXIT_NOT_FOUND } else { EXIT_NOT_EXECUTABLE }
    });
    // From here on, an error must not replace the command's status.
    let project = capture_project(reader.create_secrets()).inspect_err(|error| print_error(error)).unwrap_or_default();
    // The newline ends the command's last line.
    if let Err(error) = print(&format!("{text}\nenvdiff.exit {status}\n{project}")) {
        print_error(&error);
    }
    Ok(status)
}

fn print_error(error: &dyn std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "envdiff: {}", escape_control_characters(&error.to_string()));
}

fn get_exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX)
}
