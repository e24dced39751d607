package main

import (
	"go/ast"
	"slices"
)

// A reach finds the package qualifiers that matter to one purpose. The loader leaves every other
// import unread, which is most of them.
type reach func(files []*ast.File) map[string]bool

// reachOfAPI is what checking a caller needs: whatever the exported names lead to. Unexported
// fields lead nowhere, since a caller cannot name them.
func reachOfAPI(files []*ast.File) map[string]bool {
	declared := declarationsByName(files)
	qualifiers := map[string]bool{}
	var visit func(ast.Node) bool
	follow := func(name string) {
		nodes := declared[name]
		delete(declared, name)
		for _, node := range nodes {
			ast.Inspect(node, visit)
		}
	}
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt, *ast.CommentGroup:
			return false
		case *ast.Ident:
			follow(node.Name)
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok {
				qualifiers[name.Name] = true
			}
			ast.Inspect(node.X, visit)
			return false
		case *ast.Field:
			ast.Inspect(node.Type, visit)
			return false
		case *ast.StructType:
			for _, field := range node.Fields.List {
				if len(field.Names) == 0 || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) {
					ast.Inspect(field.Type, visit)
				}
			}
			return false
		}
		return true
	}
	for name := range declared {
		if ast.IsExported(name) {
			follow(name)
		}
	}
	return qualifiers
}

// declarationsByName files a type's exported methods under the type's name.
func declarationsByName(files []*ast.File) map[string][]ast.Node {
	declared := map[string][]ast.Node{}
	add := func(name *ast.Ident, node ast.Node) { declared[name.Name] = append(declared[name.Name], node) }
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv.NumFields() == 0 {
					add(decl.Name, decl.Type)
				} else if decl.Name.IsExported() {
					add(typeName(decl.Recv.List[0].Type), decl.Type)
				}
			case *ast.GenDecl:
				var previous ast.Node
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						add(spec.Name, spec)
					case *ast.ValueSpec:
						// A constant with neither type nor value repeats the one before.
						if previous == nil || spec.Type != nil || spec.Values != nil {
							previous = spec
						}
						for _, name := range spec.Names {
							add(name, previous)
						}
					}
				}
			}
		}
	}
	return declared
}

// reachOfMembers is what documentation needs: the types that lend fields and methods to others.
// Signatures are printed from syntax, so the rest may stay unresolved.
func reachOfMembers(files []*ast.File) map[string]bool {
	qualifiers := map[string]bool{}
	var visit func(ast.Expr)
	visit = func(expression ast.Expr) {
		if fields := fieldsOf(expression); fields != nil {
			for _, field := range fields.List {
				if len(field.Names) == 0 {
					visit(field.Type)
				}
			}
		} else if _, isFunction := expression.(*ast.FuncType); !isFunction {
			for name := range qualifiersIn(expression) {
				qualifiers[name] = true
			}
		}
	}
	for _, nodes := range declarationsByName(files) {
		for _, node := range nodes {
			if spec, ok := node.(*ast.TypeSpec); ok {
				visit(spec.Type)
			}
		}
	}
	return qualifiers
}

func qualifiersIn(root ast.Node) map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(root) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
	return names
}

func fieldsOf(expression ast.Expr) *ast.FieldList {
	switch expression := expression.(type) {
	case *ast.StructType:
		return expression.Fields
	case *ast.InterfaceType:
		return expression.Methods
	}
	return nil
}
