use super::prelude::*;
use super::{split_before_number, split_version};
use crate::model::{Location, normalize_package_name};

pub const FORMAT: Format = Format::new(
    "pip",
    "`pip install`, `download` and `wheel` at any verbosity: packages, isolated build environments and dependency \
     edges",
    RULES,
)
.with_finish(finish);

const RULES: &[Rule] = &[
    Rule::at_start(r"(Successfully installed |Would install )[\w.-]+-\d", |context, captures| {
        let packages = captures.text()[captures[1].len()..].split_whitespace().map_while(|word| split_version(word, 1));
        for (name, version) in packages.take_while(|(_, version)| starts_with_digit(version)) {
            add_pip_package(context, name, version);
        }
        let scope = get_scope(context);
        context.mark_package_list(Ecosystem::Pypi, &scope);
        let install = context.get_state::<Install>();
        if !std::mem::take(&mut install.is_isolated) {
            install.built_wheels.clear();
            context.outcome.mark_passed();
        }
    })
    .sample(
        "Successfully installed Jinja2-3.1.4 python-dotenv-1.0.1\n\n",
        "package Jinja2 3.1.4; package python-dotenv 1.0.1; lists pypi; success",
    )
    .negative_sample("Successfully installed uv version 0.12.21"),
    Rule::at_start(
        concat!(
            r"Running command (?:pip subprocess to install|installing) (?:build|backend) dependencies",
            // With `--use-feature inprocess-build-deps`.
            r"|Installing (?:build|backend) dependencies \.\.\.$"
        ),
        |context, _| context.get_state::<Install>().is_isolated = true,
    )
    .sample(
        "Running command pip subprocess to install build dependencies\nSuccessfully installed wheel-0.46.3",
        "package wheel 0.46.3 (build)",
    ),
    // If every build dependency was already installed, no `Successfully installed` line ends the isolated step.
    Rule::at_start(
        r"Installing (?:build|backend) dependencies(?:: finished| \.\.\. done)|Getting requirements to build ",
        |context, _| context.get_state::<Install>().is_isolated = false,
    )
    .sample(
        "Running command installing build dependencies\nInstalling build dependencies ... done\n\
         Successfully built a",
        "success",
    ),
    Rule::at_start(
        concat!(
            r"(?:Downloading|Using cached|Processing) (?:\S*/)?[\w.-]+-\d[\w.!+]*",
            // The size in parentheses distinguishes pip from other tools that download archives.
            r"(?:-\S+\.whl(?:\.metadata|#\S+)?(?: \(|$)|\.(?:tar\.gz|tar\.bz2|zip)(?:\.metadata|#\S+)? \()"
        ),
        parse_download,
    )
    .sample("  Downloading PyYAML-6.0-cp311-cp311-linux_x86_64.whl (63 kB)", "package PyYAML 6.0; tool python 3.11"),
    Rule::at_start(r"Source in \S+ has version (\S+), which satisfies requirement ([\w.-]+)", |context, captures| {
        add_pip_package(context, &captures[2], &captures[1])
    })
    .sample("Source in /tmp/b/ipython has version 6.4.0, which satisfies requirement ipython", "package ipython 6.4.0"),
    Rule::at_start(
        r"(?:Collecting|Downloading/unpacking) ([\w.-]+)(\S*)(?: \(from (-r|[\w.-]*\w))?",
        |context, captures| {
            let install = context.get_state::<Install>();
            install.prints_origins |= !captures[3].is_empty();
            // Old pip versions print `Using version` for this package on a later line.
            install.unpacking_package =
                if captures[0].starts_with('D') { captures[1].to_owned() } else { String::new() };
            add_requirement(context, &captures[1], &captures[2], &captures[3])
        },
    )
    .sample(
        "Collecting idna<4 (from requests->-r a.txt (line 1))\nUsing cached idna-3.4-py3-none-any.whl (61 kB)",
        "package idna 3.4 for requests",
    ),
    Rule::at_start(r"Using version (\S+) \(newest of ", |context, captures| {
        let name = std::mem::take(&mut context.get_state::<Install>().unpacking_package);
        add_pip_package(context, &name, &captures[1]);
    })
    .sample(
        "Downloading/unpacking six\n  Using version 1.9.0 (newest of versions: 1.9.0, 1.8.0)",
        "package six 1.9.0 direct",
    ),
    Rule::at_start(
        concat!(
            r"Requirement already [^:]+: ([\w.-]+)(\S*) (?:[^:(]+ )??in \S+(?: [^\s(:]+)?",
            r"(?: \(from (-r|[\w.-]*\w).*?\))? \((\d[^\s)]*)\)"
        ),
        |context, captures| {
            add_requirement(context, &captures[1], &captures[2], &captures[3]);
            add_pip_package(context, &captures[1], &captures[4]);
            parse_python_path(context, &captures[0]);
        },
    )
    .sample(
        "Requirement already satisfied: six>=1.5; os_name != \"nt\" in /v/lib (from -r a.txt (line 5)) (1.16.0)",
        "package six 1.16.0 direct",
    ),
    Rule::at_start(r#"File "/[^"]*/lib(?:64)?/python\d\.\d+/"#, |context, captures| {
        parse_python_path(context, &captures[0])
    })
    .sample("  File \"/usr/lib/python3.12/runpy.py\", line 88, in _run_code", "tool python 3.12"),
    Rule::at_start(r"Successfully uninstalled (\S+)-(\d\S*)", |context, captures| {
        context.add_fact(Kind::Package, Some(Ecosystem::Pypi), &Scope::SUPERSEDED, &captures[1], &captures[2]);
    })
    .sample("Successfully uninstalled pip-23.0.1", "package pip 23.0.1 (superseded)"),
    Rule::at_start(r"(?:Using )?pip (\d\S*) from [^(]+ \(python ([\d.]+)\)", |context, captures| {
        context.add_tool("pip", &captures[1]);
        context.add_tool("python", &captures[2]);
    })
    .sample("Using pip 23.0.1 from /usr/lib/pip (python 3.11)", "tool pip 23.0.1; tool python 3.11"),
    Rule::at_start(r"(?:Building editable|Running setup\.py develop) for ([\w.-]+)", |context, captures| {
        context.set_subject(&captures[1], "")
    })
    .sample("Building editable for Sphinx (pyproject.toml): started", "subject Sphinx"),
    Rule::at_start(
        concat!(
            r"Created wheel for (?<name>\S+): filename=(?<file>[^-]+-(?<version>[^-]+)-\S+?",
            r"(?:linux\w*?_(?<arch>x86_64|aarch64|armv\dl|i686))?\.whl) size=\d+ sha256=(?<checksum>\w+)"
        ),
        |context, captures| {
            let [name, file, version, checksum] =
                ["name", "file", "version", "checksum"].map(|group| captures.named(group).to_owned());
            context.add_system_hint("arch", captures.named("arch"));
            if context.get_subject_name() == Some(&name) {
                context.set_subject(&name, &version);
            }
            let wheel = Wheel { location: context.location.clone(), name, file, version, checksum };
            let install = context.get_state::<Install>();
            if !install.is_isolated && install.built_wheels.len() < crate::limits::MAX_MESSAGES {
                install.built_wheels.push(wheel);
            }
        },
    )
    .sample(
        "Created wheel for a: filename=a-1.0-py3-none-any.whl size=7 sha256=752a",
        "subject a 1.0; source version 1.0; artifact a-1.0-py3-none-any.whl 752a",
    ),
    Rule::at_start(r"Processing [/.]\S*(?:$| )", |context, captures| {
        context.get_state::<Install>().is_local |= !captures[0].contains(".whl") && !captures[0].contains(".tar.")
    })
    .sample("Processing /src/demo\nCollecting six (from demo==0.3.0)", "subject demo 0.3.0; source version 0.3.0"),
    // pip prints `from name==version` only for the local project.
    Rule::at_start(r"(?:Collecting|Requirement already) [^(]*\(from ([\w.-]+)==([\w.!+]+)\)", |context, captures| {
        if std::mem::take(&mut context.get_state::<Install>().is_local) {
            context.set_subject(&captures[1], &captures[2]);
        }
    })
    .sample("Collecting six (from demo==0.3.0)", ""),
    Rule::at_start(
        r"Successfully (?:built|downloaded) (?:(?:dist/)?([\w.-]+)-(\d[\w.!+]*)\.tar\.gz)?",
        |context, captures| {
            if !captures[1].is_empty() {
                context.set_subject(&captures[1], &captures[2]);
            }
            if !context.get_state::<Install>().is_isolated {
                context.outcome.mark_passed();
            }
        },
    )
    .sample(
        "Successfully built demo-0.3.tar.gz and demo-0.3-py3-none-any.whl",
        "subject demo 0.3; source version 0.3; success",
    ),
    Rule::at_start(
        concat!(
            r"ERROR: (?:Could not find a version|No matching distribution|Cannot install ",
            r"|Package '\S+' requires a different Python)"
        ),
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Resolver, 0, captures),
    )
    .sample("ERROR: No matching distribution found for a==9", "failure resolver"),
    Rule::at_start(
        r"Processing (?:\S*/)?dist/([\w.]+)-\d|Obtaining file://\S*?([\w.-]+)/?(?:$| )",
        |context, captures| add_subject_candidate(context, captures.any()),
    )
    .sample("Processing ./dist/demo-0.3.0-py3-none-any.whl", "package demo 0.3.0; subject demo"),
];

/// If more requirements than this lack `(from ...)` and none has it, this pip version does not print origins.
const MAX_REQUIREMENTS_WITHOUT_ORIGIN: usize = 5;

#[derive(Default)]
struct Install {
    /// Whether pip is populating an isolated build environment.
    is_isolated: bool,
    /// Whether pip is installing a project from a local directory.
    is_local: bool,
    /// The package in the last `Downloading/unpacking` line.
    unpacking_package: String,
    /// Wheels that were built and have not been installed.
    built_wheels: Vec<Wheel>,
    /// Requirements without `(from ...)`. They are direct only if this pip version prints origins.
    requirements_without_origin: Vec<String>,
    prints_origins: bool,
    /// The first directory or file name that may be the name of the project.
    subject_candidate: Option<String>,
}

struct Wheel {
    location: Location,
    name: String,
    file: String,
    version: String,
    checksum: String,
}

fn get_scope(context: &mut RuleContext) -> Scope {
    if context.get_state::<Install>().is_isolated { Scope::BUILD } else { Scope::GLOBAL }
}

fn add_pip_package(context: &mut RuleContext, name: &str, version: &str) {
    let scope = get_scope(context);
    context.add_fact(Kind::Package, Some(Ecosystem::Pypi), &scope, name, version);
}

fn parse_download(context: &mut RuleContext, captures: &Captures) {
    let url = captures[0].trim_end_matches([' ', '(']).split('#').next().unwrap_or_default();
    let file = url.rsplit([' ', '/']).next().unwrap_or(url);
    let file = file.strip_suffix(".metadata").unwrap_or(file);
    if let Some((name, rest)) = file.strip_suffix(".whl").and_then(split_before_number) {
        let mut parts = rest.split('-');
        add_pip_package(context, name, parts.next().unwrap_or_default());
        if let Some(minor) = parts.next().and_then(|tag| tag.strip_prefix("cp3"))
            && parts.next().is_some_and(|abi| abi.starts_with("cp"))
        {
            add_python_version(context, &format!("3.{minor}"));
        }
    } else if let Some(stem) = [".tar.gz", ".tar.bz2", ".zip"].iter().find_map(|extension| file.strip_suffix(extension))
        && let Some((name, version)) = split_version(stem, 1)
    {
        add_pip_package(context, name, version);
    }
}

fn add_python_version(context: &mut RuleContext, version: &str) {
    context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, "python", version);
}

fn parse_python_path(context: &mut RuleContext, text: &str) {
    let directory_suffix = text.split_once("/python").and_then(|(_, rest)| rest.split('/').next());
    if let Some(version) =
        directory_suffix.filter(|version| matches!(version.as_bytes(), [b'2' | b'3', b'.', _] | [b'3', b'.', _, _]))
    {
        add_python_version(context, version);
    }
}

fn add_requirement(context: &mut RuleContext, name: &str, specifier: &str, origin: &str) {
    let install = context.get_state::<Install>();
    match origin {
        // Build requirements are not dependencies of the installed project.
        "" if install.is_isolated => {}
        "" if specifier.starts_with("==") => context.add_direct_dependency(name),
        "" if install.requirements_without_origin.len() < crate::limits::MAX_FACTS_PER_KIND => {
            install.requirements_without_origin.push(name.to_owned())
        }
        "" => {}
        "-r" => context.add_direct_dependency(name),
        _ => context.add_dependency(origin, name),
    }
}

/// Makes `name` the subject if the log installs a package of that name and shows no other subject.
pub fn add_subject_candidate(context: &mut RuleContext, name: &str) {
    context.get_state::<Install>().subject_candidate.get_or_insert_with(|| normalize_package_name(name));
}

fn finish(context: &mut RuleContext) {
    let install = std::mem::take(context.get_state::<Install>());
    if install.prints_origins || install.requirements_without_origin.len() <= MAX_REQUIREMENTS_WITHOUT_ORIGIN {
        install.requirements_without_origin.iter().for_each(|name| context.add_direct_dependency(name));
    }
    // A single wheel that is built and not installed is the build's artifact.
    if let [Wheel { location, name, file, version, checksum }] = &install.built_wheels[..] {
        (context.format, context.location) = (FORMAT.name, location.clone());
        context.set_subject(name, version);
        context.add_artifact(file, checksum);
        context.retain(|fact| {
            fact.ecosystem != Some(Ecosystem::Pypi)
                || normalize_package_name(&fact.name) != normalize_package_name(name)
        });
    }
    let mut packages = context.get_facts().iter().filter(|fact| fact.ecosystem == Some(Ecosystem::Pypi));
    if let Some(candidate) = install.subject_candidate
        && let Some(name) = packages.find(|fact| fact.name_key() == candidate).map(|fact| fact.name.clone())
    {
        context.format = FORMAT.name;
        context.set_subject(&name, "");
    }
}
