//! Finds the real logs and generates the synthetic inputs of the benchmark.

use bstr::ByteSlice;
use serde_json::json;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub const SIDES: [&str; 2] = ["good", "bad"];
const WORDS: [&str; 13] =
    ["mesh", "parser", "codec", "queue", "index", "socket", "render", "table", "cache", "token", "pool", "graph", "io"];

pub fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

fn find_files(directory: &Path, name: &str) -> io::Result<Vec<PathBuf>> {
    let entries: Result<Vec<_>, _> = walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().collect();
    Ok(entries?.into_iter().map(|entry| entry.into_path()).filter(|path| path.ends_with(name)).collect())
}

/// Copies half of the pairs under `source` to `output/good/N.log` and `output/bad/N.log`, and returns their number.
/// A pair is `good.log` and `bad.log`, or the same with `.xz`, in one directory.
pub fn copy_real_pairs(source: &Path, is_tuning_half: bool, output: &Path) -> io::Result<usize> {
    let good_paths = [find_files(source, "good.log")?, find_files(source, "good.log.xz")?].concat();
    let good_paths: Vec<_> = good_paths.iter().skip(usize::from(!is_tuning_half)).step_by(2).collect();
    for side in SIDES {
        fs::create_dir_all(output.join(side))?;
        for (index, good_path) in good_paths.iter().enumerate() {
            let mut copy = File::create(output.join(format!("{side}/{index}.log")))?;
            match File::open(good_path.with_file_name(format!("{side}.log.xz"))) {
                Ok(file) => io::copy(&mut liblzma::read::XzDecoder::new(file), &mut copy)?,
                Err(_) => io::copy(&mut File::open(good_path.with_file_name(format!("{side}.log")))?, &mut copy)?,
            };
        }
    }
    Ok(good_paths.len())
}

/// Writes at least `size` bytes of generated lines, then a fixture log, so that the report has a failure to explain.
pub fn write_log(path: &Path, side: &str, size: usize, format_line: fn(&str, usize) -> String) -> io::Result<()> {
    let (mut file, mut written) = (BufWriter::new(File::create(path)?), 0);
    for index in 0.. {
        if written >= size {
            break;
        }
        // Without differing lines, diff would skip the common prefix of the files without splitting it into lines.
        if index % 1000 == 0 {
            writeln!(file, "elapsed {index}.{}s", side.len())?;
        }
        let line = format_line(side, index);
        writeln!(file, "{line}")?;
        written += line.len() + 1;
    }
    io::copy(&mut File::open(get_fixture_path(&format!("pairs/make-tiler/{side}.log")))?, &mut file)?;
    file.flush()
}

/// Output of `ninja -v`, with the jobs of several targets interleaved.
pub fn format_compiler_line(_: &str, index: usize) -> String {
    let file = format!("src/{}/{}_{}{index}", WORDS[index / 40 % 13], WORDS[index % 13], WORDS[index / 13 % 13]);
    let target = WORDS[(index / 40 + index % 3) % 13];
    let object = format!("CMakeFiles/{target}.dir/{file}.cpp.o");
    format!(
        "[{index}/900000] /usr/bin/c++ -DNDEBUG -D{target}_EXPORTS -I/build/app/include -I/build/app/src/{target} \
         -isystem /usr/include/eigen3 -O2 -g -fstack-protector-strong -Wall -Wextra -Wformat -Werror=format-security \
         -std=gnu++17 -fPIC -MD -MT {object} -MF {object}.d -o {object} -c /build/app/{file}.cpp"
    )
}

/// Output of dpkg, in which every package has a different version on the bad side.
pub fn format_package_line(side: &str, index: usize) -> String {
    let minor = index % 97 + usize::from(side == "bad");
    format!("Setting up lib{}-{index:06}x:amd64 ({}.{minor:02}.1-1) ...", &WORDS[index % 12][..4], index % 7)
}

/// Writes a `package-lock.json` in which every hundredth package has a different version on the bad side.
pub fn write_npm_lock_file(path: &Path, side: &str, package_count: usize) -> io::Result<()> {
    let packages = (0..package_count).map(|index| {
        let version = format_package_version(side, index);
        let dependencies = (1..=3).map(|offset| (format!("p{}", (index + offset) % package_count), json!("^1")));
        let package = json!({
            "version": version,
            "resolved": format!("https://registry.example.org/p{index}/-/p{index}-{version}.tgz"),
            "integrity": format!("sha512-{index:088}"),
            "dependencies": serde_json::Map::from_iter(dependencies),
        });
        (format!("node_modules/p{index}"), package)
    });
    let lock_file = json!({ "lockfileVersion": 3, "packages": serde_json::Map::from_iter(packages) });
    fs::write(path, format!("{lock_file:#}"))
}

/// Writes a `uv.lock` with the packages of `write_npm_lock_file`, each with two wheels.
pub fn write_uv_lock_file(path: &Path, side: &str, package_count: usize) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "version = 1\nrequires-python = \">=3.12\"")?;
    for index in 0..package_count {
        let version = format_package_version(side, index);
        let dependencies = [1, 2, 3].map(|offset| format!("{{ name = \"p{}\" }}", (index + offset) % package_count));
        let wheels = ["x86_64", "aarch64"].map(|arch| {
            format!(
                "{{ url = \"https://files.example.org/p{index}-{version}-{arch}.whl\", hash = \"sha256:{index:064}\" }}"
            )
        });
        writeln!(file, "\n[[package]]\nname = \"p{index}\"\nversion = \"{version}\"")?;
        writeln!(file, "source = {{ registry = \"https://example.org/simple\" }}")?;
        writeln!(file, "dependencies = [{}]\nwheels = [\n    {},\n]", dependencies.join(", "), wheels.join(",\n    "))?;
    }
    file.flush()
}

fn format_package_version(side: &str, index: usize) -> String {
    format!("1.{index}.{}", u8::from(side == "bad" && index.is_multiple_of(100)))
}

/// Writes a diffoscope report of about `size` bytes by repeating the sections of the fixture reports.
pub fn write_diffoscope_report(path: &Path, size: usize) -> io::Result<()> {
    let mut sections = Vec::new();
    for report in find_files(&get_fixture_path("repro"), "diffoscope.txt")? {
        let is_nested = |line: &&[u8]| line.starts_with_str("├") || line.starts_with_str("│");
        sections.extend(fs::read(report)?.lines_with_terminator().filter(is_nested).flatten());
    }
    let mut file = File::create(path)?;
    file.write_all(b"--- good.tar\n+++ bad.tar\n")?;
    (0..size / sections.len()).try_for_each(|_| file.write_all(&sections))
}
