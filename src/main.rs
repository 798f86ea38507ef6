//! The `envdiff` command.

mod cli;

fn main() -> std::process::ExitCode {
    env_logger::init();
    cli::run()
}
