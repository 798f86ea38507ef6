//! The examples and links in the README and the manual.

use regex::Regex;
use std::path::{Path, PathBuf};

fn list_pages() -> Vec<PathBuf> {
    let files = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

/// `TRYCMD=overwrite cargo test` updates the output in the pages.
#[test]
fn console_examples_match_actual_output() {
    trycmd::TestCases::new().env("COLUMNS", "110").case("README.md").case("docs/*.md");
}

#[test]
fn readme_links_to_every_page() {
    let readme = std::fs::read_to_string("README.md").unwrap();
    let unlisted: Vec<_> =
        list_pages().into_iter().filter(|page| !readme.contains(&format!("]({})", page.display()))).collect();
    assert_eq!(unlisted, [] as [PathBuf; 0]);
}

#[test]
fn relative_links_resolve() {
    let link_pattern = Regex::new(r"\]\((?<path>[\w./-]*)(?:#(?<anchor>[\w-]+))?\)").unwrap();
    let mut broken_links = Vec::new();
    for page in list_pages().into_iter().chain(["README.md".into(), "CONTRIBUTING.md".into()]) {
        for link in link_pattern.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if link["path"].is_empty() { page.clone() } else { page.with_file_name(&link["path"]) };
            if !target.exists() || link.name("anchor").is_some_and(|anchor| !has_heading(&target, anchor.as_str())) {
                broken_links.push(format!("{}: {}", page.display(), &link[0]));
            }
        }
    }
    assert_eq!(broken_links, [] as [String; 0]);
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap().to_lowercase();
    let mut headings =
        text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_removed = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    headings.any(|heading| heading.replace(is_removed, "").replace(' ', "-") == anchor)
}
