package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

func isMoreThanRedundant(s site) bool { return !strings.HasPrefix(s.Message, "tautological") }

// multipliesTwoTimes is false when a factor is a count that was converted on an earlier line.
func multipliesTwoTimes(s site) bool {
	product, _ := innermost[*ast.BinaryExpr](s)
	if product == nil {
		return false
	}
	s.advise("One factor must be a plain number. A Duration already has its unit.")
	return !isCount(s, product.X) && !isCount(s, product.Y)
}

func isCount(s site, factor ast.Expr) bool {
	variable, ok := s.object(factor).(*types.Var)
	if !ok || variable.Kind() != types.LocalVar {
		return false
	}
	for _, around := range s.uses(variable) {
		definition, ok := around[len(around)-1].(*ast.AssignStmt)
		if !ok {
			return false
		}
		conversion, ok := definition.Rhs[0].(*ast.CallExpr)
		return ok && s.info.Types[conversion.Fun].IsType()
	}
	return false
}

// keepsItsZeros is false when anything could have filled the slice before the append.
func keepsItsZeros(s site) bool {
	call, _ := innermost[*ast.CallExpr](s)
	if call == nil || len(call.Args) == 0 || s.object(call.Args[0]) == nil {
		return false
	}
	for use, around := range s.uses(s.object(call.Args[0])) {
		switch parent := around[len(around)-1].(type) {
		case *ast.IndexExpr, *ast.SliceExpr:
			// A header may be written after what follows it.
			if use.Pos() < call.Pos() || s.hasType(use, "[]byte") {
				return false
			}
		case *ast.CallExpr:
			if _, name := s.callee(parent); use.Pos() < call.Pos() && !slices.Contains([]string{"len", "cap", "append"}, name) {
				return false
			}
		}
	}
	s.advise("The slice starts with zero values. To reserve room, write make(T, 0, n).")
	return true
}
