# Explains the pipeline's failed jobs by comparing each with its last passing run.
#
# The job's image needs envdiff and glab. ENVDIFF_GITLAB_TOKEN must be a masked CI/CD variable that holds an access
# token with the read_api scope, because CI_JOB_TOKEN cannot read job logs.
envdiff:
  stage: .post
  when: on_failure
  allow_failure: true
  dependencies: []
  variables:
    GIT_STRATEGY: none
  script:
    - export GITLAB_TOKEN="$ENVDIFF_GITLAB_TOKEN"
    # Exit status 1 means that changes were found.
    - envdiff why "$CI_PIPELINE_URL" -o envdiff.txt || [ $? = 1 ]
    - cat envdiff.txt
  artifacts:
    expose_as: envdiff report
    paths: [envdiff.txt]
