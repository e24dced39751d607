package main

import (
	"go/ast"
	"go/types"
	"slices"
)

// countArguments finds the calls that the checker gave up on, for an argument it did not know,
// although no declaration of that argument could make their number right.
func (in *inspection) countArguments() {
	for node := range in.nodes() {
		call, ok := node.(*ast.CallExpr)
		if !ok || !in.info.Types[call.Fun].IsValue() || call.Ellipsis.IsValid() || !slices.ContainsFunc(call.Args, in.isUnchecked) {
			continue
		}
		function, ok := in.info.TypeOf(call.Fun).Underlying().(*types.Signature)
		if _, mayGiveSeveral := ast.Unparen(call.Args[0]).(*ast.CallExpr); !ok || mayGiveSeveral && len(call.Args) == 1 {
			continue
		}
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok && in.mayBeAnother(selector) {
			continue
		}
		surplus := len(call.Args) - function.Params().Len()
		rest := " arguments in call to " + types.ExprString(call.Fun) + " want " + types.TypeString(function.Params(), in.qualifier)
		if surplus < -1 || surplus == -1 && !function.Variadic() {
			in.report(call.Rparen, problem{Message: "not enough" + rest})
		} else if surplus > 0 && !function.Variadic() {
			in.report(call.Args[function.Params().Len()].Pos(), problem{Message: "too many" + rest})
		}
	}
}

func (in *inspection) isUnchecked(expression ast.Expr) bool {
	return in.info.TypeOf(expression) == nil || isInvalid(in.info.TypeOf(expression))
}

// mayBeAnother reports whether what is not seen could give a selector another meaning.
func (in *inspection) mayBeAnother(selector *ast.SelectorExpr) bool {
	if imported := in.importedAs(selector.X); imported != nil {
		return in.inferred[imported.Path()].isGuess
	}
	selection := in.info.Selections[selector]
	return selection != nil && len(selection.Index()) > 1 &&
		(in.hasUnknownMembers(selection.Recv()) || slices.ContainsFunc(embeddedTypes(selection.Recv()), in.mayGainMethods))
}
