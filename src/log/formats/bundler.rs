use super::prelude::*;
use super::{PendingPackage, add_pending_packages};

pub const FORMAT: Format = Format::new("bundler", "Gems that Bundler installs, uses or lists", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"(?:Using|Installing) ([A-Za-z][\w.-]*) (\d+\.\d[\w.]*)(?:$| with native| \((?:was|[\w-]+\))",
            r"| from | Using | Fetching | Installing | Bundle )"
        ),
        |context, captures| {
            let gem = PendingPackage::new(context, &captures[1], &captures[2]);
            let bundler = context.get_state::<Bundler>();
            if bundler.pending.len() < crate::limits::MAX_FACTS_PER_KIND {
                bundler.pending.push(gem);
            }
            if bundler.is_confirmed || &captures[1] == "bundler" || captures[0].ends_with("native") {
                confirm_bundler(context);
            }
        },
    )
    .sample("Installing racc 1.7.3 with native extensions", "package racc 1.7.3")
    .negative_sample("Using version 1.2 for a\nInstalling collected packages: six"),
    Rule::at_start(r"Gems included by the bundle:", |context, _| {
        context.open_block(|context, line| {
            let Some(row) = pattern!(r"^\* (\S+) \(([^\s)]+)").captures(line) else { return false };
            context.add_package(Ecosystem::Gem, &row[1], &row[2]);
            context.mark_package_list(Ecosystem::Gem, &Scope::GLOBAL);
            true
        })
    })
    .sample("Gems included by the bundle:\n  * rake (13.0.6)\n\n", "package rake 13.0.6; lists gem"),
    Rule::at_start(
        r"(Fetching gem metadata )|Bundle complete!|Bundle updated!|Your bundle is complete|Bundled gems are installed into ",
        |context, captures| {
            confirm_bundler(context);
            if captures[1].is_empty() {
                context.outcome.mark_passed();
            }
        },
    )
    .sample(
        "Using rake 13.0.6\nBundle complete! 3 Gemfile dependencies, 9 gems now installed.",
        "package rake 13.0.6; success",
    ),
    Rule::at_start(
        r"Could not find (?:gem '|compatible versions|\S+-\d\S* in )|Bundler could not find compatible versions",
        add_resolver_error::<1>,
    )
    .sample("Could not find gem 'rake (= 99)' in locally installed gems.", "failure resolver"),
];

/// Any script may print `Using cmake 3.28`, so gems stay pending until a line identifies Bundler.
#[derive(Default)]
struct Bundler {
    is_confirmed: bool,
    pending: Vec<PendingPackage>,
}

fn confirm_bundler(context: &mut RuleContext) {
    let bundler = context.get_state::<Bundler>();
    bundler.is_confirmed = true;
    let pending = std::mem::take(&mut bundler.pending);
    add_pending_packages(context, Ecosystem::Gem, pending);
}
