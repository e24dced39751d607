package main

import (
	"errors"
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"
)

var errNotLoaded = errors.New("not loaded")

// A loader type-checks packages from source, for one platform. The stock importers would run
// cgo and the go command. It skips function bodies, and imports that `uses` finds no use for.
type loader struct {
	*sources
	platform platform
	uses     func(*ast.File) map[string]bool
	packages map[string]*types.Package
	// missing holds the imports that were needed and not found.
	missing map[string]bool
}

func newLoader(s *sources, p platform, uses func(*ast.File) map[string]bool) *loader {
	return &loader{s, p, uses, map[string]*types.Package{}, map[string]bool{}}
}

type importerFunc func(importPath string) (*types.Package, error)

func (f importerFunc) Import(importPath string) (*types.Package, error) { return f(importPath) }

// Import gives a placeholder along with an error, so that go/types knows the package's likely
// name and stays silent about its members.
func (l *loader) Import(importPath string) (*types.Package, error) {
	if loaded := l.load(importPath); loaded != nil {
		return loaded, nil
	}
	l.missing[importPath] = true
	return types.NewPackage(importPath, usualName(importPath)), errNotLoaded
}

// load returns nil for a package with no files on this platform, and within an import cycle.
func (l *loader) load(importPath string) *types.Package {
	if loaded, ok := l.packages[importPath]; ok {
		return loaded
	}
	l.packages[importPath] = nil
	directory := l.directory(importPath)
	files := parseAll(l.buildable(directory, l.platform))
	if len(files) == 0 {
		return nil
	}
	standard := strings.HasPrefix(directory, filepath.Join(l.Goroot, "src"))
	needed := l.neededImports(files)
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", l.platform.architecture()),
		Error:            func(error) {},
		Importer: importerFunc(func(imported string) (*types.Package, error) {
			switch {
			case imported == "unsafe":
				return types.Unsafe, nil
			case !needed[imported]:
				return types.NewPackage(imported, usualName(imported)), errNotLoaded
			case standard && !looksStandard(imported):
				return l.Import("vendor/" + imported)
			}
			return l.Import(imported)
		}),
	}
	l.packages[importPath], _ = config.Check(importPath, l.fset, files, nil)
	return l.packages[importPath]
}

func (l *loader) neededImports(files []*ast.File) map[string]bool {
	needed := map[string]bool{}
	for _, file := range files {
		used := l.uses(file)
		var others []string
		for _, spec := range file.Imports {
			importPath := importPathOf(spec)
			name := usualName(importPath)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if used[name] || name == "." {
				needed[importPath] = true
				delete(used, name)
			} else if spec.Name == nil && !looksStandard(importPath) {
				others = append(others, importPath)
			}
		}
		// A qualifier is left over, so one of the other imports may have an unconventional name.
		for _, importPath := range others {
			if len(used) > 0 && !qualifiersIn(file, true)[usualName(importPath)] {
				needed[importPath] = true
			}
		}
	}
	return needed
}

func qualifiersIn(root ast.Node, withBodies bool) map[string]bool {
	names := map[string]bool{}
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return withBodies
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
		return true
	})
	return names
}

// usedByDeclarations is what checking a caller needs: every type in the API.
func usedByDeclarations(file *ast.File) map[string]bool { return qualifiersIn(file, false) }

// usedByMemberSets is what documentation needs: the types that lend fields and methods to others.
// Signatures are printed from syntax, so the rest may stay unresolved.
func usedByMemberSets(file *ast.File) map[string]bool {
	names := map[string]bool{}
	var visit func(ast.Expr)
	visit = func(expression ast.Expr) {
		if fields := fieldsOf(expression); fields != nil {
			for _, field := range fields.List {
				if len(field.Names) == 0 {
					visit(field.Type)
				}
			}
		} else if _, isFunction := expression.(*ast.FuncType); !isFunction {
			for name := range qualifiersIn(expression, false) {
				names[name] = true
			}
		}
	}
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					visit(spec.Type)
				}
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
