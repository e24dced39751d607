package main

import (
	"go/ast"
	"go/types"
	"slices"
)

// A declaration is the syntax behind a name: a *FuncDecl, *TypeSpec, *ValueSpec or *Field.
type declaration struct {
	name string
	node ast.Node
	doc  string
	// owner is the type that declares a field or method.
	owner string
	// dropped is a method's type parameters, when this Go could not parse them.
	dropped   string
	generated bool
	// imports are those of the declaring file.
	imports []*ast.ImportSpec
}

func (s *sources) declarationOf(object types.Object) (declaration, bool) {
	if _, known := s.declarations[object.Pos()]; !known {
		if file, ok := s.parsed.LoadAndDelete(s.fset.File(object.Pos())); ok {
			s.recordDeclarations(file.(*ast.File))
		}
	}
	found, ok := s.declarations[object.Pos()]
	return found, ok
}

func (s *sources) recordDeclarations(file *ast.File) {
	generated := slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && generatedNotice.MatchString(group.Text())
	})
	record := func(name *ast.Ident, node ast.Node, owner string, comments ...*ast.CommentGroup) {
		found := declaration{name: name.Name, node: node, owner: owner, dropped: s.droppedParameters(name.Pos()), generated: generated, imports: file.Imports}
		for _, comment := range comments {
			if found.doc == "" {
				found.doc = comment.Text()
			}
		}
		if name.Pos().IsValid() {
			s.declarations[name.Pos()] = found
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			owner := ""
			if decl.Recv.NumFields() == 1 {
				owner = typeName(decl.Recv.List[0].Type).Name
			}
			record(decl.Name, decl, owner, decl.Doc)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						record(name, spec, "", spec.Doc, joined(spec.Comment, decl.Doc))
					}
				case *ast.TypeSpec:
					record(spec.Name, spec, "", spec.Doc, decl.Doc, spec.Comment)
					if fields := fieldsOf(spec.Type); fields != nil {
						for _, field := range fields.List {
							for _, name := range namesOf(field) {
								record(name, field, spec.Name.Name, field.Doc, field.Comment)
							}
						}
					}
				}
			}
		}
	}
}

// joined makes paragraphs of a value's trailing remark and its group's comment, which may be
// where the deprecation notice is.
func joined(groups ...*ast.CommentGroup) *ast.CommentGroup {
	all := new(ast.CommentGroup)
	for _, group := range groups {
		if group != nil {
			all.List = append(append(all.List, group.List...), &ast.Comment{Text: "//"})
		}
	}
	return all
}

func namesOf(field *ast.Field) []*ast.Ident {
	if len(field.Names) == 0 {
		return []*ast.Ident{typeName(field.Type)}
	}
	return field.Names
}

// typeName finds T in *T, pkg.T and T[K, V]. Anything else gives an empty name.
func typeName(expression ast.Expr) *ast.Ident {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return expression
	case *ast.StarExpr:
		return typeName(expression.X)
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.IndexExpr:
		return typeName(expression.X)
	case *ast.IndexListExpr:
		return typeName(expression.X)
	}
	return new(ast.Ident)
}
