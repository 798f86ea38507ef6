use super::prelude::*;

pub const FORMAT: Format = Format::new("git", "The checked-out revision, and applied patches", RULES);

const RULES: &[Rule] = &[
    // pip prints this for a package from a git URL, which keeps its version when the commit changes.
    Rule::at_start(r"Resolved \S+/([\w.-]+?)(?:\.git)? to commit ([0-9a-f]{40})", |context, captures| {
        context.add_fact(Kind::Package, Some(Ecosystem::Pypi), "git", &captures[1], &captures[2]);
    })
    .sample(
        "Resolved https://example.org/quill.git to commit 5f3c2a7e5104bd6e11c85f3c2a7e5104bd6e11c8",
        "package quill 5f3c2a7e5104bd6e11c85f3c2a7e5104bd6e11c8 (git)",
    ),
    Rule::at_start(
        r"(?:HEAD is now at|Checking out(?: Revision)?|\$ git checkout -qf) ([0-9a-f]{7,40})\b",
        |context, captures| add_revision(context, &captures[1]),
    )
    .sample("HEAD is now at 1a2b3c4 Fix the build", "source revision 1a2b3c4"),
    Rule::at_start(
        concat!(
            r#"(?:/usr/bin/git|"C:\\[^"]*"|[+$] git(?: \S+){0,4}?|git) "#,
            r"(?:log (?:--\S+ )*-(?:n ?)?1|show (?:-s|--no-patch)|rev-parse (?:--\S+ )?HEAD)"
        ),
        |context, captures| {
            parse_revision_output(context, captures.rest());
            context.open_block(parse_revision_output);
        },
    )
    .sample(
        "[command]/usr/bin/git log -1 --format='%H'\n'08eba0b27e820071cde6df949e0beb9ba4906955'",
        "source revision 08eba0b27e820071cde6df949e0beb9ba4906955",
    ),
    Rule::at_start(
        concat!(
            r"(?:\* Applying|[aA]pplying patch|Patch #\d+|==> Applied patch|==> Applying(?: patch)?)",
            r" \(?(?:\S*/)?(\S+\.(?:patch|diff))"
        ),
        |context, captures| context.add_source("patch", &captures[1]),
    )
    .sample(" * Applying fix-musl.patch ...", "source patch fix-musl.patch"),
];

/// Whether a revision has been recorded. Later checkouts are submodules or tools.
#[derive(Default)]
struct HasRevision(bool);

fn add_revision(context: &mut RuleContext, hash: &str) {
    if !std::mem::replace(&mut context.get_state::<HasRevision>().0, true) {
        context.add_source("revision", hash);
    }
}

fn parse_revision_output(context: &mut RuleContext, line: &str) -> bool {
    if let Some(hash) = pattern!(r"^ ?(?:commit )?'?([0-9a-f]{7,40})\b").captures(line) {
        add_revision(context, &hash[1]);
    }
    super::is_step_header_line(line)
}
