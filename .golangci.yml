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
            - "**/internal/importer/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/store, desc: use the API client }
            - { pkg: divergent/internal/db, desc: use the API client }
            - { pkg: divergent/internal/api, desc: use the API client }
            - { pkg: divergent/internal/traces$, desc: use the API client }
            - { pkg: divergent/internal/traces/expiry, desc: use the API client }
            - { pkg: divergent/internal/traces/sessions, desc: use the API client }
            - { pkg: divergent/internal/integrity, desc: use the API client }
            - { pkg: divergent/internal/scores, desc: use the API client }
            - { pkg: divergent/internal/queues, desc: use the API client }
            - { pkg: divergent/internal/access, desc: use the API client }
            - { pkg: divergent/internal/audit, desc: use the API client }
            - { pkg: divergent/internal/ingest/writer, desc: use the API client }
            - { pkg: divergent/internal/sample, desc: use the API client }
            - { pkg: divergent/internal/admin, desc: use the API client }
            - { pkg: database/sql, desc: use the API client }
        views-load-nothing:
          files:
            - "**/views/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/client, desc: let the handler load it }
        shared-parts-know-no-feature:
          files:
            - "**/internal/api/**"
            - "**/internal/store/**"
            - "**/internal/db/**"
            - "**/internal/domain/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/traces$, desc: features import these }
            - { pkg: divergent/internal/scores, desc: features import these }
            - { pkg: divergent/internal/queues, desc: features import these }
            - { pkg: divergent/internal/access, desc: features import these }
            - { pkg: divergent/internal/audit, desc: features import these }
            - { pkg: divergent/internal/ingest, desc: features import these }
            - { pkg: divergent/internal/sample, desc: features import these }
        traces-import-upwards:
          files:
            - "**/internal/traces/*.go"
            - "!$test"
          deny:
            - { pkg: divergent/internal/scores, desc: that feature imports this one }
            - { pkg: divergent/internal/queues, desc: that feature imports this one }
            - { pkg: divergent/internal/access, desc: that feature imports this one }
            - { pkg: divergent/internal/audit, desc: that feature imports this one }
        scores-import-upwards:
          files:
            - "**/internal/scores/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/queues, desc: that feature imports this one }
            - { pkg: divergent/internal/access, desc: that feature imports this one }
            - { pkg: divergent/internal/audit, desc: that feature imports this one }
        queues-import-upwards:
          files:
            - "**/internal/queues/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/access, desc: that feature imports this one }
            - { pkg: divergent/internal/audit, desc: that feature imports this one }
          list-mode: lax
          allow: [divergent/internal/audit/stats] # plain arithmetic, which imports nothing of ours
        no-test-rigs-in-the-product:
          files:
            - "$all"
            - "!**/e2e/**"
            - "!**/internal/testkit/**"
            - "!$test"
          deny:
            - { pkg: divergent/internal/testkit, desc: only tests import it }
            - { pkg: divergent/e2e, desc: only tests import it }
    staticcheck:
      checks: ["all", "-QF1008"]
      dot-import-whitelist: [divergent/internal/testkit]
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
