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
          files: [$all, "!**/internal/model/**", "!**/internal/embed/**", "!**/internal/serve/**", "!$test"]
          deny:
            - { pkg: net/http, desc: "only model, embed and serve use the network" }
        gitleaks:
          files: ["!**/redact/**"]
          deny:
            - { pkg: github.com/zricethezav/gitleaks, desc: only redact knows gitleaks }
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
