package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"codeberg.org/polyfloyd/go-errorlint/errorlint"
	"github.com/alingse/nilnesserr"
	makezero "github.com/ashanbrown/makezero/v2/pkg/analyzer"
	"github.com/charithe/durationcheck"
	"github.com/golangci/rowserrcheck/passes/rowserr"
	"github.com/gostaticanalysis/nilerr"
	"github.com/kisielk/errcheck/errcheck"
	sqlclosecheck "github.com/ryanrolds/sqlclosecheck/pkg/analyzer"
	gosec "github.com/securego/gosec/v2/goanalysis"
	"github.com/timakin/bodyclose/passes/bodyclose"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/nilness"
	"golang.org/x/tools/go/analysis/passes/unusedwrite"
)

var _ = regexp.MustCompile
var _ = strings.Cut
var _ ast.Node
var _ token.Pos
var _ types.Type

func bugAnalyzers() []*analysis.Analyzer {
	wrongError, _ := nilnesserr.NewAnalyzer(nilnesserr.LinterSetting{})
	gosec.Analyzer.Flags.Set("include", "G112,G114,G201,G202,G203,G204,G402,G701,G702,G703,G705,G707,G708")
	return []*analysis.Analyzer{errcheck.Analyzer, bodyclose.Analyzer, sqlclosecheck.NewDeferOnlyAnalyzer(), rowserr.NewAnalyzer(),
		errorlint.NewAnalyzer(), nilness.Analyzer, nilerr.Analyzer, wrongError, deferInLoop, durationcheck.Analyzer, makezero.NewAnalyzer(), unusedwrite.Analyzer, gosec.Analyzer, returnAfterHTTPError}
}
