use super::prelude::*;

pub const FORMAT: Format =
    Format::new("sbt", "sbt: the versions of sbt and Java, modules that Ivy resolves, errors and the status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"welcome to sbt (\d\S*) \([^)]*Java (\d[^\s)]*)\)", |context, captures| {
        context.get_state::<HasStarted>().0 = true;
        context.add_tool("sbt", &captures[1]);
        context.add_tool("java", &captures[2]);
    })
    .sample("[info] welcome to sbt 1.12.6 (Example Java 21.0.8)", "tool sbt 1.12.6; tool java 21.0.8"),
    Rule::at_start(r"Resolving ([\w.-]+)#([\w.-]+);(\d[\w.-]*) \.\.\.", |context, captures| {
        context.add_package(Ecosystem::Maven, &format!("{}:{}", &captures[1], &captures[2]), &captures[3])
    })
    .sample("[info] Resolving org.example#core_2.13;1.1.0 ...", "package org.example:core_2.13 1.1.0"),
    Rule::at_start(r"\[error\] (?:\([^)]*\) )?sbt\.[\w.]*ResolveException: ", add_resolver_error::<1>).sample(
        "[error] sbt.librarymanagement.ResolveException: Error downloading org.example:core_2.13:9.0",
        "failure resolver",
    ),
    Rule::at_start(r"\[error\] \S+\.(?:scala|java):\d+:", add_compile_error::<1>)
        .sample("[error] /src/demo/Main.scala:3:5: not found: value greet", "failure compile"),
    // The `[success]` label has been stripped as a line prefix.
    Rule::at_start(r"(\[error\] )?Total time: \d+ s[^,]*, completed ", |context, captures| {
        if captures[1].is_empty() { context.outcome.mark_passed() } else { add_wrapper_error(context, captures) }
    })
    .sample("[success] Total time: 9 s, completed Jan 7, 2027, 8:00:00 PM", "success"),
    // sbt 2. Other programs print the same text.
    Rule::at_start(r"(\[error\] )?elapsed time: \d+ s\b", |context, captures| {
        if !captures[1].is_empty() {
            add_wrapper_error(context, captures);
        } else if context.get_state::<HasStarted>().0 {
            context.outcome.mark_passed();
        }
    })
    .sample("elapsed time: 9 s", ""),
];

/// Whether sbt has printed its banner.
#[derive(Default)]
struct HasStarted(bool);
