package main

import (
	"go/ast"
	"go/constant"
	"go/format"
	"go/printer"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
)

const longestValue = 100

// signature renders a declaration on one line.
func signature(object types.Object, found declaration) string {
	switch node := found.node.(type) {
	case *ast.FuncDecl:
		receiver := ""
		if node.Recv != nil {
			receiver = "(" + fieldList(node.Recv) + ") "
		}
		return "func " + receiver + node.Name.Name + found.dropped + typeParameters(node.Type.TypeParams) + call(node.Type)
	case *ast.Field:
		if function, ok := node.Type.(*ast.FuncType); ok && kindOf(object) == "method" {
			return "func (" + found.owner + ") " + object.Name() + call(function)
		} else if len(node.Names) == 0 {
			return types.ExprString(node.Type)
		}
		return object.Name() + " " + types.ExprString(node.Type)
	case *ast.TypeSpec:
		head := "type " + node.Name.Name + typeParameters(node.TypeParams) + " "
		if node.Assign.IsValid() {
			head += "= "
		}
		switch node.Type.(type) {
		case *ast.StructType:
			return head + "struct"
		case *ast.InterfaceType:
			return head + "interface"
		}
		return head + types.ExprString(node.Type)
	case *ast.ValueSpec:
		return valueSignature(object, node)
	}
	return ""
}

var wordWithQualifier = regexp.MustCompile(`[\pL\pN_.]+`)

// qualified names the package of each type in a member's signature, for showing it in another
// package, which may have types of the same names.
func qualified(signature string, member types.Object) string {
	marker := member.Name() + " "
	if kindOf(member) == "method" {
		marker = member.Name() + "("
	}
	head, rest, ok := strings.Cut(signature, marker)
	if !ok {
		return signature
	}
	return head + marker + wordWithQualifier.ReplaceAllStringFunc(rest, func(word string) string {
		name := strings.TrimPrefix(word, "...")
		if kind, ok := member.Pkg().Scope().Lookup(name).(*types.TypeName); ok && kind.Exported() {
			return strings.TrimSuffix(word, name) + member.Pkg().Name() + "." + name
		}
		return word
	})
}

func valueSignature(object types.Object, spec *ast.ValueSpec) string {
	text := kindOf(object) + " " + object.Name()
	if spec.Type != nil {
		text += " " + types.ExprString(spec.Type)
	} else if named := namedType(object.Type()); named != nil && kindOf(object) == "const" {
		text += " " + named.Obj().Name()
	}
	value := ""
	if len(spec.Values) == len(spec.Names) {
		at := slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Name == object.Name() })
		value = types.ExprString(spec.Values[at])
	}
	// Taken out of its group, an iota says nothing.
	if fixed, ok := object.(*types.Const); ok && fixed.Val().Kind() != constant.Unknown {
		if value == "" || strings.Contains(value, "iota") {
			value = fixed.Val().String()
		}
	}
	if value == "" {
		return text
	} else if len(value) > longestValue || strings.Contains(value, "\n") {
		value = "…"
	}
	return text + " = " + value
}

func call(function *ast.FuncType) string {
	return strings.TrimPrefix(types.ExprString(function), "func")
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return "[" + fieldList(list) + "]"
}

func fieldList(list *ast.FieldList) string {
	text := call(&ast.FuncType{Params: list})
	return text[1 : len(text)-1]
}

// shape is what callers depend on, for comparing versions. It leaves out the names of parameters
// and receivers, the values of variables and constants, and what a file chose to call its imports.
func shape(object types.Object, found declaration) string {
	function, _ := found.node.(*ast.FuncDecl)
	text := signature(object, found)
	if field, ok := found.node.(*ast.Field); ok {
		if method, ok := field.Type.(*ast.FuncType); ok {
			text = unnamed(method)
		}
	} else if spec, ok := found.node.(*ast.TypeSpec); ok {
		if callback, ok := spec.Type.(*ast.FuncType); ok {
			text = typeParameters(spec.TypeParams) + unnamed(callback)
		}
	} else if function != nil {
		text = found.dropped + typeParameters(function.Type.TypeParams) + unnamed(function.Type)
	} else {
		text, _, _ = strings.Cut(text, " = ")
	}
	text = packageQualifier.ReplaceAllStringFunc(text, func(qualifier string) string {
		return steadyName(strings.TrimSuffix(qualifier, "."), found.imports) + "."
	})
	return strings.ReplaceAll(text, "interface{}", "any")
}

var packageQualifier = regexp.MustCompile(`\w+\.`)

// steadyName gives an import the same name in every file: core_v1, whether it is v1 or corev1 here.
func steadyName(qualifier string, imports []*ast.ImportSpec) string {
	for _, spec := range imports {
		importPath := importPathOf(spec)
		names := []string{usualName(importPath), path.Base(importPath)}
		if spec.Name != nil {
			names = []string{spec.Name.Name}
		}
		if slices.Contains(names, qualifier) {
			name := usualName(importPath) + majorSuffix.FindString(importPath)
			return strings.Join(nameWord.FindAllString(name, -1), "_")
		}
	}
	return qualifier
}

var nameWord = regexp.MustCompile(`\w+`)

func unnamed(function *ast.FuncType) string {
	strip := func(list *ast.FieldList) *ast.FieldList {
		stripped := new(ast.FieldList)
		if list != nil {
			for _, field := range list.List {
				for range max(1, len(field.Names)) {
					stripped.List = append(stripped.List, &ast.Field{Type: field.Type})
				}
			}
		}
		return stripped
	}
	return call(&ast.FuncType{Params: strip(function.Params), Results: strip(function.Results)})
}

// definition renders a struct or interface in full, with the comments on its exported members.
func (s *sources) definition(found declaration) string {
	spec, ok := found.node.(*ast.TypeSpec)
	if !ok || fieldsOf(spec.Type) == nil {
		return ""
	}
	shown := *spec
	shown.Doc, shown.Comment = nil, nil
	_, isInterface := spec.Type.(*ast.InterfaceType)
	all := fieldsOf(spec.Type)
	exported := &ast.FieldList{Opening: all.Opening, Closing: all.Closing}
	for _, field := range all.List {
		// An interface may embed error, comparable or a union of types.
		if slices.ContainsFunc(namesOf(field), (*ast.Ident).IsExported) || isInterface && len(field.Names) == 0 {
			exported.List = append(exported.List, field)
		}
	}
	hides := len(exported.List) < len(all.List)
	if isInterface {
		shown.Type = &ast.InterfaceType{Interface: spec.Type.Pos(), Methods: exported, Incomplete: hides}
	} else {
		shown.Type = &ast.StructType{Struct: spec.Type.Pos(), Fields: exported, Incomplete: hides}
	}
	return s.print(&ast.GenDecl{Tok: token.TYPE, TokPos: spec.Pos(), Specs: []ast.Spec{&shown}}, nil)
}

func (s *sources) print(node any, comments []*ast.CommentGroup) string {
	if comments != nil {
		node = &printer.CommentedNode{Node: node, Comments: comments}
	}
	var text strings.Builder
	format.Node(&text, s.fset, node)
	return text.String()
}
