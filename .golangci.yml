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
    misspell:
      # A program's name, and typos that tests type on purpose.
      ignore-rules: [mosquitto, nto, wrok]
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
          files: [$all, "!**/internal/model/**", "!**/internal/embed/**", "!**/internal/serve/**", "!$test"]
          deny:
            - { pkg: net/http, desc: "only model, embed and serve use the network" }
        gitleaks:
          files: ["!**/redact/**"]
          deny:
            - { pkg: github.com/zricethezav/gitleaks, desc: only redact knows gitleaks }
        leaves:
          list-mode: lax
          files: ["**/internal/agent/**", "**/internal/anchor/**", "**/internal/disk/**", "**/internal/english/**", "**/internal/jsonedit/**", "**/internal/timespec/**", "**/redact/*.go", "!$test"]
          allow:
            - &english github.com/sluice/sluice/internal/english
          deny: &project
            - { pkg: github.com/sluice/sluice, desc: see the import table in docs/architecture.md }
        plain:
          list-mode: lax
          files: ["**/internal/plain/**", "!$test"]
          allow:
            - &redact github.com/sluice/sluice/redact
          deny: *project
        no-store:
          list-mode: lax
          files: ["**/ingest/*.go", "**/attribution/*.go", "**/internal/connect/**", "**/internal/contextrepo/**", "**/internal/embed/**", "**/internal/model/**", "**/internal/serve/**", "!$test"]
          allow:
            - &agent github.com/sluice/sluice/internal/agent
            - &anchor github.com/sluice/sluice/internal/anchor
            - &disk github.com/sluice/sluice/internal/disk
            - *english
            - &timespec github.com/sluice/sluice/internal/timespec
            - *redact
            - &plain github.com/sluice/sluice/internal/plain
            - github.com/sluice/sluice/internal/jsonedit
            - &ingest github.com/sluice/sluice/ingest
            - &contextrepo github.com/sluice/sluice/internal/contextrepo
          deny: *project
        observe:
          list-mode: lax
          files: ["**/internal/observe/**", "!$test"]
          allow: [*anchor, *english]
          deny: *project
        rules:
          list-mode: lax
          files: ["**/internal/rules/**", "!$test"]
          allow:
            - *anchor
            - *english
            - &observe github.com/sluice/sluice/internal/observe$
          deny: *project
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          allow:
            - *agent
            - *anchor
            - *disk
            - *english
            - *timespec
            - *redact
            - *plain
            - *observe
            - &rules github.com/sluice/sluice/internal/rules
          deny: *project
        workspace:
          list-mode: lax
          files: ["**/internal/workspace/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, &store github.com/sluice/sluice/internal/store]
          deny: *project
        propose:
          list-mode: lax
          files: ["**/propose/*.go", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, &workspace github.com/sluice/sluice/internal/workspace, *ingest, &attribution github.com/sluice/sluice/attribution]
          deny: *project
        observer:
          list-mode: lax
          files: ["**/internal/observer/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, &model github.com/sluice/sluice/internal/model]
          deny: *project
        recall:
          list-mode: lax
          files: ["**/internal/recall/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace]
          deny: *project
        contextkit:
          list-mode: lax
          files: ["**/internal/contextkit/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace]
          deny: *project
        syncrepo:
          list-mode: lax
          files: ["**/internal/syncrepo/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, *ingest, &contextkit github.com/sluice/sluice/internal/contextkit]
          deny: *project
        publish:
          list-mode: lax
          files: ["**/internal/publish/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, *contextkit, *contextrepo]
          deny: *project
        audit:
          list-mode: lax
          files: ["**/internal/audit/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, *contextrepo, &publish github.com/sluice/sluice/internal/publish]
          deny: *project
        hook:
          list-mode: lax
          files: ["**/internal/hook/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, *contextrepo, *publish]
          deny: *project
        mcpserver:
          list-mode: lax
          files: ["**/internal/mcpserver/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, *contextkit, *contextrepo, &recall github.com/sluice/sluice/internal/recall]
          deny: *project
        review:
          list-mode: lax
          files: ["**/internal/review/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, &audit github.com/sluice/sluice/internal/audit, *contextkit, *contextrepo, &review github.com/sluice/sluice/internal/review]
          deny: *project
        status:
          list-mode: lax
          files: ["**/internal/status/**", "!$test"]
          allow: [*agent, *anchor, *disk, *english, *timespec, *redact, *plain, *observe, *rules, *store, *workspace, &connect github.com/sluice/sluice/internal/connect, &hook github.com/sluice/sluice/internal/hook, &observer github.com/sluice/sluice/internal/observer, *publish, *review]
          deny: *project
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
