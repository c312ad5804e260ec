version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        only-through-the-api:
          files:
            - "**/web/**"
            - "**/handlers/**"
            - "**/views/**"
            - "**/session/**"
            - "**/internal/client/**"
            - "**/internal/cli/**"
            - "**/internal/mcp/**"
            - "!$test"
          deny:
            - pkg: divergent/internal/store
              desc: reach data through the API client, with the caller's key
            - pkg: divergent/internal/db
              desc: reach data through the API client, with the caller's key
            - pkg: divergent/internal/api
              desc: reach data through the API client, with the caller's key
            - pkg: database/sql
              desc: reach data through the API client, with the caller's key
    staticcheck:
      checks: ["all", "-QF1008"]
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
    - golines
  settings:
    golines:
      max-len: 120
      tab-len: 2
      reformat-tags: false
      chain-split-dots: false
    goimports:
      local-prefixes:
        - divergent
