//! The JSON Schemas: they match the types, and the commands' output conforms to them.

use crate::support::{
    TestDirectory, is_program_installed, list_fixtures, run, run_envdiff, run_json, write_mass_rebuild,
};
use serde_json::Value;
use snapbox::data::DataFormat;
use std::process::Command;

#[test]
fn documented_schemas_match_types() {
    for name in ["manifest", "report"] {
        let documented = snapbox::Data::read_from(format!("docs/{name}.schema.json").as_ref(), Some(DataFormat::Text));
        snapbox::assert_data_eq!(run_envdiff(["schema", name]).assert_status(0).stdout, documented.raw());
    }
}

fn validate(name: &str, documents: &[Value]) -> crate::support::Run {
    let directory = TestDirectory::new();
    let mut validator = Command::new("jsonschema");
    for (index, document) in documents.iter().enumerate() {
        validator.args(["--instance", &directory.write(&format!("{index}.json"), document.to_string())]);
    }
    run(validator.arg(directory.write("schema.json", run_envdiff(["schema", name]).assert_status(0).stdout)))
}

#[test]
fn command_output_conforms_to_schemas() {
    if !is_program_installed("jsonschema") {
        return;
    }
    let pairs = list_fixtures("pairs").into_iter().map(|pair| ["good", "bad"].map(|side| format!("{pair}/{side}.log")));
    let (manifests, reports): (Vec<_>, Vec<_>) =
        pairs.map(|logs| (run_json(["extract", &logs[1]]), run_json(logs))).unzip();
    validate("manifest", &manifests).assert_status(0);
    validate("report", &reports).assert_status(0);
    validate("history", &[run_json([vec!["history".into()], list_fixtures("history")].concat())]).assert_status(0);
    validate("triage", &[run_json([vec!["triage".into()], write_mass_rebuild(&TestDirectory::new()).into()].concat())])
        .assert_status(0);

    let mut broken = reports[0].clone();
    broken["verdict"] = "guilty".into();
    validate("report", &[broken]).assert_status(1);
}
