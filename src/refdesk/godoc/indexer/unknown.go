package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var (
	identifier = regexp.MustCompile(`[\pL_][\pL\pN_.]*`)
	literal    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + "`[^`]*`")
	disguise   = strings.NewReplacer("invalid type", "invalid~type", "invalid operand", "invalid~operand")
	undisguise = strings.NewReplacer("invalid~type", "invalid type", "invalid~operand", "invalid operand")
)

// withoutLiterals keeps a string that a message quotes from being taken for the checker's words.
func withoutLiterals(message string) string { return literal.ReplaceAllString(message, `""`) }

// disguiseLiterals is needed because, after its first error, the checker drops each one with these
// words, even in a quoted string. A struct's tags are part of its type, so they stay.
func disguiseLiterals(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		if quoted, ok := node.(*ast.BasicLit); ok {
			quoted.Value = disguise.Replace(quoted.Value)
		}
		_, isStruct := node.(*ast.StructType)
		return !isStruct
	})
}

// mayComeFromImport reports whether an import that could not be read may supply a name.
func (in *inspection) mayComeFromImport(position token.Pos, name string) bool {
	file := in.fileAt(position)
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		if !in.missing[importPathOf(spec)] {
			return false
		} else if spec.Name != nil {
			return spec.Name.Name == "."
		}
		// If its usual name goes unused, the package has another.
		qualifiers := qualifiersIn(file)
		return qualifiers[name] && !qualifiers[usualName(importPathOf(spec))]
	})
}

// mayGainMethods reports whether another file of the caller's package could add methods to t.
func (in *inspection) mayGainMethods(t types.Type) bool {
	named := namedType(t)
	return !in.isWhole && named != nil && named.Obj().Parent() == in.pkg.Scope() && !types.IsInterface(named)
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
	return slices.ContainsFunc(identifier.FindAllString(withoutLiterals(err.Msg), -1), func(name string) bool {
		_, object := scope.LookupParent(name, token.NoPos)
		declared, ok := object.(*types.TypeName)
		return ok && declared.Pkg() == in.pkg && test(declared.Type())
	})
}

// involvesUnknown reports whether the simple statement or declaration at a position uses
// something whose type is not fully known. An error there may be a mere consequence.
func (in *inspection) involvesUnknown(position token.Pos) bool {
	return in.statementHas(position, func(expression ast.Expr) bool {
		name, ok := expression.(*ast.Ident)
		return ok && in.isUnknown(name)
	})
}

func (in *inspection) involvesInterface(position token.Pos) bool {
	return in.statementHas(position, func(expression ast.Expr) bool {
		return in.info.TypeOf(expression) != nil && types.IsInterface(in.info.TypeOf(expression))
	})
}

func (in *inspection) statementHas(position token.Pos, test func(ast.Expr) bool) bool {
	var innermost ast.Node
	file := in.fileAt(position)
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil || position < node.Pos() || position >= node.End() {
			return node == file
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
			if expression, ok := node.(ast.Expr); ok {
				involved = involved || test(expression)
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
	for node := range ast.Preorder(in.fileAt(end)) {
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
