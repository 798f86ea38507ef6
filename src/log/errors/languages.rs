//! Exceptions and compile errors of languages other than C, C++ and Fortran.

use crate::log::formats::prelude::*;
use bstr::ByteSlice;

pub const FORMAT: Format = Format::new(
    "language-errors",
    "Exceptions and compile errors of Python, JavaScript, TypeScript, Rust, Go, Java, Perl, Ruby, PHP and Elixir",
    RULES,
);

const RULES: &[Rule] = &[
    // javac and kotlinc print their warnings as usual, and then fail.
    Rule::parse_at_start(
        r"(?:\[ERROR\] (?:\S+: )?|error: |e: )warnings found and -Werror specified",
        |context, line| {
            context.outcome.promote_first_warning(&line.text.to_str_lossy());
            true
        },
    )
    .sample(
        "A.java:3: warning: [removal] stop() has been deprecated\nerror: warnings found and -Werror specified",
        "failure compile; warning",
    ),
    Rule::at_start(
        concat!(
            r"error(?:(\[\w+\])|: (could not compile|aborting due|test failed|failed to run custom build",
            r"|subprocess-exited|metadata-generation|legacy-install|command '.*' failed|Command failed",
            r"|build of |linking with )?)"
        ),
        |context, captures| match (&captures[1], &captures[2]) {
            ("", "") => add_other_error::<1>(context, captures),
            ("", _) => add_wrapper_error(context, captures),
            _ => add_compile_error::<1>(context, captures),
        },
    )
    .sample("error[E0282]: type annotations needed for `Box<_>`", "failure compile"),
    Rule::at_start(
        concat!(
            r"(?:[\w.$]*(?:Error|Exception|Warning|NotFound|Conflict|Invalid\w+)|(?:re|struct|zlib|socket)\.error)",
            r"(?: \[\w+\])?:(?: |$)"
        ),
        add_exception,
    )
    .sample("sqlite3.OperationalError: no such column: size", "failure exception"),
    Rule::at_start(
        concat!(
            r#"(?:Exception in thread "[^"]*"|Exception during run:|Uncaught|Caused by:|INTERNALERROR>"#,
            r#"|npm \S+) [\w.$]*(?:Error|Exception)\b|error in \S+ setup command: "#
        ),
        add_exception_error,
    )
    .sample("Exception in thread \"main\" java.lang.UnsupportedClassVersionError: a/B", "failure exception"),
    Rule::at_start(r"Error compiling Cython", |context, _| context.open_block(parse_cython_error)).sample(
        "Error compiling Cython file:\n------\ncdef int a = b\n------\n\na.pyx:3:13: undeclared name not \
         builtin: b",
        "failure compile",
    ),
    Rule::at_start(r"Oops! Something went wrong", add_other_error::<2>).sample(
        "Oops! Something went wrong! :(\n\nESLint: 9.6.0\n\nESLint couldn't find an eslint.config.js file.",
        "failure other",
    ),
    Rule::at_start(r"standard: Use ", add_other_error::<2>)
        .sample("standard: Use JavaScript Standard Style", "failure other"),
    Rule::anywhere(r"^\d+:\d+ +error  ", add_other_error::<0>)
        .sample("3:7  error  'a' is never used  no-unused-vars", "failure other"),
    Rule::at_start(r"Module (?:not found: |(build) failed|parse failed)", |context, captures| {
        context.add_error(
            Specificity::Specific,
            ErrorCategory::Exception,
            usize::from(!captures[1].is_empty()),
            captures,
        )
    })
    .sample("Module not found: Error: Can't resolve 'a' in '/src'", "failure exception"),
    Rule::anywhere(r"error TS\d+", add_compile_error::<0>)
        .sample("a.ts:1:2 - error TS1005: ',' expected.", "failure compile"),
    Rule::at_start(r"(?:\[ERROR\] /|e: )\S+\.(?:java|kt|scala):", add_compile_error::<0>)
        .sample("[ERROR] /src/A.java:[71,65] cannot find symbol", "failure compile"),
    Rule::at_start(r"\S+\.go:\d+:\d+: ", add_compile_error::<0>)
        .sample("./main.go:7:2: undefined: os", "failure compile"),
    Rule::at_start(
        r"(link): \S+: |go: (?:go\.mod (?:file not|requires)|(errors) parsing|updates to go\.mod|\S+@v\S+: )",
        |context, captures| {
            let category = if captures[1].is_empty() { ErrorCategory::Other } else { ErrorCategory::Link };
            context.add_error(Specificity::Specific, category, usize::from(!captures[2].is_empty()), captures)
        },
    )
    .sample("# example.org/a\nlink: main: invalid reference to runtime.getproccount", "failure link"),
    // PDM prints the error class before the message.
    Rule::at_start(r"\[\w+Error\]: ", add_exception_error)
        .sample("[AttributeError]: module 'a' has no attribute 'b'", "failure exception"),
    Rule::at_start(r"\*\* \((?:[A-Z][\w.]*|exit|throw)\) |(?:PHP )?(?:Fatal|Parse) error: ", add_exception_error)
        .sample("** (ArgumentError) argument error", "failure exception"),
    Rule::at_start(r"Can't locate |Undefined subroutine |syntax error at |Global symbol ", add_exception_error)
        .sample("Can't locate Foo/Bar.pm in @INC (you may need to install the Foo::Bar module)", "failure exception"),
    Rule::at_start(r"Compilation failed in require|BEGIN failed--|Execution of \S+ aborted", add_wrapper_error)
        .sample("Compilation failed in require at t/a.t line 2.", "failure wrapper"),
    Rule::anywhere(r"\d:in [`'].*\([\w:]*Error\)", add_exception_error)
        .sample("a.rb:3:in `<main>': undefined method `exists?' for File:Class (NoMethodError)", "failure exception"),
];

/// Adds a line of the form `SomeError: message`.
fn add_exception(context: &mut RuleContext, captures: &Captures) {
    let (class, message) = (captures[0].split([' ', ':']).next().unwrap_or_default(), captures.rest());
    // Without a traceback, these names are usually ordinary labels.
    let (specificity, category, continuation_count) = match class {
        "Warning" => return,
        _ if class.ends_with("Warning") => (Specificity::Vague, ErrorCategory::Exception, 0),
        "Error" if !message.starts_with(char::is_uppercase) => (Specificity::Vague, ErrorCategory::Exception, 0),
        "Exception" if message.is_empty() => (Specificity::Vague, ErrorCategory::Exception, 2),
        _ => classify_exception(class, message),
    };
    context.add_error(specificity, category, continuation_count, captures);
}

/// Returns the specificity, category and continuation line count of an exception.
pub fn classify_exception(class: &str, message: &str) -> (Specificity, ErrorCategory, usize) {
    const SUBPROCESS_CLASSES: [&str; 3] = ["InstallationError", "InvocationError", "ProcessError"];
    if SUBPROCESS_CLASSES.iter().any(|suffix| class.ends_with(suffix)) {
        (Specificity::Wrapper, ErrorCategory::Wrapper, 0)
    } else if message.starts_with("Failed to import test module") {
        // unittest prints the underlying exception below this one.
        (Specificity::Vague, ErrorCategory::Exception, 0)
    } else {
        (Specificity::Specific, ErrorCategory::Exception, usize::from(message.is_empty()))
    }
}

/// Cython prints a source excerpt, and then the message without an error label.
fn parse_cython_error(context: &mut RuleContext, line: &str) -> bool {
    let message = pattern!(r"^\S+\.(?:pyx|pxd|pxi|py):\d+:\d+: ").captures(line);
    message.iter().for_each(|captures| add_compile_error::<0>(context, captures));
    message.is_none() && !line.starts_with("Traceback")
}
