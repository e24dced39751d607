version: "2"
run:
  issues-exit-code: 0
linters:
  default: none
  enable:
    - bodyclose
    - durationcheck
    - errcheck
    - errorlint
    - gocritic
    - gosec
    - govet
    - makezero
    - modernize
    - nilerr
    - nilnesserr
    - rowserrcheck
    - sqlclosecheck
    - staticcheck
  settings:
    errorlint:
      errorf: false
    gocritic:
      disable-all: true
      enabled-checks: [deferInLoop, returnAfterHttpError]
    gosec:
      includes: [G112, G114, G201, G202, G204, G402, G701, G702, G703, G705]
    govet:
      enable: [nilness, unusedwrite]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
output:
  show-stats: false
  formats:
    json:
      path: stdout
