version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - dupl
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - lll
    - modernize
    - nilerr
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    lll:
      line-length: 120
      tab-width: 4
    gocyclo:
      min-complexity: 25
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [lll] # A struct tag cannot be broken.
        source: ' help:"'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
