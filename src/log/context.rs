//! The state that rules read and write while a log is scanned.

use super::excerpt::Excerpts;
use super::generic::{GenericExtractor, GenericHints, GenericLine};
use super::line_cache::LineProperties;
use super::outcome::{Outcome, Specificity};
use super::ring_buffer::LineRingBuffer;
use crate::limits;
use crate::log::scanner::Line;
use crate::model::{
    Coverage, Ecosystem, ErrorCategory, Fact, FactRef, Hazard, Kind, Link, ListEntry, Location, Manifest,
    ManifestBuilder, Scope, TemplateSet,
};
use crate::text::Secrets;
use crate::text::pattern::Captures;
use crate::text::template::LineTemplate;
use bstr::ByteSlice;
use std::any::{Any, TypeId};

/// Consumes lines until it returns `false`; that line is then passed to the rules.
/// It is called with an empty line if the text ends while the block is open.
pub type Block = fn(&mut RuleContext, &str) -> bool;

#[derive(Default)]
pub struct RuleContext {
    /// The format whose rule is running.
    pub format: &'static str,
    pub builder: ManifestBuilder,
    pub outcome: Outcome,
    pub secrets: Secrets,
    pub hazards: Vec<Hazard>,
    pub links: Vec<Link>,
    pub output_commands: Vec<crate::model::LogLine>,
    /// The location of the current line.
    pub location: Location,
    /// The indentation of the current line.
    pub indent: usize,
    /// The template of the current line, or of the last non-empty line.
    pub template: LineTemplate,
    /// The sequence number of the current record: a line, or a part of a log without newlines.
    pub record: u64,
    /// The last record that is known not to be truncated.
    last_complete_record: u64,
    /// The location of the last record that may be truncated.
    truncated_location: Option<Location>,
    /// The last record that added a fact or opened a block.
    last_active_record: u64,
    #[cfg(test)]
    pub fired: Vec<usize>,
    templates: TemplateSet,
    generic_extractor: GenericExtractor,
    generic_hints: GenericHints,
    /// The concatenated values of the facts on the current line, up to `MAX_GENERIC_LINE_BYTES`.
    line_values: String,
    /// The text of the current line if it may be truncated, or else empty.
    truncated_text: Vec<u8>,
    /// The open block and its format.
    block: Option<(&'static str, Block)>,
    format_states: Vec<(TypeId, Box<dyn Any>)>,
    recent_lines: LineRingBuffer,
    excerpts: Option<Excerpts>,
}

/// Facts.
impl RuleContext {
    pub fn add_env(&mut self, scope: &str, name: &str, value: &str) {
        self.add_fact(Kind::Env, None, scope, name, value.trim());
    }

    pub fn add_tool(&mut self, name: &str, version: &str) {
        self.add_fact(Kind::Tool, None, "", &name.to_ascii_lowercase(), version.trim_end_matches(['.', ',']));
    }

    pub fn add_package(&mut self, ecosystem: Ecosystem, name: &str, version: &str) {
        self.add_fact(Kind::Package, Some(ecosystem), "", name, version);
    }

    /// Only the first result for `name` is stored, because a later probe of that name may test something else.
    pub fn add_probe(&mut self, name: &str, result: &str) {
        self.add_fact(Kind::Probe, None, "", name, result);
    }

    /// Only the first value for `name` is stored.
    pub fn add_system(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.add_fact(Kind::System, None, "", name, value.trim());
        }
    }

    /// Adds a system fact that is kept only if the log has no explicit value for `name`.
    pub fn add_system_hint(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.add_fact(Kind::System, None, &Scope::HINT, name, value.trim());
        }
    }

    pub fn add_source(&mut self, name: &str, value: &str) {
        self.add_fact(Kind::Source, None, "", name, value);
    }

    pub fn add_artifact(&mut self, path: &str, checksum: &str) {
        self.add_fact(Kind::Artifact, None, "", path.rsplit('/').next().unwrap_or(path), checksum);
    }

    /// Only the first subject is stored, because it belongs to the outermost build.
    pub fn set_subject(&mut self, name: &str, version: &str) {
        self.builder.add_format(self.format);
        if self.builder.set_subject(name, version) {
            self.add_source("version", version);
        }
    }

    pub fn get_subject_name(&self) -> Option<&str> {
        self.builder.get_subject_name()
    }

    pub fn add_direct_dependency(&mut self, dependency: &str) {
        self.builder.add_dependency("", dependency);
    }

    pub fn add_dependency(&mut self, dependent: &str, dependency: &str) {
        self.builder.add_dependency(dependent, dependency);
    }

    /// Adds a fact at the current location, and returns it if it is new.
    pub fn add_fact(
        &mut self,
        kind: Kind,
        ecosystem: Option<Ecosystem>,
        scope: &str,
        name: &str,
        value: &str,
    ) -> Option<&mut Fact> {
        self.last_active_record = self.record;
        if self.line_values.len() < limits::MAX_GENERIC_LINE_BYTES {
            self.line_values.extend([value, "\n"]);
        }
        let fact = FactRef { kind, ecosystem, scope, name, value, location: &self.location };
        let fact = self.builder.add_fact(fact, self.format, &mut self.secrets)?;
        if kind == Kind::Tool {
            fact.template = Some(self.template);
        }
        if !self.truncated_text.is_empty() && ends_with_fact(&self.truncated_text, fact) {
            fact.details_mut().truncated = true;
        }
        if let Some(excerpts) = &mut self.excerpts {
            fact.details_mut().excerpt = excerpts.create_excerpt(fact, &self.recent_lines, &self.secrets);
        }
        Some(fact)
    }

    /// Records that a fact exceeds a limit and is not stored.
    pub fn record_omitted(&mut self, kind: Kind, name: &str, value: &str) {
        let fact = FactRef { kind, ecosystem: None, scope: "", name, value, location: &self.location };
        self.builder.record_omitted(fact, &mut self.secrets);
    }

    pub fn get_facts(&self) -> &[Fact] {
        self.builder.get_facts()
    }

    /// Removes the facts for which `should_keep` returns `false`. Call it only from a format's `finish`.
    pub fn retain(&mut self, should_keep: impl FnMut(&mut Fact) -> bool) {
        self.builder.retain_facts(should_keep);
    }
}

/// Whether `text` ends with the value of `fact`, or with its name if it has no value. Punctuation is ignored.
fn ends_with_fact(text: &[u8], fact: &Fact) -> bool {
    let is_punctuation = |character: char| !character.is_alphanumeric();
    let last_part = if fact.value.is_empty() { &fact.name } else { &fact.value };
    text.trim_end_with(is_punctuation).ends_with(last_part.trim_end_matches(is_punctuation).as_bytes())
}

/// Lists, errors and the build status.
impl RuleContext {
    /// Marks the current line as an entry of a complete list of packages. Call it for every entry.
    pub fn mark_package_list(&mut self, ecosystem: Ecosystem, scope: &str) {
        self.mark_list(Kind::Package, Some(ecosystem), scope, 1);
    }

    /// Marks the current line as an entry of a list that is complete if it has at least `min_entry_count` entries.
    pub fn mark_list(
        &mut self,
        kind: Kind,
        ecosystem: Option<Ecosystem>,
        scope: &str,
        min_entry_count: usize,
    ) -> Option<&mut Coverage> {
        let (location, record) = (&self.location, self.record);
        self.builder.list_tracker.add_entry(ListEntry { kind, ecosystem, scope, location, record, min_entry_count })
    }

    /// Discards all lists, because part of the log could not be parsed.
    pub fn invalidate_lists(&mut self) {
        for kind in [Kind::Env, Kind::Package, Kind::Flag] {
            self.builder.list_tracker.invalidate(kind);
        }
    }

    /// Records the matched line as an error whose message continues for `continuation_count` more lines.
    pub fn add_error(
        &mut self,
        specificity: Specificity,
        category: ErrorCategory,
        continuation_count: usize,
        captures: &Captures,
    ) {
        if category == ErrorCategory::Resolver {
            self.builder.add_format(self.format);
        }
        let text = captures.text();
        let prefix = &text.as_bytes()[..captures.range().start];
        let skips_prefix = self.location.column.is_some() || prefix.len() > limits::MAX_QUOTE_BYTES / 2;
        let start = if skips_prefix { prefix.rfind_byte(b' ').map_or(0, |index| index + 1) } else { 0 };
        self.outcome.add_error(specificity, category, continuation_count, &text[start..]);
    }

    /// Records a warning. `key` is the part of `text` by which warnings are deduplicated.
    pub fn add_warning(&mut self, key: &[u8], text: &[u8]) {
        self.outcome.add_warning(key, text, &self.location);
    }

    /// Records that the build harness reports a failure on the matched line.
    pub fn set_failed(&mut self, captures: &Captures) {
        self.add_error(Specificity::Wrapper, ErrorCategory::Wrapper, 0, captures);
        self.outcome.finish_harness(false);
    }

    /// Records the result that the build harness reports on the matched line.
    pub fn set_result(&mut self, is_success: bool, captures: &Captures) {
        self.builder.add_format(self.format);
        if is_success { self.outcome.finish_harness(true) } else { self.set_failed(captures) }
    }

    pub fn add_note(&mut self, note: String) {
        self.builder.add_note(note);
    }
}

/// Parser state that persists between lines.
impl RuleContext {
    /// Passes the following lines to `block` instead of the rules.
    pub fn open_block(&mut self, block: Block) {
        self.block = Some((self.format, block));
        self.last_active_record = self.record;
    }

    /// Returns the state of type `T`, which is initialized to `T::default()`.
    pub fn get_state<T: Any + Default>(&mut self) -> &mut T {
        // Consecutive lines usually have the same format, so the most recently used state is moved to index 0.
        let states = &mut self.format_states;
        let index = states.iter().position(|(type_id, _)| *type_id == TypeId::of::<T>()).unwrap_or_else(|| {
            states.push((TypeId::of::<T>(), Box::<T>::default()));
            states.len() - 1
        });
        if index != 0 {
            states.swap(0, index);
        }
        states[0].1.downcast_mut().expect("the state was selected by its TypeId")
    }
}

/// The interface for `Extractor`.
impl RuleContext {
    pub fn new(secrets: Secrets, keeps_excerpts: bool) -> Self {
        RuleContext { secrets, excerpts: keeps_excerpts.then(Excerpts::default), ..RuleContext::default() }
    }

    /// Starts a text. `member` is its path within a directory or archive.
    pub fn begin_member(&mut self, member: Option<&str>) {
        self.end_text();
        self.recent_lines = LineRingBuffer::default();
        self.outcome.begin_member(member);
        self.location.member = member.map(String::from);
    }

    pub fn begin_line(&mut self, line: &Line, properties: LineProperties) {
        (self.location.line, self.location.column, self.indent) = (line.number, line.column, line.indent);
        self.record += 1;
        self.generic_hints = properties.generic_hints;
        self.line_values.clear();
        self.truncated_text.clear();
        if line.is_truncated {
            self.truncated_text.extend(line.text);
            self.truncated_location = Some(self.location.clone());
        } else {
            self.last_complete_record = self.record;
        }
        if line.text.is_empty() {
            return self.outcome.push_blank_line();
        }
        self.template = properties.template;
        self.templates.insert(self.template);
        self.outcome.push_line(line, self.template);
        if let Some(excerpts) = &mut self.excerpts {
            self.recent_lines.push_line(line);
            excerpts.begin_line(line, &self.secrets);
        }
    }

    /// Extracts the generic facts of `line`. Call it after the rules have run.
    pub fn add_generic_facts(&mut self, line: &Line) {
        let (template, location, rule_values) = (self.template, &self.location, &self.line_values);
        let line = GenericLine { text: line.text, is_truncated: line.is_truncated, template, location, rule_values };
        self.generic_extractor.scan_line(&line, self.generic_hints, &self.secrets);
    }

    /// Passes `line` to the open block, if any. Returns whether the block consumed it.
    pub fn feed_block(&mut self, line: &Line) -> bool {
        let Some((format, block)) = self.block else { return false };
        if self.record - self.last_active_record > limits::MAX_IDLE_BLOCK_LINES {
            self.close_block();
            return false;
        }
        self.format = format;
        let is_consumed = block(self, &line.text.to_str_lossy());
        if is_consumed {
            self.add_generic_facts(line);
        } else {
            self.block = None;
        }
        is_consumed
    }

    fn close_block(&mut self) {
        let Some((format, block)) = self.block else { return };
        let skipped_count = self.record - self.last_active_record;
        self.format = format;
        if block(self, "") && skipped_count > 1 {
            self.add_note(format!(
                "a section of {format} output is not closed, so no rule was applied to the {skipped_count} lines up to line {}",
                self.location
            ));
        }
        self.block = None;
    }

    pub fn end_text(&mut self) {
        self.close_block();
        self.truncated_text.clear();
    }

    /// Returns the unmasked manifest, or `None` if it would have no facts and no status.
    pub fn into_manifest(mut self) -> (Option<Manifest>, Secrets) {
        self.builder.list_tracker.end_text(self.last_complete_record);
        self.add_truncated_flag_lists();
        let (generic_facts, overflow_note) = self.generic_extractor.finish();
        overflow_note.into_iter().for_each(|note| self.builder.add_note(note));
        let mut manifest = Manifest {
            generic_facts,
            hazards: self.hazards,
            links: self.links,
            output_commands: self.output_commands,
            templates: self.templates,
            ..self.builder.build()
        };
        self.outcome.write_to_manifest(&mut manifest);
        let has_content = manifest.is_recognized() || !manifest.generic_facts.is_empty();
        (has_content.then_some(manifest), self.secrets)
    }

    /// Adds an open list of flags for each variable, such as `CFLAGS`, on a truncated last line.
    fn add_truncated_flag_lists(&mut self) {
        let Some(location) = self.truncated_location.take() else { return };
        let variables = self.get_facts().iter().filter(|fact| fact.kind == Kind::Env && fact.location == location);
        let lists: Vec<_> =
            variables.map(|fact| Coverage::new(Kind::Flag, None, &fact.name, location.clone())).collect();
        lists.into_iter().for_each(|list| self.builder.add_list(Coverage { open: true, ..list }));
    }
}
