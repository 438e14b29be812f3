CONTROLLER_GEN_VERSION := v0.23.0
GOLANGCI_LINT_VERSION := v2.15.0

# The go command of the oldest Go that can install the generator. Without micromamba, set this to your own.
OLDEST_GO ?= bin/go1.24/bin/go

# "./..." stops at a module's border, and skips folders that start with an underscore.
GENERATOR := ./... $(addsuffix /...,$(wildcard ./templates/_src/*))
GENERATED := ./examples/... ./zz_generated_examples/... ./test/...
PACKAGES := $(GENERATOR) $(GENERATED)

# Go's test cache cannot see what the generator or a server did, and "make lint" runs go vet.
GO_TEST := go test -count=1 -vet=off

# The slowest packages start first, so that none of them runs alone at the end.
SLOWEST := ./test/policy ./test/conformance ./test/history ./test/ensure

# These tests call generated code from several goroutines, or beside an informer, and so run under the race detector too.
# There the laws repeat only their concurrent calls.
CONCURRENT := TestLaws|Fleet|AtOnce|Concurrent|Cache|IdlePass|UnderAManager

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.PHONY: help build generate verify test-quick test vet lint tidy demo run-operator bench compare test-matrix test-install test-random test-histories test-causes test-policies corpus

# Starts a command that needs kube-apiserver and etcd.
WITH_SERVER = KUBEBUILDER_ASSETS="$$(hack/envtest-assets.sh)"; export KUBEBUILDER_ASSETS;

# Runs the generator with some flags on everything. Each example has a folder for its policies, and each module one engine.
define RECONCILE_GEN
bin/reconcile-gen $1 ./examples/api/... policyDir=examples/api/policy
bin/reconcile-gen $1 ./examples/operator/... policyDir=examples/operator/config/policy
bin/reconcile-gen $1 ./zz_generated_examples/... engineDir=zz_generated_examples/internal/reconcilegen
bin/reconcile-gen $1 ./test/... engineDir=test/internal/reconcilegen
endef

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/reconcile-gen.
	go build -o bin/reconcile-gen ./cmd/reconcile-gen

generate: build bin/controller-gen ## Regenerate all checked-in code, CRDs and reference pages.
	$(call RECONCILE_GEN)
	go generate ./... $(GENERATED)

verify: build ## Fail if checked-in output is stale.
	$(call RECONCILE_GEN,--verify)

# The compiler, the linker and the servers all spend less time if they collect garbage less often.
test-quick test test-histories test-causes test-policies test-random: export GOGC := 400

test-quick: verify bin/controller-gen ## Run the unit tests, the golden scenarios and the laws, with no API server.
	$(GO_TEST) -skip=OnAServer ./test/scenarios ./test/laws ./test/cli ./test/internal/... $(GENERATOR)

test: verify bin/controller-gen ## Run all tests, on a real API server, and the concurrent ones under the race detector.
	$(WITH_SERVER) $(GO_TEST) -timeout=30m $(SLOWEST) $(PACKAGES)
	$(WITH_SERVER) LAWS_CONCURRENT_ONLY=1 $(GO_TEST) -timeout=30m -race -run='$(CONCURRENT)' ./test/conformance ./test/ensure
	LAWS_CONCURRENT_ONLY=1 $(GO_TEST) -race -skip=OnAServer ./test/laws

vet: ## Run go vet on every module.
	go vet -tags=slow $(PACKAGES)

lint: vet bin/golangci-lint ## Run go vet and golangci-lint on every module.
	bin/golangci-lint run $(PACKAGES)

tidy: ## Tidy every module.
	for module in . examples zz_generated_examples test; do go -C $$module mod tidy; done

demo: build ## Generate the example API and show its functions at work.
	bin/reconcile-gen ./examples/api/... policyDir=examples/api/policy
	go run ./examples/demo
	bin/reconcile-gen explain ./examples/api/v1 CloudCluster

run-operator: ## Run the example operator against a local API server.
	$(WITH_SERVER) go run ./examples/operator/demo

bench: build bin/controller-gen ## Measure the generated code and the generator beside their alternatives.
	go test -run='^$$' -bench=Generate -count=5 ./test/bench # alone, since a child's peak memory starts at its parent's
	$(WITH_SERVER) go test -run='^$$' -bench=. -skip=Generate -count=5 -timeout=30m ./test/bench

compare: ## Run the convergence cases with Ensure and with its alternatives.
	$(WITH_SERVER) go run ./test/compare

test-histories: ## Play 5,000 seeded histories of managers, other clients and admission against Ensure's promises, and as many against Prune's rules.
	$(WITH_SERVER) $(GO_TEST) -timeout=3h -v ./test/history -histories=5000

test-causes: ## Make each edit of each built-in fixture by a webhook, by another client and in desired, and check what Ensure does.
	$(WITH_SERVER) $(GO_TEST) -timeout=1h ./test/conformance -run=TestEachCauseOfEachEdit -edits=10000

test-policies: ## Hold the policies of 200 random marked types against ValidateUpdate. SEED=N starts from another seed.
	$(WITH_SERVER) $(GO_TEST) -timeout=2h -v ./test/policy -run=TestRandomTypes -families=100 -seed=$(or $(SEED),1)

test-matrix: ## Repeat the conformance and policy tests on an older server, and the hashes under an older k8s.io/api.
	hack/test-matrix.sh

test-install: $(OLDEST_GO) ## Install with Go 1.24 and from a git URL, adopt in a kubebuilder project, compile with two controller-runtimes.
	$(WITH_SERVER) OLDEST_GO="$(abspath $(OLDEST_GO))" $(GO_TEST) -tags=slow -timeout=30m ./test/install

test-random: ## Check the laws and explain on 600 random marked types. SEED=N starts from another seed.
	$(GO_TEST) -timeout=60m -v ./test/random -families=300 -seed=$(or $(SEED),1)

corpus: bin/golangci-lint ## Generate for every root type of six API modules, and check the result.
	$(GO_TEST) -tags=slow -timeout=60m -v ./test/corpus

bin/controller-gen:
	GOBIN="$(CURDIR)/bin" go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

bin/golangci-lint:
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

bin/go1.24/bin/go:
	micromamba create --quiet --yes --prefix "$(CURDIR)/bin/go1.24" --override-channels --channel conda-forge go-nocgo=1.24
