# Sluice needs only Go and git. `make lint` also needs golangci-lint, which `make tools` builds.

VERSION   ?= $(shell git describe --tags --always --dirty --abbrev=12 2>/dev/null)
BUILD     := -trimpath -ldflags '-s -w -X main.release=$(VERSION)'
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME  ?= 5m
MODEL     ?= $(CURDIR)/.tools/model

export CGO_ENABLED := 0
export PATH        := $(CURDIR)/.tools:$(PATH)
# Property tests draw the same cases on every run. `make test RAPID_SEED=0` draws new ones.
export RAPID_SEED  ?= 1

.PHONY: build install test test-model lint tools bench fuzz drift dist clean

build:
	go build $(BUILD) ./cmd/sluice

install:
	go install $(BUILD) ./cmd/sluice

test:
	go test ./...

# The tests that need the default sentence model, which this downloads.
test-model:
	go run ./cmd/sluice recall --download-model --model $(MODEL)
	SLUICE_TEST_MODEL=$(MODEL) go test -run DefaultModel ./internal/embed ./cmd/sluice

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	env golangci-lint run

tools:
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	GOBIN=$(CURDIR)/.tools go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

bench:
	go test -p 1 -run '^$$' -bench . -benchmem ./...

fuzz:
	for target in $$(go test -list '^Fuzz' ./ingest | grep '^Fuzz'); do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x ./ingest || exit 1; \
	done

# Records the real CLIs. REALAGENT is the runner script, and AGENTS the folder of their npm install. DRIFT=--update accepts new shapes.
drift: build
	python3 -B fixtures/drift/drift.py --sluice ./sluice --realagent "$(REALAGENT)" --install "$(AGENTS)" $(DRIFT)

# git makes the archives, so that no tar or zip program is needed.
dist: clean
	mkdir dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=sluice_$(VERSION)_$${os}_$$arch; \
		if [ $$os = windows ]; then binary=dist/sluice.exe format=zip; else binary=dist/sluice format=tar.gz; fi; \
		GOOS=$$os GOARCH=$$arch go build $(BUILD) -o $$binary ./cmd/sluice; \
		git archive --add-file=$$binary -o dist/$$name.$$format HEAD README.md docs fixtures/week; \
		rm $$binary; \
	done
	cd dist && { command -v sha256sum >/dev/null && sha256sum sluice_* || shasum -a 256 sluice_*; } > checksums.txt

clean:
	rm -rf dist sluice sluice.exe
