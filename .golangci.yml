version: "2"

run:
  build-tags: [slow]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    # Our output is linted too: it must pass the standard set, whose "unused" finds needless helpers.
    generated: disable
    presets: [std-error-handling]
    paths:
      - zz_generated\.deepcopy\.go$
      # These are copies of templates/_src/reconcilegen.
      - reconcilegen/(\w+/)?zz_generated\.\w+\.go$
    rules:
      - path: zz_generated\.reconcile(_support)?\.go$
        linters: [copyloopvar, gocritic, intrange, misspell, nolintlint, predeclared, revive, unconvert, usestdlibvars, wastedassign]
      # Quick fixes are an editor's offers, which the staticcheck command does not report.
      - path: zz_generated\.reconcile(_support)?\.go$
        linters: [staticcheck]
        text: "^QF"
      # !(a && b) often says what is meant better than De Morgan's form.
      - linters: [staticcheck]
        text: QF1001
      # Deprecated fields are still stored, and so still compared.
      - path: (zz_generated\.reconcile(_support)?\.go$|templates/_src/)
        linters: [staticcheck]
        text: SA1019
      # Templates are called only from generated code.
      - path: templates/_src/(api|builtin|lib|lifecycle)/
        linters: [unused]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
