//! The error messages and the typical bugs of each programming language.

use super::mutation::MutationRule;
use super::workspace::CommandOutput;
use regex::Regex;

pub struct Language {
    /// Multi-line regexes in order of priority. The first group of each is the error message.
    error_patterns: &'static [&'static str],
    pub mutations: &'static [MutationRule],
    /// Is appended to a mutated file.
    pub mutation_suffix: &'static str,
}

pub const PYTHON: Language = Language {
    error_patterns: &[
        r"^E +((?:[\w.]+(?:: |$)|assert ).*)",
        r"^(?:INTERNALERROR> )?((?:[\w.]*(?:Error|Exception|Warning)|ERROR)\b.*)",
    ],
    mutations: &[
        ("inverted condition", r"^( +if )not ", "$1"),
        ("inverted None check", r"^( +if .*) is None:", "$1 is not None:"),
        ("inverted comparison", r"^( +(?:el)?if .*) == ", "$1 != "),
        ("renamed function", r"^( *def [a-z_][a-z]\w+)\(", "${1}_v2("),
        ("renamed class", r"^(class [A-Z]\w+)([(:])", "${1}Base$2"),
        ("renamed attribute", r"^( +self\.)([a-z]\w+ = )", "${1}_$2"),
        ("wrong index", r"^( +[\w.]+ = .*\w)\[0\]", "$1[1]"),
        ("missing return", r"^( +)return (\w[\w.]*\()", "$1$2"),
        ("missing import", r"^import [a-z]\w+$", ""),
        ("misspelled import", r"^(from [\w.]+ import )(\w+)(\w)$", "$1$2 as $2$3"),
        ("misspelled method", r"^( +(?:return|\w+ =) \w+\.[a-z_]{4,})\(", "${1}s("),
        ("misspelled keyword argument", r"^( +(?:return|\w+ =) [\w.]+\(.*, [a-z_]{3,})=", "${1}s="),
        ("missing argument", r"^( +(?:return|\w+ =) [\w.]+\()\w+, ", "$1"),
        ("swapped arguments", r"^( +(?:return|\w+ =) [\w.]+\()(\w+), (\w+)([,)])", "$1$3, $2$4"),
        ("None argument", r"^( +(?:return|\w+ =) [\w.]+\()\w+([,)])", "${1}None$2"),
        ("misspelled key", r#"^( +\w.*\w\[["'][a-z_]+)(["']\])"#, "${1}s$2"),
    ],
    // Cached bytecode is valid for a size and a time in whole seconds, so the size must change.
    mutation_suffix: "\n# \n",
};

/// C and C++.
pub const C: Language = Language {
    error_patterns: &[
        r"^\S+:\d+:(?:\d+:)? ((?:fatal )?error: .*)",
        r"((?:undefined reference to|multiple definition of|cannot find -l|relocation R_|attempted static link)[^;\n]*)",
        r"((?:collect2|clang): (?:fatal error|error: invalid).*|fatal error: .*)",
        r"(is not able to compile a simple test program)",
        r"^CMake Error.*\n +(\S.*)",
        r"((?:ERROR|runtime error): .*|Assertion .* failed|\*\*\* .* \*\*\*: terminated)",
        r"^(?:[\w+-]+: )((?:fatal )?error: .*)",
        r"^(FAIL: .*|not ok .*|.*: (?:command )?not found)",
        r"^\s+\d+ - (\S+ \(.*\))$",
        r"^make\S*: (\*\*\* .*)",
    ],
    mutations: &[
        ("renamed function", r"^((?:(?:int|void|char|bool) \*?)?[a-z]\w{4,})( ?\(.*\)\s*\{)", "${1}_v2$2"),
        ("misspelled function", r"^(\s+(?:\w+ = )?[a-z]+_\w+)(\(.*\);)$", "${1}s$2"),
        ("renamed field", r"^([ \t]+\w+->[a-z]\w+)( = )", "${1}_count$2"),
        ("missing argument", r"^([ \t]+(?:\w+ = )?[a-z]+_\w+\()\w+, ", "$1"),
        ("extra argument", r"^([ \t]+(?:\w+ = )?[a-z]+_\w+\(\w+)\);", "$1, 0);"),
        ("missing declaration", r"^[ \t]+(?:int|size_t|char) \*?[a-z]\w+(?: = \w+)?;$", ""),
        ("missing include", r#"^#include "[\w/]+\.h(?:pp)?"$"#, ""),
        ("renamed header", r#"^(#include "[\w/]+)(\.h(?:pp)?")$"#, "${1}_internal$2"),
        ("misspelled constant", r"^([ \t]+(?:case|return|\w+ =) [A-Z]+_[A-Z_]+)([:;])", "${1}S$2"),
        ("missing semicolon", r"^([ \t]+\w+ = \w+\(.*\));$", "$1"),
        ("value used as a pointer", r"^([ \t]+[a-z]\w+)\.(\w+ = )", "$1->$2"),
        ("inverted condition", r"^([ \t]+if ?\(.*) == ", "$1 != "),
    ],
    mutation_suffix: "",
};

pub const JAVASCRIPT: Language = Language {
    error_patterns: &[
        r"^(not ok .*)",
        r"^\s*\d+\) [^\n]*(?:\n.*){0,6}?\n\s*(?:Uncaught )?(\w*Error\b.*)",
        r"^\s*(?:Uncaught )?(\w*(?:Error|Warning)(?: \[\w+\])?: .*)",
        r"^\s*(not ok .*|sh: .* not found)",
    ],
    mutations: &[
        ("inverted condition", r"^( +if \()!(\w)", "$1$2"),
        ("inverted comparison", r"^( +(?:\} else )?if \(.*) === ", "$1 !== "),
        ("renamed function", r"^(function [a-z]\w+)( ?\()", "${1}Sync$2"),
        ("renamed method", r"^(\w+\.prototype\.\w+)( = )", "${1}Async$2"),
        ("renamed property", r"^( +this\.)([a-z]\w+ = )", "${1}_$2"),
        ("missing return", r"^( +)return (\w[\w.]*\()", "$1$2"),
        ("missing import", r"^(?:var|const) \w+ = require\(.*\);?$", ""),
        ("moved module", r#"^(.* = require\(['"]\./)(\w)"#, "${1}src/$2"),
        ("named import of a default export", r"^(var|const) (\w+)( = require\(.*\);?)$", "$1 { $2 }$3"),
        ("misspelled method", r"^( +(?:return|(?:var|const|let) \w+ =) \w+\.[a-z]\w{3,})\(", "${1}s("),
        ("missing argument", r"^( +(?:return|(?:var|const|let) \w+ =) [\w.]+\()\w+, ", "$1"),
        ("wrong index", r"^( +.* = .*\w)\[0\]", "$1[1]"),
    ],
    mutation_suffix: "",
};

pub const RUST: Language = Language {
    error_patterns: &[r"^thread .* panicked at .*\n(.+)", r"^(error(?:\[E\d+\])?: .*)"],
    mutations: &[
        ("inverted condition", r"^( +if )!(\w)", "$1$2"),
        ("inverted comparison", r"^( +(?:\} else )?if .*) == ", "$1 != "),
        ("off by one", r"^( +[^/ ].*) \+ 1\b", "$1 + 2"),
        ("renamed function", r"^( *(?:pub(?:\(crate\))? )fn \w+)([(<])", "${1}_checked$2"),
        ("missing import", r"^use [\w:]+;$", ""),
        ("missing mut", r"^( +let )mut ", "$1"),
        ("missing error propagation", r"^( +let \w+ = .*)\?;$", "$1;"),
        ("missing borrow", r"^( +[^/ ].*\w\()&(\w+[,)])", "$1$2"),
        ("missing derive", r"^(#\[derive\(.*)(?:Clone|Debug|PartialEq), ", "$1"),
        ("missing argument", r"^( +let \w+ = [\w.:]+\()\w+, ", "$1"),
        ("misspelled method", r"^( +let \w+ = \w+\.[a-z_]{4,})\(", "${1}s("),
    ],
    mutation_suffix: "",
};

impl Language {
    /// Returns the first line of the first error in a failed run, up to any text that varies between runs.
    pub fn find_error(&self, output: &CommandOutput) -> Option<String> {
        let compile = |pattern: &str| Regex::new(&format!("(?m){pattern}")).expect("the error patterns are valid");
        output.exit_code.filter(|code| *code != 0)?;
        let captures = self.error_patterns.iter().find_map(|pattern| compile(pattern).captures(&output.log))?;
        let variable_text = compile(r"0x[0-9a-f]{4}|/[\w.-]+/|\.\.\.| # time=");
        Some(variable_text.split(&captures[1]).next()?.chars().take(90).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_the_diagnostic_and_not_the_summary() {
        let cases = [
            (C, "a.c:3:1: error: expected ';'\nmake: *** [a.o] Error 1\n", "error: expected ';'"),
            (JAVASCRIPT, "  1) parses\n       input:\n     TypeError: f is null\n", "TypeError: f is null"),
            (RUST, "thread 't' panicked at a.rs:1:1:\noverflow\nerror: test failed\n", "overflow"),
        ];
        for (language, log, expected) in cases {
            assert_eq!(language.find_error(&CommandOutput { exit_code: Some(1), log: log.into() }).unwrap(), expected);
        }
    }

    #[test]
    fn an_error_needs_a_failing_exit_code_and_ends_before_a_path() {
        let log = "E   ImportError: no name 'x' in (/srv/a.py)\n";
        let errors =
            [Some(1), Some(0), None].map(|exit_code| PYTHON.find_error(&CommandOutput { exit_code, log: log.into() }));
        assert_eq!(errors, [Some("ImportError: no name 'x' in (".into()), None, None]);
    }
}
