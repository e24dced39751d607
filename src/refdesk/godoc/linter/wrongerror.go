package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// wrongErrorAfterDefer covers the functions that nilerr and nilnesserr cannot read: with a defer,
// the results pass through memory, where those two lose sight of them.
var wrongErrorAfterDefer = &analysis.Analyzer{
	Name: "wrongerr",
	Doc:  "check for a branch that tests one error and returns another, or none",
	Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
				if branch, ok := node.(*ast.IfStmt); ok {
					checkBranch(pass, branch, around)
				}
				return true
			})
		}
		return nil, nil
	},
}

func checkBranch(pass *analysis.Pass, branch *ast.IfStmt, around []ast.Node) {
	info := pass.TypesInfo
	failure := testedError(info, branch)
	if failure == nil || len(branch.Body.List) != 1 {
		return
	}
	exit, ok := branch.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(exit.Results) == 0 || contains(exit, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && info.Uses[name] == failure
	}) {
		return
	}
	given, ok := exit.Results[len(exit.Results)-1].(*ast.Ident)
	if !ok || !defersAndReturnsAnError(info, around) {
		return
	}
	other, isVariable := info.Uses[given].(*types.Var)
	// While one failure is being handled, a second may well give way to it.
	isKnownToFail := slices.ContainsFunc(around, func(node ast.Node) bool {
		outer, ok := node.(*ast.IfStmt)
		return ok && isVariable && testedError(info, outer) == other && branch.Pos() < outer.Body.End()
	})
	if info.Types[given].IsNil() || isVariable && !isGlobal(other) && other.Kind() != types.ParamVar && !isKnownToFail {
		pass.Reportf(exit.Pos(), "%s is not nil, but this returns %s", failure.Name(), given.Name)
	}
}

// testedError is the variable in a condition of the form err != nil.
func testedError(info *types.Info, branch *ast.IfStmt) types.Object {
	if test, ok := branch.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && info.Types[test.Y].IsNil() {
		if name, ok := test.X.(*ast.Ident); ok && isError(info.TypeOf(name)) {
			return info.Uses[name]
		}
	}
	return nil
}

func defersAndReturnsAnError(info *types.Info, around []ast.Node) bool {
	for _, node := range slices.Backward(around) {
		var signature *ast.FuncType
		switch function := node.(type) {
		case *ast.FuncDecl:
			signature = function.Type
		case *ast.FuncLit:
			signature = function.Type
		default:
			continue
		}
		results := signature.Results.List
		return isError(info.TypeOf(results[len(results)-1].Type)) && contains(node, func(node ast.Node) bool {
			_, isDefer := node.(*ast.DeferStmt)
			return isDefer
		})
	}
	return false
}

func isError(kind types.Type) bool { return kind == types.Universe.Lookup("error").Type() }
