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

type wrapsErrors struct{ Itself bool }

func (*wrapsErrors) AFact() {}

// wrapping gives the functions that wrap an error, themselves or through one that they call, and
// the errors that their own package wraps by name.
var wrapping = &analysis.Analyzer{
	Name:       "wrapping",
	Doc:        "record which functions wrap errors",
	FactTypes:  []analysis.Fact{new(wrapsErrors)},
	ResultType: reflect.TypeFor[map[types.Object]*wrapsErrors](),
	Run:        findWrappers,
}

func findWrappers(pass *analysis.Pass) (any, error) {
	wrappers := map[types.Object]*wrapsErrors{}
	// The standard library documents which of its errors come wrapped.
	if isStandard(pass, pass.Pkg) {
		return wrappers, nil
	}
	callers := map[types.Object][]types.Object{}
	itself := map[types.Object]bool{}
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
					if wraps(call, callee) {
						itself[self] = true
						queue = append(append(queue, self), ownNames(pass, call)...)
					} else if callee != nil && pass.ImportObjectFact(callee, new(wrapsErrors)) {
						queue = append(queue, self)
					}
				}
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if function := queue[0]; function != nil && wrappers[function] == nil {
			wrappers[function] = &wrapsErrors{itself[function]}
			pass.ExportObjectFact(function, wrappers[function])
			queue = append(queue, callers[function]...)
		}
	}
	for _, fact := range pass.AllObjectFacts() {
		wrappers[fact.Object] = fact.Fact.(*wrapsErrors)
	}
	return wrappers, nil
}

func ownNames(pass *analysis.Pass, call *ast.CallExpr) (named []types.Object) {
	for node := range ast.Preorder(call) {
		name, _ := node.(*ast.Ident)
		object := pass.TypesInfo.Uses[name]
		if _, isFunction := object.(*types.Func); !isFunction && isGlobal(object) && object.Pkg() == pass.Pkg {
			named = append(named, object)
		}
	}
	return named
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
