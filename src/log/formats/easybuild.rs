use super::modules;
use super::prelude::*;

pub const FORMAT: Format =
    Format::new("easybuild", "EasyBuild: environment variables, dependencies and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"This is EasyBuild (\S+) \([^)]*\) on host (\S+?)\.?(?: |$)", |context, captures| {
        context.outcome.start_harness();
        context.add_tool("easybuild", &captures[1]);
        context.add_system("hostname", &captures[2]);
    })
    .sample(
        "This is EasyBuild 4.9.4 (framework: 4.9.4, easyblocks: 4.9.4) on host cn307.",
        "system hostname cn307; tool easybuild 4.9.4",
    ),
    Rule::at_start(r"Init completed for application name (\S+) version (\S+)", |context, captures| {
        context.set_subject(&captures[1], &captures[2])
    })
    .sample("Init completed for application name toy version 0.1", "subject toy 0.1; source version 0.1"),
    Rule::at_start(
        r"(?:Build dir set to (\S+)|Setting parallelism: (\d+)|Determined CPU architecture: (\S+))",
        |context, captures| {
            for (name, group) in [("build_path", 1), ("jobs", 2), ("arch", 3)] {
                context.add_system(name, &captures[group]);
            }
        },
    )
    .sample("Setting parallelism: 32", "system jobs 32"),
    Rule::at_start(
        r"Environment variable \w+ set to .*?(?:\((?:previous value: '.*?'|previously undefined)\)|$)",
        |context, captures| {
            let (name, values) =
                captures[0]["Environment variable ".len()..].split_once(" set to ").unwrap_or_default();
            let (value, previous) = values
                .split_once("(previous value: '")
                .unwrap_or((values.trim_end_matches("(previously undefined)"), ""));
            if name.ends_with("LOADEDMODULES") {
                [value.trim_end(), previous.trim_end_matches("')")]
                    .into_iter()
                    .for_each(|list| modules::parse_module_list(context, list));
            }
            if let Some(target) = pattern!(r"/lib/gcc/(\w+)-").captures(value) {
                context.add_system_hint("arch", &target[1]);
            }
            context.add_env("easybuild", name, value);
        },
    )
    .sample("Environment variable CC set to mpicc (previously undefined)", "env CC mpicc (easybuild)"),
    Rule::at_start(r"(?:== )?building and installing (?:\S+/)?([^\s/]+)/(\S+?)\.\.\.", |context, captures| {
        context.outcome.start_harness();
        if context.get_subject_name().is_none() {
            context.set_subject(&captures[1], &captures[2]);
        }
    })
    .sample(
        "== building and installing zlib/1.3-GCCcore-13.2.0...",
        "subject zlib 1.3-GCCcore-13.2.0; source version 1.3-GCCcore-13.2.0",
    ),
    Rule::at_start(
        r"Checking whether (\S+) exists|(?:Loaded modules detected|Loading modules for [\w ]+): \[([^\]]*)",
        |context, captures| {
            let is_dependency = !captures[1].is_empty();
            for module in captures.any().split(", ").map(|module| module.trim_matches('\'')) {
                modules::parse_module_list(context, module);
                if is_dependency {
                    context.add_direct_dependency(module.split('/').next().unwrap_or(module));
                }
            }
        },
    )
    .sample("Checking whether zlib/1.2.13 exists...", "package zlib 1.2.13 direct"),
    // The terminal output of EasyBuild 5 lists the modules that it loads.
    Rule::at_start(r">> (?: \*|loading toolchain module:) (\S+)/(\d\S*)", |context, captures| {
        context.add_package(Ecosystem::Module, &captures[1], &captures[2]);
        context.add_direct_dependency(&captures[1]);
    })
    .sample("  >>  * zlib/1.3.1", "package zlib 1.3.1 direct"),
    Rule::at_start(r"ERROR: Missing dependencies: ", add_resolver_error::<0>).sample(
        "ERROR: Missing dependencies: zlib/9.9 (no easyconfig file or existing module found)",
        "failure resolver",
    ),
    Rule::at_start(r"Found pip version (\d[\d.]*)", |context, captures| context.add_tool("pip", &captures[1]))
        .sample("Found pip version 18.0, OK", "tool pip 18.0"),
    Rule::at_start(r"Starting \w+ step", |context, _| context.outcome.start_phase())
        .sample("a.c:1:1: error: expected ';'\nStarting build step", ""),
    Rule::at_start(
        r#"ERROR EasyBuild [a-z ]+(?:\([^)]*\))?: (cmd "|build failed|shell command|Installation of)?"#,
        |context, captures| {
            context.outcome.mark_deferred_failure();
            // The root error is in the command's output, which follows.
            if !captures[1].is_empty() {
                context.outcome.mark_line_harmless();
            }
        },
    )
    .sample(
        "ERROR EasyBuild crashed with an error (at a.py:1 in f): cmd \"make\" exited with exit code 2 and \
         output:\nsh: 1: g++: not found",
        "failure missing",
    ),
    Rule::at_start(r"(?:== )?(?:(COMPLETED): |FAILED: Installation)", |context, captures| {
        context.set_result(&captures[1] == "COMPLETED", captures)
    })
    .sample("== COMPLETED: Installation ended successfully (took 3 secs)", "success"),
    // The log file has no `COMPLETED` line, but has this line only after a successful build.
    Rule::at_start(r"Wrote files for reproducibility to", |context, _| context.outcome.end_harness()).sample(
        "== 2027-01-02 16:39:59,020 easyblock.py:4343 INFO Wrote files for reproducibility to /a/reprod",
        "success",
    ),
];
