// Linter is a tool for `go vet -vettool`. It holds vet's analyzers, staticcheck's, the modernizers
// and those of bugs.go, so that a package is loaded and type-checked once for all of them.
package main

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/suite/fix"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/analysis/unitchecker"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"
)

func main() {
	var all []*analysis.Analyzer
	add := func(source string, analyzers ...*analysis.Analyzer) {
		for _, analyzer := range analyzers {
			if !slices.Contains(all, analyzer) {
				all = append(all, analyzer)
				label(analyzer, source)
			}
		}
	}
	add("vet", vet.Suite...)
	add("modernize", fix.Suite...)
	for _, check := range slices.Concat(staticcheck.Analyzers, simple.Analyzers, stylecheck.Analyzers) {
		if !check.Doc.NonDefault {
			add("staticcheck", check.Analyzer)
		}
	}
	add("lint", bugAnalyzers()...)
	contain(all, map[*analysis.Analyzer]bool{})
	unitchecker.Main(all...)
}

// label starts each diagnostic's category with the source under which a review lists it.
func label(analyzer *analysis.Analyzer, source string) {
	refine(analyzer, func(_ *analysis.Pass, found *analysis.Diagnostic) bool {
		found.Category = source + ":" + found.Category
		return true
	})
}

// refine lets keep reword each of an analyzer's diagnostics, or drop it.
func refine(analyzer *analysis.Analyzer, keep func(*analysis.Pass, *analysis.Diagnostic) bool) *analysis.Analyzer {
	run := analyzer.Run
	analyzer.Run = func(pass *analysis.Pass) (any, error) {
		report := pass.Report
		pass.Report = func(found analysis.Diagnostic) {
			if keep(pass, &found) {
				report(found)
			}
		}
		return run(pass)
	}
	return analyzer
}

// contain makes a panic the failure of one analyzer, where it would end them all.
func contain(analyzers []*analysis.Analyzer, done map[*analysis.Analyzer]bool) {
	for _, analyzer := range analyzers {
		if done[analyzer] {
			continue
		}
		done[analyzer] = true
		run := analyzer.Run
		analyzer.Run = func(pass *analysis.Pass) (result any, err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("it crashed: %v", cause)
				}
			}()
			return run(pass)
		}
		contain(analyzer.Requires, done)
	}
}
