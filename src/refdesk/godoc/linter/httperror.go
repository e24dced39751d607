package main

import (
	"go/ast"
	"go/types"
	"regexp"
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
		for _, file := range pass.Files {
			for node := range ast.Preorder(file) {
				if graph := flowOf(pass, node); graph != nil {
					checkHandler(pass, graph)
				}
			}
		}
		return nil, nil
	},
}

func checkHandler(pass *analysis.Pass, graph *cfg.CFG) {
	works := func(block *cfg.Block) bool {
		return slices.ContainsFunc(block.Nodes, func(node ast.Node) bool { return isWork(pass.TypesInfo, node) })
	}
	for _, block := range graph.Blocks {
		for _, node := range block.Nodes {
			if isHTTPError(pass.TypesInfo, node) && leadsTo(block, works) {
				pass.Report(analysis.Diagnostic{
					Pos:            node.Pos(),
					Message:        "the handler goes on after http.Error, as if nothing had failed",
					SuggestedFixes: []analysis.SuggestedFix{{Message: "Return after it."}},
				})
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

var notWork = regexp.MustCompile(`^(Close|[Ll]og\w*|(Debug|Info|Warn|Error)f)$`)

// isWork reports whether the node calls anything, other than to log or to close.
func isWork(info *types.Info, node ast.Node) bool {
	found := false
	ast.Inspect(node, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return !found
		}
		if callee := typeutil.Callee(info, call); callee != nil && (notWork.MatchString(callee.Name()) || isForLogging(callee.Pkg())) {
			return false
		}
		found = found || !info.Types[call.Fun].IsType()
		return !found
	})
	return found
}

func isForLogging(pkg *types.Package) bool {
	return pkg != nil && slices.Contains([]string{"log", "slog", "zap", "zerolog", "logrus", "klog", "glog", "logr"}, pkg.Name())
}
