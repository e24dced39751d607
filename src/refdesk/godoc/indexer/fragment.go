package main

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
)

// wrapperName marks the functions that hold a fragment's loose statements.
const wrapperName = "_"

const fragmentHeader = "package p;"

// lineMarker is a comment that would renumber lines, or name another file in reports.
var lineMarker = regexp.MustCompile(`(//|/\*)line `)

// code is a caller's text made into a Go file, with every line where it was.
type code struct {
	name        string
	text        string
	packageName string
	isFragment  bool
}

func (c *code) isTest() bool { return strings.HasSuffix(c.name, "_test.go") }

func withoutLineMarkers(text string) string {
	if !strings.Contains(text, "line ") {
		return text
	}
	return lineMarker.ReplaceAllString(text, "${1}Line ")
}

func complete(name, text string) *code {
	text = withoutLineMarkers(text)
	units := topLevelUnits(text)
	if len(units) > 0 && units[0].tokens[0] == token.PACKAGE {
		return &code{name: name, text: text}
	}
	var file strings.Builder
	file.WriteString(fragmentHeader)
	written, wrapping := 0, false
	for _, unit := range units {
		if needsWrapper := unit.isStatement(wrapping); needsWrapper != wrapping {
			file.WriteString(text[written:unit.offset])
			if needsWrapper {
				file.WriteString("func " + wrapperName + "() {")
			} else {
				file.WriteString("};")
			}
			written, wrapping = unit.offset, needsWrapper
		}
	}
	file.WriteString(text[written:])
	if wrapping {
		file.WriteString("\n}")
	}
	return &code{name: name, text: file.String(), isFragment: true}
}

// A unit is a top-level statement or declaration, with its tokens outside any brackets.
type unit struct {
	offset int
	tokens []token.Token
}

func (u unit) isStatement(followsStatement bool) bool {
	switch u.tokens[0] {
	case token.IMPORT:
		return false
	case token.VAR, token.CONST:
		return followsStatement
	case token.TYPE:
		return false
	case token.FUNC:
		// A function literal stands alone only when it is called.
		return len(u.tokens) > 2 && u.tokens[len(u.tokens)-2] == token.LBRACE && u.tokens[len(u.tokens)-1] == token.LPAREN
	}
	return true
}

func topLevelUnits(text string) []unit {
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	tokens.Init(file, []byte(text), nil, 0)
	var units []unit
	depth, between := 0, true
	for {
		position, kind, _ := tokens.Scan()
		switch {
		case kind == token.EOF:
			return units
		case kind == token.RPAREN || kind == token.RBRACE || kind == token.RBRACK:
			depth--
		case depth == 0 && kind == token.SEMICOLON:
			between = true
		case depth == 0:
			if between {
				units, between = append(units, unit{offset: file.Offset(position)}), false
			}
			last := &units[len(units)-1]
			last.tokens = append(last.tokens, kind)
		}
		if kind == token.LPAREN || kind == token.LBRACE || kind == token.LBRACK {
			depth++
		}
	}
}

func (c *code) parse(fset *token.FileSet) (*ast.File, error) {
	return parseFile(fset, c.name, c.text, parser.ParseComments)
}

// inWrapper returns the wrapper around a position, or nil.
func (in *inspection) inWrapper(position token.Pos) *ast.FuncDecl {
	if !in.codeAt(position).isFragment {
		return nil
	}
	for _, decl := range in.fileAt(position).Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Name.Name == wrapperName {
			if function.Pos() <= position && position < function.End() {
				return function
			}
		}
	}
	return nil
}
