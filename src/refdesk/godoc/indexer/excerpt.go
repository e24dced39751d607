package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// An excerpt is a declaration as it is written, without its comment.
type excerpt struct {
	// File is the import path of the declaring package, then the file's name.
	File string `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code"`
}

// excerptOf parses the declaring file again, since it was first read without its bodies.
func (s *sources) excerptOf(object types.Object) *excerpt {
	found, ok := s.declarationOf(object)
	if !ok {
		return nil
	}
	location := s.fset.File(object.Pos()).Name()
	text, _ := os.ReadFile(location)
	whole := newSources(s.Roots)
	file, _ := parseFile(whole.fset, location, string(text), parser.SkipObjectResolution)
	whole.recordDeclarations(file)
	var start, end token.Pos
	for position, each := range whole.declarations {
		if each.name == found.name && each.owner == found.owner && (start == token.NoPos || position < start) {
			start, end = extentAround(file, position)
		}
	}
	if start == token.NoPos {
		return nil
	}
	lines := whole.fset.File(start)
	return &excerpt{
		File: path.Join(object.Pkg().Path(), filepath.Base(location)),
		Line: lines.PositionFor(start, false).Line,
		Code: string(text[min(lines.Offset(start), len(text)):min(lines.Offset(end), len(text))]),
	}
}

// extentAround finds the top-level declaration at a position, or its part of a group. Constants
// stay together, since one may take its value from those before it.
func extentAround(file *ast.File, position token.Pos) (start, end token.Pos) {
	holds := func(node ast.Node) bool { return node.Pos() <= position && position < node.End() }
	for _, decl := range file.Decls {
		if !holds(decl) {
			continue
		}
		if group, ok := decl.(*ast.GenDecl); ok && group.Lparen.IsValid() && group.Tok != token.CONST {
			if at := slices.IndexFunc(group.Specs, func(spec ast.Spec) bool { return holds(spec) }); at >= 0 {
				return group.Specs[at].Pos(), group.Specs[at].End()
			}
		}
		return decl.Pos(), decl.End()
	}
	return token.NoPos, token.NoPos
}
