//! The field names and status values follow GitLab's REST API documentation.

use super::mock::{BAD_COMMIT, GOOD_COMMIT, GOOD_LOG, MockServer, create_bad_log, create_lock_files};
use super::{assert_blames_types_node, create_isolated_command};
use crate::repository::TestRepository;
use crate::support::{BINARY, Run, is_program_installed, run};
use serde_json::{Value, json};

const API: &str = "/api/v4/projects/acme%2Fweb%2Fapp";
const PROJECT_URL: &str = "https://gitlab.example.org/acme/web/app";

struct GitLab {
    server: MockServer,
    repository: TestRepository,
}

impl GitLab {
    /// In pipeline 812 of merge request 5, job `test` fails after a lock-only commit. It passed in 809 on main.
    fn start() -> Option<Self> {
        let gitlab = is_program_installed("glab")
            .then(|| GitLab { server: MockServer::default(), repository: TestRepository::new() })?;
        let GitLab { server, repository } = &gitlab;
        let host = json!({"api_host": server.listen_on_loopback(), "api_protocol": "http", "token": "test"});
        let config = json!({"telemetry": false, "host": "gitlab.example.org", "hosts": {"gitlab.example.org": host}});
        let config_path = repository.0.write(".config/glab-cli/config.yml", serde_yaml::to_string(&config).unwrap());
        std::fs::set_permissions(config_path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        let add_json = |path: &str, body| server.add_json(&format!("{API}{path}"), body);
        let create_pipeline = |id: u64, status: &str, reference: &str, commit: &str| json!({"id": id, "status": status, "ref": reference, "sha": commit, "web_url": format!("{PROJECT_URL}/-/pipelines/{id}")});
        let bad = create_pipeline(812, "failed", "refs/merge-requests/5/head", BAD_COMMIT);
        let good = create_pipeline(809, "success", "main", GOOD_COMMIT);
        let create_job = |id: u64, name: &str, pipeline: &Value| json!({"id": id, "name": name, "status": pipeline["status"], "allow_failure": name == "audit", "pipeline": pipeline});
        let merge_request = json!({"iid": 5, "target_branch": "main"});
        add_json("/pipelines", json!([]));
        add_json("/pipelines?ref=main", json!([good]));
        add_json("/pipelines/812", bad.clone());
        add_json("/pipelines/812/jobs", json!([create_job(1, "audit", &bad), create_job(2, "test", &bad)]));
        add_json("/pipelines/809/jobs", json!([create_job(4, "test", &good)]));
        add_json("/jobs/2", create_job(2, "test", &bad));
        add_json("/merge_requests?source_branch=update", json!([merge_request]));
        add_json("/merge_requests/5", merge_request);
        add_json("/merge_requests/5/pipelines", json!([bad]));
        let diffs = json!([{"old_path": "web/package-lock.json", "new_path": "web/package-lock.json"}]);
        add_json("/repository/compare?straight=true", json!({"diffs": diffs, "compare_timeout": false}));
        server.add_text(&format!("{API}/jobs/2/trace"), &create_bad_log());
        server.add_text(&format!("{API}/jobs/4/trace"), GOOD_LOG);
        for (commit, lock) in [GOOD_COMMIT, BAD_COMMIT].iter().zip(create_lock_files()) {
            server.add_text(&format!("{API}/repository/files/web%2Fpackage-lock.json/raw?ref={commit}"), &lock);
        }
        Some(gitlab)
    }

    fn run_why(&self, arguments: &[&str]) -> Run {
        run(create_isolated_command(BINARY, &self.repository.0).args(["why", "--format", "json"]).args(arguments))
    }
}

#[test]
fn explains_pipeline_against_target_branch() {
    let Some(gitlab) = GitLab::start() else { return };
    let report = gitlab.run_why(&[&format!("{PROJECT_URL}/-/pipelines/812")]).assert_status(1).parse_json();
    assert_blames_types_node(&report, 809);
    assert_eq!(report["notes"].as_array().unwrap().len(), 1, "{report:#}");
    assert!(gitlab.server.get_requests().len() <= 12, "{:#?}", gitlab.server.get_requests());
}

#[test]
fn explains_job_url() {
    let Some(gitlab) = GitLab::start() else { return };
    assert_blames_types_node(&gitlab.run_why(&[&format!("{PROJECT_URL}/-/jobs/2")]).assert_status(1).parse_json(), 809);
}

#[test]
fn without_url_uses_merge_request_of_current_branch() {
    let Some(gitlab) = GitLab::start() else { return };
    gitlab.repository.run_git(&["remote", "add", "origin", &format!("{PROJECT_URL}.git")]);
    gitlab.repository.run_git(&["switch", "--create", "update"]);
    assert_blames_types_node(&gitlab.run_why(&[]).assert_status(1).parse_json(), 809);
}

#[test]
fn api_errors_have_hints() {
    let Some(gitlab) = GitLab::start() else { return };
    let assert_error = |status, expected| {
        gitlab.server.add_error(&format!("{API}/pipelines/812"), status, status);
        gitlab.run_why(&[&format!("{PROJECT_URL}/-/pipelines/812")]).assert_error(&[expected, "\nhint: "]);
    };
    assert_error("401 Unauthorized", "glab auth login");
    assert_error("404 Not Found", "was not found");
}

#[test]
fn template_writes_report() {
    let Some(gitlab) = GitLab::start() else { return };
    let template: Value =
        serde_yaml::from_str(include_str!("../../../packaging/gitlab/envdiff.gitlab-ci.yml")).unwrap();
    let script: Vec<_> = template["envdiff"]["script"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let mut command = create_isolated_command("sh", &gitlab.repository.0);
    command.env("CI_PIPELINE_URL", format!("{PROJECT_URL}/-/pipelines/812")).env("ENVDIFF_GITLAB_TOKEN", "test");
    assert!(run(command.args(["-ec", &script.join("\n")])).assert_status(0).stdout.contains("@types/node"));
    assert!(std::fs::read_to_string(gitlab.repository.0.path("envdiff.txt")).unwrap().contains("@types/node"));
}
