package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

var (
	// These come bare by contract, and net.Error is implemented by the errors that wrap one.
	bare = []string{"io.EOF", "bufio.ErrBufferFull", "io/fs.SkipDir", "io/fs.SkipAll", "path/filepath.SkipDir", "path/filepath.SkipAll", "net.Error"}
	// The standard library returns the error values of these packages inside others.
	nested = []string{"context", "io/fs", "net", "os"}
)

func mayBeWrapped(s site) bool {
	value, targets := comparedAt(s)
	return value != nil && s.hasType(value, "error") && slices.ContainsFunc(targets, func(target ast.Expr) bool {
		named := s.object(target)
		return isGlobal(named) && !slices.Contains(bare, named.Pkg().Path()+"."+named.Name()) &&
			!s.hasType(target, "syscall.Errno") && mayHide(s, value, named)
	})
}

// comparedAt gives the error that the site tests, and the values or types that it looks for.
func comparedAt(s site) (value ast.Expr, targets []ast.Expr) {
	for _, node := range s.path {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if isGlobal(s.object(node.X)) {
				return node.Y, []ast.Expr{node.X}
			}
			return node.X, []ast.Expr{node.Y}
		case *ast.TypeAssertExpr:
			if value = node.X; node.Type != nil {
				return value, []ast.Expr{node.Type}
			}
		case *ast.TypeSwitchStmt:
			return value, cases(node.Body)
		case *ast.SwitchStmt:
			return node.Tag, cases(node.Body)
		}
	}
	return nil, nil
}

func cases(body *ast.BlockStmt) (all []ast.Expr) {
	for _, clause := range body.List {
		all = append(all, clause.(*ast.CaseClause).List...)
	}
	return all
}

// mayHide judges by where the value comes from. Code that cannot be seen, which is a caller or
// what stands behind an interface, can wrap any error that it can name.
func mayHide(s site, value ast.Expr, target types.Object) bool {
	wrappers := s.pass.ResultOf[wrapping].(map[types.Object]*wrapsErrors)
	if !target.Exported() {
		return wrappers[target] != nil
	}
	call := sourceOf(s, value)
	if call == nil {
		return s.isParameter(value)
	}
	callee := typeutil.Callee(s.info, call)
	if callee == nil || callee.Pkg() == nil {
		return true
	}
	if _, isValue := target.(*types.Var); isValue && slices.Contains(nested, target.Pkg().Path()) {
		return !strings.HasSuffix(types.ExprString(call.Fun), ".Err")
	}
	switch {
	case isStandard(s.pass, callee.Pkg()), callee.Pkg() == target.Pkg() && !isOwn(s.pass, callee.Pkg()):
		return false
	case typeutil.StaticCallee(s.info, call) == nil:
		return true
	}
	wrapper := wrappers[callee]
	// In a large package nearly every function reaches one that wraps, though not its own errors.
	return wrapper != nil && (wrapper.Itself || callee.Pkg() != target.Pkg() || wrappers[target] != nil)
}

// sourceOf is the call that gave the value, or was last assigned to it above the site.
func sourceOf(s site, value ast.Expr) *ast.CallExpr {
	source, _ := ast.Unparen(value).(*ast.CallExpr)
	if variable := s.object(value); variable != nil {
		for use, around := range s.uses(variable) {
			assignment, ok := around[len(around)-1].(*ast.AssignStmt)
			if ok && use.Pos() < assignment.TokPos && assignment.End() <= value.Pos() {
				source, _ = assignment.Rhs[0].(*ast.CallExpr)
			}
		}
	}
	return source
}

func isGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}
