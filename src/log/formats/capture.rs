use super::prelude::*;
use foldhash::HashMap;

pub const FORMAT: Format =
    Format::new("capture", "The block that `envdiff capture` prints, and its command's status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"envdiff\.capture (\d+)", |context, captures| {
        context.outcome.mark_ci_marker();
        context.get_state::<EntryCounts>().0.clear();
        if &captures[1] != "1" {
            context.add_note(format!(
                "the capture at line {} was written by a newer envdiff, so some of its entries may be ignored",
                context.location
            ));
        }
    })
    .sample("envdiff.capture 1", ""),
    // The regex consumes every entry, so that in a log without newlines no value is parsed as a separate record.
    Rule::at_start(r#"envdiff\.(\w+)((?: (?:'[^']*'|[^\s=']+)=(?:'[^']*'|\\'|[^\s'])*)+)"#, |context, captures| {
        context.outcome.mark_ci_marker();
        // A value may contain `error:`. In a log without newlines, the record is not a marker.
        context.outcome.mark_line_harmless();
        for word in shlex::Shlex::new(&captures[2]) {
            word.split_once('=').inspect(|(name, value)| add_entry(context, &captures[1], name, value));
        }
    })
    .sample(
        "envdiff.env CC='ccache gcc'\nenvdiff.total env=1\nenvdiff.conda zlib=1.3.1=hb9_2\n\
         envdiff.total conda=2\nenvdiff.end",
        "env CC ccache gcc; lists env; package zlib 1.3.1 hb9_2",
    ),
    Rule::at_start(r"envdiff\.(end|run)\b", |context, captures| {
        context.outcome.mark_ci_marker();
        if &captures[1] == "run" {
            context.outcome.start_harness();
        }
    })
    .sample("Result: PASS\nenvdiff.run", ""),
    Rule::at_start(r"envdiff\.exit (\d+)", |context, captures| context.set_result(&captures[1] == "0", captures))
        .sample("envdiff.run\nenvdiff.exit 0", "success")
        .negative_sample("envdiff.exit STATUS"),
];

/// The number of entries read for each list. A list is complete only if its `envdiff.total` equals that number.
#[derive(Default)]
struct EntryCounts(HashMap<(Kind, Option<Ecosystem>), usize>);

/// Returns the kind, ecosystem and scope of the entries under `heading`.
fn parse_heading(heading: &str) -> Option<(Kind, Option<Ecosystem>, Scope)> {
    use serde::Deserialize;
    let (name, scope) = heading.strip_prefix("locked_").map_or((heading, Scope::GLOBAL), |name| (name, Scope::LOCKED));
    let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
    Some(match heading {
        "env" => (Kind::Env, None, Scope::GLOBAL),
        "system" => (Kind::System, None, Scope::GLOBAL),
        "tool" => (Kind::Tool, None, Scope::CAPTURED),
        "venv" => (Kind::Tool, None, Scope::GLOBAL),
        "source" => (Kind::Source, None, Scope::GLOBAL),
        _ => (Kind::Package, Some(Ecosystem::deserialize(name).ok()?), scope),
    })
}

fn add_entry(context: &mut RuleContext, heading: &str, name: &str, value: &str) {
    if heading == "total" {
        if let Some((kind, ecosystem, scope)) = parse_heading(name)
            && value.parse() == Ok(context.get_state::<EntryCounts>().0.remove(&(kind, ecosystem)).unwrap_or(0))
        {
            context.mark_list(kind, ecosystem, &scope, 1);
        }
    } else if let Some((kind, ecosystem, scope)) = parse_heading(heading) {
        *context.get_state::<EntryCounts>().0.entry((kind, ecosystem)).or_default() += 1;
        let (value, build) = value.split_once('=').filter(|_| heading == "conda").unwrap_or((value, ""));
        if let Some(fact) = context.add_fact(kind, ecosystem, &scope, name, value.trim()).filter(|_| !build.is_empty())
        {
            fact.details_mut().build = Some(build.to_owned());
        }
    }
}
