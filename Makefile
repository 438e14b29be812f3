CONTROLLER_GEN_VERSION := v0.23.0

bin/controller-gen:
	GOBIN=$(CURDIR)/bin go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)
