package main

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

type wrapsErrors struct{}

func (*wrapsErrors) AFact() {}

// wrapping gives the packages, among this one and its imports, that wrap an error anywhere.
var wrapping = &analysis.Analyzer{
	Name:       "wrapping",
	Doc:        "record which packages wrap errors",
	FactTypes:  []analysis.Fact{new(wrapsErrors)},
	ResultType: reflect.TypeFor[map[*types.Package]bool](),
	Run: func(pass *analysis.Pass) (any, error) {
		if slices.ContainsFunc(pass.Files, wraps) {
			pass.ExportPackageFact(new(wrapsErrors))
		}
		packages := map[*types.Package]bool{}
		for _, fact := range pass.AllPackageFacts() {
			if _, ok := fact.Fact.(*wrapsErrors); ok {
				packages[fact.Package] = true
			}
		}
		return packages, nil
	},
}

func wraps(file *ast.File) bool {
	return contains(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			return strings.Contains(node.Value, "%w")
		case *ast.Ident:
			return slices.Contains([]string{"Wrap", "Wrapf", "Unwrap"}, node.Name)
		}
		return false
	})
}

// These come bare by contract.
var bare = []string{"io.EOF", "bufio.ErrBufferFull", "io/fs.SkipDir", "io/fs.SkipAll", "path/filepath.SkipDir", "path/filepath.SkipAll"}

// mayBeWrapped is false for a module's own error, unless the value comes from the caller or
// code nearby wraps errors: its author knows what the module's functions return.
func mayBeWrapped(s site) bool {
	var value, target ast.Expr
	comparison, _ := innermost[*ast.BinaryExpr](s)
	assertion, _ := innermost[*ast.TypeAssertExpr](s)
	clause, _ := innermost[*ast.CaseClause](s)
	choice, _ := innermost[*ast.SwitchStmt](s)
	switch {
	case strings.HasPrefix(s.Message, "comparing") && comparison != nil:
		value, target = comparison.X, comparison.Y
		if isGlobal(s.object(value)) {
			value, target = target, value
		}
	case assertion != nil && assertion.Type != nil:
		value, target = assertion.X, assertion.Type
	case clause != nil && clause.Pos() == s.Pos && choice != nil && choice.Tag != nil && len(clause.List) > 0:
		value, target = choice.Tag, clause.List[0]
	default:
		return true
	}
	named := s.object(target)
	if !isGlobal(named) || !s.hasType(value, "error") || slices.Contains(bare, named.Pkg().Path()+"."+named.Name()) || s.hasType(target, "syscall.Errno") {
		return false
	}
	isOwn := s.pass.Module != nil && strings.HasPrefix(named.Pkg().Path()+"/", s.pass.Module.Path+"/")
	if !named.Exported() {
		return slices.ContainsFunc(s.pass.Files, func(file *ast.File) bool { return wrapsNear(s, file, named) })
	}
	_, isType := named.(*types.TypeName)
	wrappers := s.pass.ResultOf[wrapping].(map[*types.Package]bool)
	return !isOwn || s.isParameter(value) || wrappers[named.Pkg()] || !isType && wrappers[s.pass.Pkg]
}

// wrapsNear reports whether a file that wraps errors is also one that returns this one.
func wrapsNear(s site, file *ast.File, named types.Object) bool {
	return wraps(file) && contains(file, func(node ast.Node) bool {
		_, isReturn := node.(*ast.ReturnStmt)
		return isReturn && contains(node, func(node ast.Node) bool {
			name, ok := node.(*ast.Ident)
			return ok && s.info.Uses[name] == named
		})
	})
}

func isGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}
