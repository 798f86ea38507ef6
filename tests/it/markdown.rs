//! `--format markdown`, as GitHub's own parser reads it.

use crate::support::{
    TestDirectory, create_command, get_pair_paths, is_program_installed, list_fixtures, run, write_logs_quoting,
    write_many_changes, write_mass_rebuild,
};
use regex::Regex;
use std::process::Command;

const GITHUB_LIMIT: usize = 65_536;

fn render_markdown(subcommand: &[&str], inputs: &[String]) -> String {
    run(create_command().args(subcommand).args(inputs).args(["--format", "markdown"])).assert_status(1).stdout
}

fn convert_to_html(markdown: &str) -> String {
    let directory = TestDirectory::new();
    let mut parser = Command::new("cmark-gfm");
    parser.args(["--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "footnotes"]);
    run(parser.arg(directory.write("report.md", markdown))).assert_status(0).stdout
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in\n{text}")).1);
}

#[test]
fn conclusion_precedes_collapsed_lists() {
    let report = render_markdown(&[], &get_pair_paths("sbuild-relayctl"));
    let headline = report.lines().next().unwrap();
    assert_in_order(headline, &["### ", "ause", "`libgpiod-dev 1.6.3-1+b3 -> 2.2.1-2+deb13u1`"]);
    let parts = ["```text\nmain.c:5:35: error", "```sh\n", "<details><summary>Changes (", "| `gzip` |", "</details>"];
    assert_in_order(&report, &parts);
}

#[test]
fn history_and_triage_render_markdown() {
    let history = render_markdown(&["history"], &list_fixtures("history"));
    assert_in_order(&history, &["### ", "werkzeug", "08.log", "Timeline (14 builds)", "09.log` | **first bad**"]);
    let triage = render_markdown(&["triage"], &write_mass_rebuild(&TestDirectory::new()));
    assert_in_order(&triage, &["### ", "| `cmake 3.27.9 -> 4.0.3` |", "<details>", "`cmake-imgtool.log`"]);
}

#[test]
fn large_report_fits_comment_limit_and_counts_omitted_rows() {
    let directory = TestDirectory::new();
    let logs = write_many_changes(&directory, 5000);
    let report = render_markdown(&[], &logs);
    assert!(report.len() < GITHUB_LIMIT, "{}", report.len());
    let omitted_count = Regex::new(r"(\d+) more rows exceed").unwrap().captures(&report).unwrap()[1].parse::<usize>();
    assert_eq!(report.matches("| package |").count() + omitted_count.unwrap(), 5000);
    assert_eq!(report.matches("<details>").count(), report.matches("</details>").count());
    assert_eq!(render_markdown(&["--all"], &logs).matches("| package |").count(), 5000);
}

#[test]
fn log_text_stays_inside_code_spans() {
    if !is_program_installed("cmark-gfm") {
        return;
    }
    let code = Regex::new(r"(?s)<code.*?</code>").unwrap();
    let tags = Regex::new(r"<(\w+)").unwrap();
    let texts = [
        "@zq-user #12 GH-34 :tada: https://zq.example.org www.zq.example.org",
        r"zq | zq \| zq \\| zq |",
        "``` zq `` zq ` zq",
        "`zq",
        "</details><img src=zq> <!-- zq",
        "![zq](zq.png) [^zq] **zq** _zq_ ~~zq~~ $zq$ &lt; zq\\",
    ];
    for text in texts {
        let directory = TestDirectory::new();
        let logs = write_logs_quoting(&directory, text);
        let directories = [directory.path("good"), directory.path("bad")];
        for report in [
            render_markdown(&[], &logs),
            render_markdown(&["history"], &logs),
            render_markdown(&["triage"], &directories),
        ] {
            let page = convert_to_html(&report);
            assert!(page.contains("zq"), "{page}");
            let outside = code.replace_all(&page, "");
            for leak in ["@", "#12", "GH-34", ":tada", "`", "|", "$", "\\", ">zq<", "&lt;", "["] {
                assert!(!outside.contains(leak), "{leak} is outside code in\n{report}\n{page}");
            }
            let own = "h3 p ul li strong em pre blockquote details summary table thead tbody tr th td";
            assert!(tags.captures_iter(&outside).all(|tag| own.split(' ').any(|own| *own == tag[1])), "{page}");
        }
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let page = convert_to_html(&render_markdown(&[], &logs));
        assert!(page.contains(&format!("<td><code>{escaped}</code></td>")), "{page}");
    }
}
