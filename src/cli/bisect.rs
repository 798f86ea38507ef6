//! `envdiff bisect GOOD BAD -- COMMAND` and `envdiff bisect --good REV -- COMMAND`

use super::build::{BuildOptions, EXIT_INTERRUPTED, print_status, read_inputs};
use super::output::Document;
use super::repository::RepositoryOptions;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings};
use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use envdiff::report::{self, View};
use envdiff::workflow::bisect::{
    BisectError, Bisection, Bisector, InstallMode, Installer, Plan, SUPPORTED_INSTALLERS, read_revisions,
};
use envdiff::workflow::escape_control_characters;
use envdiff::workflow::jobs::select_jobs;
use envdiff::workflow::repository::add_repository_facts;
use envdiff::{ErrorCategory, Pair};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(override_usage = "envdiff bisect [OPTIONS] <GOOD> <BAD> -- <COMMAND>...\n       \
                            envdiff bisect [OPTIONS] --good <REV> -- <COMMAND>...")]
pub struct Arguments {
    /// The logs, manifests or lock files of the build that passed and of the build that failed
    #[arg(value_name = "GOOD BAD", required_unless_present = "good_revision", conflicts_with = "good_revision")]
    inputs: Vec<PathBuf>,
    /// Bisect between the lock files at this git revision and in the working tree; implies --install
    #[arg(long = "good", value_name = "REV")]
    good_revision: Option<String>,
    /// Install each trial's packages, in a temporary copy of the working directory
    #[arg(long)]
    install: bool,
    /// Use this installer instead of the one that the lock file or log shows; implies --install
    #[arg(long, value_name = "NAME", value_parser = create_installer_parser())]
    installer: Option<Installer>,
    /// Do not ask before running the build with values from the logs
    #[arg(short, long)]
    yes: bool,
    /// Where to keep the trials' logs [default: .envdiff-bisect, or the user's cache directory with --install]
    #[arg(long, value_name = "DIRECTORY")]
    trials: Option<PathBuf>,
    /// Discard the trials of an interrupted bisection
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    repository: RepositoryOptions,
    /// The build command. It is run without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, Settings { reader, comparer, output, .. }: Settings) -> anyhow::Result<u8> {
    // `--` is optional before a command that has no options.
    let (inputs, leading_words) = arguments.inputs.split_at(arguments.inputs.len().min(2));
    let command: Vec<OsString> =
        leading_words.iter().map(OsString::from).chain(arguments.command.iter().cloned()).collect();
    ensure!(!command.is_empty(), "expected a build command\nhint: put it after `--`");
    let manifests = if let Some(revision) = &arguments.good_revision {
        let manifests = read_revisions(revision, &reader)?;
        manifests
            .as_ref()
            .into_array()
            .iter()
            .flat_map(|manifest| &manifest.notes)
            .for_each(|note| print_status(&format!("Note: {}\n", escape_control_characters(note))));
        ensure!(
            !manifests.good.facts.is_empty(),
            "revision {revision} has no lock file\nhint: pass two logs and --install"
        );
        manifests
    } else {
        let [good, bad] = inputs
            .as_array()
            .context("expected two inputs, GOOD and BAD\nhint: to compare lock files, pass --good REV")?;
        let mut manifests = read_inputs(Pair::new(good, bad), &reader)?;
        add_repository_facts(&reader, arguments.repository.get_choice(), &mut manifests)?;
        manifests
    };
    let manifests = select_jobs(manifests.as_ref());
    let report = comparer.compare(manifests);
    if report.changes.is_empty() {
        output.print(&Bisection::default())?;
        return Ok(EXIT_NO_CHANGES);
    }
    let installs = arguments.install || arguments.installer.is_some() || arguments.good_revision.is_some();
    let mode = if installs { InstallMode::Automatic(arguments.installer) } else { InstallMode::Script };
    let plan = Plan::new(&report, manifests, mode);
    print_status(&report::bisect::format_plan(&plan, output.view));
    ensure!(!plan.switches.is_empty(), "none of the changes can be applied, so there is nothing to bisect");
    ensure!(
        !installs || plan.installer.is_some(),
        "no package of a supported installer changed\nhint: run without --install to bisect the variables"
    );
    // The repository's own lock files are as trusted as the command.
    let is_trusted = arguments.yes || arguments.good_revision.is_some();
    ensure!(is_trusted || ask_for_confirmation()?, "nothing was run\nhint: --yes skips the question");
    let trials_directory = match &arguments.trials {
        Some(directory) => directory.clone(),
        None if installs => get_cache_directory()?,
        None => ".envdiff-bisect".into(),
    };
    let bisector = Bisector {
        command: &command,
        expected: arguments.build.get_expected_failure(manifests),
        may_time_out: report.failure.as_ref().is_none_or(|failure| failure.problem == ErrorCategory::Timeout),
        repeat_count: arguments.build.repeat,
        trials_directory: &trials_directory,
        restart: arguments.restart,
        runner: arguments.build.create_runner(&reader)?,
        reader: &reader,
        comparer: &comparer,
        echo: if output.view.verbose { &mut io::stderr() } else { &mut io::sink() },
        on_event: &|event| print_status(&report::bisect::format_event(event, output.view)),
    };
    match bisector.run(&plan, &report) {
        Err(BisectError::Io(error)) if error.kind() == ErrorKind::Interrupted => {
            print_status("envdiff: interrupted\nhint: the same command resumes the bisection\n");
            Ok(EXIT_INTERRUPTED)
        }
        bisection => output.print(&bisection?).map(|()| EXIT_CHANGES),
    }
}

/// Returns a directory that is specific to the working directory, and outside it.
fn get_cache_directory() -> anyhow::Result<PathBuf> {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = cache.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let cache = cache.context("cannot determine the home directory\nhint: pass --trials DIRECTORY")?;
    let project_hash = xxhash_rust::xxh3::xxh3_64(std::env::current_dir()?.as_os_str().as_encoded_bytes());
    Ok(cache.join(format!("envdiff/bisect/{:08x}", project_hash as u32)))
}

fn create_installer_parser() -> impl TypedValueParser<Value = Installer> {
    PossibleValuesParser::new(SUPPORTED_INSTALLERS.map(Installer::get_program)).map(|name| {
        let mut installers = SUPPORTED_INSTALLERS.into_iter();
        installers.find(|installer| installer.get_program() == name).expect("the parser accepts only these names")
    })
}

fn ask_for_confirmation() -> io::Result<bool> {
    print_status("Run the build with these values from the logs? [y/N] ");
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        print_status("\n");
    }
    Ok(matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
}

impl Document for Bisection {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::bisect::format_result(self, view)
    }
}
