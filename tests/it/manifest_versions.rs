//! Manifests that an earlier release saved open without loss. Never regenerate `fixtures/manifests-v1`.

use crate::support::{get_fixture_path, run_json};
use serde_json::Value;

/// Asserts that `actual` has every field of `expected`, and the same array elements and scalars.
#[track_caller]
fn assert_contains(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, value)| assert_contains(&actual[key], value, &format!("{path}.{key}")));
        }
        (Value::Array(actual), Value::Array(expected)) => {
            assert_eq!(actual.len(), expected.len(), "{path}");
            actual.iter().zip(expected).for_each(|(actual, expected)| assert_contains(actual, expected, path));
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[track_caller]
fn assert_pair_opens(name: &str, extension: &str) {
    let paths = ["good", "bad"].map(|side| get_fixture_path(&format!("manifests-v1/{name}-{side}.{extension}")));
    for path in &paths {
        let mut saved: Value = serde_yaml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert_eq!(saved.as_object_mut().unwrap().remove("manifest_version").unwrap(), 1);
        assert_contains(&run_json(["extract", path]), &saved, "");
    }
    let good_log = get_fixture_path(&format!("pairs/{name}/good.log"));
    assert_eq!(run_json([&paths[0], &good_log])["changes"], Value::Array(Vec::new()));
    assert_ne!(run_json(paths)["changes"], Value::Array(Vec::new()));
}

#[test]
fn version_1_json_opens_without_loss() {
    assert_pair_opens("cmake-ringbuf", "json");
}

#[test]
fn version_1_yaml_opens_without_loss() {
    assert_pair_opens("pbuilder-sealbox", "yaml");
}
