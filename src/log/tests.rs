//! Checks each rule against its samples, and the prefilter against the regexes.

use super::formats::FORMATS;
use super::rule::Rule;
use super::*;
use crate::model::Scope;
use crate::model::{Fact, Kind, Status};
use crate::text::pattern::encoding::fold_text;
use crate::text::pattern::literals::generate_texts;
use bstr::ByteSlice;
use std::collections::BTreeSet;

/// Scopes that `Rule::expected` omits, because they are the default for their kind of fact.
const DEFAULT_SCOPES: &[&str] = &["", "script", "recorded", "make", "package", "path", "pybuild"];

fn create_extractor() -> Extractor<'static> {
    Extractor::new(&[], Secrets::default(), false)
}

fn format_fact(fact: &Fact) -> String {
    let details = fact.details();
    let has_default_scope = fact.kind == Kind::Flag
        || DEFAULT_SCOPES.contains(&&*fact.scope)
        || fact.kind == Kind::Env && fact.scope == Scope::BUILD;
    let mut words = vec![fact.kind.to_string(), fact.name.clone(), fact.value.clone()];
    words.extend((!has_default_scope).then(|| format!("({})", fact.scope)));
    words.extend(details.build.clone());
    words.extend(details.direct.then(|| "direct".into()));
    words.extend(details.needed_by.iter().map(|by| format!("for {by}")));
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

/// Returns the contents of `manifest` in the notation of `Rule::expected`.
fn summarize_manifest(manifest: &Manifest) -> BTreeSet<String> {
    let mut parts: BTreeSet<String> = manifest.facts.iter().map(format_fact).collect();
    parts.extend(manifest.subject.iter().map(|subject| {
        format!("subject {} {}", subject.name, subject.version.as_deref().unwrap_or("")).trim_end().to_owned()
    }));
    let lists =
        manifest.coverage.iter().filter(|list| !list.open && list.commands.is_none() || list.scope == Scope::CONFIGURE);
    parts.extend(lists.map(|list| {
        format!("lists {}", list.ecosystem.map_or(list.kind.to_string(), |ecosystem| ecosystem.to_string()))
    }));
    parts.extend(manifest.failure.iter().map(|failure| format!("failure {}", failure.problem)));
    parts.extend((manifest.status == Status::Success).then(|| "success".into()));
    parts.extend(manifest.hazards.iter().map(|hazard| format!("hazard {:?}", hazard.kind)));
    parts.extend(manifest.links.iter().map(|link| format!("link {} {}", link.output, link.inputs)));
    parts.extend(manifest.warnings.first().map(|_| "warning".into()));
    parts
}

/// All formats read each sample, so this also fails if another format extracts anything from it.
#[test]
fn each_sample_matches_its_rule_and_yields_the_expected_facts() {
    let mut failures = Vec::new();
    for (index, entry) in ALL_RULES.entries.iter().enumerate() {
        let Rule { sample, expected, .. } = entry.rule;
        let mut extractor = create_extractor();
        // The extra line prevents a one-line sample from being read as a log without newlines.
        extractor.read(None, &mut format!("..\n{sample}\n").as_bytes()).unwrap();
        let has_matched = extractor.context.fired.contains(&index);
        extractor.context.add_source("placeholder", "");
        let mut actual = summarize_manifest(&extractor.finish().unwrap());
        actual.remove("source placeholder");
        if !has_matched || actual != expected.split("; ").filter(|part| !part.is_empty()).map(String::from).collect() {
            let format = entry.format_name;
            failures.push(format!(
                "{format}: {sample:?}\n  matched: {has_matched}\n  expected: {expected}\n  actual: {actual:?}"
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn rules_do_not_match_their_negative_samples() {
    let matched_lines = ALL_RULES.entries.iter().flat_map(|entry| {
        entry
            .rule
            .negative_sample
            .lines()
            .filter(|line| entry.pattern.get_optimized_regex().is_match(line.trim().as_bytes()))
    });
    assert_eq!(matched_lines.collect::<Vec<_>>(), [""; 0]);
}

fn read_fixture_logs() -> Vec<Vec<u8>> {
    let paths = walkdir::WalkDir::new("fixtures/pairs").into_iter().map(|entry| entry.unwrap().into_path());
    let logs: Vec<_> =
        paths.filter(|path| path.ends_with("bad.log")).map(|path| std::fs::read(path).unwrap()).collect();
    assert!(logs.len() > 20);
    logs
}

/// Runs every regex on every one of `lines`, and fails if the prefilter or a precondition rejects a match.
fn assert_prefilter_keeps_all_matches<'a>(lines: impl IntoIterator<Item = &'a [u8]>) {
    let (mut candidates, mut failures) = (Vec::new(), Vec::new());
    for line in lines {
        ALL_RULES.prefilter.find_candidates(&fold_text(line), &mut candidates);
        let matches =
            (0..).zip(&ALL_RULES.entries).filter(|(_, entry)| entry.pattern.get_optimized_regex().is_match(line));
        let missed = matches.filter(|(index, entry)| {
            !candidates.contains(index) || !entry.pattern.get_requirements().unwrap().is_precondition_met(line)
        });
        failures.extend(missed.map(|(_, entry)| (entry.rule.regex, line.as_bstr())));
    }
    assert_eq!(failures, []);
}

#[test]
fn prefilter_keeps_all_matches_in_fixtures_and_samples() {
    let logs = read_fixture_logs();
    let samples = ALL_RULES.entries.iter().map(|entry| entry.rule.sample.as_bytes());
    let lines = logs.iter().map(Vec::as_slice).chain(samples).flat_map(|text| text.lines());
    assert_prefilter_keeps_all_matches(lines.map(<[u8]>::trim_ascii).collect::<BTreeSet<_>>());
}

#[test]
fn prefilter_keeps_all_matches_generated_from_the_regexes() {
    let lines: Vec<_> = ALL_RULES.entries.iter().flat_map(|entry| generate_texts(entry.rule.regex, 20)).collect();
    assert!(lines.len() > ALL_RULES.entries.len() * 19);
    assert_prefilter_keeps_all_matches(lines.iter().map(Vec::as_slice));
}

#[test]
fn fact_added_again_by_finish_is_not_duplicated() {
    let mut extractor = create_extractor();
    let log = "gcc -O2 -c a.c\nfound /apps/software/zlib/1.3/lib\nexport LOADEDMODULES=zlib/1.3\n";
    extractor.read(None, &mut log.as_bytes()).unwrap();
    assert_eq!(extractor.finish().unwrap().named(Kind::Package, "zlib").len(), 1);
}

#[test]
fn carriage_returns_count_as_lines_only_in_a_log_without_newlines() {
    let extract = |log: &[u8]| {
        let mut extractor = create_extractor();
        extractor.read(None, &mut &log[..]).unwrap();
        extractor.finish().unwrap()
    };
    for log in read_fixture_logs().into_iter().filter(|log| !log.contains(&b'\r')) {
        assert_eq!(extract(&log.replace("\n", "\r")), extract(&log));
    }
    assert_eq!(extract(b"1%\r50%\r100%\n1%\r100%\nGNU Make 4.3\n").facts[0].location.line, 3);
    assert_eq!(extract(b"1%\r50%\rGNU Make 4.3\ndone\n").facts[0].location.line, 1);
}

#[test]
fn result_is_independent_of_buffer_size() {
    for log in read_fixture_logs() {
        let crlf = log.replace("\n", "\r\n");
        let collapsed = log.replace("\n", " ");
        let cr = log.replace("\n", "\r");
        for text in [log, crlf, cr, collapsed] {
            let [large, small, odd] = [scanner::BUFFER_BYTES, 1, 333].map(|size| {
                let mut extractor = create_extractor();
                scanner::scan_lines(&mut &text[..], size, &mut extractor).unwrap();
                extractor.finish().ok()
            });
            assert_eq!(large, small);
            assert_eq!(large, odd);
        }
    }
}

#[test]
fn format_table_is_up_to_date() {
    let rows: String =
        FORMATS.iter().map(|format| format!("| `{}` | {} |\n", format.name, format.description)).collect();
    let page = format!(
        "# Formats\n\nAll formats are active at once, so they nest freely. A manifest's `formats` names those that read something.\n\
         This page is generated from the registry: `UPDATE_DOCS=1 cargo test`.\n\n| Format | What is read |\n|---|---|\n{rows}"
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write("docs/formats.md", &page).unwrap();
    }
    assert_eq!(std::fs::read_to_string("docs/formats.md").unwrap(), page);
}
