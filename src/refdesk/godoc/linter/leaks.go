package main

import (
	"go/ast"
	"go/types"
	"strings"
)

func leaksBody(s site) bool {
	call, _ := innermost[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	// Such a response belongs to a connection, which the caller has or is given beside it.
	results, _ := s.info.TypeOf(call).(*types.Tuple)
	if _, name := s.callee(call); name == "ReadResponse" || results.Len() > 2 {
		return false
	}
	s.advise("Defer the body's Close once the error has been checked.")
	return isNeverHandedOn(s, "*net/http.Response")
}

func leaksRows(s site) bool {
	if strings.Contains(s.Message, "defer") {
		return false
	}
	s.Message = "these rows, or this statement, are never closed, which holds a connection"
	s.advise("Defer Close once the error has been checked.")
	return isNeverHandedOn(s, "*database/sql.Rows")
}

// isNeverHandedOn reports whether the call's result stays in this function, where no other
// code could close it. The analyzers lose track of one that is passed, stored or returned.
func isNeverHandedOn(s site, kind string) bool {
	call, parent := innermost[*ast.CallExpr](s)
	assignment, ok := parent.(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) > 1 {
		_, isDropped := parent.(*ast.ExprStmt)
		return isDropped
	}
	holder := assignment.Lhs[0]
	if results, ok := s.info.TypeOf(call).(*types.Tuple); ok {
		for at := range results.Len() {
			if results.At(at).Type().String() == kind {
				holder = assignment.Lhs[at]
			}
		}
	}
	name, ok := holder.(*ast.Ident)
	if !ok || name.Name == "_" {
		return ok
	}
	variable, ok := s.object(name).(*types.Var)
	if !ok || variable.Kind() != types.LocalVar {
		return false
	}
	for use, around := range s.uses(variable) {
		if use != name && handsOn(s, use, around) {
			return false
		}
	}
	return true
}

func handsOn(s site, use *ast.Ident, around []ast.Node) bool {
	switch parent := around[len(around)-1].(type) {
	case *ast.BinaryExpr, *ast.ValueSpec:
		return false
	case *ast.SelectorExpr:
		if parent.Sel.Name != "Body" {
			return parent.Sel.Name == "Close"
		}
		call, ok := around[len(around)-2].(*ast.CallExpr)
		return !ok || takesACloser(s, call)
	case *ast.AssignStmt:
		return use.Pos() > parent.TokPos
	}
	return true
}

func takesACloser(s site, call *ast.CallExpr) bool {
	signature, ok := s.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok {
		return true
	}
	for parameter := range signature.Params().Variables() {
		if _, isInterface := parameter.Type().Underlying().(*types.Interface); isInterface {
			if method, _, _ := types.LookupFieldOrMethod(parameter.Type(), true, nil, "Close"); method != nil {
				return true
			}
		}
	}
	return false
}
