//! Failures of the machine or the network, and process crashes.

use crate::log::formats::prelude::*;

pub const FORMAT: Format =
    Format::new("machine-errors", "A full disk, an out-of-memory kill, a timeout, a network failure, a crash", RULES);

const RULES: &[Rule] = &[
    Rule::anywhere(r"No space left on device|Disk quota exceeded", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::DiskFull, 0, captures)
    })
    .sample("cp: error writing 'a': Disk quota exceeded", "failure disk-full"),
    Rule::anywhere(
        concat!(
            r"Killed signal terminated|\d+ Killed |^Killed$|\] Killed|OOMKilled|heap out of memory",
            r"|(?:: |^)[oO]ut of memory(?: allocating|:|$)|: Cannot allocate memory|OutOfMemoryError"
        ),
        add_out_of_memory_error,
    )
    .sample("c++: fatal error: Killed signal terminated program cc1plus", "failure out-of-memory")
    .negative_sample("test out of memory handling ... ok"),
    // The `timeout` command exits with 124.
    Rule::anywhere(r"(?:exit (?:code|status):?|exited with(?: code)?) '?124\b", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::Timeout, 0, captures)
    })
    .sample("##[error]Process completed with exit code 124.", "failure timeout"),
    // 137 is 128 plus SIGKILL, which the kernel sends to a process that exceeds its memory limit.
    Rule::anywhere(
        concat!(
            r"exit (?:code|status):? 137\b|exited with (?:code '?)?137\b|non-zero code: 137\b|\] Error 137\b",
            r"|signal: (?:killed|9, SIGKILL)"
        ),
        add_out_of_memory_error,
    )
    .sample("##[error]Process completed with exit code 137.", "failure out-of-memory"),
    Rule::anywhere(
        concat!(
            r"runner has received a shutdown signal|lost communication with the server|We stopped hearing from agent",
            r"|Job failed \(system failure\)|hudson\.remoting\.ChannelClosedException|Agent went offline during"
        ),
        |context, captures| context.add_error(Specificity::Decisive, ErrorCategory::Network, 0, captures),
    )
    .sample("##[error]The runner has received a shutdown signal.", "failure network"),
    Rule::at_start(
        concat!(
            r"##\[error\]The (?:job running|job has exceeded|action '.*' has timed out)|ERROR: Job failed: execution took",
            r"|No output has been received|The job exceeded the maximum time|Build timed out|=>> Killing "
        ),
        |context, captures| context.add_error(Specificity::Decisive, ErrorCategory::Timeout, 0, captures),
    )
    .sample("Build timed out (after 30 minutes). Marking the build as aborted.", "failure timeout"),
    Rule::anywhere(
        concat!(
            r"Could not resolve host|Temporary failure (?:in name resolution|resolving)",
            r"|Connection (?:timed out|refused|reset)|Network is unreachable|Read timed out",
            r"|Name or service not known|E(?:AI_AGAIN|CONNRESET|CONNREFUSED|TIMEDOUT|NOTFOUND)\b",
            r"|certificate (?:has expired|verify failed)|TLS handshake timeout|i/o timeout",
            r"|socket hang up|no such host",
            r"|Bad Gateway|Service (?:Temporarily )?Unavailable|Gateway Time|Too Many Requests|toomanyrequests",
            r"|rate limit (?:exceeded|reached)|too many 50[234] error|npm \S+ code E(?:429|50[234])",
            r"|(?:returned error:|HTTP [eE]rror|status code:?|response code:|Return code is:) (?:429|50[234])\b"
        ),
        |context, captures| {
            // Test names and source code contain these phrases too, so the line must also report a failure.
            if pattern!(r#"rror[: \](,"=]|ERR(?:OR[: \]]|!)|ailed|imed out|Exception|Could not|^E: |^toomany"#)
                .is_match(captures.text())
            {
                add_network_error(context, captures);
            }
        },
    )
    .sample("E: Failed to fetch http://apt.example.org/a.deb  Connection timed out", "failure network"),
    Rule::at_start(r"curl: \((?:[67]|28|35|56|60)\)|fatal: unable to access", add_network_error)
        .sample("curl: (6) Could not resolve host: example.org", "failure network"),
    Rule::anywhere(
        r"Segmentation fault|Assertion [`'].*' failed|Assertion failed: |Internal error \(",
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Crash, 0, captures),
    )
    .sample("t: t.c:3: main: Assertion `n > 0' failed.", "failure crash"),
    Rule::anywhere(r"==ERROR: \w+Sanitizer", |context, captures| {
        context.add_error(Specificity::Decisive, ErrorCategory::Crash, 0, captures)
    })
    .sample("==71==ERROR: LeakSanitizer: detected memory leaks", "failure crash"),
    Rule::at_start(
        r"\*\*\* (?:buffer|stack)|Illegal instruction|(terminate) called|free\(\): |double free|panic: ",
        |context, captures| {
            let continuation_count = usize::from(!captures[1].is_empty());
            context.add_error(Specificity::Specific, ErrorCategory::Crash, continuation_count, captures)
        },
    )
    .sample("*** buffer overflow detected ***: terminated", "failure crash"),
];
