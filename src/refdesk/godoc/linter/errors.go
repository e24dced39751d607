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
	bestEffort = regexp.MustCompile(`^(?i:close|f?print|log)|Errorf$|^(Rollback|RemoveAll|Stop|Kill|Unlock|Release|Unsubscribe|Discard|Output|Finish|Incr?|Decr?|Gauge|Count|Timing|Set\w*Deadline)$`)
	writing    = regexp.MustCompile(`^Write(String|Byte|Rune)?$`)
	saving     = regexp.MustCompile(`^(Commit|Flush|Save)$`)
	tidying    = []string{"os.Remove", "os.Setenv", "os.Unsetenv", "flag.Parse"}
	// These come bare by contract.
	bare = []string{"io.EOF", "bufio.ErrBufferFull"}
)

func losesAFailure(s site) bool {
	call, statement := innermost[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	pkg, name := s.callee(call)
	s.Message = "the error that " + types.ExprString(call.Fun) + " returns is not checked"
	s.advise("Handle it, or assign it to _ to show that it does not matter.")
	if _, isDeferred := statement.(*ast.DeferStmt); isDeferred {
		return saving.MatchString(name)
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && writing.MatchString(name) {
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

// mayBeWrapped is false for a module's own error, unless the value comes from the caller or
// code nearby wraps errors: its author knows what the module's functions return.
func mayBeWrapped(s site) bool {
	var value, target ast.Expr
	comparison, _ := innermost[*ast.BinaryExpr](s)
	assertion, _ := innermost[*ast.TypeAssertExpr](s)
	switch {
	case strings.HasPrefix(s.Message, "comparing") && comparison != nil:
		value, target = comparison.X, comparison.Y
		if isGlobal(s.object(value)) {
			value, target = target, value
		}
	case assertion != nil && assertion.Type != nil:
		value, target = assertion.X, assertion.Type
	default:
		return true
	}
	named := s.object(target)
	if !isGlobal(named) || slices.Contains(bare, named.Pkg().Path()+"."+named.Name()) || s.hasType(target, "syscall.Errno") {
		return false
	}
	isOwn := s.pass.Module != nil && strings.HasPrefix(named.Pkg().Path()+"/", s.pass.Module.Path+"/")
	_, isType := named.(*types.TypeName)
	wrappers := s.pass.ResultOf[wrapping].(map[*types.Package]bool)
	return !isOwn || s.isParameter(value) || wrappers[named.Pkg()] || !isType && wrappers[s.pass.Pkg]
}

func isGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// isSilent is false when the branch does or says anything first, which shows that it was meant.
func isSilent(s site) bool {
	block, _ := innermost[*ast.BlockStmt](s)
	if block == nil || len(block.List) > 1 {
		return false
	}
	file := s.path[len(s.path)-1].(*ast.File)
	s.advise("Return the error that was checked, or say in a comment above it why not.")
	return !slices.ContainsFunc(file.Comments, func(comment *ast.CommentGroup) bool {
		return block.Pos() < comment.Pos() && comment.End() < s.Pos
	})
}
