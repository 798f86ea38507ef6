//! Formats the result of `envdiff pin` as a shell script. Every line that is not a command is a comment.

use super::View;
use super::page::{COMMAND, DIM, Page};
use crate::rank::Verdict;
use crate::workflow::pin::Pin;

pub fn format_script(pin: &Pin, view: View) -> String {
    let mut page = Page::new(view);
    let write_comment = |page: &mut Page, text: &str| page.push_full_line(&[(DIM, "# "), (DIM, text)]);
    let title = match &pin.suspect {
        _ if pin.all => "The good environment".to_owned(),
        _ if pin.verdict == Verdict::Same => "Nothing changed.".to_owned(),
        _ if pin.changed && pin.commands.is_empty() && pin.not_restored.is_empty() => {
            "The inputs show no change to revert.".to_owned()
        }
        _ if pin.changed => "Every change, reverted".to_owned(),
        Some(suspect) => format!("Top suspect ({} confidence): {}", suspect.confidence, suspect.change),
        None => "No change is a suspect; --changed reverts all of them.".to_owned(),
    };
    write_comment(&mut page, &title);
    if pin.verdict == Verdict::Source {
        write_comment(&mut page, "The project's source is the more likely cause, so this may not help.");
    }
    pin.commands.iter().for_each(|command| page.push_full_line(&[(COMMAND, command)]));
    for unapplied in &pin.not_restored {
        let (reason, change) = (&unapplied.reason, &unapplied.change);
        write_comment(&mut page, &format!("Not restored, because {reason}: {} {change}", change.kind));
    }
    if let Some(debbisect) = &pin.debbisect {
        write_comment(&mut page, "To find the upload that broke the build:");
        write_comment(&mut page, &format!("  {debbisect}"));
    }
    page.finish()
}
