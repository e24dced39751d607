package main

import (
	"errors"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// genericMethodError is what parsers before Go 1.27 say, before they drop the parameters and go on.
const genericMethodError = "method must have no type parameters"

// newestKnownMinor is the last release whose syntax is known here. A later one could add anything.
const newestKnownMinor = 27

var (
	ownMinor = len(build.Default.ReleaseTags)
	// These are the rules that releases have been relaxing.
	relaxable = regexp.MustCompile(`cannot infer|without instantiation|^cannot range over`)
)

// constraintMinor is the Go version that a leading build constraint asks for, or zero.
func constraintMinor(text string) int {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	for {
		_, kind, comment := tokens.Scan()
		if kind != token.COMMENT {
			return 0
		}
		if expression, err := constraint.Parse(comment); err == nil && constraint.IsGoBuild(comment) {
			minor, _ := strconv.Atoi(strings.TrimPrefix(constraint.GoVersion(expression), "go1."))
			return minor
		}
	}
}

// parseFile reads on past any number of generic methods. The parser alone gives up at ten errors.
func parseFile(fset *token.FileSet, name, text string, mode parser.Mode) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, text, mode)
	if err != nil && firstSyntaxError(err) == nil {
		return parser.ParseFile(fset, name, text, mode|parser.AllErrors)
	}
	return file, err
}

// firstSyntaxError passes over generic methods, which leave the rest of the file readable.
func firstSyntaxError(err error) *scanner.Error {
	var list scanner.ErrorList
	errors.As(err, &list)
	for _, each := range list {
		if each.Msg != genericMethodError {
			return each
		}
	}
	return nil
}

// isWellFormed reports whether every token is legal and every bracket closed, as any Go will ask.
func isWellFormed(text string) bool {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	closers := map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACE: token.RBRACE, token.LBRACK: token.RBRACK}
	var open []token.Token
	for {
		switch _, kind, _ := tokens.Scan(); kind {
		case token.EOF:
			return len(open) == 0 && tokens.ErrorCount == 0
		case token.LPAREN, token.LBRACE, token.LBRACK:
			open = append(open, closers[kind])
		case token.RPAREN, token.RBRACE, token.RBRACK:
			if len(open) == 0 || open[len(open)-1] != kind {
				return false
			}
			open = open[:len(open)-1]
		}
	}
}

// recordDroppedParameters keeps the text of the type parameters that an older parser dropped.
func (s *sources) recordDroppedParameters(file *ast.File, text string) {
	for _, decl := range file.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil && method.Type.TypeParams == nil {
			from, to := int(method.Name.End()-file.FileStart), int(method.Type.Params.Pos()-file.FileStart)
			if 0 <= from && from < to && to <= len(text) && strings.HasPrefix(strings.TrimSpace(text[from:to]), "[") {
				s.dropped.Store(method.Name.Pos(), strings.Join(strings.Fields(text[from:to]), " "))
			}
		}
	}
}

func (s *sources) droppedParameters(name token.Pos) string {
	stored, _ := s.dropped.Load(name)
	text, _ := stored.(string)
	return text
}

// skipGenericMethods reports and empties the methods that this Go cannot check.
func (in *inspection) skipGenericMethods(file *ast.File, text string) {
	in.recordDroppedParameters(file, text)
	for _, decl := range file.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && in.droppedParameters(method.Name.Pos()) != "" {
			in.skipped = append(in.skipped, text[method.Pos()-file.FileStart:method.End()-file.FileStart])
			method.Body, method.Type.Params.List, method.Type.Results = nil, nil, nil
			message := "generic method requires go1.27 or later, so " + method.Name.Name + " and its calls were not checked"
			in.report(method.Pos(), problem{Message: message, MendedFrom: 27})
		}
	}
}

// mendedFrom is the first release that might accept what the checker refused, or zero for none.
func (in *inspection) mendedFrom(err types.Error) int {
	text := in.codeAt(err.Pos).text
	before := text[:min(max(0, int(err.Pos-in.fileAt(err.Pos).FileStart)), len(text))]
	switch {
	case in.promotedKeys[err.Pos] && strings.HasPrefix(err.Msg, "unknown field"):
		return 27
	case strings.HasSuffix(err.Msg, "is not a type") && strings.HasSuffix(strings.TrimSpace(before), "new("),
		strings.HasPrefix(err.Msg, "invalid recursive type") && in.namesType(err, isGeneric):
		return 26
	case relaxable.MatchString(err.Msg):
		return ownMinor + 1
	case strings.Contains(err.Msg, "missing method"):
		for expression, value := range in.info.Types {
			if expression.Pos() == err.Pos && in.hasStandardMembers(value.Type) {
				return ownMinor + 1
			}
		}
	}
	return 0
}

func isGeneric(t types.Type) bool { return namedType(t) != nil && namedType(t).TypeParams().Len() > 0 }

// hasStandardMembers reports whether a release could give t another field or method.
func (in *inspection) hasStandardMembers(t types.Type) bool {
	return slices.ContainsFunc(embeddedTypes(t), func(part types.Type) bool {
		return namedType(part) != nil && in.isStandard(namedType(part).Obj().Pkg())
	})
}

func (in *inspection) isStandard(pkg *types.Package) bool {
	return pkg != nil && pkg != in.pkg && strings.HasPrefix(in.directory(pkg.Path()), filepath.Join(in.Goroot, "src"))
}
