//! Times the `envdiff` binary against `diff -a`, and prints the tables of docs/benchmarks.md, which lists the options.

mod inputs;
mod measure;

use inputs::SIDES;
use measure::{Usage, compute_percentile, measure_commands, run_command};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const LARGE_LOG_BYTES: usize = 100_000_000;
/// The size of 50,000 lines of `format_package_line`.
const PACKAGE_LOG_BYTES: usize = 2_400_000;
const MAX_RUNS: usize = 11;
const MAX_RUNS_PER_PAIR: usize = 3;

struct Benchmark {
    binary: String,
    directory: PathBuf,
    filter: String,
    pair_count: usize,
}

fn main() -> io::Result<()> {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    if directory.exists() {
        fs::remove_dir_all(&directory)?;
    }
    let source = env::var_os("BENCH_LOGS").map_or_else(|| inputs::get_fixture_path("pairs"), PathBuf::from);
    let benchmark = Benchmark {
        binary: env::var("BENCH_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_envdiff").into()),
        filter: env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default(),
        pair_count: inputs::copy_real_pairs(&source, env::var_os("BENCH_TUNING").is_some(), &directory)?,
        directory,
    };
    assert!(benchmark.pair_count > 0, "{} has fewer than two good.log files", source.display());
    benchmark.write_inputs()?;
    benchmark.print_comparison_table()?;
    benchmark.print_command_table();
    Ok(())
}

fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

fn print_comparison_row(name: &str, cpu_seconds: [f64; 2], ratio: f64, peak_megabytes: f64) {
    let [envdiff, diff] = cpu_seconds.map(|seconds| seconds * 1e3);
    println!("| {name} | {envdiff:.1} | {diff:.1} | {ratio:.2} | {peak_megabytes:.0} |");
}

impl Benchmark {
    fn write_inputs(&self) -> io::Result<()> {
        for side in SIDES {
            let get_path = |name: &str| self.directory.join(format!("{name}.{side}"));
            inputs::write_log(&get_path("compiler"), side, LARGE_LOG_BYTES, inputs::format_compiler_line)?;
            inputs::write_log(&get_path("packages"), side, PACKAGE_LOG_BYTES, inputs::format_package_line)?;
            inputs::write_npm_lock_file(&get_path("lock"), side, 5_000)?;
            inputs::write_uv_lock_file(&get_path("uv"), side, 5_000)?;
            let script = format!(
                "cat $1/*.log > joined.$1
                 while cat joined.$1; do :; done | head -c {LARGE_LOG_BYTES} > large.$1
                 head -c {} large.$1 > tenth.$1
                 tr -s '[:space:]' ' ' < tenth.$1 > collapsed.$1
                 gzip -1 < tenth.$1 > gzip.$1
                 \"$0\" extract packages.$1 > manifest.$1",
                LARGE_LOG_BYTES / 10
            );
            run_command(&self.directory, &["bash", "-c", &script, &self.binary, side]);
        }
        fs::copy(inputs::get_fixture_path("pairs/pbuilder-sealbox/bad.log"), self.directory.join("small.log"))?;
        inputs::write_diffoscope_report(&self.directory.join("diffoscope.txt"), LARGE_LOG_BYTES)
    }

    fn measure_against_diff(&self, [good, bad]: [String; 2], max_runs: usize) -> [Usage; 2] {
        measure_commands(&self.directory, [&[&self.binary, &good, &bad], &["diff", "-a", &good, &bad]], max_runs)
    }

    fn print_comparison_table(&self) -> io::Result<()> {
        print_header(&["Input", "CPU, ms", "`diff -a`, ms", "Ratio", "Peak, MB"]);
        if "Real pairs".contains(&self.filter) {
            let paths = (0..self.pair_count).map(|index| SIDES.map(|side| format!("{side}/{index}.log")));
            let usages: Vec<_> = paths.map(|paths| self.measure_against_diff(paths, MAX_RUNS_PER_PAIR)).collect();
            for percent in [50, 90] {
                let get = |field: fn(&[Usage; 2]) -> f64| compute_percentile(usages.iter().map(field), percent);
                print_comparison_row(
                    &format!("Real pairs ({}), {percent}th percentile", self.pair_count),
                    [get(|[envdiff, _]| envdiff.cpu_seconds), get(|[_, diff]| diff.cpu_seconds)],
                    get(|[envdiff, diff]| envdiff.cpu_seconds / diff.cpu_seconds),
                    get(|[envdiff, _]| envdiff.peak_megabytes),
                );
            }
        }
        for (name, stem) in [
            ("Real logs, concatenated", "joined"),
            ("Real logs, repeated", "large"),
            ("Real logs, the first tenth of that", "tenth"),
            ("Generated compiler commands", "compiler"),
        ] {
            if name.contains(&self.filter) {
                let megabytes = fs::metadata(self.directory.join(format!("{stem}.bad")))?.len() / 1_000_000;
                let [envdiff, diff] = self.measure_against_diff(SIDES.map(|side| format!("{stem}.{side}")), MAX_RUNS);
                let cpu_seconds = [envdiff.cpu_seconds, diff.cpu_seconds];
                let name = format!("{name}, 2 × {megabytes} MB");
                print_comparison_row(&name, cpu_seconds, cpu_seconds[0] / cpu_seconds[1], envdiff.peak_megabytes);
            }
        }
        Ok(())
    }

    fn print_command_table(&self) {
        print_header(&["Command", "CPU, ms", "Wall, ms", "Peak, MB"]);
        let history: Vec<String> = (0..self.pair_count).map(|index| format!("good/{index}.log")).collect();
        let history = format!("history {} bad/0.log", history.join(" "));
        let commands = [
            ("One small log", "small.log"),
            ("One log of 100 MB", "large.bad"),
            ("Two logs of 10 MB, gzipped", "gzip.good gzip.bad"),
            ("Two logs of 10 MB without newlines", "collapsed.good collapsed.bad"),
            ("Two logs of 10 MB, `--format html`", "tenth.good tenth.bad --format html"),
            ("50,000 changed packages", "packages.good packages.bad"),
            ("50,000 changed packages, from YAML manifests", "manifest.good manifest.bad"),
            ("Two npm lock files of 5,000 packages", "lock.good lock.bad"),
            ("Two uv lock files of 5,000 packages", "uv.good uv.bad"),
            ("`--diffoscope`, 100 MB", "--diffoscope diffoscope.txt"),
            ("`history` of the real passing logs", &history),
            ("`triage` of the real pairs", "triage good bad"),
        ];
        for (name, arguments) in commands.into_iter().filter(|(name, _)| name.contains(&self.filter)) {
            let command: Vec<&str> = [&*self.binary].into_iter().chain(arguments.split(' ')).collect();
            let [usage] = measure_commands(&self.directory, [&command], MAX_RUNS);
            let [cpu, wall] = [usage.cpu_seconds, usage.wall_seconds].map(|seconds| seconds * 1e3);
            println!("| {name} | {cpu:.0} | {wall:.0} | {:.0} |", usage.peak_megabytes);
        }
    }
}
