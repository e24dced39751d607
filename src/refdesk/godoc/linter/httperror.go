package main

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

// returnAfterHTTPError follows the flow of control. go-critic's rule of that name matches the
// text alone, so it also reports an if statement that ends its handler.
var returnAfterHTTPError = &analysis.Analyzer{
	Name:     "returnAfterHttpError",
	Doc:      "check for a handler that goes on with its work after http.Error",
	Requires: []*analysis.Analyzer{ctrlflow.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		graphs := pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs)
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				switch function := node.(type) {
				case *ast.FuncDecl:
					checkHandler(pass, graphs.FuncDecl(function))
				case *ast.FuncLit:
					checkHandler(pass, graphs.FuncLit(function))
				}
			}
		}
		return nil, nil
	},
}

func checkHandler(pass *analysis.Pass, graph *cfg.CFG) {
	if graph == nil {
		return
	}
	for _, block := range graph.Blocks {
		for _, node := range block.Nodes {
			if isHTTPError(pass.TypesInfo, node) && leadsToWork(pass.TypesInfo, block.Succs, map[*cfg.Block]bool{}) {
				pass.Reportf(node.Pos(), "the handler goes on after http.Error, as if nothing had failed")
			}
		}
	}
}

func isHTTPError(info *types.Info, node ast.Node) bool {
	if statement, ok := node.(*ast.ExprStmt); ok {
		if call, ok := statement.X.(*ast.CallExpr); ok {
			function := typeutil.StaticCallee(info, call)
			return function != nil && function.FullName() == "net/http.Error"
		}
	}
	return false
}

// leadsToWork reports whether a path from these blocks reaches anything but a return or a log.
func leadsToWork(info *types.Info, blocks []*cfg.Block, seen map[*cfg.Block]bool) bool {
	return slices.ContainsFunc(blocks, func(block *cfg.Block) bool {
		if seen[block] {
			return false
		}
		seen[block] = true
		return slices.ContainsFunc(block.Nodes, func(node ast.Node) bool { return isWork(info, node) }) ||
			leadsToWork(info, block.Succs, seen)
	})
}

func isWork(info *types.Info, node ast.Node) bool {
	found := false
	ast.Inspect(node, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return !found
		}
		if callee := typeutil.Callee(info, call); callee != nil && callee.Pkg() != nil && isForLogging(callee.Pkg()) {
			return false
		}
		found = found || !info.Types[call.Fun].IsType()
		return !found
	})
	return found
}

func isForLogging(pkg *types.Package) bool {
	return slices.Contains([]string{"log", "slog", "zap", "zerolog", "logrus", "klog", "glog", "logr"}, pkg.Name())
}
