[[- define "install"]]
      - name: Fetch sluice at the pinned version
        run: |
          if [ -z "$SLUICE_SOURCE" ] || [ -z "$SLUICE_REF" ]; then
            echo "::error::Set SLUICE_SOURCE to the git URL of sluice and SLUICE_REF to a commit or tag, in .github/workflows/sluice.yml or as repository variables."
            exit 1
          fi
          git clone --quiet --no-checkout -- "$SLUICE_SOURCE" "$RUNNER_TEMP/sluice-source"
          cd "$RUNNER_TEMP/sluice-source"
          # A tag or a commit, never a branch, which would move.
          if ! commit=$(git rev-parse --quiet --verify "refs/tags/$SLUICE_REF^{commit}"); then
            commit=$(git rev-parse --quiet --verify --end-of-options "$SLUICE_REF^{commit}") || true
            if [ "${commit#"$SLUICE_REF"}" = "$commit" ]; then
              echo "::error::SLUICE_REF is neither a tag nor a commit of SLUICE_SOURCE."
              exit 1
            fi
          fi
          git checkout --quiet --detach "$commit"
      - uses: actions/setup-go@v6
        with:
          go-version-file: ${{ runner.temp }}/sluice-source/go.mod
          cache: false
      - name: Build sluice
        run: |
          cd "$RUNNER_TEMP/sluice-source"
          CGO_ENABLED=0 go build -trimpath -o "$RUNNER_TEMP/sluice-bin/sluice" ./cmd/sluice
          echo "$RUNNER_TEMP/sluice-bin" >> "$GITHUB_PATH"
[[- end]]
[[- define "guard"]]
          # Until this step ends, the runner reads no output as a command.
          exec 2>&1
          resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
[[- end -]]
name: sluice

on:
  push:
  pull_request:
  schedule:
    - cron: "43 11 * * 1"
  workflow_dispatch:

permissions:
  contents: read

# Where sluice is built from. To upgrade, change SLUICE_REF to another commit or tag.
env:
  SLUICE_SOURCE: [[with .Source]][[printf "%q" .]][[else]]${{ vars.SLUICE_SOURCE }}[[end]]
  SLUICE_REF: [[with .Ref]][[printf "%q" .]][[else]]${{ vars.SLUICE_REF }}[[end]]

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'push' || github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
[[- template "install"]]
      - name: Check the store
        run: sluice check --home .

  weekly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' && github.ref_type == 'branch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: sluice-weekly
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
[[- template "install"]]
      - name: Mine the synced captures and push the result
        run: |
[[- template "guard"]]
          git checkout --quiet -B "$GITHUB_REF_NAME"
          # Exit code 1 means that a capture needs a person. The rest is still pushed.
          status=0
          sluice propose . --home . --repo . --branch "$GITHUB_REF_NAME" --write --redact || status=$?
          if [ "$status" -le 1 ]; then
            sluice sync --home .
          fi
          exit "$status"
      - name: List the pending rules
        if: ${{ !cancelled() }}
        run: |
[[- template "guard"]]
          sluice rules --home . --status pending --markdown >> "$GITHUB_STEP_SUMMARY"
