//! Classifies a line by its vocabulary and structure, independently of the tool that printed it.

use crate::text::byte_set::ByteSet;
use bstr::ByteSlice;

/// Words after this many bytes are ignored.
const MAX_SCANNED_BYTES: usize = 300;
/// A word among this many leading words can be a label.
const MAX_LABEL_INDEX: usize = 1;
/// The maximum number of words between "exit" and the exit status.
const MAX_EXIT_STATUS_DISTANCE: usize = 5;

/// The maximum offset of a logger's time of day.
const MAX_TIMESTAMP_OFFSET: usize = 30;
const DELIMITERS: ByteSet = ByteSet::new(" \t\n\x0c\r:,;()[]=|");
const WORD_DECORATIONS: ByteSet = ByteSet::new(".*!#<>");

/// A property of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// `failed`, `failure` or `not ok`.
    FailWord,
    /// `error`, `fatal`, `panic` or `exception`.
    ErrorWord,
    /// A fail word or error word at the start of the line, or before a colon.
    Label,
    /// A fail word or error word in uppercase.
    UppercaseLabel,
    /// A class name such as `KeyError`.
    ExceptionClass,
    /// `cannot`, `missing`, `invalid` or a similar word.
    ProblemWord,
    /// `not`, `no` or `never`.
    Negation,
    /// `assert`, `expected` or `actual`.
    AssertionWord,
    /// A report that a signal terminated a process.
    Termination,
    /// `warning`, `deprecated`, `notice` or `debug`.
    WarningWord,
    /// `ok`, `passed`, `skipped` or a check mark.
    PassWord,
    /// Advice on what to do next: `see`, `try`, `please`.
    Advice,
    /// `time`, `elapsed` or `duration`.
    DurationWord,
    /// A non-zero number of failures or errors.
    FailureCount,
    /// A statement that a whole build or test run passed.
    SuccessSummary,
    /// A non-zero exit status.
    ExitFailure,
    /// A symbol that test runners and linters print for a failure.
    CrossMark,
    /// The line starts with a file name and a line number.
    SourceLocation,
    /// A file name and a line number occur later in the line.
    InnerSourceLocation,
    /// The line starts with `1)` or `1.`.
    NumberedItem,
    StackFrame,
    /// The header of a unified diff, or of one of its hunks.
    DiffHeader,
    /// The line has no letters or digits.
    Separator,
    /// The first word ends in `ing`, as in `Downloading`.
    Progress,
    /// The line starts with the prompt of `set -x` or of a CI system.
    Command,
    EndsWithColon,
    /// The start of a program's usage message.
    Usage,
    /// A time of day near the start, as an application's logger prints.
    Timestamp,
    /// The line ends like a statement or a block of source code.
    SourceCode,
    /// The line has the form `name: 12` or `name = value`.
    Statistic,
    /// Housekeeping: `removing`, `cleaning`, `entering` or `leaving`.
    Cleanup,
    /// The line says that something failed, in words that do not say what or why.
    Uninformative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signals(u64);

impl Signals {
    pub fn contains(self, signal: Signal) -> bool {
        self.0 & 1 << signal as u32 != 0
    }

    fn insert(&mut self, signal: Signal) {
        self.insert_if(true, signal);
    }

    fn insert_if(&mut self, condition: bool, signal: Signal) {
        self.0 |= u64::from(condition) << signal as u32;
    }
}

struct Word<'a> {
    /// The word without surrounding punctuation. Quotes are kept, so that a quoted word has no class.
    text: &'a str,
    lowercase: &'a str,
    /// Whether a colon or an equals sign follows.
    is_key: bool,
}

impl Word<'_> {
    /// The status may be quoted or negative, and the next message may follow it without a newline.
    fn parse_exit_status(&self) -> Option<u32> {
        let text = self.text.trim_start_matches(['\'', '"', '-']);
        text.split(|character: char| !character.is_ascii_digit() && character != '.').next()?.parse().ok()
    }

    fn parse_number(&self) -> Option<u32> {
        self.text.trim_start_matches('-').parse().ok()
    }
}

pub fn detect_signals(line: &[u8]) -> Signals {
    let text = line[..line.len().min(MAX_SCANNED_BYTES)].to_str_lossy();
    let mut signals = detect_structure(&text);
    let lowercase = text.to_ascii_lowercase();
    let (mut words, mut start) = (Vec::with_capacity(text.len() / 4), 0);
    for token in text.as_bytes().split(|byte| DELIMITERS.contains(*byte)) {
        let end = start + token.len();
        let mut word = WORD_DECORATIONS.trim(&text[std::mem::replace(&mut start, end + 1)..end]);
        if let Some(index) = word.as_bytes().array_windows().rposition(|pair| pair == b"..") {
            word = &word[index + 2..];
        }
        if let Some(range) = text.substr_range(word).filter(|_| !word.is_empty()) {
            let is_key = matches!(text.as_bytes().get(end), Some(b':' | b'='));
            words.push(Word { text: word, lowercase: &lowercase[range], is_key });
        }
    }
    (0..words.len()).for_each(|index| classify_word(&words, index, &mut signals));
    signals
        .insert_if(words.first().is_some_and(|word| word.lowercase.ends_with("ing") && !word.is_key), Signal::Progress);
    let has_failure_word = [Signal::FailWord, Signal::ErrorWord].into_iter().any(|signal| signals.contains(signal));
    signals.insert_if(has_failure_word && words.iter().all(is_generic_word), Signal::Uninformative);
    signals
}

/// Whether `word` can occur in a report of a failure without identifying it.
fn is_generic_word(word: &Word) -> bool {
    const GENERIC_WORDS: &str = "fail failed failure failures failing error errors fatal exception aborted build test \
        tests testing job task command step run execution compilation check checks one or more some a an the there \
        has have was were with occurred found encountered detected following due to unknown unexpected result status";
    !word.text.contains(char::is_alphabetic) || GENERIC_WORDS.split(' ').any(|generic| generic == word.lowercase)
}

fn classify_word(words: &[Word], index: usize, signals: &mut Signals) {
    let word = &words[index];
    let previous = index.checked_sub(1).map_or("", |previous| words[previous].lowercase);
    let signal = match word.lowercase {
        "failed" | "failure" | "failures" | "failing" | "fail" | "fails" => Signal::FailWord,
        "ok" if previous == "not" => Signal::FailWord,
        "error" | "errors" | "errored" | "err" | "fatal" | "panic" | "panicked" | "exception" | "critical" => {
            Signal::ErrorWord
        }
        "problem" | "problems" | "offense" | "offenses" | "violation" | "violations" | "issues" => {
            return signals.insert_if(find_count(words, index).is_some_and(|count| count > 0), Signal::FailureCount);
        }
        "cannot" | "can't" | "couldn't" | "doesn't" | "didn't" | "isn't" | "unable" | "missing" | "invalid"
        | "unknown" | "undefined" | "unexpected" | "unrecognized" | "unsupported" | "unresolved" | "uncaught"
        | "unhandled" | "denied" | "refused" | "forbidden" | "unauthorized" | "illegal" | "broken" | "mismatch"
        | "conflict" | "incompatible" | "incorrect" | "wrong" | "bad" | "timeout" | "timed" | "exceeded" | "must"
        | "differ" | "differs" | "404" | "malformed" | "unavailable" | "duplicate" => Signal::ProblemWord,
        "not" | "no" | "never" | "nothing" => Signal::Negation,
        "assert" | "assertion" | "asserting" | "expected" | "expecting" | "expect" | "actual" | "got" | "received" => {
            Signal::AssertionWord
        }
        "dumped" | "segfault" | "segmentation" | "killed" | "terminated" | "abort" | "aborted" | "aborting"
        | "crashed" | "sigsegv" | "sigabrt" | "sigkill" | "sigbus" | "sigill" | "sigfpe" => Signal::Termination,
        "warning" | "warnings" | "warn" | "deprecated" | "deprecation" | "notice" | "note" | "info" | "debug"
        | "hint" | "ignored" | "ignoring" | "retrying" | "optional" => Signal::WarningWord,
        "ok" | "pass" | "passed" | "passing" | "success" | "successful" | "successfully" | "succeeded" | "done"
        | "skip" | "skipped" | "✓" | "✔" | "√" => {
            signals.insert_if(is_success_summary(words, index), Signal::SuccessSummary);
            Signal::PassWord
        }
        "see" | "try" | "please" | "rerun" | "re-run" | "visit" | "help" | "details" | "above" | "previous"
        | "consider" | "you" | "information" => Signal::Advice,
        "time" | "elapsed" | "duration" | "took" | "finished" | "ran" | "real" | "user" | "sys" => Signal::DurationWord,
        "exit" | "exited" | "exiting" | "exitcode" | "returned" => {
            let status = words[index + 1..].iter().take(MAX_EXIT_STATUS_DISTANCE).find_map(Word::parse_exit_status);
            signals.insert_if(status == Some(0), Signal::SuccessSummary);
            return signals.insert_if(status.is_some_and(|status| status > 0), Signal::ExitFailure);
        }
        "complete" | "completed" if previous == "build" => Signal::SuccessSummary,
        "usage" if index == 0 => Signal::Usage,
        "removed" | "removing" | "cleaning" | "destroying" | "entering" | "leaving" | "written" => Signal::Cleanup,
        "non-zero" | "nonzero" => Signal::ExitFailure,
        "×" | "●" if index == 0 => Signal::CrossMark,
        _ if is_exception_class(word.text) && (word.is_key || index == 0 || index + 1 == words.len()) => {
            Signal::ExceptionClass
        }
        _ => return,
    };
    if matches!(signal, Signal::FailWord | Signal::ErrorWord) {
        match find_count(words, index) {
            Some(0) => return signals.insert(Signal::SuccessSummary),
            Some(_) => return signals.insert(Signal::FailureCount),
            None => {}
        }
        signals.insert_if(index <= MAX_LABEL_INDEX || word.is_key, Signal::Label);
        signals.insert_if(word.text.bytes().all(|byte| byte.is_ascii_uppercase()), Signal::UppercaseLabel);
    }
    signals.insert(signal);
}

fn is_exception_class(word: &str) -> bool {
    ["Error", "Exception", "Failure", "Failed"].iter().any(|suffix| word.ends_with(suffix)) && !word.contains('/')
}

/// Returns the number that `words[index]` is counted with, as in `2 failed`, `2 tests failed` or `Failures: 2`.
fn find_count(words: &[Word], index: usize) -> Option<u32> {
    let word = &words[index];
    let is_singular = matches!(word.lowercase, "error" | "err" | "fatal" | "exception" | "panic" | "ok");
    if word.is_key {
        return words.get(index + 1).filter(|_| !is_singular)?.parse_number();
    }
    match &words[..index] {
        [.., previous] if matches!(previous.lowercase, "no" | "without") => Some(0),
        [.., count, noun] if noun.lowercase.starts_with("test") || noun.lowercase.starts_with("check") => {
            count.parse_number()
        }
        // In `file.c:12: error` and `3:7  error`, the number is a position.
        [.., position, _] if position.is_key && position.parse_number().is_some() => None,
        [.., count] => count.parse_number().filter(|count| !is_singular || *count <= 1).filter(|_| !count.is_key),
        [] => None,
    }
}

/// Whether the pass word `words[index]` is about a whole build or test run, as opposed to one test or file.
fn is_success_summary(words: &[Word], index: usize) -> bool {
    let is_subject = |word: &Word| matches!(word.lowercase, "build" | "job" | "pipeline" | "tests" | "checks" | "all");
    match words[index].lowercase {
        "skip" | "skipped" | "done" => false,
        "ok" | "pass" => index == 0 && (words.len() == 1 || words[0].text == "OK" && words[1].is_key),
        _ => find_count(words, index).is_some() || words[index.saturating_sub(2)..index].iter().any(is_subject),
    }
}

fn detect_structure(text: &str) -> Signals {
    let mut signals = Signals::default();
    let (first_word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    let is_number = |digits: &str| (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let has_inner_location = has_source_location(rest) || rest.contains(" line ");
    let is_frame = match first_word {
        "at" | "from" | "in" => has_inner_location || rest.ends_with(')'),
        "File" => rest.starts_with('"'),
        _ => first_word.strip_prefix('#').is_some_and(is_number) || first_word.ends_with(":in"),
    };
    signals.insert_if(is_frame, Signal::StackFrame);
    signals.insert_if(!is_frame && has_source_location(first_word), Signal::SourceLocation);
    signals.insert_if(!is_frame && has_inner_location, Signal::InnerSourceLocation);
    signals.insert_if(first_word.strip_suffix([')', '.']).is_some_and(is_number), Signal::NumberedItem);
    signals.insert_if(["diff -", "@@ ", "+++ "].iter().any(|prefix| text.starts_with(prefix)), Signal::DiffHeader);
    signals.insert_if(!text.contains(char::is_alphanumeric), Signal::Separator);
    signals.insert_if(is_command(first_word, rest), Signal::Command);
    signals.insert_if(text.ends_with(':'), Signal::EndsWithColon);
    signals.insert_if(text.ends_with([';', '{', '}', ',']), Signal::SourceCode);
    signals.insert_if(!text.is_ascii() && text.contains(['✗', '✖', '✘', '✕', '❌', '⨯']), Signal::CrossMark);
    let is_time = |window: &[u8; 9]| {
        matches!(window, [b' ' | b'T' | b'[' | b'"', b'0'..=b'2', _, b':', _, _, b':', b'0'..=b'5', _])
    };
    signals.insert_if(text.as_bytes().array_windows().take(MAX_TIMESTAMP_OFFSET).any(is_time), Signal::Timestamp);
    let has_number = |value: &str| value.trim_start().split(' ').next().is_some_and(is_number);
    signals.insert_if(
        text.contains(" = ")
            || text.ends_with(" =")
            || memchr::memchr_iter(b':', text.as_bytes())
                .find_map(|index| text[index..].strip_prefix(": "))
                .is_some_and(has_number),
        Signal::Statistic,
    );
    signals
}

/// Whether a word of `text` that is not a URL contains `name.ext:12`, `name.ext:[12` or `name.ext(12`.
fn has_source_location(text: &str) -> bool {
    let has_extension = |path: &str| {
        path.rsplit_once('.')
            .is_some_and(|(_, extension)| extension.len() <= 6 && extension.starts_with(char::is_alphabetic))
    };
    let has_line_number =
        |index: &usize| text[index + 1..].trim_start_matches('[').starts_with(|first: char| first.is_ascii_digit());
    memchr::memchr2_iter(b':', b'(', text.as_bytes()).filter(has_line_number).any(|index| {
        let start = text[..index].rfind(' ').map_or(0, |space| space + 1);
        has_extension(&text[start..index]) && text[start..].split(' ').next().is_some_and(|word| !word.contains("://"))
    })
}

fn is_command(prompt: &str, command: &str) -> bool {
    let (program, arguments) = command.split_once(' ').unwrap_or((command, ""));
    // Package managers print `+ name@1.0` or `+ name 1.0` for an installed package.
    let is_package = program.contains('@')
        || program.contains("==")
        || arguments.starts_with(|first: char| first.is_ascii_digit()) && arguments.contains('.');
    let is_program =
        program.starts_with(|first: char| first.is_ascii_lowercase() || "./".contains(first)) || program.contains('=');
    prompt == "$" && !command.is_empty()
        || matches!(prompt, "+" | "++") && is_program && !is_package && program != "expected"
}
