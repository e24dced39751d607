package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_.]*`)

// mayGainMethods reports whether another file of the caller's package could add methods to t.
func (in *inspection) mayGainMethods(t types.Type) bool {
	named := namedType(t)
	return named != nil && named.Obj().Parent() == in.pkg.Scope() && !types.IsInterface(named)
}

// hasUnknownMembers reports whether t is, embeds or is constrained by a type that we cannot see.
func (in *inspection) hasUnknownMembers(t types.Type) bool {
	if parameter, ok := pointee(t).(*types.TypeParam); ok {
		t = parameter.Constraint()
	}
	return slices.ContainsFunc(embeddedTypes(t), func(part types.Type) bool {
		union, isUnion := part.(*types.Union)
		return isInvalid(part) || isUnion && slices.ContainsFunc(slices.Collect(union.Terms()), func(term *types.Term) bool {
			return isInvalid(term.Type()) || types.IsInterface(term.Type()) && in.hasUnknownMembers(term.Type())
		})
	})
}

// isPartlyUnknown also covers types built from an unseen one, such as a slice or a function.
func (in *inspection) isPartlyUnknown(t types.Type) bool {
	written := t.String()
	if _, isStruct := pointee(t).Underlying().(*types.Struct); !isStruct && !types.IsInterface(t) {
		written += pointee(t).Underlying().String()
	}
	return in.hasUnknownMembers(t) || strings.Contains(written, "invalid type")
}

func isInvalid(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }

// namesType reports whether an error's message names one of the caller's types that passes a test.
func (in *inspection) namesType(err types.Error, test func(types.Type) bool) bool {
	scope := in.pkg.Scope().Innermost(err.Pos)
	if scope == nil {
		scope = in.pkg.Scope()
	}
	return slices.ContainsFunc(identifier.FindAllString(err.Msg, -1), func(name string) bool {
		_, object := scope.LookupParent(name, token.NoPos)
		declared, ok := object.(*types.TypeName)
		return ok && declared.Pkg() == in.pkg && test(declared.Type())
	})
}

// involvesUnknown reports whether the simple statement or declaration at a position uses
// something whose type is not fully known. An error there may be a mere consequence.
func (in *inspection) involvesUnknown(position token.Pos) bool {
	var innermost ast.Node
	ast.Inspect(in.file, func(node ast.Node) bool {
		if node == nil || position < node.Pos() || position >= node.End() {
			return node == in.file
		}
		switch node.(type) {
		case ast.Stmt, ast.Spec, *ast.FuncDecl:
			innermost = node
		}
		return true
	})
	involved := false
	if innermost != nil {
		ast.Inspect(innermost, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				involved = involved || in.isUnknown(name)
			}
			_, isBlock := node.(*ast.BlockStmt)
			return !involved && !isBlock
		})
	}
	return involved
}

// followsUncheckedPanic reports whether the function that ends at a position has a call to panic
// with an unknown argument, which the checker does not count as ending the function.
func (in *inspection) followsUncheckedPanic(end token.Pos) bool {
	scope := in.pkg.Scope().Innermost(end)
	for node := range ast.Preorder(in.file) {
		if call, ok := node.(*ast.CallExpr); ok && scope != nil && scope.Contains(call.Pos()) {
			if _, isChecked := in.info.Types[call]; !isChecked && typeName(call.Fun).Name == "panic" {
				return true
			}
		}
	}
	return false
}

func (in *inspection) isUnknown(name *ast.Ident) bool {
	object := in.info.Uses[name]
	if imported, ok := object.(*types.PkgName); ok {
		return in.missing[imported.Imported().Path()] || imported.Imported().Path() == "C"
	} else if object == nil {
		return in.unknown[name.Name]
	} else if _, isBuiltin := object.(*types.Builtin); isBuiltin {
		return false
	}
	return in.isPartlyUnknown(object.Type()) || in.droppedParameters(object.Pos()) != ""
}
