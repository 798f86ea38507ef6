//! The field names and result values follow Jenkins's remote access API.

use super::mock::{GOOD_LOG, MockServer, create_bad_log, create_lock_files};
use super::{assert_blames_types_node, create_isolated_command};
use crate::repository::TestRepository;
use crate::support::{BINARY, Run, run};
use serde_json::json;

const PROJECT_PATH: &str = "/ci/job/app";

struct Jenkins {
    server: MockServer,
    address: String,
    repository: TestRepository,
}

impl Jenkins {
    /// Build 12 of main and build 1 of PR-5 fail after a lock-only commit. Build 9 of main passed.
    fn start() -> Self {
        let (server, repository) = (MockServer::default(), TestRepository::new());
        let [good, bad] = create_lock_files().map(|lock| repository.commit_files(&[("package-lock.json", &lock)]));
        let add_json = |path: &str, body| server.add_json(&format!("{PROJECT_PATH}{path}/api/json"), body);
        let create_build = |number: u64, result: &str| json!({"number": number, "result": result, "timestamp": number});
        let builds = [(13, "SUCCESS"), (12, "FAILURE"), (11, "ABORTED"), (9, "SUCCESS")];
        add_json("/job/main", json!({"builds": builds.map(|(number, result)| create_build(number, result))}));
        add_json("/job/main/12", create_build(12, "FAILURE"));
        add_json("/job/main/lastFailedBuild", create_build(12, "FAILURE"));
        add_json("/job/PR-5", json!({"builds": []}));
        add_json("/job/PR-5/1", json!({"number": 1, "result": "UNSTABLE", "timestamp": 12}));
        let class = "org.jenkinsci.plugins.workflow.multibranch.WorkflowMultiBranchProject";
        add_json("", json!({"_class": class, "jobs": [{"name": "PR-5"}, {"name": "main"}]}));
        let bad_log = create_bad_log();
        for (build, commit, log) in
            [("main/9", &good, GOOD_LOG), ("main/12", &bad, &bad_log), ("PR-5/1", &bad, &bad_log)]
        {
            let log = format!("Checking out Revision {commit} (origin/main)\n{log}");
            server.add_text(&format!("{PROJECT_PATH}/job/{build}/consoleText"), &log);
        }
        Jenkins { address: server.listen_on_loopback(), server, repository }
    }

    fn run_why(&self, user_info: &str, path: &str, variables: &[(&str, &str)]) -> Run {
        let url = format!("http://{user_info}{}{PROJECT_PATH}/job/{path}", self.address);
        let mut command = create_isolated_command(BINARY, &self.repository.0);
        run(command.envs(variables.iter().copied()).args(["why", "--format", "json", &url]))
    }
}

#[test]
fn explains_build_against_last_earlier_success() {
    let jenkins = Jenkins::start();
    assert_blames_types_node(&jenkins.run_why("", "main/12/console", &[]).assert_status(1).parse_json(), 9);
    assert_blames_types_node(&jenkins.run_why("", "main/", &[]).assert_status(1).parse_json(), 9);
}

#[test]
fn baseline_falls_back_to_main_branch_job() {
    assert_blames_types_node(&Jenkins::start().run_why("", "PR-5/1/", &[]).assert_status(1).parse_json(), 9);
}

#[test]
fn token_is_sent_only_to_jenkins_url() {
    let jenkins = Jenkins::start();
    let has_sent_token = |server_url: &str| {
        jenkins.run_why(
            "",
            "main/12",
            &[("JENKINS_URL", server_url), ("JENKINS_USER_ID", "me"), ("JENKINS_API_TOKEN", "x")],
        );
        jenkins.server.get_requests().last().unwrap().contains("Basic bWU6eA==")
    };
    assert!(has_sent_token(&format!("http://{}/ci/", jenkins.address)));
    assert!(!has_sent_token(&format!("http://{}/c", jenkins.address)));
}

#[test]
fn credentials_in_url_are_not_printed() {
    let jenkins = Jenkins::start();
    assert!(!jenkins.run_why("me:hunter2@", "main/12", &[]).assert_status(1).stdout.contains("hunter2"));
    jenkins.server.add_response(&format!("{PROJECT_PATH}/job/main/12/api/json"), "403 Forbidden", "");
    let stderr = jenkins.run_why("me:hunter2@", "main/12", &[]).assert_status(2).stderr;
    assert!(stderr.contains("JENKINS_API_TOKEN") && !stderr.contains("hunter2"), "{stderr}");
}
