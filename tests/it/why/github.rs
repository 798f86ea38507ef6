//! The field names and status values follow GitHub's OpenAPI description.

use super::mock::{BAD_COMMIT, GOOD_COMMIT, GOOD_LOG, MockServer, create_bad_log, create_lock_files};
use super::{assert_blames_types_node, create_isolated_command};
use crate::repository::TestRepository;
use crate::support::{BINARY, Run, is_program_installed, run};
use serde_json::{Value, json};
use std::process::Command;

const API: &str = "/repos/acme/app";
const RUN_URL: &str = "https://github.com/acme/app/actions/runs/812";

struct GitHub {
    server: MockServer,
    repository: TestRepository,
}

fn create_run(number: u64, branch: &str, conclusion: &str) -> Value {
    json!({
        "id": number, "run_number": number, "run_attempt": 1, "workflow_id": 7, "status": "completed",
        "conclusion": conclusion, "head_branch": branch, "head_sha": if number == 812 { BAD_COMMIT } else { GOOD_COMMIT },
        "html_url": format!("https://github.com/acme/app/actions/runs/{number}"), "created_at": "2026-05-04T03:02:01Z",
        "repository": {"full_name": "acme/app"}, "head_repository": {"full_name": "acme/app"}, "pull_requests": [],
    })
}

fn create_job_list<'a>(jobs: impl IntoIterator<Item = (u64, &'a str, &'a str)>) -> Value {
    let jobs = jobs.into_iter().map(|(id, name, conclusion)| json!({"id": id, "name": name, "conclusion": conclusion}));
    json!({"jobs": jobs.collect::<Vec<_>>()})
}

impl GitHub {
    /// In run 812 on main, job `test` fails after a lock-only commit. It passed in run 809.
    fn start() -> Option<Self> {
        let github = is_program_installed("gh")
            .then(|| GitHub { server: MockServer::default(), repository: TestRepository::new() })?;
        let socket_path = github.repository.0.path("api.sock");
        github.server.listen_on_socket(&socket_path);
        github.repository.0.write(".config/gh/config.yml", format!("version: 1\nhttp_unix_socket: {socket_path}\n"));
        github.add_json("", json!({"default_branch": "main"}));
        github.add_json("/actions/runs/812", create_run(812, "main", "failure"));
        github.set_runs("branch=main", &[create_run(812, "main", "failure"), create_run(809, "main", "success")]);
        github.set_jobs(812, &[(1, "lint", "success"), (2, "test", "failure")]);
        github.set_jobs(809, &[(3, "lint", "success"), (4, "test", "success")]);
        github.set_log(2, &create_bad_log());
        github.set_log(4, GOOD_LOG);
        let files = json!({"status": "ahead", "files": [{"filename": "package-lock.json"}]});
        github.add_json(&format!("/compare/{GOOD_COMMIT}...{BAD_COMMIT}"), files);
        for (commit, lock) in [GOOD_COMMIT, BAD_COMMIT].iter().zip(create_lock_files()) {
            github.server.add_text(&format!("{API}/contents/package-lock.json?ref={commit}"), &lock);
        }
        Some(github)
    }

    fn add_json(&self, path: &str, body: Value) {
        self.server.add_json(&format!("{API}{path}"), body);
    }

    fn set_runs(&self, query: &str, runs: &[Value]) {
        self.add_json(&format!("/actions/workflows/7/runs?{query}"), json!({"workflow_runs": runs}));
    }

    fn set_jobs(&self, run_id: u64, jobs: &[(u64, &str, &str)]) {
        self.add_json(&format!("/actions/runs/{run_id}/jobs"), create_job_list(jobs.iter().copied()));
    }

    fn set_log(&self, job_id: u64, log: &str) {
        let redirect = format!("302 Found\r\nLocation: https://storage.example.org/logs/{job_id}");
        self.server.add_response(&format!("{API}/actions/jobs/{job_id}/logs"), &redirect, "");
        self.server.add_text(&format!("/logs/{job_id}"), log);
    }

    fn create_command(&self, program: &str) -> Command {
        let mut command = create_isolated_command(program, &self.repository.0);
        command.env("GH_TOKEN", "test");
        command
    }

    fn run_why(&self, arguments: &[&str]) -> Run {
        run(self.create_command(BINARY).arg("why").args(arguments))
    }

    fn get_report(&self, arguments: &[&str]) -> Value {
        self.run_why(&[arguments, &["--format", "json"]].concat()).parse_json()
    }
}

#[test]
fn explains_lock_only_commit_within_12_requests() {
    let Some(github) = GitHub::start() else { return };
    let stdout = github.run_why(&[RUN_URL]).assert_status(1).stdout;
    assert!(stdout.contains("Job test: run 812 (failed) against run 809 (last passed on main)"), "{stdout}");
    assert!(stdout.contains("only package-lock.json changed in 45b8997..5233d58"), "{stdout}");
    assert!(github.server.get_requests().len() <= 12, "{:#?}", github.server.get_requests());
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
    assert!(github.run_why(&[RUN_URL, "--format", "html"]).stdout.contains("@types/node"));
}

#[test]
fn without_url_uses_current_branch_and_local_commits() {
    let Some(github) = GitHub::start() else { return };
    github.repository.run_git(&["remote", "add", "origin", "git@github.com:acme/app.git"]);
    let [good, bad] = create_lock_files().map(|lock| github.repository.commit_files(&[("package-lock.json", &lock)]));
    github.set_log(4, &format!("HEAD is now at {good} Update\n{GOOD_LOG}"));
    github.set_log(2, &format!("HEAD is now at {bad} Update\n{}", create_bad_log()));
    github.add_json("/actions/runs", json!({"workflow_runs": []}));
    github.run_why(&[]).assert_error(&["branch `main` has no failed run"]);
    github.add_json(
        "/actions/runs?branch=main&status=failure",
        json!({"workflow_runs": [create_run(812, "main", "failure")]}),
    );
    assert_blames_types_node(&github.get_report(&[]), 809);
    assert!(!github.server.get_requests().concat().contains("/contents"));
}

#[test]
fn baseline_is_job_that_passed_in_failed_run() {
    let Some(github) = GitHub::start() else { return };
    let mut fork_run = create_run(811, "main", "success");
    fork_run["head_repository"]["full_name"] = "other/app".into();
    let later_run = create_run(813, "main", "success");
    github.set_runs(
        "branch=main",
        &[later_run, fork_run, create_run(810, "main", "cancelled"), create_run(809, "main", "failure")],
    );
    github.set_jobs(810, &[(5, "test", "cancelled")]);
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
}

#[test]
fn finds_baseline_before_many_failed_runs() {
    let Some(github) = GitHub::start() else { return };
    github.set_runs("branch=main", &vec![create_run(810, "main", "failure"); 100]);
    github.set_jobs(810, &[(5, "test", "failure")]);
    github.set_runs("branch=main&status=success", &[create_run(809, "main", "success")]);
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
}

#[test]
fn baseline_falls_back_to_base_branch() {
    let Some(github) = GitHub::start() else { return };
    github.add_json("/actions/runs/812", create_run(812, "update/deps", "failure"));
    github.set_runs("branch=update%2Fdeps", &[]);
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
}

#[test]
fn diverged_commits_include_changes_on_both_sides() {
    let Some(github) = GitHub::start() else { return };
    for (range, path) in [([GOOD_COMMIT, BAD_COMMIT], "README.md"), ([BAD_COMMIT, GOOD_COMMIT], "package-lock.json")] {
        github.add_json(
            &format!("/compare/{}", range.join("...")),
            json!({"status": "diverged", "files": [{"filename": path}]}),
        );
    }
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
}

#[test]
fn jobs_with_one_cause_are_reported_once() {
    let Some(github) = GitHub::start() else { return };
    github.set_jobs(812, &[(6, "docs", "failure"), (2, "test (24)", "failure"), (2, "test (26)", "timed_out")]);
    github.set_jobs(809, &[(4, "test (24)", "success"), (4, "test (26)", "success")]);
    github.set_log(6, "sh: 1: mkdocs: not found\n");
    let report = github.get_report(&[RUN_URL]);
    assert_blames_types_node(&report, 809);
    assert_eq!(report["jobs"][1]["name"], "test (26)");
    assert_eq!(report["other_failures"][0]["jobs"][0]["name"], "docs");
    assert_eq!(github.get_report(&[RUN_URL, "--job", "test"])["other_failures"], json!([]));
    github.run_why(&[RUN_URL, "--job", "tests"]).assert_error(&["named `tests`", "\nhint: ", "`test (24)`"]);
}

#[test]
fn reads_second_page_of_jobs() {
    let Some(github) = GitHub::start() else { return };
    github.add_json("/actions/runs/812/jobs?page=1", create_job_list([(1, "lint", "success"); 100]));
    assert_blames_types_node(&github.get_report(&[RUN_URL]), 809);
}

#[test]
fn rerun_that_passed_points_to_previous_attempt() {
    let Some(github) = GitHub::start() else { return };
    let mut rerun = create_run(812, "main", "success");
    rerun["run_attempt"] = 2.into();
    github.add_json("/actions/runs/812", rerun);
    github.set_jobs(812, &[(9, "test", "success")]);
    github.add_json("/actions/runs/812/attempts/1/jobs", create_job_list([(2, "test", "failure")]));
    github.add_json("/actions/jobs/2", json!({"id": 2, "name": "test", "conclusion": "failure"}));
    let attempt_url = format!("{RUN_URL}/attempts/1");
    github.run_why(&[RUN_URL]).assert_error(&["no failed job", &attempt_url]);
    assert_blames_types_node(&github.get_report(&[&attempt_url]), 809);
    assert_blames_types_node(&github.get_report(&[&format!("{RUN_URL}/job/2?pr=5#step:4:1")]), 809);
}

#[test]
fn canceled_job_is_explained_only_on_request() {
    let Some(github) = GitHub::start() else { return };
    github.set_jobs(812, &[(2, "test", "cancelled")]);
    github.run_why(&[RUN_URL]).assert_error(&["no failed job", "--job", "`test`"]);
    assert_blames_types_node(&github.get_report(&[RUN_URL, "--job", "test"]), 809);
}

#[test]
fn expired_baseline_log_falls_back_to_single_log() {
    let Some(github) = GitHub::start() else { return };
    github.server.add_error(&format!("{API}/actions/jobs/4/logs"), "410 Gone", "Gone");
    let report = github.get_report(&[RUN_URL]);
    assert!(report["failure"]["text"].as_str().unwrap().contains("TS1165"), "{report:#}");
    assert_eq!(report["notes"][0], "the job passed in run 809, but that log has expired.");
    github.server.add_error(&format!("{API}/actions/jobs/2/logs"), "410 Gone", "Gone");
    github.run_why(&[RUN_URL]).assert_error(&["`test` has expired", "\nhint: "]);
}

#[test]
fn unreadable_commits_are_noted() {
    let Some(github) = GitHub::start() else { return };
    let resource = format!("{API}/compare/{GOOD_COMMIT}...{BAD_COMMIT}");
    github.server.add_error(&resource, "403 Forbidden", "Resource not accessible by integration");
    assert!(github.get_report(&[RUN_URL])["notes"][0].as_str().unwrap().contains("were not read: access to"));
}

#[test]
fn api_errors_have_hints() {
    let Some(github) = GitHub::start() else { return };
    run(github.create_command(BINARY).env_remove("GH_TOKEN").args(["why", RUN_URL])).assert_error(&["gh auth login"]);
    let assert_error = |status, message, expected| {
        github.server.add_error(&format!("{API}/actions/runs/812"), status, message);
        github.run_why(&[RUN_URL]).assert_error(&[expected, "\nhint: "]);
    };
    assert_error("401 Unauthorized", "Bad credentials", "not logged in to github.com");
    assert_error("403 Forbidden", "API rate limit exceeded for user ID 1.", "rate limit of github.com");
    assert_error("404 Not Found", "Not Found", "runs/812 was not found");
}

#[test]
fn rejects_malformed_api_response() {
    let Some(github) = GitHub::start() else { return };
    let assert_rejected = |body: &str| {
        github.server.add_text(&format!("{API}/actions/runs/812"), body);
        github.run_why(&[RUN_URL]).assert_error(&["unexpected response for", "runs/812"]);
    };
    assert_rejected("<html>Sign in</html>");
    assert_rejected(r#"{"id": "812"}"#);
    assert_rejected(&format!(r#"{{"pull_requests": {}"#, "[".repeat(100_000)));
}

#[test]
fn action_writes_job_summary() {
    let Some(github) = GitHub::start() else { return };
    let action: Value = serde_yaml::from_str(include_str!("../../../packaging/action/action.yml")).unwrap();
    let script = action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap();
    let summary_path = github.repository.0.write("summary.md", "");
    let run_action = |url| {
        let variables = [("RUN_URL", url), ("JOB_NAME", ""), ("GITHUB_STEP_SUMMARY", &summary_path)];
        run(github.create_command("bash").envs(variables).args(["-eo", "pipefail", "-c", script]))
    };
    run_action(RUN_URL).assert_status(0);
    let summary = std::fs::read_to_string(&summary_path).unwrap();
    assert!(summary.starts_with("## Job `test`: run 812") && summary.contains("@types/node"), "{summary}");
    run_action("https://github.com/acme/app/actions/runs/1").assert_status(2);
}
