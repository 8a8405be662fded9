# Copy to .github/workflows/gpuharness.yml. See docs/ci.md.
# It times the pull request's base and then the pull request, on the same runner.
name: gpuharness

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: gpuharness-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    # A self-hosted runner runs the pull request's code: require approval for forks.
    # Without a GPU: ubuntu-latest, configs/ci-host.yaml, and a wide threshold such as 0.5.
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 70
    env:
      CONFIG: configs/ci.yaml
      THRESHOLD: "0.02"
      # This label accepts a slowdown or a removed case. The results must still be right.
      ACCEPTED: ${{ contains(github.event.pull_request.labels.*.name, 'new-baseline') }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: build/base

      - name: Time the base
        if: env.ACCEPTED != 'true'
        working-directory: build/base
        # Status 1 is a failing base, which this pull request may be the one to mend.
        run: ./gpuharness run "$CONFIG" --out ../baseline || test $? -eq 1

      # If its time runs out, the summary and junit.xml say that the run did not finish.
      - name: Check and time the pull request
        timeout-minutes: 30
        run: |
          if [ "$ACCEPTED" != true ]; then
            set -- --baseline build/baseline --threshold "$THRESHOLD"
          fi
          ./gpuharness run "$CONFIG" --out reports/gate "$@"

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('reports/gate/summary.md') != '' }}
        run: cat reports/gate/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Publish report.html, junit.xml and the rest
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gpuharness
          path: reports/gate
