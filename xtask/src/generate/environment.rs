//! What an experiment varies, and the names by which a change is labelled.

use std::collections::BTreeMap;

/// The number of months since January of the year 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Month(pub u32);

impl Month {
    pub const fn new(year: u32, month: u32) -> Self {
        Month(year * 12 + month - 1)
    }
}

impl std::fmt::Display for Month {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}-{:02}-01", self.0 / 12, self.0 % 12 + 1)
    }
}

/// Maps the name of a package to its version, or of a variable to its value.
pub type Values = BTreeMap<String, String>;

/// Everything that an experiment varies, except the source.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Environment {
    /// The version of the interpreter or compiler, or the Debian release.
    pub toolchain: &'static str,
    /// The packages that `packages` does not list are the latest at the start of this month (by default, today).
    pub month: Option<Month>,
    pub packages: Values,
    pub variables: Values,
}

impl Environment {
    /// Returns the trace of the shell commands that set the variables.
    pub fn format_exports(&self) -> String {
        let format_export = |(name, value): (&String, &String)| match value.contains(' ') {
            true => format!("+ export '{name}={value}'\n"),
            false => format!("+ export {name}={value}\n"),
        };
        self.variables.iter().map(format_export).collect()
    }

    pub fn list_variables(&self) -> Vec<(&str, &str)> {
        self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }
}

/// An entry of `cause` in `case.json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Cause {
    kind: &'static str,
    /// An anchored regex.
    name: String,
}

impl Cause {
    pub fn new(kind: &'static str, pattern: &str) -> Self {
        Cause { kind, name: format!("^{pattern}$") }
    }

    /// A package such as pytest is also reported as a tool.
    pub fn name_package(name: &str) -> Vec<Self> {
        ["package", "tool"].map(|kind| Cause::new(kind, &name.replace('-', "[-_.]"))).into()
    }
}

/// One modification of an environment.
pub struct Change {
    pub description: String,
    /// The names of the change, if it causes a failure.
    pub causes: Vec<Cause>,
    edit: Box<dyn Fn(&mut Environment)>,
}

impl Change {
    pub fn new(description: String, causes: Vec<Cause>, edit: impl Fn(&mut Environment) + 'static) -> Self {
        Change { description, causes, edit: Box::new(edit) }
    }

    pub fn set_toolchain(version: &'static str, causes: Vec<Cause>) -> Self {
        Change::new(format!("toolchain {version}"), causes, move |environment| environment.toolchain = version)
    }

    pub fn set_package(name: &str, version: &str, causes: Vec<Cause>) -> Self {
        let (name, version) = (name.to_owned(), version.to_owned());
        Change::new(format!("{name} {version}"), causes, move |environment| {
            environment.packages.insert(name.clone(), version.clone());
        })
    }

    /// Returns updates of all packages of `original`: to today, and to a year after its month.
    pub fn list_month_updates(original: &Environment) -> Vec<Self> {
        let create_update = |month: Option<Month>| {
            let description = format!("the packages of {}", month.map_or("today".into(), |month| month.to_string()));
            Change::new(description, Vec::new(), move |environment| environment.month = month)
        };
        [None, original.month.map(|month| Month(month.0 + 12))].map(create_update).into()
    }

    /// Parses `NAME=VALUE`, which sets a variable, or `NAME+=FLAGS`, which appends to it.
    pub fn parse_assignment(assignment: &str) -> Self {
        let (target, value) = assignment.split_once('=').expect("an assignment contains `=`");
        let (name, value, is_append) =
            (target.trim_end_matches('+').to_owned(), value.to_owned(), target.ends_with('+'));
        let mut causes = vec![Cause::new("env", &name)];
        match name.as_str() {
            "CC" | "CXX" => causes.push(Cause::new("tool", r"(cc|gcc|clang|[cg]\+\+|clang\+\+)")),
            "TZ" => causes.push(Cause::new("system", "timezone")),
            "LC_ALL" => causes.push(Cause::new("system", "locale")),
            _ => {}
        }
        let flags = value.split(' ').filter(|word| word.starts_with('-'));
        causes.extend(flags.map(|flag| Cause::new("flag", &format_flag_pattern(flag))));
        Change::new(assignment.into(), causes, move |environment| {
            let previous = environment.variables.get(&name).filter(|_| is_append);
            let value = previous.map_or_else(|| value.clone(), |previous| format!("{previous} {value}"));
            environment.variables.insert(name.clone(), value);
        })
    }

    pub fn apply(&self, environment: &Environment) -> Environment {
        let mut changed = environment.clone();
        (self.edit)(&mut changed);
        changed
    }
}

/// Returns a regex for `flag` with or without its value, and for a `-D` flag with or without that prefix.
fn format_flag_pattern(flag: &str) -> String {
    let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    let name = name.strip_prefix("-D").map_or_else(|| regex::escape(name), |name| format!("(-D ?)?{name}"));
    name + &value.map_or_default(|value| format!("(={})?", regex::escape(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appended_flags_keep_the_previous_value() {
        let changes = ["CFLAGS=-O2", "CFLAGS+=-std=c99", "TZ=UTC", "TZ=CET"].map(Change::parse_assignment);
        let environment = changes.iter().fold(Environment::default(), |environment, change| change.apply(&environment));
        assert_eq!(environment.format_exports(), "+ export 'CFLAGS=-O2 -std=c99'\n+ export TZ=CET\n");
    }

    #[test]
    fn an_assignment_is_labelled_with_its_variable_and_flags() {
        let expected = [("env", "CFLAGS"), ("flag", r"\-std(=c99)?"), ("flag", "(-D ?)?NDEBUG")];
        let change = Change::parse_assignment("CFLAGS+=-std=c99 -DNDEBUG");
        assert_eq!(change.causes, expected.map(|(kind, pattern)| Cause::new(kind, pattern)));
    }
}
