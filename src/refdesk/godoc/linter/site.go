package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// A site is a diagnostic with the code around it.
type site struct {
	*analysis.Diagnostic
	pass *analysis.Pass
	info *types.Info
	path []ast.Node // From the innermost node to the file.
}

func siteOf(pass *analysis.Pass, found *analysis.Diagnostic) (site, bool) {
	for _, file := range pass.Files {
		if file.FileStart <= found.Pos && found.Pos < file.FileEnd {
			path, _ := astutil.PathEnclosingInterval(file, found.Pos, max(found.Pos, found.End))
			return site{found, pass, pass.TypesInfo, path}, true
		}
	}
	return site{}, false
}

func isTest(pass *analysis.Pass, place token.Pos) bool {
	return strings.HasSuffix(pass.Fset.File(place).Name(), "_test.go")
}

// advise adds a fix without edits, which a review shows as the suggestion.
func (s site) advise(advice string) {
	s.SuggestedFixes = append(s.SuggestedFixes, analysis.SuggestedFix{Message: advice})
}

// innermost gives the nearest enclosing node of a kind, and that node's parent.
func innermost[N ast.Node](s site) (node N, parent ast.Node) {
	for at, each := range s.path[:len(s.path)-1] {
		if node, ok := each.(N); ok {
			return node, s.path[at+1]
		}
	}
	return node, nil
}

// declaration is the function, or other top-level declaration, that holds the site.
func (s site) declaration() ast.Node {
	return s.path[max(0, len(s.path)-2)]
}

// callee gives the name of what is called, and the path of its package if it has one.
func (s site) callee(call *ast.CallExpr) (pkg, name string) {
	object := typeutil.Callee(s.info, call)
	switch {
	case object == nil:
		return "", ""
	case object.Pkg() == nil:
		return "", object.Name()
	}
	return object.Pkg().Path(), object.Name()
}

// calls reports whether anything under a node calls a function with a matching name.
func (s site) calls(root ast.Node, names *regexp.Regexp) bool {
	return contains(root, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return false
		}
		_, name := s.callee(call)
		return names.MatchString(name)
	})
}

// object is what a name, plain or qualified, stands for.
func (s site) object(expression ast.Expr) types.Object {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(expression)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(expression.Sel)
	case *ast.StarExpr:
		return s.object(expression.X)
	}
	return nil
}

func (s site) isParameter(expression ast.Expr) bool {
	variable, ok := s.object(expression).(*types.Var)
	return ok && variable.Kind() == types.ParamVar
}

func (s site) hasType(expression ast.Expr, names ...string) bool {
	kind := s.info.TypeOf(expression)
	return kind != nil && slices.Contains(names, kind.String())
}

// text is the value of a constant string.
func (s site) text(node ast.Node) (string, bool) {
	expression, _ := node.(ast.Expr)
	if value := s.info.Types[expression].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// uses yields each mention of a local variable, with the nodes around it, outermost first.
func (s site) uses(variable types.Object) iter.Seq2[*ast.Ident, []ast.Node] {
	return func(yield func(*ast.Ident, []ast.Node) bool) {
		goOn := true
		ast.PreorderStack(s.declaration(), nil, func(node ast.Node, around []ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && goOn && s.info.ObjectOf(name) == variable {
				goOn = yield(name, around)
			}
			return goOn
		})
	}
}

func contains(root ast.Node, matches func(ast.Node) bool) bool {
	for node := range ast.Preorder(root) {
		if matches(node) {
			return true
		}
	}
	return false
}
