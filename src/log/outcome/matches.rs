//! The bounded list of lines that error rules matched.

use crate::limits::MAX_MESSAGES;
use crate::model::ErrorCategory;
use crate::text::template::LineTemplate;

/// Subtracted from the priority of a match after which the build continued.
const CONTINUED_PENALTY: i32 = 25;
/// Subtracted from the priority of a match that follows the first report of a failure.
const CONSEQUENCE_PENALTY: i32 = 15;

/// How much a line says about why a build failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Specificity {
    /// Reports only that a step failed: `make: *** [all] Error 2`.
    Wrapper = 10,
    /// Has an error label, and a message that no rule recognizes.
    Vague = 20,
    /// States the problem, but also occurs in successful builds: a compiler error, a traceback.
    Specific = 30,
    /// States the problem, and occurs only when it fails the build: a test runner's failure report.
    Decisive = 40,
}

pub struct ErrorMatch {
    pub line_index: u64,
    /// The message, which may omit the start of a long line.
    pub text: String,
    pub template: LineTemplate,
    pub specificity: Specificity,
    pub category: ErrorCategory,
    /// The number of following lines that belong to the message.
    pub continuation_count: usize,
    /// Whether an earlier line had already reported a failure.
    pub is_consequence: bool,
    /// Whether this exception was caught, and the handler raised another.
    pub is_handled: bool,
}

impl ErrorMatch {
    /// Returns the order in which matches are retained. The build continued after the lines before `progress_index`.
    pub fn compute_priority(&self, progress_index: u64) -> i32 {
        self.specificity as i32
            - CONTINUED_PENALTY * i32::from(self.line_index < progress_index)
            - CONSEQUENCE_PENALTY * i32::from(self.is_consequence)
            - i32::from(self.is_handled)
    }
}

/// At most `MAX_MESSAGES` matches with distinct templates, in log order.
#[derive(Default)]
pub struct ErrorMatchList(Vec<ErrorMatch>);

impl ErrorMatchList {
    pub fn as_slice(&self) -> &[ErrorMatch] {
        &self.0
    }

    pub fn get_last_mut(&mut self) -> Option<&mut ErrorMatch> {
        self.0.last_mut()
    }

    /// Adds `new`. If the list has its template or is full, only the match with the higher priority is kept.
    pub fn insert(&mut self, new: ErrorMatch, progress_index: u64) {
        let get_priority = |index: &usize| self.0[*index].compute_priority(progress_index);
        let duplicate = self.0.iter().position(|other| other.template == new.template);
        let lowest = || (0..self.0.len()).rev().min_by_key(get_priority);
        if let Some(replaced) = duplicate.or_else(|| (self.0.len() >= MAX_MESSAGES).then(lowest).flatten()) {
            if get_priority(&replaced) >= new.compute_priority(progress_index) {
                return;
            }
            self.0.remove(replaced);
        }
        let index = self.0.partition_point(|other| other.line_index < new.line_index);
        self.0.insert(index, new);
    }
}
