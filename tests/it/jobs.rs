//! CI runs with several jobs are compared job by job.

use crate::support::{TestDirectory, run_json};
use serde_json::Value;

/// Returns the log of a GitHub Actions job that installs `version` of httpx, and fails with `error` if it is given.
fn format_job(name: &str, version: &str, error: Option<&str>) -> String {
    let result = error
        .map_or("3 passed in 0.2s".into(), |error| format!("{error}\n##[error]Process completed with exit code 1."));
    format!(
        "Current runner version: '2.321.0'\nComplete job name: {name}\n##[group]Run uv sync && pytest\n##[endgroup]\n\
         Installed 1 package in 4ms\n + httpx=={version}\n{result}\nCleaning up orphan processes\n"
    )
}

const ERROR: Option<&str> = Some("E   ImportError: cannot import name 'Proxies' from 'httpx'");

fn compare(good: &[String], bad: &[String]) -> Value {
    let directory = TestDirectory::new();
    run_json([directory.write("good.log", good.concat()), directory.write("bad.log", bad.concat())])
}

fn list_changes(report: &Value) -> Vec<String> {
    let changes = report["changes"].as_array().unwrap().iter();
    changes.map(|change| format!("{} {} {}", change["name"], change["good"], change["bad"]).replace('"', "")).collect()
}

fn create_runs() -> [[String; 2]; 2] {
    let worker = format_job("worker", "0.27.2", None);
    [[worker.clone(), format_job("api", "0.27.0", None)], [format_job("api", "0.28.1", ERROR), worker]]
}

#[track_caller]
fn assert_explains_api_job(report: &Value) {
    assert_eq!(list_changes(report), ["httpx 0.27.0 0.28.1"]);
    assert_eq!(report["builds"]["bad"]["status"], "failure");
    assert_eq!([&report["builds"]["good"]["job"], &report["builds"]["bad"]["job"]], ["api", "api"]);
}

#[test]
fn passing_job_does_not_hide_failing_job() {
    let [good, bad] = create_runs();
    assert_explains_api_job(&compare(&good, &bad));
}

#[test]
fn jobs_are_split_by_gh_line_prefix() {
    let add_prefixes = |log: String| {
        let name = if log.contains("name: api") { "api" } else { "worker" };
        let lines = log.lines().skip(2).map(|line| format!("{name}\tRun tests\t2027-01-06T06:00:00.1234567Z {line}\n"));
        lines.collect::<String>()
    };
    let [good, bad] = create_runs().map(|jobs| jobs.map(add_prefixes));
    assert_explains_api_job(&compare(&good, &bad));
}

#[test]
fn run_directory_with_job_and_step_files_has_each_job_once() {
    let directory = TestDirectory::new();
    for (side, jobs) in ["good", "bad"].into_iter().zip(create_runs()) {
        for (index, log) in jobs.iter().enumerate() {
            let (setup, tests) = log.split_at(log.find("##[group]").unwrap());
            directory.write(&format!("{side}/{index}_job{index}.txt"), log);
            directory.write(&format!("{side}/job{index}/1_Set up job.txt"), setup);
            directory.write(&format!("{side}/job{index}/2_Run tests.txt"), tests);
        }
    }
    assert_explains_api_job(&run_json([directory.path("good"), directory.path("bad")]));
    assert_eq!(run_json(["extract", &directory.path("bad")])["jobs"].as_array().unwrap().len(), 2);
}

#[test]
fn saved_manifests_keep_their_jobs() {
    let directory = TestDirectory::new();
    let [good, bad] = create_runs();
    let manifests = [("good", good), ("bad", bad)].map(|(side, jobs)| {
        let manifest = directory.path(&format!("{side}.yaml"));
        directory.run_envdiff(["extract", &directory.write(side, jobs.concat()), "-o", &manifest]).assert_status(0);
        manifest
    });
    assert_explains_api_job(&run_json(manifests));
}

#[test]
fn change_in_any_passing_job_is_reported_once() {
    let create_run =
        |versions: [&str; 3]| [0, 1, 2].map(|index| format_job(&format!("job{index}"), versions[index], None));
    let report = compare(&create_run(["0.26.0", "0.27.0", "0.27.0"]), &create_run(["0.26.0", "0.28.1", "0.28.1"]));
    assert_eq!(list_changes(&report), ["httpx 0.27.0 0.28.1"]);
}

#[test]
fn renamed_matrix_job_is_compared_with_removed_entry() {
    let kept = format_job("test (3.13)", "0.28.1", None);
    let good = [kept.clone(), format_job("test (3.9)", "0.27.0", None)];
    let report = compare(&good, &[kept, format_job("test (3.10)", "0.28.1", ERROR)]);
    assert_eq!(list_changes(&report)[0], "httpx 0.27.0 0.28.1");
    assert!(report["notes"].to_string().contains("`test (3.10)` is compared with job `test (3.9)`"), "{report}");
}

#[test]
fn job_that_already_failed_is_listed_but_not_explained() {
    let [good, bad] = create_runs();
    let broken = [format_job("docs", "0.27.2", Some("E   KeyError: 'theme'"))];
    let report = compare(&[&broken[..], &good].concat(), &[&broken[..], &bad].concat());
    assert_explains_api_job(&report);
    assert!(report["notes"].to_string().contains("also failed: `docs`"), "{report}");
}

#[test]
fn secret_from_one_job_is_masked_in_another() {
    let directory = TestDirectory::new();
    let log = format!("{}export API_TOKEN=swordfish7\n", format_job("deploy", "0.27.2", None))
        + &format_job("api", "0.28.1", Some("E   ValueError: swordfish7 was rejected"));
    let manifest = directory.run_envdiff(["extract", &directory.write("run.log", log)]).assert_status(0).stdout;
    assert!(manifest.contains("*** was rejected") && !manifest.contains("swordfish7"), "{manifest}");
}

#[test]
fn jobs_with_the_same_name_and_different_facts_are_both_kept() {
    let log = [format_job("test", "0.27.0", None), format_job("test", "0.28.1", None)].concat();
    let manifest = envdiff::Reader::default().read_from("run.log", log.as_bytes()).unwrap();
    assert_eq!(manifest.jobs.len(), 2);
}

#[test]
fn jobs_that_are_not_compared_are_mentioned() {
    let jobs = [format_job("api", "0.27.0", None), format_job("worker", "0.28.1", None)];
    let notes = compare(&jobs[..1], &jobs)["notes"].to_string();
    assert!(notes.contains("only job `api` of the bad run's 2 jobs is compared"), "{notes}");
}
