package main

import (
	"codeberg.org/polyfloyd/go-errorlint/errorlint"
	"github.com/alingse/nilnesserr"
	makezero "github.com/ashanbrown/makezero/v2/pkg/analyzer"
	"github.com/charithe/durationcheck"
	"github.com/gostaticanalysis/nilerr"
	"github.com/kisielk/errcheck/errcheck"
	sqlclosecheck "github.com/ryanrolds/sqlclosecheck/pkg/analyzer"
	"github.com/timakin/bodyclose/passes/bodyclose"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/nilness"
	"golang.org/x/tools/go/analysis/passes/unusedwrite"
)

// bugAnalyzers are those that vet and staticcheck lack. Most of them, left alone, mainly report
// what the author meant, so each is narrowed to the form in which it finds a bug.
func bugAnalyzers() []*analysis.Analyzer {
	wrongError, err := nilnesserr.NewAnalyzer(nilnesserr.LinterSetting{})
	if err != nil {
		panic(err)
	}
	comparisons := errorlint.NewAnalyzer()
	comparisons.Requires = append(comparisons.Requires, wrapping)
	errcheck.Analyzer.Requires = append(errcheck.Analyzer.Requires, dropping)
	return []*analysis.Analyzer{
		narrow(nilness.Analyzer, isMoreThanRedundant),
		narrow(unusedwrite.Analyzer, always),
		narrow(wrongError, always),
		narrow(returnAfterHTTPError, always),
		narrow(errcheck.Analyzer, losesAFailure),
		narrow(comparisons, mayBeWrapped),
		narrow(nilerr.Analyzer, isSilent),
		narrow(wrongErrorAfterDefer, isSilent),
		narrow(bodyclose.Analyzer, leaksBody),
		narrow(sqlclosecheck.NewDeferOnlyAnalyzer(), leaksRows),
		narrow(deferInLoop, holdsOnEachTurn),
		narrow(durationcheck.Analyzer, multipliesTwoTimes),
		narrow(makezero.NewAnalyzer(), keepsItsZeros),
		narrow(securityRules(), isExploitable),
	}
}

func always(site) bool { return true }

// narrow also leaves tests alone, where such shortcuts are the custom and do no harm.
func narrow(analyzer *analysis.Analyzer, keep func(site) bool) *analysis.Analyzer {
	return refine(analyzer, func(pass *analysis.Pass, found *analysis.Diagnostic) bool {
		place, ok := siteOf(pass, found)
		return ok && !isTest(pass, found.Pos) && keep(place)
	})
}
