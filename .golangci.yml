version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # A failed write to a terminal has nowhere to be reported.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # Files that are written check Sync or Close themselves.
        - (*os.File).Close
        - (*os.Root).Close
    gocognit:
      min-complexity: 30
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.Std(out|err))$
          msg: only cmd/sluice prints
    # The import table of docs/architecture.md.
    depguard:
      rules:
        offline:
          files: [$all]
          deny:
            - { pkg: net/http, desc: sluice makes no network call }
        gitleaks:
          files: ["!**/redact/**"]
          deny:
            - { pkg: github.com/zricethezav/gitleaks, desc: only redact knows gitleaks }
        leaves:
          list-mode: lax
          files: ["**/ingest/*.go", "**/redact/*.go", "**/internal/anchor/*.go", "!$test"]
          deny: &project
            - { pkg: github.com/sluice/sluice, desc: see the import table in docs/architecture.md }
        attribution:
          list-mode: lax
          files: ["**/attribution/*.go", "!$test"]
          allow: [github.com/sluice/sluice/ingest]
          deny: *project
        observe:
          list-mode: lax
          files: ["**/internal/observe/**", "!$test"]
          allow:
            - github.com/sluice/sluice/internal/anchor
            - github.com/sluice/sluice/internal/observe
          deny: *project
        rules:
          list-mode: lax
          files: ["**/internal/rules/**", "!$test"]
          allow:
            - github.com/sluice/sluice/internal/anchor
            - github.com/sluice/sluice/internal/observe
            - github.com/sluice/sluice/internal/rules
          deny: *project
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          allow:
            - github.com/sluice/sluice/internal/anchor
            - github.com/sluice/sluice/internal/observe
            - github.com/sluice/sluice/internal/rules
          deny: *project
        secrets:
          list-mode: lax
          files: ["**/internal/secrets/**", "!$test"]
          allow:
            - github.com/sluice/sluice/internal/store
            - github.com/sluice/sluice/redact
          deny: *project
        propose:
          files: ["**/propose/*.go", "!$test"]
          deny:
            - &review { pkg: github.com/sluice/sluice/internal/review, desc: "propose, review, publish and syncrepo meet only in cmd/sluice" }
            - &publish { pkg: github.com/sluice/sluice/internal/publish, desc: "propose, review, publish and syncrepo meet only in cmd/sluice" }
            - &syncrepo { pkg: github.com/sluice/sluice/internal/syncrepo, desc: "propose, review, publish and syncrepo meet only in cmd/sluice" }
        review:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - &propose { pkg: github.com/sluice/sluice/propose, desc: "propose, review, publish and syncrepo meet only in cmd/sluice" }
            - *publish
            - *syncrepo
        publish:
          files: ["**/internal/publish/**", "!$test"]
          deny: [*propose, *review, *syncrepo]
        syncrepo:
          files: ["**/internal/syncrepo/**", "!$test"]
          deny: [*propose, *review, *publish]
  exclusions:
    rules:
      - path: cmd/sluice/main\.go|_test\.go
        linters: [forbidigo]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sluice/sluice]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
