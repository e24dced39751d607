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
