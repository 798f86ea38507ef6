//! `.envdiff.yaml`: user-defined settings.
//!
//! The file comes from the checked-out repository and is untrusted. It holds only data: nothing in it is
//! executed, and no setting disables masking.

use crate::diff::Selector;
use crate::knowledge::Breakage;
use crate::limits;
use crate::log::CustomPattern;
use crate::model::{Ecosystem, Kind};
use crate::text::check_yaml_size;
use crate::text::pattern::pattern;
use anyhow::{Context, anyhow};
use regex::bytes::{Regex, RegexBuilder};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::io::Read;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = ".envdiff.yaml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings under `ignore`, `secrets`, `patterns` or `catalogue`")]
pub struct Config {
    #[serde(deserialize_with = "deserialize_list")]
    pub ignore: Vec<Selector>,
    #[serde(deserialize_with = "deserialize_list")]
    pub secrets: Vec<String>,
    #[serde(deserialize_with = "deserialize_list")]
    pub patterns: Vec<CustomPattern>,
    #[serde(deserialize_with = "deserialize_list")]
    pub catalogue: Vec<Breakage>,
}

impl Config {
    /// Searches from the current directory up to the repository root. Outside a repository it checks only the
    /// current directory, because a parent directory may belong to another user.
    pub fn find() -> Option<PathBuf> {
        let current_directory = std::env::current_dir().ok()?;
        let levels = current_directory.ancestors().position(|directory| directory.join(".git").exists()).unwrap_or(0);
        (0..=levels).map(|level| PathBuf::from("../".repeat(level) + FILE_NAME)).find(|file| file.exists())
    }

    pub fn read(path: &Path) -> anyhow::Result<Config> {
        let name = path.display();
        let mut text = String::new();
        let read = std::fs::File::open(path).and_then(|file| {
            let mut decoded = encoding_rs_io::DecodeReaderBytes::new(file).take(limits::MAX_MANIFEST_BYTES);
            decoded.read_to_string(&mut text).map(|_| decoded.limit())
        });
        anyhow::ensure!(
            read.with_context(|| name.to_string())? > 0,
            "{name}: the file exceeds the limit of {} MB",
            limits::MAX_MANIFEST_BYTES >> 20
        );
        check_yaml_size(&text).map_err(|problem| anyhow!("{name}: {problem}"))?;
        serde_yaml::from_str::<Option<Config>>(&text).map(Option::unwrap_or_default).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line());
            anyhow!("{name}:{line}: {}", format_parse_error(&error.to_string()))
        })
    }
}

/// Removes the position and any quoted input from a parser message, and appends a hint if one applies.
fn format_parse_error(message: &str) -> String {
    const HINTS: &[(&str, &str)] = &[
        ("expected a sequence", "write a list: [one, two], or one item a line after `- `"),
        ("invalid type: map, expected a string", "write it as one word, with no space after the colon"),
        ("missing field", "add it to the entry that starts here"),
        ("unknown anchor", "put a name that starts with * in 'single quotes'"),
        ("duplicate", "keep one of the two"),
        ("escape", "put a pattern in 'single quotes', where a backslash is literal"),
        (
            "cannot start any token",
            "indent with spaces, not tabs, and put a value that starts with punctuation in 'quotes'",
        ),
        ("while ", "check the indentation, and put a value that contains : # * [ or { in 'single quotes'"),
        ("not allowed in this context", "check the indentation, and put a value that contains `: ` in 'single quotes'"),
    ];
    let message = pattern!(r"^(.*?) at line \d+ column \d+").replace_all(message, "${1}");
    // For a file that is not a mapping, the parser quotes the whole content, including any secrets.
    let message = pattern!(r#"type: string "(?:[^"\\]|\\.)*""#).replace_all(&message, "type: text");
    let hint = HINTS.iter().find(|(needle, _)| message.contains(needle) && !message.contains("\nhint: "));
    hint.map_or(message.clone(), |(_, hint)| format!("{message}\nhint: {hint}"))
}

/// An item of one of the file's lists.
trait ConfigItem: Sized {
    type Raw: serde::de::DeserializeOwned;
    const EXPECTED: &str;

    /// Validates the deserialized item. An error message ends with a `hint:` line.
    fn validate(raw: Self::Raw) -> Result<Self, String>;
}

impl ConfigItem for Selector {
    type Raw = String;
    const EXPECTED: &str = "KIND, KIND:NAME or NAME, with no space after the colon";

    fn validate(raw: String) -> Result<Self, String> {
        raw.parse()
    }
}

/// The name of a secret.
impl ConfigItem for String {
    type Raw = String;
    const EXPECTED: &str = "the name of a variable";

    fn validate(name: String) -> Result<Self, String> {
        // The message omits `name`, which may be the secret itself.
        let problem = "invalid variable name\nhint: give each variable's whole name, with no * and no value";
        if pattern!(r"^[\w.-]+$").is_match(&name) { Ok(name) } else { Err(problem.into()) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry with `kind` and `pattern`")]
struct RawPattern {
    kind: Kind,
    ecosystem: Option<Ecosystem>,
    name: Option<String>,
    pattern: String,
    sample: Option<String>,
}

impl ConfigItem for CustomPattern {
    type Raw = RawPattern;
    const EXPECTED: &str = "an entry with `kind` and `pattern`";

    fn validate(RawPattern { kind, ecosystem, name, pattern, sample }: RawPattern) -> Result<Self, String> {
        let pattern = compile_pattern("pattern", &pattern, sample.as_deref())?;
        let has_group = |name| pattern.capture_names().any(|group| group == Some(name));
        let problem = match (has_group("name"), &name) {
            (false, None) => "the fact has no name\nhint: add a group (?<name>...) to `pattern`, or give `name`",
            (true, Some(_)) => "the fact is named twice\nhint: keep either the group (?<name>...) or `name`",
            _ if kind != Kind::Flag && !has_group("value") => {
                "`pattern` captures no value\nhint: put (?<value>...) around the value or version"
            }
            _ if kind != Kind::Package && ecosystem.is_some() => {
                "only a package has an `ecosystem`\nhint: remove the key"
            }
            _ => {
                let ecosystem = (kind == Kind::Package).then(|| ecosystem.unwrap_or(Ecosystem::Library));
                return Ok(CustomPattern { kind, ecosystem, name, pattern });
            }
        };
        Err(problem.into())
    }
}

impl ConfigItem for Breakage {
    type Raw = Breakage;
    const EXPECTED: &str = "an entry with `component`, `since`, `error` and `reason`";

    fn validate(entry: Breakage) -> Result<Self, String> {
        compile_pattern("error", &entry.error, entry.sample.as_deref())?;
        if entry.component.is_empty() {
            return Err("`component` is empty\nhint: name the tool or package".into());
        }
        if !entry.since.contains(|character: char| character.is_ascii_digit()) {
            return Err("`since` is not a version\nhint: give the first version that has the change".into());
        }
        Ok(entry)
    }
}

fn compile_pattern(field: &str, source: &str, sample: Option<&str>) -> Result<Regex, String> {
    let pattern = RegexBuilder::new(source).unicode(false).build().map_err(|error| {
        let message = error.to_string();
        let problem = message.rsplit("error: ").next().unwrap_or_default();
        format!("`{field}` is not a regular expression ({problem})\nhint: escape a literal ( [ + or * with \\")
    })?;
    if pattern.is_match(b"") {
        return Err(format!("`{field}` matches an empty line\nhint: add text that the line must contain"));
    }
    if sample.is_some_and(|sample| !pattern.is_match(sample.as_bytes())) {
        return Err(format!("`{field}` does not match `sample`\nhint: correct one of the two"));
    }
    Ok(pattern)
}

fn deserialize_list<'de, D: Deserializer<'de>, T: ConfigItem>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = Option::<Vec<Validated<T>>>::deserialize(deserializer)?;
    Ok(items.into_iter().flatten().map(|Validated(item)| item).collect())
}

/// Validates an item during deserialization, so that an error carries the item's line number.
struct Validated<T>(T);
struct ValidatingVisitor<T>(PhantomData<T>);

impl<'de, T: ConfigItem> Deserialize<'de> for Validated<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValidatingVisitor(PhantomData))
    }
}

impl<T: ConfigItem> ValidatingVisitor<T> {
    fn validate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Validated<T>, D::Error> {
        T::validate(T::Raw::deserialize(deserializer)?).map(Validated).map_err(Error::custom)
    }
}

impl<'de, T: ConfigItem> Visitor<'de> for ValidatingVisitor<T> {
    type Value = Validated<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(T::EXPECTED)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Validated<T>, E> {
        Self::validate(StrDeserializer::new(text))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Validated<T>, A::Error> {
        Self::validate(MapAccessDeserializer::new(fields))
    }
}
