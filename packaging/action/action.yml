name: envdiff why
description: Explain the failed jobs of a run in the job summary, by comparing each with its last passing run.
inputs:
  run-url:
    description: The run to explain. The default is the run that triggered a workflow_run event, or else this run.
    default: ${{ github.event.workflow_run.html_url || format('{0}/{1}/actions/runs/{2}', github.server_url, github.repository, github.run_id) }}
  job:
    description: Explain only this job, or its matrix entries. The default is every failed job.
    default: ""
  token:
    description: A token with read access to actions and contents.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Build envdiff unless it is on PATH
      shell: bash
      run: |
        if ! command -v envdiff; then
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --path "$GITHUB_ACTION_PATH/../.." --root "$RUNNER_TEMP/envdiff"
          echo "$RUNNER_TEMP/envdiff/bin" >>"$GITHUB_PATH"
        fi
    - name: Explain the failure
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        RUN_URL: ${{ inputs.run-url }}
        JOB_NAME: ${{ inputs.job }}
      # Exit status 1 means that changes were found.
      run: |
        envdiff why --format markdown ${JOB_NAME:+"--job=$JOB_NAME"} -- "$RUN_URL" >>"$GITHUB_STEP_SUMMARY" || {
          status=$?
          [ "$status" = 1 ] || exit "$status"
        }
