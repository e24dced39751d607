package main

import (
	"slices"

	_ "github.com/go-critic/go-critic/checkers" // It registers them.
	critic "github.com/go-critic/go-critic/linter"
	"golang.org/x/tools/go/analysis"
)

var deferInLoop = &analysis.Analyzer{
	Name: "deferInLoop",
	Doc:  "go-critic's check for a defer that waits for the end of the function, not of the loop's turn",
	Run: func(pass *analysis.Pass) (any, error) {
		context := critic.NewContext(pass.Fset, pass.TypesSizes)
		context.SetPackageInfo(pass.TypesInfo, pass.Pkg)
		all := critic.GetCheckersInfo()
		at := slices.IndexFunc(all, func(info *critic.CheckerInfo) bool { return info.Name == pass.Analyzer.Name })
		checker, err := critic.NewChecker(context, all[at])
		if err != nil {
			return nil, err
		}
		for _, file := range pass.Files {
			for _, warning := range checker.Check(file) {
				pass.Report(analysis.Diagnostic{Pos: warning.Pos, Message: warning.Text})
			}
		}
		return nil, nil
	},
}
