package main

import (
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// sharedNames are standard packages' names that other packages often take.
var sharedNames = strings.Fields("errors log rand json xml template atomic constraints uuid")

// variableNames are standard packages' names that are as likely to be a variable or a project's
// own package. They are imported only if the code uses something that the package really has.
var variableNames = strings.Fields(`ast binary build cgi color comment constant constraint cookiejar
	coverage crypto debug doc draw driver dwarf elf embed encoding flag format fs hash heap image
	importer iter list mail metrics mime palette parse parser path pe pem plugin printer quick race
	ring rpc scanner signal syntax token trace types unique url user version weak`)

// An inferredImport stands in for an import that the code uses and does not declare.
type inferredImport struct {
	path  string
	first token.Pos
	// isGuess says that the name may well mean something other than the standard package.
	isGuess bool
}

// inferImports adds standard imports to the file for the qualifiers that nothing declares.
func (l *loader) inferImports(file *ast.File, isFragment bool) map[string]inferredImport {
	inferred := l.guessImports(file, isFragment)
	for _, importPath := range slices.Sorted(maps.Keys(inferred)) {
		spec := &ast.ImportSpec{Path: &ast.BasicLit{ValuePos: file.Name.Pos(), Kind: token.STRING, Value: strconv.Quote(importPath)}}
		file.Decls = slices.Insert(file.Decls, 0, ast.Decl(&ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}}))
	}
	return inferred
}

func (l *loader) guessImports(file *ast.File, isFragment bool) map[string]inferredImport {
	uses := l.undeclaredQualifiers(file)
	if len(uses) == 0 {
		return nil
	}
	standard := slices.DeleteFunc(packageDirectories(filepath.Join(l.Goroot, "src")), func(importPath string) bool {
		return slices.Contains(strings.Split(importPath, "/"), "internal")
	})
	// On a tie the first wins: text/template before html/template, math/rand before crypto/rand.
	slices.SortStableFunc(standard, func(a, b string) int {
		return strings.Compare(strings.SplitN(b, "/", 2)[0], strings.SplitN(a, "/", 2)[0])
	})
	inferred := map[string]inferredImport{}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		best, known := "", -1
		for _, importPath := range standard {
			if usualName(importPath) != name || l.load(importPath) == nil {
				continue
			}
			count := 0
			for _, use := range uses[name] {
				if use.Sel.IsExported() && l.load(importPath).Scope().Lookup(use.Sel.Name) != nil {
					count++
				}
			}
			if count > known {
				best, known = importPath, count
			}
		}
		isVariable := slices.Contains(variableNames, name)
		isGuess := isVariable || slices.Contains(sharedNames, name)
		// A whole file declares its imports, so there the name more likely comes from another file.
		needsEvidence := isVariable || !isFragment
		if best == "" || needsEvidence && known == 0 || !isFragment && isGuess && known < len(uses[name]) {
			continue
		}
		inferred[best] = inferredImport{best, uses[name][0].Pos(), isGuess}
	}
	return inferred
}

// undeclaredQualifiers groups the selectors on names that are never used in any other way.
func (l *loader) undeclaredQualifiers(file *ast.File) map[string][]*ast.SelectorExpr {
	unresolved := map[*ast.Ident]bool{}
	for _, name := range file.Unresolved {
		unresolved[name] = true
	}
	uses := map[string][]*ast.SelectorExpr{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && unresolved[name] {
				uses[name.Name] = append(uses[name.Name], selector)
				delete(unresolved, name)
			}
		}
	}
	for bare := range unresolved {
		delete(uses, bare.Name)
	}
	for _, spec := range file.Imports {
		if spec.Name != nil {
			delete(uses, spec.Name.Name)
		} else if imported := l.load(importPathOf(spec)); imported != nil {
			delete(uses, imported.Name())
		} else {
			maps.DeleteFunc(uses, func(name string, _ []*ast.SelectorExpr) bool {
				return strings.Contains(filepath.Base(majorSuffix.ReplaceAllString(importPathOf(spec), "")), name)
			})
		}
	}
	return uses
}
