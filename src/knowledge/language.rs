//! Determines the programming language of an error or a package.

use crate::model::Ecosystem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C, C++, Fortran and assembler.
    Native,
    Python,
    JavaScript,
    Rust,
    Java,
    Perl,
    Ruby,
    Go,
    Php,
    Haskell,
    CSharp,
    Dart,
    Swift,
    Elixir,
}

use Language::*;

const EXTENSIONS: &[(Language, &[&str])] = &[
    (Native, &["c", "h", "cc", "cpp", "cxx", "hpp", "hh", "tcc", "cu", "f", "f90", "F90", "S", "o"]),
    (Python, &["py", "pyx", "pxd"]),
    (JavaScript, &["js", "mjs", "cjs", "ts", "mts", "cts", "tsx", "jsx", "vue"]),
    (Rust, &["rs"]),
    (Java, &["java", "kt", "scala", "groovy"]),
    (Perl, &["pm", "pl", "PL", "t"]),
    (Ruby, &["rb"]),
    (Go, &["go"]),
    (Php, &["php"]),
    (Haskell, &["hs"]),
    (CSharp, &["cs", "csproj"]),
    (Dart, &["dart"]),
    (Swift, &["swift"]),
    (Elixir, &["ex", "exs", "erl"]),
];

/// The projects that run or compile each language.
const TOOLCHAINS: &[(Language, &[&str])] = &[
    (Native, &["gcc", "clang", "apple-clang", "msvc", "icx", "cuda"]),
    (Python, &["python"]),
    (JavaScript, &["node"]),
    (Rust, &["rustc"]),
    (Java, &["java"]),
    (Perl, &["perl"]),
    (Ruby, &["ruby"]),
    (Go, &["go"]),
    (Php, &["php"]),
    (Haskell, &["ghc"]),
    (CSharp, &["dotnet"]),
    (Dart, &["dart", "flutter"]),
    (Swift, &["swift"]),
    (Elixir, &["elixir", "erlang"]),
];

impl Language {
    /// Returns the language of the first source file that `line` names.
    pub fn from_line(line: &str) -> Option<Self> {
        let by_file = line.match_indices('.').find_map(|(dot, _)| {
            let rest = &line[dot + 1..];
            let (extension, after) =
                rest.split_at(rest.find(|character: char| !character.is_ascii_alphanumeric()).unwrap_or(rest.len()));
            let ends_file_name = after.starts_with([':', '"', '\'', ')', ','])
                || after.starts_with(" line ")
                || extension.len() > 1 && after.is_empty();
            let has_line_number =
                after.starts_with('(') && after[1..].starts_with(|character: char| character.is_ascii_digit());
            EXTENSIONS.iter().find(|(_, known)| (ends_file_name || has_line_number) && known.contains(&extension))
        });
        let markers = [("node:internal", JavaScript), ("Cargo.toml", Rust), ("rustc ", Rust), ("java.lang.", Java)];
        by_file
            .map(|(language, _)| *language)
            .or_else(|| markers.iter().find(|(word, _)| line.contains(word)).map(|(_, language)| *language))
    }

    /// Returns the language that the tool `project` compiles or runs.
    pub fn from_toolchain(project: &str) -> Option<Self> {
        TOOLCHAINS.iter().find(|(_, tools)| tools.contains(&project)).map(|(language, _)| *language)
    }

    /// Returns the language of a package, from its ecosystem or a distribution's naming convention.
    pub fn from_package(name: &str, ecosystem: Ecosystem) -> Option<Self> {
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        match ecosystem {
            Ecosystem::Pypi => Some(Python),
            Ecosystem::Npm => Some(JavaScript),
            Ecosystem::Cargo => Some(Rust),
            Ecosystem::Maven => Some(Java),
            Ecosystem::Gem => Some(Ruby),
            Ecosystem::Go => Some(Go),
            Ecosystem::Composer => Some(Php),
            Ecosystem::Haskell => Some(Haskell),
            Ecosystem::Nuget => Some(CSharp),
            Ecosystem::Dart => Some(Dart),
            Ecosystem::Swift => Some(Swift),
            Ecosystem::Hex => Some(Elixir),
            Ecosystem::Library => Some(Native),
            _ if has_prefix(&["python3-", "python-", "py3", "dev-python/"]) => Some(Python),
            _ if name.ends_with("-perl") || has_prefix(&["perl-", "p5-", "dev-perl/"]) => Some(Perl),
            _ if has_prefix(&["node-", "nodejs-", "libjs-"]) => Some(JavaScript),
            _ if has_prefix(&["librust-", "rust-"]) => Some(Rust),
            _ if has_prefix(&["ruby-", "rubygem-"]) => Some(Ruby),
            _ if has_prefix(&["golang-"]) => Some(Go),
            _ if name.ends_with("-java") => Some(Java),
            _ if name.ends_with("-dev") || name.ends_with("-devel") || has_prefix(&["lib"]) && name != "libtool" => {
                Some(Native)
            }
            _ => None,
        }
    }
}
