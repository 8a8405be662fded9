# Include from .gitlab-ci.yml. See docs/ci.md.
# It times the merge request's base and then the merge request, on the same runner.
gpuharness:
  # Without a GPU: no tag, debian:12, configs/ci-host.yaml, and a wide threshold such as 0.5.
  tags: [gpu]
  image: nvidia/cuda:13.0.0-devel-ubuntu24.04
  resource_group: gpuharness  # two jobs on one GPU would disturb each other's times
  timeout: 1h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    CONFIG: configs/ci.yaml
    THRESHOLD: "0.02"
    GIT_DEPTH: "0"
    # Shorter than the job, so that a run that is cut off still publishes its failing junit.xml.
    RUNNER_SCRIPT_TIMEOUT: 55m
  before_script:
    - command -v git || { apt-get update -qq && apt-get install -y -qq git; }
  script:
    # The label new-baseline accepts a slowdown or a removed case. The results must still be right.
    # Status 1 is a failing base, which this merge request may be the one to mend.
    - |
      set --
      if ! echo ",$CI_MERGE_REQUEST_LABELS," | grep -q ,new-baseline,; then
        git worktree add --force --detach build/base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
        (cd build/base && ./gpuharness run "$CONFIG" --out ../baseline) || test $? -eq 1
        set -- --baseline build/baseline --threshold "$THRESHOLD"
      fi
      ./gpuharness run "$CONFIG" --out reports/gate "$@"
  # An artifact does not follow a link such as reports/latest, so the run names its folder.
  artifacts:
    when: always
    expose_as: gpuharness report
    paths: [reports/gate/]  # report.html, summary.md and the rest
    reports:
      junit: reports/gate/junit.xml
