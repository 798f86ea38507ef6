//! `--format html`, in a real browser.

mod browser;

use crate::support::{
    TestDirectory, create_command, get_pair_paths, list_fixtures, run, write_logs_quoting, write_many_changes,
    write_mass_rebuild,
};
use browser::Browser;

/// Writes the page for one command, and returns its path.
fn write_page(directory: &TestDirectory, subcommand: &[&str], inputs: &[String]) -> String {
    let path = directory.path(&format!("{}.html", subcommand.first().unwrap_or(&"comparison")));
    run(create_command().args(subcommand).args(inputs).args(["-o", &path])).assert_status(1);
    path
}

const OPEN_ALL: &str = "document.querySelectorAll('details').forEach(details => details.open = true)";

#[test]
fn keyboard_searches_filters_and_expands_rows() {
    let directory = TestDirectory::new();
    let Some(mut browser) = Browser::open(&write_page(&directory, &[], &get_pair_paths("sbuild-relayctl"))) else {
        return;
    };
    assert!(browser.visible("main > :first-child h1")[0].ends_with("libgpiod-dev 1.6.3-1+b3 → 2.2.1-2+deb13u1"));

    browser.tab_to("button[value=flag]");
    browser.press("Enter");
    assert_eq!(browser.visible(".row[data-kind=flag]").len(), 3);
    assert_eq!(browser.visible(".row").len(), 3);
    browser.press("Enter");

    browser.press("/ZLIB 1.3");
    assert_eq!(browser.visible(".row .name b"), ["zlib1g"]);
    assert_eq!(browser.visible("[role=status]"), ["1 found"]);
    assert!(browser.visible(".row .log").is_empty());

    browser.tab_to(".row > summary");
    browser.press("Enter");
    assert_eq!(browser.visible(".row .good .log mark"), ["zlib1g", "1:1.2.13.dfsg-1"]);
    assert_eq!(browser.visible(".row .bad .log mark"), ["zlib1g", "1:1.3.dfsg+really1.3.1-1+deb13u1"]);
    let tops = "new Set([...document.querySelectorAll('.row[open] .sides > *')].map(side => side.offsetTop)).size";
    assert_eq!(browser.evaluate(tops), 1, "the excerpts stand side by side");
}

#[test]
fn changed_words_are_highlighted_in_long_values() {
    let directory = TestDirectory::new();
    let log = |name, middle| {
        directory.write(name, format!("export PATH=/usr/local/bin:{middle}:/usr/bin:/bin\nexport A=b\n"))
    };
    let logs = [log("good.log", "/opt/gcc-12/bin"), log("bad.log", "/opt/gcc-14/bin")];
    let Some(mut browser) = Browser::open(&write_page(&directory, &[], &logs)) else { return };
    assert_eq!(browser.visible(".row[data-kind=env] .value mark"), ["/opt/gcc-12/bin", "/opt/gcc-14/bin"]);
}

#[test]
fn large_list_is_paginated_and_searchable() {
    let directory = TestDirectory::new();
    let Some(mut browser) = Browser::open(&write_page(&directory, &[], &write_many_changes(&directory, 5000))) else {
        return;
    };
    assert_eq!(browser.visible(".row").len(), 40);
    browser.tab_to(".more");
    browser.press("Enter");
    assert_eq!(browser.visible(".row").len(), 540);
    browser.press("/2.4999-1");
    assert_eq!(browser.visible(".row .value"), ["1.4999-1", "2.4999-1"]);
}

#[test]
fn history_timeline_selects_first_bad_build() {
    let directory = TestDirectory::new();
    let Some(mut browser) = Browser::open(&write_page(&directory, &["history"], &list_fixtures("history"))) else {
        return;
    };
    assert_eq!(browser.visible(".timeline .sign").concat(), "✓✓✓✓!✓✓✓✕✕✕✕✕✕");
    assert_eq!(browser.visible(".break .tick"), ["09"]);
    assert!(browser.visible(".run li").contains(&"werkzeug 2.3.7 → 3.0.0".into()));
    browser.tab_to(".timeline input");
    browser.press("ArrowRight");
    let shown = browser.visible(".run h3");
    assert!(matches!(&shown[..], [only] if only.ends_with("10.log bad")), "{shown:?}");
}

#[test]
fn triage_chart_expands_to_builds() {
    let directory = TestDirectory::new();
    let directories = write_mass_rebuild(&directory);
    let Some(mut browser) = Browser::open(&write_page(&directory, &["triage"], &directories)) else { return };
    let triage = crate::support::run_json(["triage", &directories[0], &directories[1]]);
    assert_eq!(browser.visible(".cause.bad .bar").len(), triage["causes"].as_array().unwrap().len());
    assert!(browser.visible(".cause li").is_empty());
    browser.tab_to(".cause > summary");
    browser.press("Enter");
    let mut builds = browser.visible(".cause li");
    builds.sort();
    assert_eq!(serde_json::json!(builds), triage["causes"][0]["builds"]);
}

#[test]
fn pages_are_self_contained_responsive_and_themed() {
    let directory = TestDirectory::new();
    let pages = [
        write_page(&directory, &[], &get_pair_paths("sbuild-relayctl")),
        write_page(&directory, &["history"], &list_fixtures("history")),
        write_page(&directory, &["triage"], &write_mass_rebuild(&directory)),
    ];
    let Some(mut browser) = Browser::open(&pages[0]) else { return };
    browser.resize(340);
    for page in pages {
        browser.visit(&page);
        browser.evaluate(OPEN_ALL);
        let overflowing = "[...document.querySelectorAll('main *')]
            .filter(element => element.getBoundingClientRect().right > innerWidth).map(element => element.outerHTML)";
        assert_eq!(browser.evaluate(overflowing), serde_json::json!([]), "{page}");
        let [light, dark] = ["light", "dark"].map(|scheme| {
            browser.prefer(scheme);
            browser.evaluate(r"+getComputedStyle(document.body).backgroundColor.match(/\d+/)").as_u64().unwrap()
        });
        assert!(light > 200 && dark < 50, "{light} {dark}");
        let count = |event: &str| browser.events.iter().filter(|name| *name == event).count();
        assert_eq!(["Network.requestWillBeSent", "Runtime.exceptionThrown", "Log.entryAdded"].map(count), [1, 0, 0]);
    }
}

#[test]
fn log_text_is_escaped() {
    let text = r#""'><zq></zq></pre></title></script><zq a="`<zq>`">&amp;"#;
    let directory = TestDirectory::new();
    let logs = write_logs_quoting(&directory, text);
    let directories = [directory.path("good"), directory.path("bad")];
    let pages = [
        write_page(&directory, &[], &logs),
        write_page(&directory, &["history"], &logs),
        write_page(&directory, &["triage"], &directories),
    ];
    let Some(mut browser) = Browser::open(&pages[0]) else { return };
    for page in pages {
        assert!(!std::fs::read_to_string(&page).unwrap().contains("<zq"), "{page}");
        browser.visit(&page);
        browser.evaluate(OPEN_ALL);
        assert!(browser.visible("pre").contains(&format!("main.c:3:1: error: {text}")), "{page}");
    }
}

#[test]
fn secrets_stay_masked_in_excerpts() {
    let directory = TestDirectory::new();
    let log = |name: &str, version: u32| {
        let filler = " -Wall".repeat(120);
        let lines = [
            "logging in with zqquoted55".into(),
            format!("export FIRST={version}"),
            "export DEPLOY_TOKEN=zqquoted55".into(),
            format!("export SECOND={version}"),
            "fetching https://ci:zqinurl66@example.org/x".into(),
            format!("export THIRD={version}"),
            format!("gcc{filler} --password zqoption77 {} -O{version} -c a.c", "-Wextra ".repeat(7)),
            "export SIGNING_KEY='-----BEGIN OPENSSH PRIVATE KEY-----".into(),
            "zqb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW".into(),
            "zqQyNTUxOQAAACD".into(),
            "-----END OPENSSH PRIVATE KEY-----'".into(),
            format!("export FOURTH={version}"),
            "CLOUD_CREDENTIALS={\n  zqsecondline\n}".into(),
            format!("export FIFTH={version}\nexport SIXTH={version}\n"),
        ];
        directory.write(name, lines.join("\n"))
    };
    let html = std::fs::read_to_string(write_page(&directory, &[], &[log("good.log", 1), log("bad.log", 2)])).unwrap();
    for excerpt in ["logging in with ***", "https://ci:***@example.org", "<mark>FOURTH</mark>"] {
        assert!(html.contains(excerpt), "{excerpt}");
    }
    let leaks: Vec<&str> = html.match_indices("zq").map(|(start, _)| &html[start..start + 12]).collect();
    assert!(leaks.is_empty(), "{leaks:?}");
}

#[test]
fn excerpt_ends_at_fact_line() {
    let directory = TestDirectory::new();
    let log =
        |name, value| directory.write(name, format!("+ env\nFIRST={value}\nHOME=/root\nPATH=/bin\nTERM=dumb\nmake\n"));
    let logs = [log("good.log", "one"), log("bad.log", "two")];
    let Some(mut browser) = Browser::open(&write_page(&directory, &[], &logs)) else { return };
    browser.evaluate(OPEN_ALL);
    assert_eq!(browser.visible(".row .log p"), ["+ env", "FIRST=one", "+ env", "FIRST=two"]);
}
