//! Fetches, installs and tests a project from PyPI.

use super::Release;
use super::environment::{Environment, Month, Values};
use super::experiment::Project;
use super::language::{Language, PYTHON};
use super::pytest::Pytest;
use super::workspace::{CommandOutput, Workspace, list_files, recreate_directory};
use anyhow::{Context, Result, ensure};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each interpreter, and the month from which most packages had wheels for it.
pub const INTERPRETERS: [(&str, Month); 6] = [
    ("3.8", Month(0)),
    ("3.9", Month::new(2021, 2)),
    ("3.10", Month::new(2022, 2)),
    ("3.11", Month::new(2023, 2)),
    ("3.12", Month::new(2024, 2)),
    ("3.13", Month::new(2025, 2)),
];
/// Test dependencies that projects often leave undeclared, and the text that shows their use.
const TEST_HELPERS: [(&str, &str); 10] = [
    ("pytest-mock", "mocker"),
    ("pytest-asyncio", "mark.asyncio"),
    ("mock", "\nimport mock"),
    ("mock", "\nfrom mock "),
    ("responses", "\nimport responses"),
    ("freezegun", "\nfrom freezegun "),
    ("requests-mock", "requests_mock"),
    ("pretend", "\nimport pretend"),
    ("pytz", "\nimport pytz"),
    ("testfixtures", "\nfrom testfixtures "),
];
const INSTALL_STYLES: [&[&str]; 4] = [
    &["uv pip install -r requirements-ci.txt"],
    &["uv pip install -r requirements-ci.txt"],
    &["uv pip install -q -r requirements-ci.txt", "uv pip freeze"],
    &["uv pip install -q -r requirements-ci.txt", "uv pip list"],
];
/// Packages that take minutes to build from source.
const NATIVE_PACKAGES: &str = "aiohttp,bcrypt,cffi,contourpy,cryptography,frozenlist,gevent,greenlet,kiwisolver,lxml,\
                               matplotlib,multidict,numpy,pandas,pillow,pydantic-core,pyyaml,regex,rpds-py,\
                               ruamel-yaml-clib,scikit-learn,scipy,yarl";

pub struct PythonProject {
    workspace: Workspace,
    /// The file name of the project's wheel, which is in `dist/`.
    wheel: String,
    pytest: Pytest,
    install_commands: &'static [&'static str],
    /// The interpreter of the existing virtual environment.
    interpreter: Cell<&'static str>,
}

impl PythonProject {
    /// Unpacks and builds `release`. Returns it with an environment in which the selected tests pass.
    pub fn prepare(release: &Release, workspace: Workspace, rng: &mut fastrand::Rng) -> Result<(Self, Environment)> {
        let release_month = release.parse_month()?;
        let supported = INTERPRETERS.iter().rfind(|(_, month)| *month <= release_month);
        let interpreter = supported.expect("the first interpreter has no lower bound").0;
        let wheel = fetch_release(release, interpreter, &workspace)?;
        write_requirements(release, &wheel, &workspace.checkout)?;
        let mut project = PythonProject {
            workspace,
            wheel,
            pytest: Pytest::new(rng),
            install_commands: INSTALL_STYLES[rng.usize(..INSTALL_STYLES.len())],
            interpreter: Cell::new(""),
        };
        let empty = Environment { toolchain: interpreter, ..Environment::default() };
        let environment = project.resolve_packages(&empty, Some(release_month), &Values::new())?;
        project.install_packages(&environment)?;
        project.pytest.select_tests(&project.workspace, &environment, rng)?;
        Ok((project, environment))
    }

    /// Resolves the packages as of `month` (by default, today) with `pins`, keeping those of `preferred` if possible.
    pub fn resolve_packages(
        &self,
        preferred: &Environment,
        month: Option<Month>,
        pins: &Values,
    ) -> Result<Environment> {
        let lock_path = self.workspace.root.join("lock.txt");
        fs_err::write(&lock_path, format_pins(&preferred.packages))?;
        self.write_pins(pins)?;
        let script = format!(
            "uv pip compile -q requirements-ci.txt -p {} --only-binary={NATIVE_PACKAGES} -c ../pins.txt -o ../lock.txt {}",
            preferred.toolchain,
            month.map_or_default(|month| format!("--exclude-newer={month}"))
        );
        self.workspace.check_script(&script, &[])?;
        let lock = fs_err::read_to_string(lock_path)?;
        let pins = lock.lines().filter(|line| !line.contains('#')).filter_map(|line| line.split_once("=="));
        let packages = pins.map(|(name, version)| (name.into(), version.into())).collect();
        Ok(Environment { packages, ..preferred.clone() })
    }

    fn create_virtual_environment(&self, environment: &Environment) -> Result<String> {
        let command = format!("uv venv --clear --no-project -p {}", environment.toolchain);
        let output = self.workspace.check_script(&command, &[])?;
        self.interpreter.set(environment.toolchain);
        Ok(format!("+ {command}\n{output}"))
    }

    fn write_pins(&self, pins: &Values) -> Result<()> {
        Ok(fs_err::write(self.workspace.root.join("pins.txt"), format_pins(pins))?)
    }
}

impl Project for PythonProject {
    const LANGUAGE: &Language = &PYTHON;

    fn get_harness(&self) -> &'static str {
        "uv"
    }

    fn get_workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Installs exactly the packages of `environment`, even if their declared requirements conflict.
    fn install_packages(&self, environment: &Environment) -> Result<()> {
        if self.interpreter.get() != environment.toolchain {
            self.create_virtual_environment(environment)?;
        }
        self.write_pins(&environment.packages)?;
        fs_err::write(self.workspace.root.join("wheel.txt"), format!("./dist/{}", self.wheel))?;
        self.workspace
            .check_script(&format!("uv pip sync --only-binary={NATIVE_PACKAGES} ../pins.txt ../wheel.txt"), &[])
            .map(drop)
    }

    fn record_installation(&self, environment: &Environment) -> Result<String> {
        let mut log = environment.format_exports() + &self.create_virtual_environment(environment)?;
        self.write_pins(&environment.packages)?;
        for command in self.install_commands {
            let output = self.workspace.check_script(command, &[("UV_CONSTRAINT", "../pins.txt")])?;
            log += &format!("+ {command}\n{output}");
        }
        Ok(log)
    }

    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput> {
        self.pytest.run_tests(&self.workspace, environment)
    }

    /// Returns, for each of the project's modules, the paths of its installed copy and of its copy in the checkout.
    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>> {
        let checkout = &self.workspace.checkout;
        let site_packages = checkout.join(format!(".venv/lib/python{}/site-packages", self.interpreter.get()));
        let metadata = list_files(&site_packages).find(|path| path.ends_with("direct_url.json"));
        let record =
            fs_err::read_to_string(metadata.context("the project is not installed")?.with_file_name("RECORD"))?;
        let paths = record.lines().filter_map(|row| row.split(',').next());
        let is_test = |path: &str| path.split('/').any(|part| part.starts_with("test") || part == "conftest.py");
        let find_copies = |path| {
            let copies = [site_packages.join(path), checkout.join(path), checkout.join("src").join(path)];
            copies.into_iter().filter(|copy| copy.exists()).collect()
        };
        Ok(paths.filter(|path| path.ends_with(".py") && !is_test(path)).map(find_copies).collect())
    }
}

fn format_pins(pins: &Values) -> String {
    pins.iter().map(|(name, version)| format!("{name}=={version}\n")).collect()
}

/// Copies the source and the wheel of `release` to the checkout, and returns the file name of the wheel.
///
/// uv has no command that downloads a source distribution, but installing one leaves both in its cache.
pub fn fetch_release(release: &Release, interpreter: &str, workspace: &Workspace) -> Result<String> {
    let (name, month) = (release.name, release.parse_month()?);
    let options = format!("--no-deps --no-binary={name} --exclude-newer={month} -p {interpreter}");
    recreate_directory(&workspace.root.join("target"))?;
    let log = workspace.check_script(&format!("uv pip install --system --target=../target {options} {name}"), &[])?;
    let version = log.rsplit_once("==").context("uv printed no version")?.1.trim();
    let script = format!(
        r#"set -e; cd "$(uv cache dir)"/sdists-*/pypi/{name}/{version}/*/src
        cp -r . "$CHECKOUT"; rm -rf "$CHECKOUT/build"; mkdir -p "$CHECKOUT/dist"; cp ../*.whl "$CHECKOUT/dist"; basename ../*.whl"#
    );
    Ok(workspace.check_script(&script, &[("CHECKOUT", &workspace.checkout.to_string_lossy())])?.trim().into())
}

/// Returns the text of all test files in `checkout`, or an error if it has none.
pub fn read_tests(checkout: &Path) -> Result<String> {
    let is_test = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".py") && name.contains("test")
    };
    let tests: String = list_files(checkout).filter(is_test).flat_map(fs_err::read_to_string).collect();
    ensure!(!tests.is_empty(), "the source distribution has no tests");
    Ok(tests)
}

/// Writes `requirements-ci.txt`: the wheel with its test extra, pytest, and the undeclared test dependencies.
fn write_requirements(release: &Release, wheel: &str, checkout: &Path) -> Result<()> {
    let tests = read_tests(checkout)?;
    let metadata = fs_err::read_to_string(checkout.join("PKG-INFO"))?;
    let mut extras = metadata.lines().filter_map(|line| line.strip_prefix("Provides-Extra: "));
    let extra = extras.find(|extra| extra.starts_with("test")).map_or_default(|extra| format!("[{extra}]"));
    let helpers = TEST_HELPERS.iter().filter(|(name, usage)| *name != release.name && tests.contains(usage));
    let others: BTreeSet<&str> =
        helpers.map(|(name, _)| *name).chain(["pytest", "setuptools"]).chain(release.arguments.clone()).collect();
    let text = format!("./dist/{wheel}{extra}\n{}\n", Vec::from_iter(others).join("\n"));
    Ok(fs_err::write(checkout.join("requirements-ci.txt"), text)?)
}
