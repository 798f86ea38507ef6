//! The examples that `--help` and the man page show below each command's options.

use std::fmt::Write;

/// `(description, arguments)` pairs. The first argument selects the subcommand whose help lists the example.
const EXAMPLES: &[(&str, &str)] = &[
    ("Find the change that broke the build", "good.log bad.log"),
    ("Find the root error and the known breakages in one log", "bad.log"),
    ("Explain why two artifacts differ", "--diffoscope report.txt"),
    ("Write an HTML report", "good.log bad.log -o report.html"),
    ("List every tool and flag that changed", "good.log bad.log --all --only tool,flag"),
    ("Read the bad log from a pipe", "good.yaml - <bad.log"),
    ("Explain the latest failed CI run of the current branch", "why --format markdown"),
    ("Explain one job of a run", "why RUN_URL --job test"),
    ("Save the environment of a good build", "extract good.log -o good.yaml"),
    ("Print the manifest as JSON", "extract good.log --format json"),
    ("Find the first nightly build that failed", "history nightly/*.log"),
    ("Test one commit; put `git bisect run` before it to test all", "judge good.log bad.log -- make check"),
    ("Find the variables that break the build", "bisect good.log bad.log -- make check"),
    ("Find the dependency update that breaks the tests", "bisect --good main -- pytest"),
    ("Revert the top suspect", "pin good.log bad.log"),
    ("Restore the whole good environment", "pin good.log bad.log --all -o restore.sh"),
    ("Group a mass rebuild's failures by cause", "triage before/ after/"),
    ("Make a CI job's log show its whole environment", "capture -- make --version"),
    ("Save this machine's environment", "capture -o here.yaml"),
    ("Describe what --format json prints", "schema report"),
    ("Enable completion in this Bash session", "completions bash >envdiff.bash && source envdiff.bash"),
    ("Find what makes a build unreproducible", "vary --artifact 'dist/*' -- make dist"),
    ("Read the manual", "man | man -l -"),
];

const EXIT_STATUS: &str = "Exit status: 0 no changes, 1 changes, 2 error.";

pub fn add_examples(command: clap::Command) -> clap::Command {
    let general = format_examples(|first| command.find_subcommand(first).is_none());
    command.after_help(format!("{general}\n{EXIT_STATUS}")).mut_subcommands(|command| {
        let examples = format_examples(|first| first == command.get_name());
        command.after_help(examples)
    })
}

fn format_examples(is_selected: impl Fn(&str) -> bool) -> String {
    let style = *clap::builder::Styles::styled().get_header();
    let mut text = format!("{style}Examples:{style:#}\n");
    for (description, arguments) in EXAMPLES {
        if arguments.split(' ').next().is_some_and(&is_selected) {
            let _ = writeln!(text, "  {description}:\n    envdiff {arguments}");
        }
    }
    text
}
