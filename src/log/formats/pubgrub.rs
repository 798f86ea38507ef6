use super::prelude::*;

pub const FORMAT: Format = Format::new("pubgrub", "Resolution errors of Poetry, Dart and other PubGrub solvers", RULES);

const RULES: &[Rule] = &[Rule::anywhere(r"version solving (?:has )?failed", add_resolver_error::<0>)
    .sample("So, because demo depends on six (1.4.1), version solving failed.", "failure resolver")];
