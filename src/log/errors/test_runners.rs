//! Failure reports of test runners.

use crate::log::formats::prelude::*;

pub const FORMAT: Format = Format::new(
    "test-errors",
    "Failures of pytest, unittest, TAP, CTest, Automake, Meson, GoogleTest, cargo test, go test, \
         JUnit, ScalaTest, xUnit.net, PHPUnit, ExUnit, RSpec, Minitest, clojure.test, Jest and Mocha",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"E +(?:[\w.]*(?:Error|Exception|Warning|Failed|Exit)\b|assert |fixture |[a-z_.]+\.[A-Z]\w+: )",
        |context, captures| {
            // pytest wraps an exception from a finalizer or a thread, and prints the original below.
            let is_wrapped = captures[0].contains("PytestUn");
            context.add_error(
                if is_wrapped { Specificity::Specific } else { Specificity::Decisive },
                ErrorCategory::Test,
                usize::from(captures.text().ends_with("Error:")),
                captures,
            )
        },
    )
    .sample("E       AttributeError: 'str' object has no attribute 'decode'", "failure test"),
    Rule::at_start(r"(?:E +)?During handling of the above exception", |context, _| {
        context.outcome.mark_last_error_handled()
    })
    .sample(
        "KeyError: 'a'\n\nDuring handling of the above exception, another exception occurred:\n\n\
         OSError: [Errno 28] No space left on device",
        "failure disk-full",
    ),
    Rule::at_start(r"(?:FAIL|ERROR): \S+ \([\w.]+\)", |context, captures| {
        // At the start of unittest's report, earlier tracebacks turn out to be ordinary test output.
        if !std::mem::replace(&mut context.get_state::<HasReportStarted>().0, true) {
            context.outcome.mark_progress();
        }
        add_vague_test_failure::<0>(context, captures);
    })
    .sample("FAIL: test_sum (tests.Sums.test_sum)", "failure test"),
    Rule::at_start(r"# +Failed test|not ok \d+", |context, captures| {
        if !captures.rest().contains("# TODO") && !captures.rest().contains("# SKIP") {
            add_test_failure::<0>(context, captures);
        }
    })
    .sample("not ok 1 - later # TODO\nnot ok 2 - line number is 0", "failure test"),
    Rule::at_start(r"thread '[^']*' (?:\(\d+\) )?panicked at ", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::Test, 2, captures)
    })
    .sample("thread 'rounds_up' panicked at src/main.rs:3:25:", "failure test"),
    Rule::anywhere(r"Tests run: .* <<< (?:FAILURE|ERROR)!", add_test_failure::<2>).sample(
        "[ERROR] Tests run: 10, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.03 s <<< FAILURE! - \
         in a.BTest",
        "failure test",
    ),
    Rule::anywhere(r"^\S+ > .* FAILED$", add_test_failure::<1>)
        .sample("ParserTest > readsDates() FAILED", "failure test"),
    Rule::at_start(r"--- FAIL: ", add_test_failure::<1>).sample("--- FAIL: TestSum (0.00s)", "failure test"),
    // ScalaTest and xUnit.net print the verdict after the test's name.
    Rule::anywhere(r"^- .+ \*\*\* FAILED \*\*\*|^\S+ \[FAIL\]$", add_test_failure::<1>)
        .sample("[info] - parses dates *** FAILED ***", "failure test"),
    // PHPUnit, ExUnit and clojure.test
    Rule::at_start(r"\d+\) (?:[\w\\]+::\w+|(?:doc)?test .+ \([\w.]+\)$)|(?:FAIL|ERROR) in \(", add_test_failure::<1>)
        .sample("1) App\\SumTest::testAdds\nFailed asserting that 2 is identical to 3.", "failure test"),
    Rule::at_start(r"(●) [^C]|1\) [^\s/]+(?: [^\s/]+){0,14}$", |context, captures| {
        let specificity = if captures[1].is_empty() { Specificity::Vague } else { Specificity::Specific };
        context.add_error(specificity, ErrorCategory::Test, 2, captures)
    })
    .sample("● sum › adds", "failure test"),
    // RSpec, and Minitest, which prints the test's name and the message below the label.
    Rule::at_start(r"Failure/Error:|(Failure:)$", |context, captures| {
        let continuation_count = if captures[1].is_empty() { 0 } else { 2 };
        context.add_error(Specificity::Decisive, ErrorCategory::Test, continuation_count, captures)
    })
    .sample("Failure/Error: expect(sum).to eq(3)", "failure test"),
    Rule::anywhere(r"Test +#\d+: .*\*\*\*(?:Failed|Exception)", add_vague_test_failure::<2>)
        .sample("1/1 Test #1: unit ....***Failed    0.00 sec", "failure test"),
    Rule::anywhere(r"\bexpected .+?,? (?:but )?got ", add_vague_test_failure::<0>)
        .sample("ring_test: expected 2 items, got 0", "failure test"),
    Rule::at_start(r"FAIL(?:: | |ED tests)|\[  FAILED  \] ", add_vague_test_failure::<0>)
        .sample("FAIL: tests/basic.sh", "failure test"),
    Rule::anywhere(r"^\d+/\d+ .* FAIL +[\d.]+s", add_vague_test_failure::<0>)
        .sample("1/1 unit FAIL   0.01s   exit status 1", "failure test"),
    Rule::at_start(r"Errors while running CTest|test result: FAILED|FAILED \(|Result: FAIL|FAIL\t", add_wrapper_error)
        .sample("Errors while running CTest", "failure wrapper"),
    Rule::at_start(r"100% tests passed|Result: PASS", |context, _| context.outcome.mark_passed())
        .sample("100% tests passed, 0 tests failed out of 1", "success"),
];

/// Whether unittest has started to print its failure report.
#[derive(Default)]
struct HasReportStarted(bool);
