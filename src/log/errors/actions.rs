//! Rule actions that record the matched line, and the next `CONTINUATION_COUNT` lines, as an error.

use crate::log::context::RuleContext;
use crate::log::outcome::Specificity;
use crate::model::ErrorCategory;
use crate::text::pattern::Captures;

/// Records an error that reports a failure without its cause.
pub fn add_wrapper_error(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Wrapper, ErrorCategory::Wrapper, 0, captures);
}

/// Records a compile error.
pub fn add_compile_error<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::Compile, CONTINUATION_COUNT, captures);
}

/// Records an uncaught exception.
pub fn add_exception_error(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::Exception, 0, captures);
}

/// Records an error about a missing command or file.
pub fn add_missing_error(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::Missing, 0, captures);
}

/// Records an error that states its cause and has no category.
pub fn add_other_error<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::Other, CONTINUATION_COUNT, captures);
}

/// Records an error that may not state its cause.
pub fn add_vague_error<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Vague, ErrorCategory::Other, CONTINUATION_COUNT, captures);
}

/// Records a test runner's report of why a test failed.
pub fn add_test_failure<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Decisive, ErrorCategory::Test, CONTINUATION_COUNT, captures);
}

/// Records a test failure that may not state its cause.
pub fn add_vague_test_failure<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Vague, ErrorCategory::Test, CONTINUATION_COUNT, captures);
}

/// Records an out-of-memory error.
pub fn add_out_of_memory_error(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::OutOfMemory, 0, captures);
}

/// Records a network failure.
pub fn add_network_error(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Specific, ErrorCategory::Network, 0, captures);
}

/// Records a fatal dependency resolution error.
pub fn add_resolver_error<const CONTINUATION_COUNT: usize>(context: &mut RuleContext, captures: &Captures) {
    context.add_error(Specificity::Decisive, ErrorCategory::Resolver, CONTINUATION_COUNT, captures);
}
