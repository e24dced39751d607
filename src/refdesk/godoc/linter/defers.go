package main

import (
	"go/ast"
	"regexp"
	"slices"

	_ "github.com/go-critic/go-critic/checkers" // It registers them.
	critic "github.com/go-critic/go-critic/linter"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/cfg"
)

var deferInLoop = &analysis.Analyzer{
	Name:     "deferInLoop",
	Doc:      "go-critic's check for a defer that waits for the end of the function, not of the loop's turn",
	Requires: []*analysis.Analyzer{ctrlflow.Analyzer},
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

var releasing = regexp.MustCompile(`Close|close.|(?i:unlock|cancel|stop|release|rollback|^done$|^put$)`)

// isKept reports whether what is released was also stored, for use after its turn.
func isKept(s site, deferral *ast.DeferStmt) bool {
	method, ok := deferral.Call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	for use, around := range s.uses(s.object(method.X)) {
		switch parent := around[len(around)-1].(type) {
		case *ast.AssignStmt:
			if use.Pos() > parent.TokPos {
				return true
			}
		case *ast.CallExpr:
			if _, name := s.callee(parent); name == "append" {
				return true
			}
		}
	}
	return false
}

// isInMain reports whether the defer runs as the program ends, which is what it is for there.
func isInMain(s site) bool {
	function, ok := s.declaration().(*ast.FuncDecl)
	literal, _ := innermost[*ast.FuncLit](s)
	return ok && literal == nil && function.Name.Name == "main"
}

// holdsOnEachTurn is false for work that is meant for the end, and for a loop's last turn.
func holdsOnEachTurn(s site) bool {
	deferral, _ := innermost[*ast.DeferStmt](s)
	if deferral == nil || !s.calls(deferral, releasing) || isKept(s, deferral) || isInMain(s) {
		return false
	}
	s.Message = "this defer waits for the function to return, so each turn of the loop holds on to more"
	s.advise("Move the loop's body into a function, or release it at the end of each turn.")
	for _, node := range s.path {
		if graph := flowOf(s.pass, node); graph != nil {
			return slices.ContainsFunc(graph.Blocks, func(block *cfg.Block) bool {
				return slices.Contains(block.Nodes, ast.Node(deferral)) &&
					leadsTo(block, func(next *cfg.Block) bool { return next == block })
			})
		}
	}
	return false
}
