package main

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

type wrapsErrors struct{}

func (*wrapsErrors) AFact() {}

// wrapping gives the functions that wrap an error, themselves or through one that they call.
var wrapping = &analysis.Analyzer{
	Name:       "wrapping",
	Doc:        "record which functions wrap errors",
	FactTypes:  []analysis.Fact{new(wrapsErrors)},
	ResultType: reflect.TypeFor[map[types.Object]bool](),
	Run:        findWrappers,
}

func findWrappers(pass *analysis.Pass) (any, error) {
	wrappers := map[types.Object]bool{}
	// The standard library documents which of its errors come wrapped.
	if isStandard(pass, pass.Pkg) {
		return wrappers, nil
	}
	callers := map[types.Object][]types.Object{}
	var queue []types.Object
	for _, file := range pass.Files {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			self := pass.TypesInfo.Defs[function.Name]
			for node := range ast.Preorder(function) {
				if call, ok := node.(*ast.CallExpr); ok {
					callee := typeutil.Callee(pass.TypesInfo, call)
					callers[callee] = append(callers[callee], self)
					if wraps(call, callee) || callee != nil && pass.ImportObjectFact(callee, new(wrapsErrors)) {
						queue = append(queue, self)
					}
				}
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if function := queue[0]; function != nil && !wrappers[function] {
			wrappers[function] = true
			pass.ExportObjectFact(function, new(wrapsErrors))
			queue = append(queue, callers[function]...)
		}
	}
	for _, fact := range pass.AllObjectFacts() {
		wrappers[fact.Object] = true
	}
	return wrappers, nil
}

func wraps(call *ast.CallExpr, callee types.Object) bool {
	if callee != nil && callee.Pkg() != nil && callee.Pkg().Name() == "errors" {
		return callee.Name() == "Join" || strings.HasPrefix(callee.Name(), "Wrap") || strings.HasPrefix(callee.Name(), "With")
	}
	return slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		format, ok := argument.(*ast.BasicLit)
		return ok && strings.Contains(format.Value, "%w")
	})
}

func isOwn(pass *analysis.Pass, pkg *types.Package) bool {
	module := pass.Module
	return module != nil && module.Path != "" && strings.HasPrefix(strings.TrimSuffix(pkg.Path(), "_test")+"/", module.Path+"/")
}

func isStandard(pass *analysis.Pass, pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(first, ".") && !isOwn(pass, pkg)
}
