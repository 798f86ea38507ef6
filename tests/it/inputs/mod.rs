//! A log gives the same manifest however it is compressed, encoded, archived or downloaded.

mod download;

use crate::support::{TestDirectory, get_pair_paths, list_fixtures, run_envdiff, run_json, run_with_stdin};
use serde_json::Value;
use std::io::{Cursor, Write};

fn read_log() -> Vec<u8> {
    std::fs::read(&get_pair_paths("pbuilder-sealbox")[1]).unwrap()
}

fn extract_manifest(bytes: impl AsRef<[u8]>) -> Value {
    let directory = TestDirectory::new();
    // The file has no extension, so only its content identifies the format.
    run_envdiff(["extract", "--format", "json", &directory.write("input", bytes)]).assert_status(0).parse_json()
}

/// Returns `bytes` compressed with gzip, bzip2, zstd and xz.
fn compress_in_each_format(bytes: &[u8]) -> Vec<Vec<u8>> {
    let compress = |format| {
        let mut compressed = Vec::new();
        niffler::get_writer(Box::new(&mut compressed), format, niffler::Level::One).unwrap().write_all(bytes).unwrap();
        compressed
    };
    let formats = [niffler::Format::Gzip, niffler::Format::Bzip, niffler::Format::Zstd];
    formats.into_iter().map(compress).chain([liblzma::encode_all(bytes, 1).unwrap()]).collect()
}

fn create_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn create_tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, format!("./{name}"), *content).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn truncated_tar_exits_with_error() {
    let archive = create_tar(&[("build.log", &read_log())]);
    run_with_stdin(&archive[..archive.len() / 2], ["extract", "-"]).assert_error(&["truncated in build.log"]);
}

#[test]
fn reads_compressed_logs_with_one_or_several_streams() {
    let log = read_log();
    let expected = extract_manifest(&log);
    let (head, tail) = log.split_at(log.len() / 2);
    let joined = compress_in_each_format(head)
        .into_iter()
        .zip(compress_in_each_format(tail))
        .map(|(head, tail)| [head, tail].concat());
    for compressed in compress_in_each_format(&log).into_iter().chain(joined) {
        assert_eq!(extract_manifest(&compressed), expected);
        assert_eq!(run_with_stdin(&compressed, ["extract", "-", "--format", "json"]).parse_json(), expected);
    }
}

#[test]
fn truncated_compressed_log_exits_with_error() {
    for compressed in compress_in_each_format(&read_log()) {
        let directory = TestDirectory::new();
        directory.write("truncated", &compressed[..compressed.len() * 3 / 4]);
        directory.run_envdiff(["extract", "truncated"]).assert_error(&["truncated: "]);
    }
}

#[test]
fn encoding_and_newline_style_do_not_change_manifest() {
    let text = String::from_utf8(read_log()).unwrap().replace('\r', "");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let little_endian: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let expected = extract_manifest(&text);
    for encoded in [windows.into_bytes(), compress_in_each_format(&little_endian).remove(0), little_endian, big_endian]
    {
        assert_eq!(extract_manifest(encoded), expected);
    }
}

#[test]
fn invalid_utf8_bytes_become_replacement_characters() {
    let manifest =
        extract_manifest(b"+ export AUTHOR=Ren\xe9 CC=gcc\nSetting up m4 (1.4.19-3) ...\na.c:1:1: error: \xabx\xbb\n");
    assert_eq!(manifest["env"][0]["value"], "Ren\u{fffd}");
    assert_eq!(manifest["env"][1]["value"], "gcc");
    assert_eq!(manifest["packages"][0]["version"], "1.4.19-3");
    assert_eq!(manifest["failure"]["line"], 3);
}

#[test]
fn directory_zip_and_tar_give_same_manifest_with_member_names() {
    let root = compress_in_each_format(b"Mock Version: 6.0\n zlib x86_64 1.3-1.fc41 build 9 k\n").remove(0);
    let members: [(&str, &[u8]); 3] = [
        ("build.log", b"Executing(%build): /bin/sh\na.c:1:1: error: expected ';'\nerror: Bad exit status from x\n"),
        ("logs/root.log.gz", &root),
        ("a.rpm", &[0; 200]),
    ];
    let directory = TestDirectory::new();
    for (name, content) in members {
        directory.write(&format!("result/{name}"), content);
    }
    let manifest = run_json(["extract", &directory.path("result")]);
    assert_eq!(manifest["packages"][0]["member"], "logs/root.log.gz");
    assert_eq!((&manifest["failure"]["member"], &manifest["failure"]["line"]), (&"build.log".into(), &2.into()));
    assert!(manifest["notes"][0].as_str().unwrap().contains("a.rpm"));
    assert_eq!(extract_manifest(create_zip(&members)), manifest);
    assert_eq!(extract_manifest(create_tar(&members)), manifest);
    assert_eq!(extract_manifest(compress_in_each_format(&create_tar(&members)).remove(0)), manifest);
    assert_eq!(run_with_stdin(create_tar(&members), ["extract", "-", "--format", "json"]).parse_json(), manifest);
    assert_eq!(run_with_stdin(create_zip(&members), ["extract", "-", "--format", "json"]).parse_json(), manifest);
}

#[test]
fn archive_members_are_read_in_numeric_order() {
    let members: [(&str, &[u8]); 2] = [
        ("job/10_Upgrade.txt", b"Successfully installed six-1.17.0\n"),
        ("job/2_Install.txt", b"Successfully installed six-1.16.0\n"),
    ];
    let installed = &extract_manifest(create_zip(&members))["packages"][0];
    assert_eq!(&extract_manifest(create_tar(&members))["packages"][0], installed);
    assert_eq!((&installed["version"], &installed["scope"]), (&"1.17.0".into(), &Value::Null));
}

#[test]
fn saved_manifests_give_same_report_as_logs() {
    for pair_directory in list_fixtures("pairs") {
        let directory = TestDirectory::new();
        let logs = ["good", "bad"].map(|side| format!("{pair_directory}/{side}.log"));
        let good = directory.write("good", run_envdiff(["extract", &logs[0]]).assert_status(0).stdout);
        let bad =
            directory.write("bad", run_envdiff(["extract", "--format", "json", &logs[1]]).assert_status(0).stdout);
        let mut expected = run_json(logs);
        // A saved manifest has nothing that distinguishes two masked values.
        expected["circumstances"].as_array_mut().unwrap().retain(|change| change["good"] != "***");
        assert_eq!(run_json([good, bad]), expected, "{pair_directory}");
    }
}

#[test]
fn reads_manifest_with_sorted_keys() {
    let log = crate::support::get_fixture_path("pairs/sbuild-relayctl/bad.log");
    let manifest = crate::support::run_json(["extract", &log]);
    let sorted: std::collections::BTreeMap<_, _> = manifest.as_object().unwrap().iter().collect();
    let sorted = serde_json::to_string_pretty(&sorted).unwrap();
    assert!(sorted.find("manifest_version").unwrap() > 4096);
    assert_eq!(crate::support::run_with_stdin(sorted, ["extract", "-", "--format", "json"]).parse_json(), manifest);
}

#[test]
fn reads_manifest_whose_version_is_the_last_key() {
    let manifest =
        crate::support::run_json(["extract", &crate::support::get_fixture_path("pairs/sbuild-relayctl/bad.log")]);
    let mut entries: Vec<_> = manifest.as_object().unwrap().iter().collect();
    entries.sort_by_key(|(key, _)| (*key == "manifest_version", *key != "packages"));
    let entries: Vec<_> = entries.iter().map(|(key, value)| format!("\"{key}\": {value:#}")).collect();
    let reordered = format!("{{\n{}\n}}", entries.join(",\n"));
    assert_eq!(crate::support::run_with_stdin(reordered, ["extract", "-", "--format", "json"]).parse_json(), manifest);
}

#[test]
fn manifest_that_quotes_a_lock_file_key_is_read_as_a_manifest() {
    let manifest = extract_manifest("+ export CC=gcc\n+ export FIELD=lockfileVersion\n");
    assert_eq!(extract_manifest(manifest.to_string()), manifest);
}

#[test]
fn reads_manifest_in_markdown_fence_and_rejects_json_comment() {
    let log = crate::support::get_fixture_path("pairs/sbuild-relayctl/bad.log");
    let saved = crate::support::run_json(["extract", &log]);
    for (language, text) in [("json", format!("{saved}\n")), ("yaml", serde_yaml::to_string(&saved).unwrap())] {
        assert_eq!(extract_manifest(format!("```{language}\n{text}```\n")), saved);
    }
    crate::support::run_with_stdin(format!("// nightly\n{saved}"), ["extract", "-"])
        .assert_error(&["not a valid manifest", "line 1"]);
}
