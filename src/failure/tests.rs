//! Checks that a failure is explained when no rule recognizes the tools in its log.

use super::select_root_error;
use crate::diff::diff;
use crate::log::Extractor;
use crate::model::{Pair, Status};

/// Asserts that, without any rule, the root error contains `expected_error` and the change has `expected_versions`.
fn assert_explained_without_rules(logs: Pair<&str>, expected_error: &str, expected_versions: [&str; 2]) {
    let manifests = logs.map(|log| {
        let mut extractor = Extractor::without_rules();
        extractor.read(None, &mut log.as_bytes()).unwrap();
        extractor.finish().unwrap()
    });
    let manifests = Pair::new(&manifests.good, &manifests.bad);
    assert_eq!(manifests.bad.status, Status::Failure);
    let error = &select_root_error(manifests).unwrap().text;
    assert!(error.contains(expected_error), "{error}");
    let changes: Vec<String> = diff(manifests).changes.iter().map(ToString::to_string).collect();
    assert!(changes.iter().any(|change| change.contains(&expected_versions.join(" -> "))), "{changes:?}");
}

#[test]
fn maven_failure_is_explained_without_rules() {
    let good = "[INFO] Scanning for projects...\n[INFO] --- compiler:3.11.0:compile (default-compile) @ app ---\n\
        [INFO] Compiling 1 source file to /src/target/classes\n[INFO] BUILD SUCCESS\n[INFO] Total time:  1.2 s\n";
    let bad = "[INFO] Scanning for projects...\n[INFO] --- compiler:3.13.0:compile (default-compile) @ app ---\n\
        [INFO] Compiling 1 source file to /src/target/classes\n[INFO] -------------\n[ERROR] COMPILATION ERROR : \n\
        [INFO] -------------\n[ERROR] /src/App.java:[7,9] cannot find symbol\n  symbol:   class Parser\n\
        [INFO] 1 error\n[INFO] BUILD FAILURE\n[INFO] Total time:  1.1 s\n[ERROR] -> [Help 1]\n\
        [ERROR] Re-run Maven using the -X switch to enable full debug logging.\n";
    assert_explained_without_rules(Pair::new(good, bad), "cannot find symbol", ["3.11.0", "3.13.0"]);
}

#[test]
fn pytest_failure_is_explained_without_rules() {
    let good = "==== test session starts ====\nplatform linux -- Python 3.12.3, pytest-7.4.4, pluggy-1.5.0\n\
        collected 1 item\n\ntest_a.py .   [100%]\n\n==== 1 passed in 0.01s ====\n";
    let bad = "==== test session starts ====\nplatform linux -- Python 3.12.3, pytest-8.0.0, pluggy-1.5.0\n\
        collected 1 item\n\ntest_a.py F   [100%]\n\n==== FAILURES ====\n____ TestA.test_read ____\n\n\
        \x20   def test_read(self):\n>       self.file.read()\n\
        E       AttributeError: 'TestA' object has no attribute 'file'\n\ntest_a.py:6: AttributeError\n\
        ==== 1 failed in 0.02s ====\n";
    assert_explained_without_rules(Pair::new(good, bad), "has no attribute 'file'", ["7.4.4", "8.0.0"]);
}

#[test]
fn cargo_failure_is_explained_without_rules() {
    let good =
        "   Compiling quill v0.8.5\n   Compiling app v0.1.0 (/src)\n    Finished `dev` profile target(s) in 1.20s\n";
    let bad = "   Compiling quill v0.9.0\n   Compiling app v0.1.0 (/src)\n\
        error[E0425]: cannot find function `open` in crate `quill`\n --> src/main.rs:2:12\n  |\n\
        2 |     quill::open();\n  |            ^^^^ not found in `quill`\n\n\
        For more information about this error, try `rustc --explain E0425`.\n\
        error: could not compile `app` (bin \"app\") due to 1 previous error\n";
    assert_explained_without_rules(Pair::new(good, bad), "cannot find function `open`", ["0.8.5", "0.9.0"]);
}
