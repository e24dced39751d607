package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const habit = 5

var (
	// Cleaning up, printing and counting: when these fail, there is nothing to be done.
	bestEffort = regexp.MustCompile(`^(?i:close|f?print|log)|Errorf$|^(Rollback|Remove|RemoveAll|Seek|Unread\w+|Stop|Kill|Unlock|Release|Unsubscribe|Discard|Output|Finish|Incr?|Decr?|Gauge|Count|Timing|Set\w*Deadline)$`)
	writing    = regexp.MustCompile(`^(?i:write|send|respond)`)
	saving     = regexp.MustCompile(`^(Commit|Flush|Save)$`)
	tidying    = []string{"os.Setenv", "os.Unsetenv", "flag.Parse"}
)

func losesAFailure(s site) bool {
	call, statement := innermost[*ast.CallExpr](s)
	if call == nil || call.Lparen != s.Pos || isAfterAFailure(s) {
		return false
	}
	pkg, name := s.callee(call)
	s.Message = "the error that " + types.ExprString(call.Fun) + " returns is not checked"
	s.advise("Handle it, or assign it to _ to show that it does not matter.")
	if _, isDeferred := statement.(*ast.DeferStmt); isDeferred {
		return saving.MatchString(name)
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && writing.MatchString(name) && s.info.Selections[method] != nil {
		// To a peer, that is printing: the next read shows that it has gone.
		return s.hasType(method.X, "*os.File") && !strings.HasPrefix(types.ExprString(method.X), "os.Std")
	}
	// What is given an error reports it, and at most hands it back.
	reports := slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		text := types.ExprString(argument)
		return s.hasType(argument, "error") || text == "io.Discard" || text == "os.Stdout" || text == "os.Stderr"
	})
	// A chain of calls on an error of a concrete type is no failure.
	_, isChain := s.info.TypeOf(call).(*types.Pointer)
	return !reports && !isChain && !bestEffort.MatchString(name) &&
		!slices.Contains(tidying, pkg+"."+name) && !repeatsItself(s, call)
}

// isAfterAFailure reports whether the site is in a branch that already handles an error, where
// all else is done as well as it can be.
func isAfterAFailure(s site) bool {
	branch, _ := innermost[*ast.IfStmt](s)
	return branch != nil && testedError(s.info, branch) != nil && branch.Body.Pos() < s.Pos && s.Pos < branch.Body.End()
}

// repeatsItself lets the first finding speak for a function that makes a habit of it.
func repeatsItself(s site, call *ast.CallExpr) bool {
	var same []*ast.CallExpr
	for node := range ast.Preorder(s.declaration()) {
		if statement, ok := node.(*ast.ExprStmt); ok {
			if other, ok := statement.X.(*ast.CallExpr); ok && s.object(other.Fun) == s.object(call.Fun) {
				same = append(same, other)
			}
		}
	}
	if len(same) < habit {
		return false
	}
	s.Message += fmt.Sprintf(", here and %d more times in this function", len(same)-1)
	return slices.Index(same, call) > 0
}
