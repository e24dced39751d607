package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// The failure of such a call is its answer.
var probing = regexp.MustCompile(`(?i)stat($|[^euis])|exist|lookup|lookpath`)

// isSilent is false when the branch does or says anything first, which shows that it was meant.
func isSilent(s site) bool {
	block, _ := innermost[*ast.BlockStmt](s)
	if block == nil || len(block.List) > 1 || followsAProbe(s) || givesAStatus(s) || sharesItsExit(s) || passesOnASuccess(s) {
		return false
	}
	file := s.path[len(s.path)-1].(*ast.File)
	s.advise("Return the error that was checked, or say in a comment why not.")
	return !slices.ContainsFunc(file.Comments, func(comment *ast.CommentGroup) bool {
		return block.Pos() < comment.Pos() && comment.End() < block.End()
	})
}

// givesAStatus reports whether a named constant is returned, which tells the caller instead.
func givesAStatus(s site) bool {
	exit, _ := innermost[*ast.ReturnStmt](s)
	return exit != nil && slices.ContainsFunc(exit.Results, func(result ast.Expr) bool {
		constant, ok := s.object(result).(*types.Const)
		return ok && isGlobal(constant)
	})
}

// sharesItsExit reports whether the error is one of several reasons to give up in the same way.
func sharesItsExit(s site) bool {
	branch, _ := innermost[*ast.IfStmt](s)
	if branch == nil {
		return false
	}
	test, ok := branch.Cond.(*ast.BinaryExpr)
	return ok && test.Op == token.LOR
}

// passesOnASuccess tells an early return of results from a test that was written the wrong way round.
func passesOnASuccess(s site) bool {
	exit, _ := innermost[*ast.ReturnStmt](s)
	if exit == nil || !strings.HasPrefix(s.Message, "error is nil") {
		return false
	}
	return len(exit.Results) == 0 || slices.ContainsFunc(exit.Results[:len(exit.Results)-1], func(result ast.Expr) bool {
		empty, isLiteral := result.(*ast.CompositeLit)
		given := s.info.Types[result]
		return !given.IsNil() && given.Value == nil && !(isLiteral && len(empty.Elts) == 0)
	})
}

// followsAProbe reports whether the error comes from a call that asks if something is there.
func followsAProbe(s site) bool {
	branch, parent := innermost[*ast.IfStmt](s)
	if branch == nil {
		return false
	}
	source := branch.Init
	if block, ok := parent.(*ast.BlockStmt); ok && source == nil {
		source = block.List[max(0, slices.Index(block.List, ast.Stmt(branch))-1)]
	}
	return source != nil && s.calls(source, probing)
}
