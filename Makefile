export CGO_ENABLED = 0

LINT_VERSION = v2.15.0
LINT = .tools/golangci-lint-$(LINT_VERSION)

.PHONY: run build generate format setup check test test-citus race lint bench screenshot dist

run: build
	./div serve

build:
	go build -o div ./cmd/div

# After changing a .templ file. The generated code is committed, so that go build is enough.
generate:
	go tool templ fmt views
	go tool templ generate -path views

format: $(LINT)
	$(LINT) fmt

setup:
	.ci/setup

# The quick tests: no browser, no PostgreSQL and no other process.
check:
	go test -short $$(go list ./... | grep -v /e2e/)

test: setup
	go test -timeout 60m ./...
	$(MAKE) race

# The API's tests on a Citus cluster, each in a schema of its own: see docs/cluster.md.
test-citus:
	@test -n "$$TEST_CITUS_URL" || { echo "Set TEST_CITUS_URL to a database on a Citus coordinator." >&2; exit 1; }
	go test -tags citus -count 1 -p 4 -timeout 60m $(API_TESTS)
	go test -tags citus -count 1 ./internal/admin

# Those of admin go last and alone: in Citus, dropping a schema while another's table is being sharded hangs both.
API_TESTS = $$(go list -tags citus -f '{{.ImportPath}} {{.XTestImports}} {{.TestImports}}' ./internal/... | \
	awk '/testkit\/apitest/ && $$1 !~ /admin$$/ { print $$1 }')

# The packages whose goroutines share state. The race detector needs a C compiler.
CONCURRENT = ./internal/db ./internal/access ./internal/ingest/receiver ./internal/ingest/writer ./internal/queues

race: setup
	CGO_ENABLED=1 go test -race -short -timeout 30m $(CONCURRENT)

lint: setup $(LINT)
	go tool templ generate -check -path views
	go vet ./...
	$(LINT) run --timeout 20m ./...
	.tools/node_modules/.bin/tsc -p static/js --checkJs

$(LINT):
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv .tools/golangci-lint $@

# For example: make bench BENCH="-only ingest,filters -jaeger /path/to/jaeger"
bench: setup
	go run ./e2e/bench $(BENCH)

screenshot: setup
	go test ./e2e/dashboard -run TestPictures -count 1 -pictures "$(CURDIR)/docs"

dist: setup
	.ci/dist
