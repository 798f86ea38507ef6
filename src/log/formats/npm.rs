use super::prelude::*;

pub const FORMAT: Format =
    Format::new("npm", "npm: the project, packages, errors, and the versions of Node.js and npm", RULES);

const RULES: &[Rule] = &[
    // The root of `npm ls`, and the header that npm prints before it runs a script.
    Rule::at_start(
        concat!(
            r"(@[\w./-]+|[a-z][\w./-]*)@(\d+\.\d+\.\d(?:\S*\d)?)",
            r" (?:[a-zCD][\w:.-]*$|(?:[a-zCD][\w:.-]* )?(?:/|[A-Z]:\\)(\S*))"
        ),
        |context, captures| {
            if captures[3].contains("node_modules") {
                context.add_package(Ecosystem::Npm, &captures[1], &captures[2]);
            } else {
                context.set_subject(&captures[1], &captures[2]);
            }
        },
    )
    .sample(
        "> web@1.2.0 test\n> core-js@3.6.5 postinstall /web/node_modules/core-js",
        "subject web 1.2.0; source version 1.2.0; package core-js 3.6.5",
    ),
    Rule::at_start(r"npm (?:warn|WARN) deprecated (@?[\w./-]+)@(\d[\w.+-]*)", |context, captures| {
        context.add_package(Ecosystem::Npm, &captures[1], &captures[2])
    })
    .sample("npm warn deprecated glob@7.2.3: old", "package glob 7.2.3"),
    Rule::at_start(
        r"(?:\+ (@?[\w./-]+)@|add (@?[a-z][\w./-]*) |change (@?[a-z][\w./-]*) \S+ => )(\d+\.\d+\.\d[\w.+-]*)$",
        |context, captures| context.add_package(Ecosystem::Npm, captures.any(), &captures[4]),
    )
    .sample("+ left-pad@1.3.0\nadd has-flag 4.0.0", "package left-pad 1.3.0; package has-flag 4.0.0"),
    Rule::at_start(r"(?:added|changed) \d+ packages?|Done in [\d.]+m?s", mark_passed)
        .sample("added 63 packages in 2s", "success"),
    Rule::at_start(
        concat!(
            r"(?:(?:npm|gyp) info using|Now using|Downloading and installing|npm (?:ERR!|verb))",
            r" (node|npm)(?:@| +)v?(\d[\d.]*\d)(?: \(npm v([\d.]+))?"
        ),
        |context, captures| {
            context.add_tool(&captures[1], &captures[2]);
            if !captures[3].is_empty() {
                context.add_tool("npm", &captures[3]);
            }
        },
    )
    .sample("Now using node v14.0.0 (npm v6.14.4)", "tool node 14.0.0; tool npm 6.14.4"),
    // `npm version`, and the summary of the setup-node action.
    Rule::at_start(r"(npm|node|yarn): ['v]?(\d+\.\d+\.\d+)", |context, captures| {
        context.add_tool(&captures[1], &captures[2])
    })
    .sample("node: v20.11.1\n  npm: '10.2.4',", "tool node 20.11.1; tool npm 10.2.4"),
    Rule::at_start(
        r"npm (?:warn|WARN) EBADENGINE +(package|current): (?:\{ node: 'v([\d.]+))?",
        |context, captures| match &captures[1] {
            "package" => context.add_warning(captures.text().as_bytes(), captures.text().as_bytes()),
            _ => context.add_tool("node", &captures[2]),
        },
    )
    .sample("npm warn EBADENGINE   current: { node: 'v16.20.2', npm: '8.19.4' }", "tool node 16.20.2"),
    Rule::at_start(
        concat!(r"npm (?:ERR!|error) (?:(ERESOLVE |notarget No|engine Unsupported)|code |Test failed|Lifecycle)", r""),
        |context, captures| match &captures[1] {
            "" => add_wrapper_error(context, captures),
            _ => add_resolver_error::<2>(context, captures),
        },
    )
    .sample("npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree", "failure resolver"),
    Rule::at_start(r"npm (?:ERR!|error) (?:Invalid: lock file's|Missing: \S+ from lock file)", add_resolver_error::<0>)
        .sample("npm error code EUSAGE\nnpm error Missing: ms@2.1.3 from lock file", "failure resolver"),
];
